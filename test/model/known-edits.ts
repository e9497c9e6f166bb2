import { matchTrees } from "../../src/model/match/match.ts";

/** A node whose `mark` lasts through edits, and which the matcher never sees. */
let marks = 0;
export const node = (id, attributes = [], children = [], name = id) => ({
  mark: ++marks,
  id,
  name,
  attributes,
  children,
});

export const fromDescription = ({ id, attributes, children }) =>
  node(
    id,
    attributes.filter(({ name }) => name !== "name").map(({ name, value }) => [name, value]),
    children.map(fromDescription),
    attributes.find(({ name }) => name === "name")?.value || id,
  );

export function flatten(root, parent = 0, list = []) {
  const uid = list.push({ ...root, parent });
  for (const child of root.children) flatten(child, uid, list);
  return list;
}

export function seeded(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** Few types and values, so that it is full of twins. */
export function randomTree(random, size) {
  const root = node("Sequence");
  const parents = [root];
  for (let count = 1; count < size; count++) {
    const isParent = random(3) === 0;
    const made = isParent
      ? node(["Sequence", "Fallback", "Parallel"][random(3)], [], [node("Check", [["key", `${random(6)}`]])])
      : node(["Drive", "Wait", "Say", "Dock"][random(4)], [["value", `${random(3)}`]]);
    if (random(5) === 0) made.name = `name${count}`;
    parents[random(parents.length)].children.push(made);
    if (isParent) parents.push(made);
  }
  return root;
}

const all = (root) => [root, ...root.children.flatMap(all)];
const copy = (from) => node(from.id, from.attributes, from.children.map(copy), from.name);

function insert(root, made, random) {
  const parents = all(root).filter(({ children }) => children.length > 0);
  const { children } = parents[random(parents.length)] ?? root;
  children.splice(random(children.length + 1), 0, made);
}

/** Each is given the root, a node below it, that node's siblings and its index among them. */
export const EDITS = {
  insert: ({ root, random }) => insert(root, node(`New${++marks}`, [[`port${marks}`, "1"]]), random),
  duplicate: ({ root, target, random }) => insert(root, copy(target), random),
  remove: ({ siblings, index }) => siblings.length > 1 && siblings.splice(index, 1),
  wrap({ siblings, index, random }) {
    const held = siblings.splice(index, 1 + random(2));
    siblings.splice(index, 0, node(held.length > 1 ? "Sequence" : "Inverter", [], held));
  },
  unwrap: ({ target, siblings, index }) => target.children.length > 0 && siblings.splice(index, 1, ...target.children),
  move: ({ root, siblings, index, random }) =>
    siblings.length > 1 && insert(root, siblings.splice(index, 1)[0], random),
  reorder: ({ siblings, index, random }) => siblings.splice(random(siblings.length), 0, ...siblings.splice(index, 1)),
  rename: ({ target }) => Object.assign(target, { name: `renamed${++marks}` }),
  retype({ target }) {
    const id = `Other${++marks}`;
    Object.assign(target, { id, name: target.name === target.id ? id : target.name });
  },
  port({ target }) {
    const [[name] = ["port"], ...rest] = target.attributes;
    target.attributes = [[name, `value${++marks}`], ...rest];
  },
};

export function edited(tree, kinds, random) {
  const root = structuredClone(tree);
  for (const kind of kinds) {
    const places = all(root).flatMap(({ children }) =>
      children.map((target, index) => ({ target, index, siblings: children })),
    );
    if (places.length > 0) EDITS[kind]({ root, random, ...places[random(places.length)] });
  }
  return root;
}

const textOf = (nodes) =>
  JSON.stringify(nodes.map(({ parent, id, name, attributes }) => [parent, id, name, attributes]));

/** Adds to `tally` how each old node fared: `right`, a marked `guess`, `lost` though it is still there, or `wrong` unmarked. */
export function judge(tree, changed, tally = { right: 0, guess: 0, lost: 0, wrong: 0 }) {
  const [before, after] = [flatten(tree), flatten(changed)];
  // Twins that changed places leave no trace.
  if (textOf(before) === textOf(after)) return tally;
  const truth = new Map(after.map(({ mark }, index) => [mark, index + 1]));
  const matching = matchTrees(before, after);
  before.forEach(({ mark }, index) => {
    const found = matching.newOf(index + 1);
    if (matching.isGuess(index + 1)) tally.guess++;
    else if (found === truth.get(mark)) tally.right++;
    else tally[found === undefined ? "lost" : "wrong"]++;
  });
  return tally;
}
