// Prints, for each tree, the bytes that a tick allocates when no action starts in it.
import { condition, createTree, input, loadXml, output, statefulAction, syncAction, t } from "tickwood";
import { bytesPerTick } from "../../bench/support/garbage.js";

const nodes = [
  condition("Ask", { ports: { a: input(t.number) }, tick: ({ inputs }) => inputs.a > 0 }),
  syncAction("Set", {
    ports: { a: input(t.number), out: output(t.number) },
    tick({ inputs, outputs }) {
      outputs.out = inputs.a;
    },
  }),
  statefulAction("Run", { onStart: () => "RUNNING", onRunning: () => "RUNNING" }),
];
const TREES = {
  guards:
    '<ReactiveSequence><Ask a="{n}"/><Set a="{n}" out="{m}"/><Inverter><Ask a="0"/></Inverter><Run/></ReactiveSequence>',
  loops:
    '<Repeat num_cycles="-1"><RetryUntilSuccessful num_attempts="3"><Ask a="{n}"/></RetryUntilSuccessful></Repeat>',
  parallel: '<Parallel><Run/><KeepRunningUntilFailure><Ask a="1"/></KeepRunningUntilFailure></Parallel>',
  policies:
    '<WhileDoElse><Ask a="{n}"/><Switch2 variable="{n}" case_1="0" case_2="1"><Run/><Run/><Run/></Switch2></WhileDoElse>',
  scripts:
    '<ReactiveSequence><Script code="n = n &amp; 7 | 1" _skipIf="n == 0"/><Run _while="n > 0"/></ReactiveSequence>',
};

const players = Object.entries(TREES).map(([name, main]) => {
  const xml = `<root BTCPP_format="4"><BehaviorTree ID="Main">${main}</BehaviorTree></root>`;
  const tree = createTree(loadXml(xml, { nodes }), { blackboard: { n: 1 } });
  const play = (count) => {
    for (let tick = 0; tick < count; tick++) if (tree.tick() !== "RUNNING") throw new Error(`${name} has ended.`);
  };
  return [name, play];
});
for (const [, play] of [...players, ...players]) play(50_000);
console.log(JSON.stringify(Object.fromEntries(players.map(([name, play]) => [name, bytesPerTick(play)]))));
