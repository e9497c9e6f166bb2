import {
  asyncAction,
  build,
  condition,
  control,
  createTree,
  decorator,
  input,
  LogicError,
  NodeError,
  output,
  statefulAction,
  syncAction,
  t,
} from "tickwood";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { rig, thrownBy, watch } from "../support/rig.ts";

const running = { onStart: () => "RUNNING", onRunning: () => "RUNNING" };

describe("a start", () => {
  test("gets fresh state, while memory lasts until a reset", () => {
    const seen = [];
    const Count = statefulAction("Count", {
      ...running,
      state: () => ({ n: 0 }),
      memory: () => ({ n: 0 }),
      onStart({ state, memory }) {
        seen.push([++state.n, ++memory.n]);
        return "RUNNING";
      },
    });
    const tree = createTree(build(Count()));
    for (const action of ["tick", "halt", "tick", "reset", "tick"]) tree[action]();
    expect(seen).toEqual([
      [1, 1],
      [1, 2],
      [1, 1],
    ]);
  });

  test("shares nothing with another tree of the blueprint", () => {
    const { blueprint, tick, env } = rig('<RunOnce><Sync plan="S"/></RunOnce>');
    expect([tick(), createTree(blueprint, { env }).tick()]).toEqual(["SUCCESS Sync", "SUCCESS"]);
  });
});

test.each([
  [{ ...running, onHalt() {} }, /Did you mean "onHalted"/],
  [{ ...running, onInterrupted: "FAIL" }, /Use "restart", "fail" or "continue"/],
  [{ ...running, state: { n: 0 } }, /needs a function "state"/],
  [{ onStart: running.onStart }, /needs a function "onRunning"/],
  [Object.assign(new (class Motor {})(), running), /must be a plain object/],
])("a definition whose callbacks or options would be passed over is refused: %#", (spec, message) => {
  expect(() => statefulAction("Drive", spec)).toThrow(message);
});

test("a new tree may start from a Map, or from a copy of another tree's blackboard", () => {
  const { blueprint, tree } = rig("<AlwaysSuccess/>", { blackboard: new Map([["goal", "dock"]]) });
  expect(createTree(blueprint, { blackboard: tree.blackboard }).blackboard.entries()).toEqual([["goal", "dock"]]);
});

describe("an answer", () => {
  const answering = (define, answer) => createTree(build(define("Node", { tick: () => answer })()));

  test.each([
    [condition, true, "SUCCESS"],
    [condition, false, "FAILURE"],
    [condition, "SKIPPED", "SKIPPED"],
    [syncAction, undefined, "SUCCESS"],
    [syncAction, "FAILURE", "FAILURE"],
  ])("may be a status, a boolean, or nothing from an action: %#", (define, answer, status) => {
    expect(answering(define, answer).tick()).toBe(status);
  });

  test.each([
    [condition, "RUNNING", /statefulAction or an asyncAction/],
    [syncAction, Promise.resolve(), /a promise.*asyncAction/],
    [condition, undefined, /returned undefined/],
    [condition, 1, /returned 1/],
    [syncAction, "success", /returned "success"/],
    [syncAction, "IDLE", /returned "IDLE"/],
  ])("of any other sort is a LogicError that says what to do: %#", (define, answer, message) => {
    const error = thrownBy(() => answering(define, answer).tick());
    expect(error).toBeInstanceOf(LogicError);
    expect(error.message).toMatch(message);
  });

  test.each([
    [true, "SUCCESS"],
    [false, "FAILURE"],
  ])("may be %s from a stateful action and from a control too", (answer, status) => {
    const Quick = statefulAction("Quick", { ...running, onStart: () => answer });
    const Slow = statefulAction("Slow", { ...running, onRunning: () => answer });
    const Judge = control("Judge", { tick: () => answer });
    const slow = createTree(build(Slow()));
    expect([slow.tick(), slow.tick()]).toEqual(["RUNNING", status]);
    expect(createTree(build(Quick())).tick()).toBe(status);
    expect(createTree(build(Judge(Slow()))).tick()).toBe(status);
  });

  test("from a stateful action may not be left out", () => {
    const Lazy = statefulAction("Lazy", { ...running, onStart() {} });
    expect(() => createTree(build(Lazy())).tick()).toThrow(LogicError);
  });

  test("is FAILURE if fail() was called and nothing returned", () => {
    const Careless = syncAction("Careless", { tick: ({ fail }) => void fail("no grip") });
    expect(createTree(build(Careless())).tick()).toBe("FAILURE");
  });
});

