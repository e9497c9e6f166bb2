import fc from "fast-check";
import { createTree, loadXml } from "tickwood";
import { nav2Controls } from "tickwood/nav2";
import { Recording, record } from "tickwood/observe";
import { replayOn } from "tickwood/replay";
import { VirtualClock } from "tickwood/testing";
import { expect, test } from "vitest";
import { plannedLeaves } from "../support/planned-leaves.ts";
import { plan, randomTree } from "../support/random-trees.ts";

const numRuns = 200;
const nodes = [...plannedLeaves, ...nav2Controls];
const load = (body) =>
  loadXml(`<root BTCPP_format="4"><BehaviorTree ID="Main">${body}</BehaviorTree></root>`, { nodes });

const leaves = fc.oneof(
  plan("SF").map((letters) => `Cond plan="${letters}"`),
  plan("SSF").map((letters) => `Sync plan="${letters}"`),
  plan("RRRSF").map((letters) => `Act plan="${letters}"`),
  plan("RRRRRSFX").map((letters) => `Act plan="${letters}"`),
  fc.constantFrom('Sleep msec="20"', 'Script code="n += 1"', 'Read from="{n}"', 'Write value="3" to="{n}"'),
  fc.constantFrom('ScriptCondition code="n &lt; 4"', 'Script code="g := n == 3"'),
);
const moves = fc.array(fc.constantFrom("tick", "tick", "tick", "tick", "tick", "tick", "flip", "halt", "pause"), {
  minLength: 8,
  maxLength: 30,
});
const story = fc.record({ body: randomTree(leaves), moves, preemption: fc.constantFrom("halt-first", "start-first") });

/** Runs a tree for real. Its trace has what each action was told, and each result of the tree. */
function run(blueprint, { moves, preemption }) {
  const [clock, env, trace] = [new VirtualClock(), { step: 0, calls: [] }, []];
  const tree = createTree(blueprint, {
    clock,
    env,
    preemption,
    seed: 1,
    blackboard: { g: false, n: 0 },
    onReport() {},
  });
  const { recording, stop } = record(tree);
  tree.observe(({ node, from, to, tick }) => {
    const isAction = /^(Sync|Act|Read|Write)$/.test(node.id) && (from === "RUNNING" || to === "RUNNING");
    if (isAction) trace.push(`${tick} ${node.id} ${node.description.attributes[0].value} ${to}`);
  });
  for (const move of ["tick", ...moves]) {
    try {
      if (move === "flip") tree.blackboard.set("g", !tree.blackboard.get("g"));
      else if (move === "halt") tree.halt();
      else if (move === "pause") [tree.pause(), tree.resume()];
      else trace.push(`${tree.ticks + 1} ${tree.tick()}`);
    } catch {
      trace.push(`${tree.ticks} error`);
    }
    if (move !== "tick") continue;
    env.step++;
    clock.jump(10);
  }
  stop();
  return {
    recording,
    trace: [...trace, ...env.calls.filter((call) => call.includes("=")).map((call) => call.split("=")[1])].sort(),
  };
}

/** As version 1 held it: with no source, no setup, no errors and no word of who wrote. */
function asVersion1(recording) {
  const old = new Recording(recording.outline, recording.startedAt);
  for (const { by, ...event } of recording) if (event.type !== "error") old.append(event);
  return old;
}

test("a recording is the same on its own tree, in either version", () => {
  const check = (given) => {
    const blueprint = load(given.body);
    const { recording } = run(blueprint, given);
    const old = asVersion1(recording);
    const { preemption } = given;
    for (const result of [
      replayOn(recording, blueprint),
      replayOn(old, blueprint, { preemption }),
      replayOn(old, undefined, { nodes, preemption }),
    ]) {
      expect(result.parting?.message).toBeUndefined();
      expect(result.verdict).toBe("same");
    }
  };
  fc.assert(fc.property(story, check), { seed: 16, numRuns });
});

const EDITS = [
  [/msec="\d+"/g, () => 'msec="35"'],
  [/msec="\d+"/g, () => 'msec="5"'],
  [/(num_\w+|success_count)="\d"/g, (_, port) => `${port}="${port === "success_count" ? 2 : 1}"`],
  [/<\w+ [^<>]*\/>/g, (leaf) => `<Inverter>${leaf}</Inverter>`],
  [/<\w+ [^<>]*\/>/g, (leaf) => `<Timeout msec="15">${leaf}</Timeout>`],
  [/<\w+ [^<>]*\/>/g, (leaf) => `<Delay delay_msec="10">${leaf}</Delay>`],
  [/<\w+ [^<>]*\/>/g, (leaf) => `<RetryUntilSuccessful num_attempts="2">${leaf}</RetryUntilSuccessful>`],
  [/<\w+ [^<>]*\/>/g, () => "<AlwaysSuccess/>"],
  [/(<\w+ [^<>]*\/>)(<\w+ [^<>]*\/>)/g, (_, first, second) => second + first],
  [
    /<(Reactive|Async)?(Sequence|Fallback)\b([^<>]*>(?:<[^<>]*\/>)+)<\/\w+>/g,
    (_, kind, tag, rest) => `<${kind ? "" : "Reactive"}${tag}${rest}</${kind ? "" : "Reactive"}${tag}>`,
  ],
  [/ _\w+="[^"]*"/g, () => ""],
  [/n \+= 1/g, () => "n += 2"],
  [/plan="\w/g, (start) => `${start}S`],
];

test("an edit is never called the same if the robot would have done something else", () => {
  const seen = { same: 0, different: 0, unanswered: 0 };
  const check = (given, which, where, isOld) => {
    const edits = EDITS.filter(([pattern]) => given.body.match(pattern));
    const [pattern, replace] = edits[which % edits.length];
    let count = where % given.body.match(pattern).length;
    const changed = load(given.body.replace(pattern, (...parts) => (count-- === 0 ? replace(...parts) : parts[0])));
    const { recording, trace } = run(load(given.body), given);
    const { verdict } = replayOn(isOld ? asVersion1(recording) : recording, changed, { preemption: given.preemption });
    seen[verdict]++;
    if (verdict === "same") expect(run(changed, given).trace).toEqual(trace);
  };
  fc.assert(fc.property(story, fc.nat(), fc.nat(), fc.boolean(), check), { seed: 17, numRuns: numRuns * 2 });
  expect(Math.min(seen.same, seen.different)).toBeGreaterThan(numRuns / 4);
});

test("a wrapper or a name that changes nothing is the same", () => {
  const check = (given, where) => {
    const pattern = /<(?:Cond|Sync|Read) [^<>]*\/>/g;
    let count = where % (given.body.match(pattern)?.length ?? 1);
    const wrap = (leaf) => (count-- === 0 ? `<Sequence>${leaf.replace(/name="/, "$&new_")}</Sequence>` : leaf);
    const [blueprint, changed] = [load(given.body), load(given.body.replace(pattern, wrap))];
    const { recording, trace } = run(blueprint, given);
    fc.pre(run(changed, given).trace.join() === trace.join());
    expect(replayOn(recording, changed).parting?.message).toBeUndefined();
  };
  fc.assert(fc.property(story, fc.nat(), check), { seed: 18, numRuns: numRuns / 2 });
});
