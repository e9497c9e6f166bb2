import {
  build,
  control,
  createTree,
  decorator,
  input,
  Sequence,
  SnapshotError,
  statefulAction,
  syncAction,
  Timeout,
  t,
} from "tickwood";
import { describe, expect, test } from "vitest";
import { Act, Sync } from "../support/planned-leaves.ts";
import { rig, thrownBy } from "../support/rig.ts";
import { stored } from "../support/snapshots.ts";

const sync = (name, plan = "S", more = "") => `<Sync name="${name}" plan="${plan}"${more}/>`;
/** It runs until the restored tree's first tick. */
const act = (name, plan = "RS") => `<Act name="${name}" plan="${plan}"/>`;
const within = (tag, ...children) => `<${tag}>${children.join("")}</${tag.split(" ")[0]}>`;
const series = (...children) => within("Sequence", ...children);
const [a, b, c, d] = [sync("a"), act("b"), sync("c"), sync("d")];

/** Ticks one tree, and restores its snapshot into another. */
function edit(before, after, { ticks = 1, oldOptions, meanwhile, ...options } = {}) {
  const old = rig(before, { nodes: options.nodes, ...oldOptions });
  old.ticks(ticks);
  meanwhile?.(old);
  const now = rig(after, { ...options, snapshot: stored(old.tree.snapshot()) });
  now.env.step = old.env.step;
  return now;
}

function refusal(...parts) {
  const error = thrownBy(() => edit(...parts));
  expect(error).toBeInstanceOf(SnapshotError);
  return error;
}
const causes = (...parts) => refusal(...parts).misfits.map(({ name, cause }) => `${name} ${cause}`);

describe("a run goes on after", () => {
  test.each([
    ["a changed literal", series(a, b, sync("c", "SS")), "b:running c"],
    ["a new name", series(a, act("bee"), c), "bee:running c"],
    ["a step inserted before", series(a, d, b, c), "b:running c"],
    ["a step inserted after", series(a, b, d, c), "b:running d c"],
    ["a removed finished step", series(b, c), "b:running c"],
    ["a removed future step", series(a, b), "b:running"],
    ["a wrap", series(a, within('Timeout msec="5"', b), c), "b:running c"],
    ["a wrap in a Delay", series(a, within('Delay delay_msec="5"', b), c), "b:running c"],
    ["a wrap of the root", within('RetryUntilSuccessful num_attempts="2"', series(a, b, c)), "b:running c"],
    ["a grouping", series(series(a, b), c), "b:running c"],
    ["another control", within("AsyncSequence", a, b, c), "b:running c"],
    ["a finished step is moved behind it, which does not run again", series(b, a, c), "b:running c"],
    ["a move into a Parallel", series(within("Parallel", a, b), c), "b:running c"],
  ])("%s", (_, after, calls) => {
    expect(edit(series(a, b, c), after).tick()).toBe(`SUCCESS ${calls}`);
  });

  test("an unwrap", () => {
    expect(edit(series(within('Timeout msec="5"', series(a, b)), c), series(a, b, c)).tick()).toBe(
      "SUCCESS b:running c",
    );
  });

  test("a subtree is extracted, the tree is renamed, or it is written in code", () => {
    const subtrees = `<BehaviorTree ID="Part">${series(a, b)}</BehaviorTree>`;
    expect(edit(series(a, b, c), series('<SubTree ID="Part"/>', c), { subtrees }).tick()).toBe("SUCCESS b:running c");
    const { tree, tick } = rig(series(a, within('Timeout msec="1e3"', b)));
    tick();
    const root = Sequence(Sync({ name: "a", plan: "S" }), Timeout({ msec: 1000 }, Act({ name: "b", plan: "RS" })));
    const env = { step: 1, calls: [] };
    const inCode = createTree(build(root, { id: "Other" }), { env, snapshot: tree.snapshot() });
    expect(rig(series(a, b), { snapshot: inCode.snapshot() }).tick()).toBe("RUNNING b:running");
    expect([inCode.tick(), env.calls]).toEqual(["SUCCESS", ["b:running"]]);
  });
});

