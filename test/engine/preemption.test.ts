import { control, input, statefulAction, syncAction, t } from "tickwood";
import { expect, test } from "vitest";
import { rig, watch } from "../support/rig.ts";

const overWork = (first) => `<ReactiveFallback>${first}<Act name="work" plan="R"/></ReactiveFallback>`;
const whenLow = (action) => overWork(`<Sequence><Cond name="low" plan="FSS"/>${action}</Sequence>`);

function logged(id, spec, answer = "RUNNING") {
  function onStart(_, env) {
    env.calls.push(`${id}:start`);
    return answer;
  }
  return statefulAction(id, { onStart, onRunning: () => "RUNNING", ...spec });
}

test("start-first keeps BehaviorTree.CPP's order", () => {
  const { ticks } = rig(whenLow('<Act name="dock" plan="R"/>'), { preemption: "start-first" });
  expect(ticks(2)[1]).toBe("RUNNING low dock:start work:halt");
});

test("an action that declines in canStart, or lacks an input, disturbs nothing", () => {
  const nodes = [logged("Offline", { canStart: () => false }), logged("Needy", { ports: { goal: input(t.string) } })];
  for (const action of ["<Offline/>", '<Needy goal="{goal}"/>']) {
    expect(rig(whenLow(action), { nodes }).ticks(2)[1]).toBe("RUNNING low work:running");
  }
});

test("an action that was tried first and runs is taken back, and starts again after the halt", () => {
  const { tree, tick } = rig(overWork('<Act name="try" plan="FR" _onHalted="halted := true"/>'));
  tick();
  const seen = watch(tree);
  expect(tick()).toBe("RUNNING try:start try:halt work:halt try:start");
  expect([seen, tree.blackboard.get("halted")]).toEqual([["try:RUNNING", "work:halted"], undefined]);
});

test("after a start that is taken back, the action waits for its own wind-down and the branch's", async () => {
  const Try = statefulAction("Try", {
    onStart(_, env) {
      env.calls.push("try:start");
      return env.step === 0 ? "FAILURE" : "RUNNING";
    },
    onRunning: () => "RUNNING",
    onHalted: (_, env) => new Promise((resolve) => Object.assign(env, { stopped: resolve })),
  });
  const { env, jobs, tick, ticks, flush } = rig("<ReactiveFallback><Try/><Job/></ReactiveFallback>", { nodes: [Try] });
  expect(ticks(2)[1]).toBe("RUNNING try:start Job:abort");
  jobs.Job.resolve();
  await flush();
  expect(tick()).toBe("RUNNING");
  env.stopped();
  await flush();
  expect(tick()).toBe("RUNNING try:start");
});

test("an action that must not be repeated is never tried first", () => {
  const { ticks } = rig(overWork("<Pay/>"), { nodes: [logged("Pay", { onInterrupted: "fail" }, "FAILURE")] });
  expect(ticks(2)[1]).toBe("RUNNING work:halt Pay:start work:start");
});

test("an action that preempts is never tried first", () => {
  const { ticks } = rig(overWork("<Brake/>"), { nodes: [logged("Brake", { preempts: true }, "FAILURE")] });
  expect(ticks(2)[1]).toBe("RUNNING work:halt Brake:start work:start");
});

test("a sync action halts first only if it preempts", () => {
  const tick = ({ name }, env) => void env.calls.push(name);
  const nodes = [syncAction("Brake", { preempts: true, tick }), syncAction("Beep", { tick })];
  expect(rig(whenLow("<Beep/><Brake/>"), { nodes }).ticks(2)[1]).toBe("SUCCESS low Beep work:halt Brake");
});

test("a user's control halts first with the option on ticking a child", () => {
  const Swap = control("Swap", {
    tick: ({ children }, { step }) => children.tick(step % 2, { displaces: [1 - (step % 2)] }),
  });
  const { ticks } = rig('<Swap><Act name="a" plan="R"/><Act name="b" plan="R"/></Swap>', { nodes: [Swap] });
  expect(ticks(3)).toEqual(["RUNNING a:start", "RUNNING a:halt b:start", "RUNNING b:halt a:start"]);
});