test("a child that a user's control no longer ticks is halted in that tick", () => {
  const Fickle = control("Fickle", { tick: ({ children }, env) => children.tick(env.step) });
  const { ticks } = rig('<Fickle><Act name="a" plan="R"/><Act name="b" plan="R"/></Fickle>', { nodes: [Fickle] });
  expect(ticks(2)).toEqual(["RUNNING a:start", "RUNNING b:start a:halt"]);
});

describe("a cleanup", () => {
  const Holder = statefulAction("Holder", {
    ports: { end: input(t.string) },
    onStart({ defer }, env) {
      defer(() => env.calls.push("first"));
      defer(() => env.calls.push("second"));
      return "RUNNING";
    },
    onRunning({ inputs }) {
      if (inputs.end === "throw") throw new Error("broke");
      return inputs.end;
    },
    onHalted: (_, env) => env.calls.push("halt"),
  });

  test.each([
    ["SUCCESS", "second first"],
    ["FAILURE", "second first"],
    ["RUNNING", "halt second first"],
    ["throw", "halt second first"],
  ])("runs once, last first, when the node ends by %s", (end, expected) => {
    const { tree, calls } = rig(`<Holder end="${end}"/>`, { nodes: [Holder] });
    tree.tick();
    if (end === "throw") thrownBy(() => tree.tick());
    else tree.tick();
    tree.halt();
    tree.halt();
    expect(calls()).toBe(expected);
  });

  test("of an instant node runs when its call ends, even by a throw", () => {
    const Brief = condition("Brief", {
      tick({ defer }, env) {
        defer(() => env.calls.push("released"));
        if (env.step === 1) throw new Error("broke");
        return true;
      },
    });
    const { tick, calls } = rig('<Sequence><Brief/><Sync plan="S"/></Sequence>', { nodes: [Brief] });
    expect(tick()).toBe("SUCCESS released Sync");
    thrownBy(tick);
    expect(calls()).toBe("released");
  });
});

describe("a throw", () => {
  test("leaves the tick with the node's path, its place in the file, and the cause", () => {
    const { tree, tick } = rig('<Sequence name="mission">\n  <Sync name="grip" plan="XS"/></Sequence>');
    const seen = watch(tree);
    const error = thrownBy(tick);
    expect(error).toBeInstanceOf(NodeError);
    expect(error).toMatchObject({ path: "Main/mission/grip", line: 2, column: 3, cause: { message: "grip broke" } });
    expect(seen.slice(-2)).toEqual(["grip:halted", "mission:halted"]);
    expect(tick()).toMatch(/^SUCCESS/);
  });

  const Stubborn = statefulAction("Stubborn", {
    ...running,
    onHalted() {
      throw new Error("stuck");
    },
  });

  test("in one onHalted does not keep the others from running", () => {
    const { tree, tick, calls } = rig('<Parallel><Stubborn/><Stubborn/><Act plan="R"/></Parallel>', {
      nodes: [Stubborn],
    });
    tick();
    const error = thrownBy(() => tree.halt());
    expect([error.path, error.suppressed[0].path]).toEqual(["Main/Parallel/Stubborn", "Main/Parallel/Stubborn[2]"]);
    expect([calls(), tree.status()]).toEqual(["Act:halt", "IDLE"]);
  });

  test("in the displaced action's onHalted keeps the new action from starting", () => {
    const xml = '<ReactiveFallback><Sequence><Cond plan="FS"/><Act plan="R"/></Sequence><Stubborn/></ReactiveFallback>';
    const { tick, calls } = rig(xml, { nodes: [Stubborn] });
    tick();
    expect(tick).toThrow(/stuck/);
    expect(calls()).toBe("Cond");
  });

  test("in a post-condition does not turn a finish into a halt", () => {
    const { tree, tick } = rig('<Act plan="S" _onSuccess="unset += 1" _onHalted="halted := true"/>');
    const seen = watch(tree);
    thrownBy(tick);
    expect([seen, tree.blackboard.entries()]).toEqual([["Act:RUNNING", "Act:SUCCESS", "Act:IDLE"], []]);
  });

  test("cannot be swallowed by a control", () => {
    const Deaf = decorator("Deaf", {
      tick({ children }) {
        try {
          return children.tick();
        } catch {
          return "SUCCESS";
        }
      },
    });
    expect(rig('<Deaf><Sync plan="X"/></Deaf>', { nodes: [Deaf] }).tick).toThrow(/Sync broke/);
  });
});

