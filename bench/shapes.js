// Times trees that the seven workloads leave out, each at a usual size and at ten times that.
// Usage: npm run -s bench:shapes -- [--peer BINARY] [--corpus FOLDER]
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { control, createTree, input, output, syncAction, t } from "tickwood";
import { nav2Controls } from "tickwood/nav2";
import { loadFile } from "tickwood/node";
import { StandIns } from "tickwood/testing";
import { z } from "zod";
import { elapsedMs, figure, median, nsPerRound, printTable, runPeer, times } from "./support/timing.js";
import { assertSameWork, cast, firstTotals, workloads } from "./support/workloads.js";

const { values: options } = parseArgs({ options: { peer: { type: "string" }, corpus: { type: "string" } } });

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("");
const tag = (opening, inside) => `<${opening}>${inside}</${opening.split(" ")[0]}>`;
const tree = (id, root) => tag(`BehaviorTree ID="${id}"`, root);
const file = (main, others = "") =>
  tag('root BTCPP_format="4" main_tree_to_execute="Main"', tree("Main", main) + others);
const series = (count, make) => file(tag("Sequence", many(count, make)));
const doing = (index) => `<Do${index % 8}/>`;

const OwnSequence = control("Sequence", {
  tick({ children }) {
    for (let index = 0; index < children.length; index++) {
      const status = children.tick(index);
      if (status !== "SUCCESS") return status;
    }
    return "SUCCESS";
  },
});

const SchemaAdd = syncAction("Add", {
  ports: { a: input(z.number()), b: input(z.number()), sum: output(t.number) },
  tick({ inputs, outputs }, agent) {
    agent.calls++;
    outputs.sum = inputs.a + inputs.b;
  },
});

/** Each is compiled from a module of its own, so that each is a function literal of its own. */
const distinct = await Promise.all(
  Array.from({ length: 200 }, async (_, index) => {
    const source = `export default (_, agent) => { agent.calls++; return agent.time !== ${-1 - index}; }`;
    return syncAction(`Kind${index}`, { tick: (await import(`data:text/javascript,${source}`)).default });
  }),
);

// `xml` is what the peer runs too, unless `peerXml` gives it the same work on the leaves that its driver has.
const shapes = {
  Parallel: (n) => ({
    xml: file(
      tag(
        "Parallel",
        many(n, () => "<Forever/>"),
      ),
    ),
  }),
  "Inverter, ForceSuccess": (n) => ({ xml: series(n / 2, (i) => tag("ForceSuccess", tag("Inverter", doing(i)))) }),
  "Retry, Repeat": (n) => ({
    xml: series(n / 2, (i) => tag('RetryUntilSuccessful num_attempts="3"', tag('Repeat num_cycles="1"', doing(i)))),
  }),
  "Timeouts, running": (n) => ({
    xml: file(
      tag(
        "Parallel",
        many(n / 2, () => tag('Timeout msec="3600000"', "<Forever/>")),
      ),
    ),
  }),
  "IfThenElse, Switch": (n) => ({
    xml: series(n / 4, (i) =>
      tag("IfThenElse", `<Bit0/>${doing(i)}${tag('Switch2 variable="{mode}" case_1="0" case_2="1"', many(3, doing))}`),
    ),
  }),
  "Subtrees, 20 deep": (n) => ({
    xml: file(
      tag(
        "Sequence",
        many(n / 20, () => '<SubTree ID="T0" x="{v0}"/>'),
      ),
      many(20, (i) => tree(`T${i}`, i < 19 ? `<SubTree ID="T${i + 1}" x="{x}"/>` : '<Add a="{x}" b="1" sum="{y}"/>')),
    ),
  }),
  "A user's own control": (n) => ({ xml: series(n / 4, () => tag("Sequence", many(4, doing))), nodes: [OwnSequence] }),
  "zod ports": (n) => ({ xml: series(n, (i) => `<Add a="{v${i}}" b="1.5" sum="{v${i + 1}}"/>`), nodes: [SchemaAdd] }),
  "String scripts": (n) => ({
    xml: series(
      n / 2,
      (i) => `<Script code="s${i} := 'room' .. '_a'; t${i} := s${i} + 'x'"/><ScriptCondition code="t${i} != 'dock'"/>`,
    ),
  }),
  "200 node types": (n) => ({
    xml: series(n * 2, (i) => `<Kind${i % 200}/>`),
    peerXml: series(n * 2, doing),
    nodes: distinct,
  }),
};

const folder = mkdtempSync(join(tmpdir(), "tickwood-bench-"));
const cases = Object.entries(shapes).flatMap(([name, make]) =>
  [100, 1000].map((size) => {
    const shape = make(size);
    const stage = cast({ ...shape, blackboard: { v0: 1 } });
    return { name, ...shape, ...stage, totals: firstTotals(stage) };
  }),
);
printTable(
  cases.map(({ name, xml, peerXml, blueprint, play, totals }) => {
    // The driver knows workloads by name, and gives this one the entry v0.
    writeFileSync(join(folder, "ports.xml"), peerXml ?? xml);
    const peer = options.peer && runPeer(options.peer, folder, "ports");
    if (peer) assertSameWork(name, peer, totals);
    const ns = nsPerRound(play, 31);
    return {
      Shape: name,
      Nodes: figure(blueprint.nodes.length),
      "ns a tick": figure(ns),
      "BT.CPP": figure(peer?.nsPerTick),
      Ratio: times(peer?.nsPerTick / ns),
    };
  }),
);
rmSync(folder, { recursive: true });

console.log();
printTable(
  [10_000, 100_000].map((size) => {
    const { play } = cast({ ...workloads.at(-1), trees: size });
    return { "Trees in the crowd": figure(size), "ns a tick": figure(nsPerRound(play, 21) / size) };
  }),
);

if (options.corpus) {
  const costs = readdirSync(options.corpus, { recursive: true }).flatMap((path) => {
    if (!path.endsWith(".xml")) return [];
    try {
      const mocked = createTree(
        loadFile(join(options.corpus, path), { nodes: nav2Controls, standIn: new StandIns().standIn }),
      );
      const play = () => {
        for (let tick = 0; tick < 1000; tick++) mocked.tick();
      };
      return median(Array.from({ length: 5 }, () => elapsedMs(play) * 1000));
    } catch {
      // It needs a tree or an entry that only its robot has.
      return [];
    }
  });
  console.log(
    `\n${costs.length} files under mocks: median ${figure(median(costs))} ns a tick, at most ${figure(Math.max(...costs))}.`,
  );
}
