// Times tree.swap: of a crowd, and of huge trees. Each swap wraps the root in a Sequence, or unwraps it.
// Usage: npm run -s bench:swap
import { createTree, loadXml, statefulAction } from "tickwood";
import { elapsedMs, figure, median, printTable } from "./support/timing.js";

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const nodes = [statefulAction("Forever", { onStart: () => "RUNNING", onRunning: () => "RUNNING" })];
const load = (root) =>
  loadXml(`<root BTCPP_format="4"><BehaviorTree ID="Main">${root}</BehaviorTree></root>`, { nodes });
const branch = (index) =>
  `<Timeout msec="60000"><Sequence><Script code="v${index} := 1"/><Forever/></Sequence></Timeout>`;

function row(count, size) {
  const root = `<Parallel>${many(size / 4, branch).join("")}</Parallel>`;
  const first = load(root);
  const trees = many(count, () => createTree(first));
  const samples = many(7, (round) => {
    for (const tree of trees) tree.tick();
    const next = load(round % 2 === 0 ? `<Sequence>${root}</Sequence>` : root);
    return elapsedMs(() => trees.map((tree) => tree.swap(next)));
  });
  return {
    Trees: figure(count),
    "Nodes each": figure(first.nodes.length),
    "ms the first time": figure(samples[0]),
    "ms to swap all": figure(median(samples)),
  };
}

printTable([row(500, 20), row(2000, 20), row(20_000, 20), row(1, 1000), row(1, 10_000), row(1, 100_000)]);