describe("failing to start", () => {
  const ports = { goal: input(t.string) };
  const nodes = [
    statefulAction("Drive", { ...running, ports }),
    syncAction("Say", { ports, tick() {} }),
    condition("IsAt", { ports, tick: () => true }),
  ];

  test.each(["Drive", "Say"])("an action without a required input is FAILURE, and names the port and key: %s", (id) => {
    const { tree, tick } = rig(`<Sequence><${id} goal="{target}"/></Sequence>`, { nodes });
    expect(tick()).toBe("FAILURE");
    expect(tree.lastFailure.reason).toBe('its input "goal" is missing: the entry {target} is not set');
  });

  test("a required port that the file leaves out is a warning at load, and FAILURE then", () => {
    const { blueprint, tick } = rig("<Drive/>", { nodes });
    expect([blueprint.warnings[0].code, tick()]).toEqual(["missing-input", "FAILURE"]);
  });

  test.each(['<Inverter><IsAt goal="{target}"/></Inverter>', '<Timeout msec="{target}"><AlwaysSuccess/></Timeout>'])(
    "for any other node it is an error: %s",
    (xml) => expect(rig(xml, { nodes }).tick).toThrow(/is missing: the entry \{target\} is not set/),
  );
});

describe("within a tick", () => {
  const calling = (method) => syncAction("Call", { tick: (_, env) => void (env.step === 1 && env.tree[method]()) });
  const xml = '<ReactiveSequence><Call/><Sync plan="S"/><Act plan="R"/></ReactiveSequence>';

  test.each(["tick", "reset", "snapshot"])("%s() is an error", (method) => {
    const { tree, env, tick } = rig(xml, { nodes: [calling(method)] });
    env.tree = tree;
    tick();
    expect(tick).toThrow(`${method}() was called within a tick`);
  });

  test("halt() ticks no other node, and the tick gives IDLE", () => {
    const { tree, env, ticks } = rig(xml, { nodes: [calling("halt")] });
    env.tree = tree;
    expect(ticks(3)).toEqual(["RUNNING Sync Act:start", "IDLE Act:halt", "RUNNING Sync Act:start"]);
  });

  test("another tree of the same blueprint may be ticked", () => {
    const Nest = syncAction("Nest", {
      ports: { out: output(t.number) },
      tick({ outputs }, env) {
        env.inner?.tick();
        outputs.out = env.id;
      },
    });
    const blueprint = build(Nest({ out: "{id}" }));
    const inner = createTree(blueprint, { env: { id: 2 } });
    const outer = createTree(blueprint, { env: { id: 1, inner } });
    outer.tick();
    expect([outer, inner].map(({ blackboard }) => blackboard.get("id"))).toEqual([1, 2]);
  });
});

