import { condition, createTree, input, loadXml, SnapshotError, statefulAction, syncAction, t } from "tickwood";
import { nav2Controls } from "tickwood/nav2";
import { VirtualClock } from "tickwood/testing";

// Trees as plain data. A node's `mark` lasts through edits, and the engine never sees it.

const ports = { job: input(t.string), ticks: input(t.number, { default: 1 }), ok: input(t.boolean, { default: true }) };
function finish({ path, inputs }, env) {
  env.finished.push(env.marks.get(path));
  return inputs.ok ? "SUCCESS" : "FAILURE";
}
const work = (id, restorable) =>
  statefulAction(id, {
    ports,
    restorable,
    state: () => ({ ticks: 0 }),
    onStart: () => "RUNNING",
    onRunning: (context, env) => (++context.state.ticks < context.inputs.ticks ? "RUNNING" : finish(context, env)),
  });
const nodes = [
  work("Drive", true),
  work("Call", false),
  syncAction("Say", { ports, tick: finish }),
  condition("Is", { ports, tick: ({ inputs }) => inputs.ok }),
  ...nav2Controls,
];

/** Under these, each step runs once if all succeed. */
const ONCE = {
  controls: [
    "Sequence",
    "Sequence",
    "Sequence",
    "AsyncSequence",
    "SequenceWithMemory",
    "Parallel",
    "ParallelAll",
  ].concat(["RandomSequence", "Finally"]),
  decorators: ["SubTree", "SubTree", "ForceSuccess", "RunOnce", 'Timeout msec="9000"', 'Delay delay_msec="15"'].concat([
    'Cooldown msec="15"',
    'Precondition if="true"',
  ]),
};
/** These tick a child again by their nature. */
const AGAIN = {
  controls: ["ReactiveSequence", "ReactiveFallback", "WhileDoElse", "PipelineSequence", "NonblockingSequence"].concat([
    "RecoveryNode",
    "UtilityFallback",
  ]),
  decorators: ["KeepRunningUntilFailure", "WaitUntil", 'Repeat num_cycles="2"', 'LoopInt queue="1;2"'].concat([
    'RetryUntilSuccessful num_attempts="2"',
    'Backoff num_attempts="2" delay_msec="10"',
    'ForEach items="a;b"',
  ]),
};
export const FAMILIES = {
  missions: { ...ONCE, isPlain: true },
  sagas: { ...ONCE, controls: ["Saga", "Saga", "Sequence", "Parallel"], isPlain: true, depth: 2, width: 7 },
  all: {
    controls: [...ONCE.controls, ...AGAIN.controls, "Fallback", "Fallback", "AsyncFallback", "RandomFallback"].concat(
      ["IfThenElse", "TryCatch", "Saga", "RoundRobin", 'Parallel success_count="1"'],
      ['Switch2 variable="2" case_1="1" case_2="2"'],
    ),
    decorators: [...ONCE.decorators, ...AGAIN.decorators, "Inverter", "ForceFailure", 'Timeout msec="35"'].concat([
      'RateController hz="40"',
      "SingleTrigger",
      'SkipUnlessUpdated entry="seen"',
    ]),
  },
};
const REPEATERS = new Set([...AGAIN.controls, ...AGAIN.decorators].map((tag) => tag.split(" ")[0]));
const COUNTS = { IfThenElse: [2, 3], WhileDoElse: [2, 3], RecoveryNode: [2, 2], Switch2: [3, 3] };

export const all = (root) => [root, ...root.children.flatMap(all)];
const isDecorator = ({ id }) => FAMILIES.all.decorators.some((tag) => tag.split(" ")[0] === id);
const countsOf = (node) =>
  isDecorator(node) ? [1, 1] : (COUNTS[node.id] ?? [/Finally|Saga|TryCatch/.test(node.id) ? 2 : 1, Infinity]);
const isValid = (root) =>
  all(root).every((node) => {
    const [least, most] = countsOf(node);
    return node.isLeaf || (node.children.length >= least && node.children.length <= most);
  });

