import { control, decorator, input, syncAction, t } from "tickwood";
import { describe, expect, test } from "vitest";
import { rig } from "../support/rig.ts";

const act = (name, plan) => `<Act name="${name}" plan="${plan}"/>`;

describe("a control that declares `next`", () => {
  const Unless = control("Unless", {
    children: { min: 3, max: 3 },
    next: (index, result) => (index === 0 ? (result === "FAILURE" ? 1 : 2) : result),
  });

  test("goes where each result leads, and stays with a running child", () => {
    const { ticks } = rig(`<Unless><Cond name="c" plan="FSS"/>${act("a", "RS")}${act("b", "F")}</Unless>`, {
      nodes: [Unless],
    });
    expect(ticks(3)).toEqual(["RUNNING c a:start", "SUCCESS a:running", "FAILURE c b:start"]);
  });

  test.each([0, 2, 1.5, "RUNNING", undefined])("is refused at load if it leads to %s", (next) => {
    const nodes = [control("Odd", { next: (index, result) => (index === 0 ? next : result) })];
    expect(() => rig(`<Odd>${act("a", "S")}${act("b", "S")}</Odd>`, { nodes })).toThrow(/Odd.*later child/s);
  });
});

test("a control that declares a quorum halts the rest once it is reached", () => {
  const Majority = control("Majority", {
    quorum: (_, count) => ({ successes: Math.floor(count / 2) + 1, failures: count }),
  });
  const { ticks } = rig(`<Majority>${act("a", "S")}${act("b", "R")}${act("c", "RS")}</Majority>`, {
    nodes: [Majority],
  });
  expect(ticks(2)).toEqual(["RUNNING a:start b:start c:start", "SUCCESS b:running c:running b:halt"]);
});

describe("a decorator that declares rounds", () => {
  const again = (endsTick, times) =>
    rig(`<Again times="${times}"><Sync name="a" plan="F"/></Again>`, {
      nodes: [
        decorator("Again", {
          ports: { times: input(t.integer) },
          repeatOn: "FAILURE",
          rounds: (inputs) => inputs.times,
          endsTick,
        }),
      ],
    });

  test.each([
    [undefined, 2, ["RUNNING a", "FAILURE a"]],
    ["never", 2, ["FAILURE a a", "FAILURE a a"]],
    ["never", -1, ["RUNNING a", "RUNNING a"]],
  ])("with endsTick %s and %i rounds", (endsTick, times, expected) => {
    expect(again(endsTick, times).ticks(2)).toEqual(expected);
  });
});

describe("a parent that waits", () => {
  function counted(waits, main, options) {
    const calls = { count: 0 };
    const Within = decorator("Within", {
      ports: { ms: input(t.number) },
      state: () => ({ from: undefined }),
      waits,
      tick({ children, state, inputs, now, reached }) {
        calls.count++;
        state.from ??= now;
        return reached(state.from + inputs.ms) ? "FAILURE" : children.tick();
      },
    });
    return { ...rig(main, { nodes: [Within], ...options }), counted: calls };
  }

  test("is not called while its child runs, however many stand above it", () => {
    const main = `${'<Within ms="1000"><Sequence>'.repeat(50)}${act("a", "RRRS")}${"</Sequence></Within>".repeat(50)}`;
    const { tick, counted: calls } = counted(true, main);
    const counts = [0, 1, 2, 3].map(() => [tick(), calls.count]);
    expect(counts).toEqual([
      ["RUNNING a:start", 50],
      ["RUNNING a:running", 50],
      ["RUNNING a:running", 50],
      ["SUCCESS a:running", 100],
    ]);
  });

  describe.each([true, false])("does the same as any other, with waits: %s", (waits) => {
    test("when its time comes", async () => {
      const { tick, clock } = counted(waits, `<Sequence><Within ms="30">${act("a", "R")}</Within></Sequence>`);
      tick();
      await clock.advance(29);
      expect(tick()).toBe("RUNNING a:running");
      await clock.advance(1);
      expect(tick()).toBe("FAILURE a:halt");
    });

    test("when an input changes", () => {
      const main = `<Sequence><Within ms="{ms}">${act("a", "R")}</Within></Sequence>`;
      const { tick, ticks, tree } = counted(waits, main, { blackboard: { ms: 30 } });
      ticks(2);
      tree.blackboard.set("ms", 0);
      expect(tick()).toBe("FAILURE a:halt");
    });
  });

  test("leaves no orphan if it runs several children", () => {
    const Both = control("Both", {
      waits: true,
      tick: ({ children }) => [children.tick(0), children.tick(1)].find((status) => status !== "RUNNING") ?? "RUNNING",
    });
    const { ticks } = rig(`<Sequence><Both>${act("a", "RRS")}${act("b", "R")}</Both></Sequence>`, { nodes: [Both] });
    expect(ticks(3)).toEqual([
      "RUNNING a:start b:start",
      "RUNNING a:running b:running",
      "SUCCESS a:running b:running b:halt",
    ]);
  });
});

test("a node can tell that its input was written again, and look at its tree", () => {
  const seen = [];
  const Look = syncAction("Look", {
    ports: { at: input(t.number) },
    tick: ({ versionOf, tree }) =>
      void seen.push([versionOf("at"), tree.ticks, tree.inputsOf(tree.blueprint.nodes[0])]),
  });
  const { tree, tick } = rig('<Look at="{x}"/>', { nodes: [Look], blackboard: { x: 1 } });
  tick();
  tick();
  tree.blackboard.set("x", 1);
  tick();
  const [[version]] = seen;
  expect(seen).toEqual([
    [version, 1, { at: 1 }],
    [version, 2, { at: 1 }],
    [version + 1, 3, { at: 1 }],
  ]);
});