describe("a finished step that stands ahead", () => {
  test("is passed over in this round alone, with no script run twice, also from a further snapshot", () => {
    const counted = sync("a", "S", ' _onSuccess="n += 1"');
    const loop = (...steps) => within('Repeat num_cycles="2"', series(...steps));
    const after = loop(act("b", "RRS"), counted);
    const { tree, tick } = edit(loop(counted, act("b", "RRS")), after, { oldOptions: { blackboard: { n: 0 } } });
    expect(tick()).toBe("RUNNING b:running");
    const later = rig(after, { snapshot: stored(tree.snapshot()) });
    later.env.step = 2;
    expect([later.tick(), later.tree.blackboard.get("n")]).toEqual(["SUCCESS b:running b:start a", 2]);
  });

  test("runs in the next round, if this one never came to it", () => {
    const { ticks } = edit(series(a, act("b", "RFS")), series(act("b", "RFS"), a));
    expect(ticks(2)).toEqual(["FAILURE b:running", "SUCCESS b:start a"]);
  });

  test("is a misfit if nobody knows whether it ran", () => {
    const [before, after] = [series(within("Fallback", a, d), b), series(within("Fallback", a), b, d)];
    expect(causes(before, after)).toEqual(["d order"]);
    expect(edit(before, after, { onMisfit: () => "restart" }).tick()).toBe("SUCCESS b:running d");
    expect(edit(before, after, { onMisfit: () => "SUCCESS" }).tick()).toBe("SUCCESS b:running");
  });

  test("is a misfit where a reactive parent would repeat it", () => {
    expect(causes(series(a, b), within("ReactiveSequence", a, b))).toEqual(["a order"]);
  });

  test("is no misfit there within a RunOnce", () => {
    const once = within("RunOnce", a);
    expect(edit(series(once, b), within("ReactiveSequence", once, b)).tick()).toBe("SUCCESS b:running");
  });

  test("is not run again by a new parent that keeps no order", () => {
    const failing = act("b", "RF");
    expect(edit(series(a, failing), within('RoundRobin wrap_around="true"', failing, a)).tick()).toBe(
      "SUCCESS b:running",
    );
  });
});

describe("a step that has yet to run, moved before the running one,", () => {
  test("runs first, if the running one starts again anyway", () => {
    const job = '<Job name="job"/>';
    expect(edit(series(a, job, c), series(a, c, job)).tick()).toBe("RUNNING c job:start");
  });

  test("is the only misfit where the steps before it could not be passed over", () => {
    const [job, undo] = ['<Job name="job"/>', sync("undo")];
    expect(causes(series(within("Saga", a, undo), job, c), series(within("Saga", a, undo, c), job))).toEqual([
      "c order",
    ]);
  });

  test("is otherwise a misfit", () => {
    const trees = [series(a, b, c), series(a, c, b)];
    expect(causes(...trees)).toEqual(["c order"]);
    expect(edit(...trees, { onMisfit: () => "restart" }).tick()).toBe("SUCCESS c b:start");
    expect(edit(...trees, { onMisfit: () => "SUCCESS" }).tick()).toBe("SUCCESS b:running");
  });
});

describe("a timer follows its new length, from its old start:", () => {
  test.each([
    ["Timeout", (ms) => within(`Timeout msec="${ms}"`, act("b", "R")), "RUNNING", "FAILURE"],
    ["Delay", (ms) => within(`Delay delay_msec="${ms}"`, a), "RUNNING", "SUCCESS"],
    ["Sleep", (ms) => `<Sleep msec="${ms}"/>`, "RUNNING", "SUCCESS"],
    ["Cooldown", (ms) => within(`Cooldown msec="${ms}"`, a), "FAILURE", "SUCCESS"],
  ])("%s", (_, xml, until, then) => {
    for (const ms of [50, 500]) {
      const { tree, clock } = edit(xml(100), xml(ms), { meanwhile: ({ clock }) => clock.jump(40) });
      clock.jump(ms - 41);
      expect(tree.tick()).toBe(until);
      clock.jump(1);
      expect(tree.tick()).toBe(then);
    }
  });
});

