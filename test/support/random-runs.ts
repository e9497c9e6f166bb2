// Random runs of random trees, in which the program does all that a program can do to a tree.
import fc from "fast-check";
import {
  asyncAction,
  condition,
  control,
  createTree,
  decorator,
  generatorAction,
  input,
  loadXml,
  output,
  polledCondition,
  StopRefused,
  statefulAction,
  syncAction,
  t,
  treeAction,
} from "tickwood";
import { nav2Controls } from "tickwood/nav2";
import { VirtualClock } from "tickwood/testing";
import { randomTree } from "./random-trees.ts";

const VALUES = [0, -0, 1.5, 3, Number.NaN, Infinity, 7n, "", "a", "x".repeat(2500), true, undefined, { a: [1] }];

/** What the nodes of a run share. Its dice decide all that they do. */
class World {
  clock = new VirtualClock(1234.5678);
  tree;

  constructor(seed) {
    this.seed = seed;
  }

  dice() {
    this.seed = (Math.imul(this.seed, 1664525) + 1013904223) | 0;
    return (this.seed >>> 8) / 2 ** 24;
  }

  pick(choices) {
    return choices[Math.floor(this.dice() * choices.length)];
  }

  sleep(signal?) {
    return this.clock.sleep(this.pick([0, 1, 4, 12, 30]), signal);
  }

  /** Time passes within a tick too. */
  work() {
    if (this.dice() < 0.3) this.clock.jump(this.dice() * 3);
  }

  /** What a stop leaves behind. */
  leftover() {
    const fail = (error) => this.sleep().then(() => Promise.reject(error));
    const odds = this.dice();
    if (odds < 0.03) return fail(new Error("stuck"));
    if (odds < 0.06) return fail(new StopRefused("no", this.clock.sleep(60)));
    if (odds < 0.09) return this.clock.sleep(90);
    return odds < 0.5 ? this.sleep() : undefined;
  }

  /** What any callback may do besides answering. */
  meddle(context) {
    this.work();
    const odds = this.dice();
    if (odds < 0.01) throw new Error(`broke at ${this.tree.ticks}`);
    if (odds < 0.02) this.tree.halt();
    else if (odds < 0.025) this.tree.pause();
    else if (odds < 0.05) this.tree.blackboard.set("g", this.dice() < 0.7);
    else if (odds < 0.1) context.random();
    else if (odds < 0.15) context.reached(context.now + 5);
    else if (odds < 0.25) context.defer(() => (this.dice() < 0.05 ? this.broken() : this.leftover()));
  }

  broken() {
    throw new Error("broken");
  }

  result(context) {
    const odds = this.dice();
    if (odds < 0.005) return this.pick([5, "RUNNING", {}, Promise.resolve(), null]);
    return odds < 0.6 ? "SUCCESS" : odds < 0.8 ? "FAILURE" : odds < 0.97 ? context.fail("no way") : "SKIPPED";
  }
}

const ports = { out: output(t.any), need: input(t.any) };
const onHalted = (context, world) => {
  world.meddle(context);
  return world.leftover();
};
const answer = (context, world) => {
  world.meddle(context);
  return world.result(context);
};
const write = (context, world) => {
  context.outputs.out = world.pick(VALUES);
  return answer(context, world);
};
const goOn = (context, world) => {
  if (world.dice() >= 0.65) return write(context, world);
  world.meddle(context);
  return "RUNNING";
};
const work = {
  ports,
  onHalted,
  failOn: (error) => error.message === "refused",
  async run(context, world) {
    context.signal.addEventListener("abort", () => {
      context.outputs.out = "aborted";
    });
    await world.sleep(world.dice() < 0.5 ? context.signal : undefined);
    context.outputs.out = world.pick(VALUES);
    if (world.dice() < 0.1) throw new Error("refused");
    await world.sleep();
    return write(context, world);
  },
};

const leaves = [
  condition("Ask", { tick: answer }),
  condition("Wary", { tick: answer, waitsFor: (_, world) => (world.dice() < 0.3 ? "no data" : undefined) }),
  polledCondition("Polled", { maxAgeMs: 20, poll: (_, world) => world.sleep().then(() => world.dice() < 0.7) }),
  syncAction("Put", { ports, tick: write }),
  syncAction("Grab", { preempts: true, tick: answer }),
  syncAction("Push", { tick: (_, world) => void world.tree.blackboard.get("list").push(world.dice()) }),
  statefulAction("Go", { ports, onStart: goOn, onRunning: goOn, onHalted }),
  statefulAction("Picky", {
    ports,
    onStart: goOn,
    onRunning: goOn,
    canStart: (context, world) => world.dice() < 0.8 || context.fail("not now"),
    settledAt: ({ now }, world) => (world.dice() < 0.3 ? now - 2 : undefined),
    onInterrupted: "fail",
  }),
  asyncAction("Work", work),
  asyncAction("Brake", { ...work, waitForHalts: false, windDown: false }),
  generatorAction("Steps", {
    ports,
    *run(context, world) {
      while (world.dice() < 0.6) yield;
      return write(context, world);
    },
  }),
];

