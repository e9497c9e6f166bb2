import { syncAction } from "tickwood";
import { describe, expect, test } from "vitest";
import { Cond } from "../support/planned-leaves.ts";
import { rig, thrownBy, watch } from "../support/rig.ts";

const Refuse = syncAction("Refuse", { tick: ({ fail }) => fail("the door is locked") });

describe("an observer", () => {
  test("sees an action go through RUNNING, a condition not, and both reset by their parent", () => {
    const { tree, tick } = rig('<Sequence name="s"><Cond name="c" plan="S"/><Sync name="a" plan="S"/></Sequence>');
    const seen = watch(tree);
    tick();
    expect(seen.join(" ")).toBe("s:RUNNING c:SUCCESS a:RUNNING a:SUCCESS c:IDLE a:IDLE s:SUCCESS s:IDLE");
  });

  test("is given the tick, the time and the reason, until it is stopped", () => {
    const { tree, clock, tick } = rig("<Refuse/>", { nodes: [Refuse] });
    const seen = [];
    const stop = tree.observe((transition) => seen.push(transition));
    clock.jump(7);
    tick();
    stop();
    tick();
    expect(seen).toHaveLength(3);
    expect(seen[1]).toMatchObject({ to: "FAILURE", tick: 1, time: 7, reason: "the door is locked" });
  });

  test("may hear of writes and of the end of each tick", () => {
    const { tree, ticks } = rig('<RunOnce><Script code="x := 1"/></RunOnce>', { blackboard: { old: 0 } });
    const seen = [];
    tree.observe(() => {}, {
      onWrite: ({ key, value }) => seen.push([key, value]),
      onTick: (...end) => seen.push(end),
    });
    ticks(2);
    expect(seen).toEqual([
      ["x", 1],
      [1, "SUCCESS"],
      [2, "SKIPPED"],
    ]);
  });

  test("that is async and rejects is reported, and ends nothing", async () => {
    const { tree, tick, flush, reports } = rig('<Sync plan="S"/>');
    tree.observe(() => Promise.reject(new Error("disk full")));
    tick();
    await flush();
    expect(reports).toMatchObject([{ message: "An observer threw: disk full" }]);
  });

  test("that throws is reported once, and changes nothing", () => {
    const { tree, tick, reports } = rig('<Sync plan="S"/>');
    tree.observe(() => JSON.parse("{"));
    expect(tick()).toBe("SUCCESS Sync");
    expect(reports.map(({ kind }) => kind)).toEqual(["observer-failed"]);
  });
});

describe("a halt carries its cause", () => {
  const act = '<Act name="a" plan="R"/>';
  const guarded = (plan) => `<ReactiveSequence><Cond name="Ok" plan="${plan}"/>${act}</ReactiveSequence>`;
  const docking = '<Sequence><Cond name="Low" plan="FS"/><Act name="Dock" plan="R"/></Sequence>';

  test.each([
    ["result", "Ok failed", guarded("SF"), "tick"],
    ["result", "b succeeded", `<Parallel success_count="1">${act}<Act name="b" plan="RS"/></Parallel>`, "tick"],
    [
      "preempted",
      "Dock takes over after Low succeeded",
      `<ReactiveFallback>${docking}${act}</ReactiveFallback>`,
      "tick",
    ],
    ["timeout", "Timeout ran out of time", `<Timeout msec="5">${act}</Timeout>`, "tick"],
    ["while", "the _while of Inverter is false", `<Inverter _while="on">${act}</Inverter>`, "tick"],
    ["error", "Ok threw an error", guarded("SX"), "tick"],
    ["caller", "the caller halted the tree", act, "halt"],
    ["pause", "the tree was paused", act, "pause"],
  ])("%s: %s", (kind, message, xml, action) => {
    const { tree, tick, clock } = rig(xml, { blackboard: { on: true } });
    const causes = [];
    tree.observe(({ node, halt }) => node.name === "a" && halt && causes.push(halt));
    tick();
    clock.jump(10);
    tree.blackboard.set("on", false);
    if (kind === "error") thrownBy(tick);
    else tree[action]();
    expect(causes).toMatchObject([{ kind, message }]);
  });
});

describe("lastFailure", () => {
  const slow = '<Act name="slow" plan="RS"/>';
  const recovered = '<Fallback><Cond plan="F"/><Cond name="door" plan="S"/></Fallback>';

  test.each([
    [`<Sequence>${recovered}<Refuse/></Sequence>`, "Refuse", "the door is locked"],
    [`<TryCatch><Refuse/>${slow}</TryCatch>`, "Refuse", "the door is locked"],
    [`<ParallelAll><Refuse/><Sequence>${slow}${recovered}</Sequence></ParallelAll>`, "Refuse", "the door is locked"],
    ['<RecoveryNode><Refuse/><Cond plan="F"/></RecoveryNode>', "Refuse", "the door is locked"],
    ['<Fallback><Refuse/><Cond name="last" plan="F"/></Fallback>', "last", undefined],
    [`<Timeout msec="5">${slow}</Timeout>`, "Timeout", "timed out after 5 ms"],
    [`<Inverter>${recovered}</Inverter>`, "door", "it succeeded, which a node above it turns into FAILURE"],
    ['<Sync plan="S" _failureIf="true"/>', "Sync", "its _failureIf is true"],
  ])("names the node that caused it, and why: %s", (xml, name, reason) => {
    const { tree, tick, clock } = rig(xml, { nodes: [Refuse] });
    while (tick().startsWith("RUNNING")) clock.jump(10);
    expect(tree.lastFailure).toMatchObject({ name, reason });
  });

  test("is cleared when the tree starts again", () => {
    const { tree, ticks } = rig('<Act plan="FR"/>');
    ticks(2);
    expect(tree.lastFailure).toBeUndefined();
  });
});

describe("an interceptor", () => {
  const xml = '<Sequence><Cond name="c" plan="F"/><Act name="a" plan="R"/></Sequence>';

  test.each([
    ["name", "c"],
    ["ID", "Cond"],
    ["path", "Main/Sequence/c"],
    ["definition", Cond],
    ["a test", (node) => node.uid === 2],
  ])("selects nodes by %s", (_, selector) => {
    const { tree, tick } = rig(xml);
    const remove = tree.intercept(selector, { before: () => "SUCCESS" });
    expect(tick()).toBe("RUNNING a:start");
    remove();
    tree.halt();
    expect(tick()).toBe("FAILURE a:halt c");
  });

  test("that replaces RUNNING halts the node", () => {
    const { tree, tick } = rig(xml);
    tree.intercept((node) => node.children.length === 0, { after: () => "SUCCESS" });
    expect(tick()).toBe("SUCCESS c a:start a:halt");
  });

  test("for a name that no node has is an error with a suggestion", () => {
    expect(() => rig(xml).tree.intercept("Sequnce", {})).toThrow(/Did you mean "Sequence"/);
  });
});