describe("a control keeps its place", () => {
  test("in a Parallel, whose new count may already be met", () => {
    const before = within("Parallel", a, act("b", "R"), c);
    expect(edit(before, within("Parallel", d, c, act("b", "R"), a)).ticks(2)).toEqual([
      "RUNNING d b:running",
      "RUNNING b:running",
    ]);
    expect(edit(before, before.replace("Parallel", 'Parallel success_count="2"')).tick()).toMatch(/^SUCCESS/);
  });

  test("in the memory of a SequenceWithMemory that does not run", () => {
    const failing = sync("f", "SFSSS");
    const [before, options] = [within("SequenceWithMemory", a, failing, c), { ticks: 2 }];
    expect(edit(before, within("SequenceWithMemory", d, a, failing, c), options).tick()).toBe("RUNNING f");
    expect(causes(before, within("SequenceWithMemory", failing, a, c), options)).toEqual([
      "SequenceWithMemory changed",
    ]);
    expect(causes(before, series(within("SequenceWithMemory", failing, c), a), options)).toEqual(["a order"]);
  });

  test("in a RoundRobin, and in the entry of a PersistentSequence", () => {
    const robin = (...steps) => within('RoundRobin wrap_around="true"', ...steps);
    expect(edit(robin(a, c), robin(d, a, c)).ticks(2)).toEqual(["SUCCESS c", "SUCCESS d"]);
    const persistent = (...steps) => within('PersistentSequence current_child_idx="{at}"', ...steps);
    const options = { oldOptions: { blackboard: { at: 0 } }, meanwhile: ({ tree }) => tree.halt() };
    expect(edit(persistent(a, b), persistent(d, a, b), options).tick()).toBe("SUCCESS b:start");
  });

  test("if it is the user's own and has onEdit; without that it is a misfit", () => {
    const spec = {
      state: () => ({ at: 0 }),
      tick({ children, state }) {
        for (; state.at < children.length; state.at++) if (children.tick(state.at) === "RUNNING") return "RUNNING";
        return "SUCCESS";
      },
    };
    const trees = [within("Each", a, b, c), within("Each", d, b, a, c)];
    const plain = { nodes: [control("Each", spec)] };
    expect(refusal(...trees, plain).message).toMatch(/Main\/Each cannot keep its place.*onEdit/);
    expect(edit(trees[0], within("Each", a, within("ForceSuccess", b), d), plain).tick()).toBe("SUCCESS b:running d");
    const onEdit = ({ state, place }) => void Object.assign(state, { at: place(state.at) });
    expect(edit(...trees, { nodes: [control("Each", { ...spec, onEdit })] }).tick()).toBe("SUCCESS b:running c");
  });
});

describe("cleanups", () => {
  const [undoA, undoC, failing] = [sync("undoA"), sync("undoC"), act("b", "RF")];
  const saga = (...children) => within("Saga", ...children);

  test("a Saga undoes the steps that were done, and no inserted one", () => {
    expect(edit(saga(a, undoA, failing), saga(c, undoC, a, undoA, failing)).tick()).toBe("FAILURE b:running undoA");
    expect(edit(series(a, failing), saga(a, undoA, failing)).tick()).toBe("FAILURE b:running undoA");
  });

  test("a Saga that could not undo a step is a misfit", () => {
    expect(causes(saga(a, undoA, c, undoC, failing), saga(c, undoC, failing))).toEqual(["Saga changed"]);
    expect(causes(saga(a, undoA, failing), series(a, failing))).toEqual(["Saga cleanup"]);
  });

  test("a removed step that counts as FAILURE has the others undone", () => {
    expect(edit(saga(a, undoA, b), saga(a, undoA), { onMisfit: () => "FAILURE" }).tick()).toBe("FAILURE undoA");
  });

  test("one that is owed goes on, and is a misfit if it is gone", () => {
    const before = within(
      "ReactiveSequence",
      '<Cond plan="SFF"/>',
      within("Finally", act("b", "R"), act("tidy", "RRS")),
    );
    const options = { ticks: 2 };
    expect(edit(before, series(before), options).tick()).toMatch(/^FAILURE tidy:/);
    expect(causes(before, within("ReactiveSequence", '<Cond plan="SFF"/>', act("b", "R")), options)).toEqual([
      "tidy cleanup",
    ]);
  });

  test("a Finally that a goTo leaves still runs its cleanup", () => {
    const guarded = (...steps) => series(within("Finally", ...steps, sync("tidy")), c);
    expect(edit(guarded(a, b), guarded(a), { onMisfit: () => ({ goTo: "c" }) }).tick()).toBe("SUCCESS tidy c");
  });
});