describe("a context", () => {
  test("of an instant node cannot be used after its call, not even while another tree makes the same call", () => {
    const kept = [];
    const Keep = syncAction("Keep", {
      ports: { out: output(t.number) },
      tick({ outputs }) {
        kept.push(outputs);
        kept[0].out = 1;
      },
    });
    const blueprint = build(Keep({ out: "{x}" }));
    createTree(blueprint).tick();
    expect(() => Object.assign(kept[0], { out: 2 })).toThrow(/after its call had returned/);
    const other = createTree(blueprint);
    expect(() => other.tick()).toThrow(/after its call had returned/);
    expect(other.blackboard.get("x")).toBeUndefined();
  });

  test("of a node without ports cannot either", () => {
    const kept = [];
    createTree(build(syncAction("Keep", { tick: (context) => void kept.push(context) })())).tick();
    expect(() => kept[0].fail("late")).toThrow(/after its call had returned/);
  });

  test("of such a node cannot be used within another's call", () => {
    const kept = [];
    const Keep = syncAction("Keep", { tick: (context) => void kept.push(context) });
    const Use = syncAction("Use", { tick: () => kept[0].fail("not mine") });
    const { tick } = rig("<Sequence><Keep/><Use/></Sequence>", { nodes: [Keep, Use] });
    expect(tick).toThrow("The context of Main/Sequence/Keep was used after its call had returned");
  });

  test("of such a node is still its own after it has ticked another tree of its blueprint", () => {
    const Nest = syncAction("Nest", {
      tick: ({ fail }, { inner, word }) => fail(`${inner?.tick() ?? ""}${word}`),
    });
    const blueprint = build(Nest());
    const outer = createTree(blueprint, {
      env: { inner: createTree(blueprint, { env: { word: "in" } }), word: " out" },
    });
    expect([outer.tick(), outer.lastFailure.reason]).toEqual(["FAILURE", "FAILURE out"]);
  });

  test("of a control cannot tick a child between ticks", () => {
    let kept;
    const Keep = decorator("Keep", {
      tick({ children }) {
        kept = children;
        return "RUNNING";
      },
    });
    rig("<Keep><AlwaysSuccess/></Keep>", { nodes: [Keep] }).tick();
    expect(() => kept.tick()).toThrow(/after its call had returned/);
  });
});

test("a halt needs no DOMException, which some sandboxes lack", () => {
  const { tree, tick, calls, jobs } = rig("<Job/>");
  tick();
  vi.stubGlobal("DOMException", undefined);
  onTestFinished(() => vi.unstubAllGlobals());
  tree.halt();
  expect([calls(), jobs.Job.context.signal.reason.name]).toEqual(["Job:abort", "AbortError"]);
});

test.each([
  ["waits to start", '<Fallback><Timeout msec="5"><Job/></Timeout>#</Fallback>', () => {}],
  ["runs", "#", () => {}],
  ["was paused", "#", (tree) => tree.pause()],
])("_onHalted of an action that %s runs once, with a snapshot between or not", (_, shape, meanwhile) => {
  const xml = shape.replace("#", '<Act plan="R" _onHalted="halts += 1"/>');
  const { tree, tick, clock } = rig(xml, { blackboard: { halts: 0 } });
  tick();
  clock.jump(5);
  tick();
  meanwhile(tree);
  const trees = [tree, rig(xml, { snapshot: tree.snapshot() }).tree];
  expect(trees.map((each) => each.halt() ?? each.blackboard.get("halts"))).toEqual([1, 1]);
});

test("a halt of the tree takes RoundRobin back to its first child, though it is not running", () => {
  const onStart = (_, { calls }) => (calls.length === 0 ? "FAILURE" : "RUNNING");
  const nodes = [statefulAction("Drive", { onStart, onRunning: () => "RUNNING" })];
  const recoveries = ["a", "b", "c"].map((name) => `<Sync name="${name}" plan="S"/>`).join("");
  const { tree, tick } = rig(`<RecoveryNode><Drive/><RoundRobin>${recoveries}</RoundRobin></RecoveryNode>`, { nodes });
  expect([1, 2, 3].map(() => tree.halt() ?? tick())).toEqual(Array(3).fill("RUNNING a"));
});

test.each([
  [control, { proceedOn: "SUCESS" }, 'has proceedOn: "SUCESS". Use "SUCCESS" or "FAILURE".'],
  [decorator, { repeatOn: "RUNNING", rounds: () => 1 }, 'has repeatOn: "RUNNING"'],
  [decorator, { repeatOn: "SUCCESS", rounds: () => 1, endsTick: true }, '"afterInstantRound" or "never"'],
])("a form with a word that the engine does not know is refused (%#)", (define, spec, message) => {
  expect(() => define("Mine", spec)).toThrow(message);
});

test.each([
  [statefulAction, { onStart: Boolean, onRunning: Boolean, onCancel() {} }, 'Did you mean "onHalted"?'],
  [asyncAction, { run: Boolean, onRunning() {} }, "Its callbacks are run, "],
  [syncAction, { tick: Boolean, onHalted() {} }, 'has "onHalted", which nothing calls'],
  [decorator, { results: {}, tick() {} }, 'has "tick", which nothing calls'],
])("a definition with a callback that nothing would call is refused (%#)", (define, spec, message) => {
  expect(() => define("Mine", spec)).toThrow(message);
});