const inner = loadXml(
  `<root BTCPP_format="4"><BehaviorTree ID="Inner">
    <Finally><Sequence><Ask/><Go need="1"/><Work need="1"/></Sequence><Work need="1"/></Finally>
  </BehaviorTree></root>`,
  { nodes: leaves },
);

const nodes = [
  ...leaves,
  ...nav2Controls,
  treeAction("Host", { tree: () => ({ blueprint: inner }) }),
  control("Wild", {
    onHalted,
    cleanupChild: ({ children }, world) => (world.dice() < 0.2 ? children.length - 1 : undefined),
    tick(context, world) {
      const { children } = context;
      let status = "RUNNING";
      for (let index = 0; index < children.length; index++) {
        world.meddle(context);
        const odds = world.dice();
        if (odds < 0.1) children.reset(index);
        else if (odds < 0.8)
          status = children.tick(index, world.pick([undefined, { displaces: "later" }, { displaces: [1] }]));
      }
      return status;
    },
  }),
  control("Choice", { next: (index, result) => (index === 0 && result === "SUCCESS" ? 1 : result) }),
  control("Most", { quorum: (_, count) => ({ successes: count - 1, failures: 2 }) }),
  decorator("Twice", { repeatOn: "SUCCESS", rounds: () => 2 }),
  decorator("Limit", {
    waits: true,
    state: () => ({ due: undefined }),
    tick({ state, children, now, reached, fail }) {
      state.due ??= now + 20;
      return reached(state.due) ? (children.expire(0, state.due) ?? fail("late")) : children.tick();
    },
  }),
];

const LEAVES = [
  ...["Ask", "Ask", "Wary", "Polled", "Grab", "Push", "Host", 'Sleep msec="12"', 'SubTree ID="Part" v="{v}" n="007"'],
  ...["Put", "Go", "Go", "Picky", "Work", "Work", "Brake", "Steps"].map((id) => `${id} out="{v}" need="1"`),
  ...['Go out="{shown}" need="{v}"', 'SetBlackboard value="{v}" output_key="copy"', 'WasEntryUpdated entry="{v}"'],
  ...['Script code="sum := sum * 2 + v"', 'ScriptCondition code="1 / v > 0"', 'UnsetBlackboard key="v"'],
];
const PART = '<Sequence><Put out="{v}" need="{n}"/><Script code="n += 1"/><Work out="{own}" need="{n}"/></Sequence>';
const DECORATORS = ["Twice", "Limit", 'LoopDouble queue="{list}" value="{number}"'];

export const randomRun = fc.record({
  main: randomTree(fc.constantFrom(...LEAVES), ["Wild", "Choice", "Most"], DECORATORS),
  seed: fc.integer(),
  preemption: fc.constantFrom("halt-first", "halt-first", "start-first"),
});

/** The blueprint of a random run's `main`. */
export function loadRun(main) {
  const xml = `<root BTCPP_format="4" main_tree_to_execute="Main">
    <BehaviorTree ID="Main">${main}</BehaviorTree><BehaviorTree ID="Part">${PART}</BehaviorTree></root>`;
  return loadXml(xml, { nodes });
}

/** The tree of a random run, and the function that does one random thing to it and lets time pass. */
export function startRun({ main, seed, preemption }) {
  const world = new World(seed);
  const tree = createTree(loadRun(main), {
    env: world,
    clock: world.clock,
    seed,
    preemption,
    windDownMs: 50,
    blackboard: { g: true, v: 1, sum: 0, list: [1, 2] },
    onReport() {},
  });
  world.tree = tree;
  const stops = [];
  const force = (odds) => () => (world.dice() < odds ? world.pick(["SUCCESS", "FAILURE", "SKIPPED"]) : undefined);
  const listen = () => world.dice() < 0.02 && world.pick([() => tree.halt(), () => tree.blackboard.set("v", 2)])();
  const doings = [
    () => tree.halt(),
    () => tree.reset(),
    () => tree.pause(),
    () => tree.blackboard.set("g", world.dice() < 0.7),
    () => tree.blackboard.set("v", world.pick(VALUES)),
    () => tree.blackboard.set("list", world.pick([[], [0.1, -0], [4]])),
    () => void tree.settled().catch(() => {}),
    () => void tree.run({ periodMs: 7 }).catch(() => {}),
    () => stops.push(tree.intercept(() => true, { before: force(0.02), after: force(0.03), reason: "forced" })),
    () => stops.push(tree.observe(listen, { onTick: listen })),
    () => stops.pop()?.(),
  ];
  async function step() {
    try {
      if (tree.paused && world.dice() < 0.5) tree.resume();
      else if (world.dice() < 0.25) world.pick(doings)();
      else tree.tick();
    } catch (error) {
      if (!/NodeError|LogicError/.test(error.name)) throw error;
    }
    await world.clock.advance(world.dice() * 12);
  }
  async function end() {
    for (const stop of stops) stop();
    await world.clock.advance(20);
    try {
      tree.reset();
    } catch {
      // A stop may throw.
    }
  }
  return { tree, step, end };
}