export function maker(random, family) {
  const { depth: top = 3, width = 3 } = family;
  let marks = 0;
  const pick = (list) => list[random(list.length)];
  const parent = (tag, children) => {
    const [id, ...given] = tag.split(" ");
    return {
      mark: ++marks,
      id,
      attributes: Object.fromEntries(given.map((each) => each.slice(0, -1).split('="'))),
      children,
    };
  };
  function leaf() {
    const mark = ++marks;
    const job = family.isPlain || random(3) > 0 ? `job${mark}` : "twin";
    const attributes = {
      job,
      ticks: job === "twin" ? 2 : 1 + random(3),
      ok: family.isPlain || job === "twin" || random(4) > 0,
    };
    return { mark, id: pick(["Drive", "Drive", "Call", "Call", "Say", "Is"]), attributes, children: [], isLeaf: true };
  }
  function tree(depth) {
    if (depth === 0 || (depth < top && random(5) < 5 - top)) return leaf();
    if (depth < top && random(3) === 0) return parent(pick(family.decorators), [tree(depth - 1)]);
    const node = parent(pick(family.controls), []);
    const [least, most] = countsOf(node);
    const count = Math.min(Math.max(2 + random(width), least), most);
    return Object.assign(node, { children: Array.from({ length: count }, () => tree(depth - 1)) });
  }
  const insert = (root, node) => {
    const { children } = pick(all(root).filter(({ isLeaf }) => !isLeaf));
    children.splice(random(children.length + 1), 0, node);
  };
  const wrap = (tag, most) => (_, siblings, index) =>
    siblings.splice(index, 0, parent(tag(), siblings.splice(index, 1 + random(most))));
  const edits = {
    literal(_, siblings, index) {
      const { attributes } = siblings[index];
      const name = ["ticks", "msec", "delay_msec", "num_cycles", "num_attempts"].find((each) => each in attributes);
      if (name !== undefined) attributes[name] = Number(attributes[name]) + 1;
    },
    rename: (_, siblings, index) => Object.assign(siblings[index].attributes, { name: `name${++marks}` }),
    insert: (root) => insert(root, leaf()),
    remove: (_, siblings, index) => siblings.splice(index, 1),
    wrap: wrap(() => pick(family.decorators), 1),
    group: wrap(() => pick(family.controls), 3),
    extract: wrap(() => "SubTree", 1),
    unwrap: (_, siblings, index) => siblings[index].isLeaf || siblings.splice(index, 1, ...siblings[index].children),
    reorder: (_, siblings, index) => siblings.splice(random(siblings.length), 0, ...siblings.splice(index, 1)),
    move: (root, siblings, index) => insert(root, siblings.splice(index, 1)[0]),
    retype(_, siblings, index) {
      const { id, attributes } = parent(pick(isDecorator(siblings[index]) ? family.decorators : family.controls), []);
      if (!siblings[index].isLeaf) Object.assign(siblings[index], { id, attributes });
    },
  };
  /** An edit that changes something, and leaves a tree that loads. */
  function edit(root, kind) {
    for (let attempt = 0; attempt < 20; attempt++) {
      const copy = structuredClone(root);
      const [siblings, index] = pick(all(copy).flatMap(({ children }) => children.map((_, at) => [children, at])));
      edits[kind](copy, siblings, index);
      if (isValid(copy) && toXml(copy) !== toXml(root)) return copy;
    }
    return root;
  }
  return { tree: () => tree(top), edit, kinds: Object.keys(edits), pick };
}

export function toXml(root) {
  const trees = [];
  function write({ id, mark, attributes, children }) {
    const given = { ...attributes };
    if (id === "UtilityFallback") given.scores = children.map((_, index) => index % 3).join(";");
    const text = Object.entries(given).map(([name, value]) => ` ${name}="${value}"`);
    const inside = children.map(write).join("");
    if (id !== "SubTree")
      return inside === "" ? `<${id}${text.join("")}/>` : `<${id}${text.join("")}>${inside}</${id}>`;
    trees.push(`<BehaviorTree ID="Sub${mark}">${inside}</BehaviorTree>`);
    return `<SubTree ID="Sub${mark}"${text.join("")}/>`;
  }
  const main = `<BehaviorTree ID="Main">${write(root)}</BehaviorTree>`;
  return `<root BTCPP_format="4" main_tree_to_execute="Main">${main}${trees.join("")}</root>`;
}

/** The leaves that no parent above them would tick a second time. */
export const runOnce = (root) => (REPEATERS.has(root.id) ? [] : root.isLeaf ? [root] : root.children.flatMap(runOnce));

export function load(root) {
  const blueprint = loadXml(toXml(root), { nodes });
  return { blueprint, marks: new Map(all(root).map(({ mark }, index) => [blueprint.nodes[index].path, mark])) };
}

/** A run of a loaded tree. `finished` gets the mark of each step that ends. A refused snapshot gives its error. */
export function start({ blueprint, marks }, finished, options = {}) {
  const clock = new VirtualClock();
  const env = { marks, finished };
  try {
    const tree = createTree(blueprint, { env, clock, seed: 1, onReport() {}, blackboard: { seen: 1 }, ...options });
    function run(most) {
      for (let tick = 0; tick < most; tick++) {
        clock.jump(10);
        const status = tree.tick();
        if (status !== "RUNNING") return status;
      }
      return "RUNNING";
    }
    return { tree, env, clock, run };
  } catch (error) {
    if (error instanceof SnapshotError && error.misfits.length > 0) return { error };
    throw error;
  }
}