describe("a running node that was removed", () => {
  const trees = [series(a, b, c, d), series(a, c, d)];

  test("is named, with what the caller can do", () => {
    const { message, misfits } = refusal(...trees);
    expect(message).toMatch(/- Main\/Sequence\/b is running, and has been removed\.\n.*onMisfit.*"restart"/);
    expect(misfits).toMatchObject([{ cause: "removed", id: "Act", name: "b", path: "Main/Sequence/b" }]);
  });

  test.each([
    ["restart", "SUCCESS c d"],
    ["SUCCESS", "SUCCESS c d"],
    ["FAILURE", "FAILURE"],
    [{ goTo: "d" }, "SUCCESS d"],
    [{ goTo: "a" }, "SUCCESS a c d"],
  ])("with the remedy %j gives %s", (remedy, calls) => {
    expect(edit(...trees, { onMisfit: () => remedy }).tick()).toBe(calls);
  });

  test("is replaced by the node in its place", () => {
    const replaced = [series(a, b, c), series(a, '<Job name="job"/>', c)];
    expect(edit(...replaced, { onMisfit: () => "restart" }).tick()).toBe("RUNNING job:start");
    expect(edit(...replaced, { onMisfit: () => "SUCCESS" }).tick()).toBe("SUCCESS c");
  });

  test("is not mended by a remedy that makes no sense", () => {
    expect(refusal(...trees, { onMisfit: () => "skip" }).message).toMatch(
      /Main\/Sequence\/b, onMisfit returned "skip"/,
    );
    expect(refusal(...trees, { onMisfit: async () => "restart" }).message).toMatch(/onMisfit returned/);
    expect(refusal(...trees, { onMisfit: () => ({ goTo: "Sync" }) }).message).toMatch(/picks 3 nodes/);
    expect(() => edit(b, b, { onMisfit: "restart" })).toThrow("onMisfit takes a function");
  });
});

test("a running twin is a misfit if it may be another one now", () => {
  const twin = '<Act plan="RS"/>';
  expect(causes(series(a, twin, twin, twin), series(a, twin, twin))).toEqual(["Act unclear"]);
  expect(edit(series(twin, c, twin), series(d, twin, c, twin)).tick()).toBe("SUCCESS Act:running c Act:start");
});

test("a running twin goes on if it follows the same step as before", () => {
  const pause = '<Act plan="RS"/>';
  const [before, after] = [series(a, pause, c, pause), series(a, pause, d, pause, c, pause)];
  expect(edit(before, after).tick()).toBe("SUCCESS Act:running d Act:start c Act:start");
});

describe("of two steps of one type,", () => {
  const Pay = syncAction("Pay", {
    ports: { to: input(t.string), sum: input(t.number), tax: input(t.number) },
    tick: ({ inputs }, env) => void env.calls.push(`${inputs.to}=${inputs.sum}`),
  });
  const pay = (to, sum, more = "") => `<Pay to="${to}" sum="${sum}" tax="1"${more}/>`;
  const tickEdited = (...trees) => edit(...trees, { nodes: [Pay] }).tick();

  test("one that is moved and changed stays itself, though the other now has its number", () => {
    const edited = series(pay("bob", 1), b, pay("ann", 2), pay("cy", 3));
    expect(tickEdited(series(pay("ann", 1), pay("bob", 2), b), edited)).toBe("SUCCESS b:running cy=3");
  });

  test("the one that has kept its name stays itself, though a new one has its old ports", () => {
    const named = (sum) => pay("ann", sum, ' name="first"');
    expect(tickEdited(series(named(5), b), series(named(6), b, pay("ann", 5)))).toBe("SUCCESS b:running ann=5");
  });
});

test("a memory follows its node, and is a misfit without one", () => {
  const once = within("RunOnce", a);
  expect(edit(series(once, c), series(c, within("ForceSuccess", once))).tick()).toBe("SUCCESS c");
  expect(causes(series(once, c), series(a, c))).toEqual(["RunOnce removed", "a order"]);
});

