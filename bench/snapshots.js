// Times snapshots, with JSON.stringify and JSON.parse: of a crowd, of huge trees, and of large blackboards.
// Usage: npm run -s bench:snapshots
import { createTree } from "tickwood";
import { elapsedMs, figure, median, printTable } from "./support/timing.js";
import { cast, workloads } from "./support/workloads.js";

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const file = (root) => `<root BTCPP_format="4"><BehaviorTree ID="Main">${root}</BehaviorTree></root>`;
const branch = (index) =>
  `<Timeout msec="60000"><Sequence><Add a="1" b="2" sum="{v${index}}"/><Forever/></Sequence></Timeout>`;
const wide = (nodes) => ({ xml: file(`<Parallel>${many(nodes / 4, branch).join("")}</Parallel>`) });
const wrapped = (xml) => xml.replace(/(<BehaviorTree[^>]*>)(.*?)(<\/BehaviorTree>)/s, "$1<Sequence>$2</Sequence>$3");
const edited = (workload) => cast({ ...workload, trees: 1, xml: wrapped(workload.xml) }).blueprint;
const order = (id) => ({ id, sku: `part-${id}`, weight: id / 7, tags: ["new", "boxed"] });

function row(name, workload, entries = []) {
  const { blueprint, trees, agents, play } = cast(workload);
  play(3);
  for (const [key, value] of entries) trees[0].blackboard.set(key, value);
  let texts;
  const take = () => {
    texts = trees.map((tree) => JSON.stringify(tree.snapshot()));
  };
  const restore = (into) => texts.map((text, at) => createTree(into, { env: agents[at], snapshot: JSON.parse(text) }));
  const first = elapsedMs(take);
  const ms = (work) => figure(median(many(9, () => elapsedMs(work))));
  return {
    Saved: name,
    "Nodes each": figure(blueprint.nodes.length),
    "Bytes each": figure(texts[0].length),
    "ms the first time": figure(first),
    "ms to take": ms(take),
    "ms to restore": ms(() => restore(blueprint)),
    // Each is a blueprint of its own, so each sample includes the comparison of the two trees.
    "ms into an edited tree": figure(
      median(many(3, () => edited(workload)).map((into) => elapsedMs(() => restore(into)))),
    ),
  };
}

printTable([
  ...[500, 2000].map((trees) => row(`${figure(trees)} small trees`, { ...workloads.at(-1), trees })),
  ...[1000, 10_000, 100_000].map((nodes) => row("One tree, all running", wide(nodes))),
  row(
    "100,000 entries",
    wide(4),
    many(100_000, (index) => [`key${index}`, index]),
  ),
  row("100,000 objects", wide(4), [["orders", many(100_000, order)]]),
  row("A Map of 100,000 dates", wide(4), [["seen", new Map(many(100_000, (id) => [id, new Date(id * 1e6)]))]]),
  row("10 MB of bytes", wide(4), [["map", new Uint8Array(1e7).fill(200)]]),
]);
