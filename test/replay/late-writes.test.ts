import { condition, input, loadXml, output, statefulAction, syncAction, t } from "tickwood";
import { parseRecording, Recording, record, watchEvents } from "tickwood/observe";
import { replayOn } from "tickwood/replay";
import { StandIns, testTree } from "tickwood/testing";
import { expect, test } from "vitest";

const given = { from: input(t.number) };
const nodes = [
  syncAction("Plan", {
    ports: { to: output(t.number) },
    tick({ outputs }, env) {
      outputs.to = ++env.plans;
    },
  }),
  condition("IsClear", { ports: given, tick: () => true }),
  statefulAction("Drive", { ports: given, onStart: () => "RUNNING", onRunning: () => "SUCCESS" }),
];
const xml = (body) =>
  `<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence>${body}</Sequence></BehaviorTree></root>`;
const withStandIns = (body) => loadXml(xml(body), { standIn: new StandIns().standIn });

function play(body, watch, options = { nodes }) {
  const { tree } = testTree(xml(body), { ...options, env: { plans: 0 }, blackboard: { laps: 0 } });
  const watching = watch(tree);
  for (let tick = 0; tick < 8; tick++) tree.tick();
  return watching;
}

/** Release 0.1 logged each entry once, at the end of a tick that had written it. */
function asOfRelease01(recording) {
  const old = new Recording(recording.outline, recording.startedAt);
  const writes = new Map();
  for (const { by, ...event } of recording) {
    if (event.type === "write" && event.tick > 0) writes.set(event.key, event);
    else {
      for (const write of event.type === "tick" ? writes.values() : []) old.append(write);
      if (event.type === "tick") writes.clear();
      old.append(event);
    }
  }
  return old;
}

function recordJson(tree) {
  const lines = [];
  const describe = ({ uid }) => {
    const { id, name, path } = tree.blueprint.nodes[uid - 1] ?? {};
    return { id, name, path };
  };
  watchEvents(tree, (event) => lines.push(JSON.stringify({ version: 1, ...event, ...describe(event) })));
  return { lines };
}

const FLOWS = [
  '<Plan to="{path}"/><IsClear from="{path}"/><Drive from="{path}"/>',
  '<Script code="laps += 1"/><Drive from="{laps}"/>',
  '<Drive from="{laps}" _onSuccess="laps += 1"/><IsClear from="{laps}"/>',
  '<Plan to="{path}"/><ScriptCondition code="path &lt; 3"/><Drive from="1"/>',
];

test.each(FLOWS)("a log with its writes at the ends of ticks replays: %s", (body) => {
  const recording = asOfRelease01(play(body, record).recording);
  for (const tree of [undefined, withStandIns(body)]) {
    const { verdict, inferred } = replayOn(recording, tree);
    expect([verdict, inferred.join()]).toEqual(["same", expect.stringContaining("only the last value")]);
  }
});

test("such a log still shows that an edit gives an action other inputs", () => {
  const recording = asOfRelease01(play(FLOWS[1], record).recording);
  const { verdict, parting } = replayOn(recording, xml(FLOWS[1].replace("+= 1", "+= 2")));
  expect([verdict, parting.replayed]).toEqual(["different", "Drive gets from=2 in place of 1"]);
});

test("JSON lines tell a condition from an action where the tree file does not", () => {
  const recording = parseRecording(play(FLOWS[0], recordJson).lines);
  expect(replayOn(recording, undefined, { recordedTree: withStandIns(FLOWS[0]) }).parting).toBeUndefined();
});

test("JSON lines of a run under mocks replay on a tree that knows a leaf to be a condition", () => {
  const body = '<IsClear from="1"/><Drive from="1"/>';
  const mocked = [syncAction("IsClear", { ports: given, tick() {} }), nodes[2]];
  const recording = parseRecording(play(body, recordJson, { nodes: mocked }).lines);
  expect(replayOn(recording, undefined, { recordedTree: loadXml(xml(body), { nodes }) }).parting).toBeUndefined();
});