describe("in the same tree, with other code,", () => {
  const count = (state, more) =>
    statefulAction("Count", {
      restorable: true,
      state: () => ({ ...state }),
      onStart: (context) => Object.assign(context.state, more?.sets) && "RUNNING",
      onRunning: (context, env) => env.calls.push(JSON.stringify(context.state)) && "SUCCESS",
      ...more?.spec,
    });
  const recode = (old, now, options) => [
    "<Count/>",
    "<Count/>",
    { oldOptions: { nodes: [old] }, nodes: [now], ...options },
  ];

  test.each([
    [{ done: 0 }, { left: 3 }, "has state.left of type number"],
    [{ done: 0 }, { done: [] }, "has state.done of type array, but the snapshot has state.done of type number"],
    [{ at: { x: 0 } }, { at: { x: 0, y: 0 } }, "has no state.at.y"],
    [{ goal: null }, { target: null }, "now has state.target, but the snapshot has state.goal"],
  ])("a state %j does not fit %j", (old, now, words) => {
    const { message, misfits } = refusal(...recode(count(old, { sets: "goal" in old && { goal: 1 } }), count(now)));
    expect([misfits[0].path, misfits[0].cause, message]).toEqual([
      "Main/Count",
      "state",
      expect.stringContaining(words),
    ]);
  });

  test.each([
    [
      { goal: undefined, id: 0 },
      { goal: "dock", id: "seven" },
      { goal: undefined, id: 0, note: null },
    ],
    [{ timer: 0, old: 1 }, { timer: undefined }, { timer: 0 }],
  ])("a state %j that has become %j fits %j", (old, sets, now) => {
    expect(edit(...recode(count(old, { sets }), count(now))).tick()).toMatch(/^SUCCESS/);
  });

  test("the caller may mend a state, or start the node afresh", () => {
    const nodes = [count({ done: 1 }), count({ left: 3 })];
    const onMisfit = ({ state }) => ({ state: { left: 3 - state.done } });
    expect(edit(...recode(...nodes, { onMisfit })).tick()).toBe('SUCCESS {"left":2}');
    expect(edit(...recode(...nodes, { onMisfit: () => "restart" })).ticks(2)).toEqual([
      "RUNNING",
      'SUCCESS {"left":3}',
    ]);
  });

  test("a new stateVersion is a misfit, unless the node migrates its state", () => {
    const old = count({ length: 2 });
    const now = (migrate) => count({ length: 0 }, { spec: { stateVersion: 1, migrate } });
    expect(refusal(...recode(old, now())).message).toContain("its stateVersion was 0, and is 1 now");
    expect(
      edit(
        ...recode(
          old,
          now(({ state }) => ({ state: { length: state.length * 100 } })),
        ),
      ).tick(),
    ).toContain("200");
    expect(
      refusal(
        ...recode(
          old,
          now(({ memory }) => memory.x),
        ),
      ).message,
    ).toMatch(/The migrate of Main\/Count threw/);
  });

  test("a memory is checked too, and so is the kind of a running node", () => {
    const tally = (memory) => decorator("Tally", { memory: () => memory, tick: ({ children }) => children.tick() });
    const xml = within("Tally", a);
    expect(causes(xml, xml, { oldOptions: { nodes: [tally({ n: 0 })] }, nodes: [tally({ seen: [] })] })).toEqual([
      "Tally state",
    ]);
    const instant = syncAction("Count", { tick() {} });
    expect(causes(...recode(count({}), instant))).toEqual(["Count changed"]);
  });
});

describe("an entry", () => {
  const write = (name, value = 7) => `<Write value="${value}" to="{${name}}"/>`;
  const read = (name) => `<Read name="read" from="{${name}}"/>`;
  const part = (...steps) => `<BehaviorTree ID="Part">${series(...steps)}</BehaviorTree>`;
  const call = (more = "") => `<SubTree ID="Part"${more}/>`;
  const body = [write("n"), b, read("n")];
  const subtrees = part(...body);
  const both = { subtrees, oldOptions: { subtrees } };

  test.each([
    ["its SubTree moves", series(call()), series(a, within("ForceSuccess", call()))],
    ["it is remapped", call(), call(' n="{outer}"')],
    ["it is no longer remapped", call(' n="{outer}"'), call()],
    ["its subtree is extracted", series(...body), call()],
    ["its subtree is put inline", call(), series(...body)],
    ["its key is renamed", series(...body), series(write("m"), b, read("m"))],
    [
      "a script's key is renamed",
      series('<Script code="n := 7"/>', b, read("n")),
      series('<Script code="m := 7"/>', b, read("m")),
    ],
  ])("is still read when %s", (_, before, after) => {
    expect(edit(before, after, both).tick()).toBe("SUCCESS b:running read=7");
  });

  test("is not given to an input that now names another", () => {
    expect(edit(series(...body), series(write("n"), b, read("m"))).tick()).toBe("SUCCESS b:running read=none");
  });

  test("that a subtree was given as a literal takes the new literal", () => {
    const given = part(b, read("n"));
    const options = { subtrees: given, oldOptions: { subtrees: given } };
    expect(edit(call(' n="1"'), call(' n="2"'), options).tick()).toBe("SUCCESS b:running read=2");
  });

  test("of a running subtree is a misfit if its place holds another value", () => {
    expect(causes(series(write("n", 1), call()), series(write("n", 1), ...body), both)).toEqual(["Part entry"]);
  });

  test("of a removed subtree is reported", () => {
    const { reports, tick } = edit(series(call(), b), series(b), { oldOptions: { subtrees: part(write("n")) } });
    expect(reports).toMatchObject([{ kind: "entry-dropped", message: expect.stringMatching(/Part had an entry "n"/) }]);
    expect(tick()).toBe("SUCCESS b:running");
  });
});
