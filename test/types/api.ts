import { z } from "zod";
import {
  asyncAction,
  build,
  condition,
  control,
  createTree,
  generatorAction,
  Inverter,
  input,
  loadXml,
  output,
  Script,
  Sequence,
  statefulAction,
  subtree,
  syncAction,
  Timeout,
  t,
} from "../../src/index.ts";

interface Robot {
  battery: number;
  driveTo(goal: string): void;
}
declare const robot: Robot;

const BatteryOk = condition("BatteryOk", {
  ports: { min: input(t.number, { default: 20 }) },
  tick: ({ inputs }, env: Robot) => env.battery >= inputs.min,
});

const Drive = statefulAction("Drive", {
  ports: {
    goal: input(t.string),
    speed: input(t.number, { optional: true }),
    side: input(t.oneOf(["left", "right"]), { default: "left" }),
    ticks: output(t.number),
  },
  state: () => ({ ticks: 0 }),
  canStart: ({ fail }, env: Robot) => env.battery > 0 || fail("flat"),
  onStart({ inputs, outputs }, env) {
    env.driveTo(inputs.goal);
    // @ts-expect-error: no such port
    inputs.gaol;
    // @ts-expect-error: an optional input may be undefined
    inputs.speed.toFixed();
    // @ts-expect-error: an output is not read through inputs
    inputs.ticks;
    // @ts-expect-error: the wrong type
    outputs.ticks = "one";
    return "RUNNING";
  },
  onRunning({ state, outputs }) {
    outputs.ticks = ++state.ticks;
    return "SUCCESS";
  },
  onHalted: (_, env) => env.driveTo("here"),
});

const Say = asyncAction("Say", {
  ports: { at: input(z.object({ x: z.number() })) },
  async run({ inputs, signal }, env: { say(x: number, signal: AbortSignal): Promise<void> }) {
    await env.say(inputs.at.x, signal);
  },
});

asyncAction("Check", { run: async ({ fail }) => (Math.random() > 0.5 ? "SUCCESS" : fail("no")) });
generatorAction("Blink", {
  *run() {
    yield;
    return "FAILURE";
  },
});
const First = control("First", { memory: () => ({ n: 0 }), tick: ({ children, memory }) => children.tick(memory.n) });

// @ts-expect-error: a condition cannot be RUNNING
condition("Slow", { tick: () => "RUNNING" });
// @ts-expect-error: a sync action cannot be async
syncAction("Slow", { tick: async () => {} });
// @ts-expect-error: a default has the port's type
input(t.number, { default: "fast" });

Drive({ goal: "dock", speed: "{speed}", ticks: "{ticks}", _skipIf: "done" });
Script({ code: "n := 1" });
// @ts-expect-error: a required port is missing
Drive();
// @ts-expect-error: no such port
Drive({ goal: "dock", sped: 1 });
// @ts-expect-error: the wrong type
Drive({ goal: "dock", speed: "fast" });
// @ts-expect-error: not one of the words
Drive({ goal: "dock", side: "up" });
// @ts-expect-error: an output takes a key
Drive({ goal: "dock", ticks: 3 });
// @ts-expect-error: a decorator has one child
Inverter(BatteryOk(), BatteryOk());
// @ts-expect-error: a required port is missing
Timeout(BatteryOk());

const Talk = subtree("Talk", Say({ at: { x: 1 } }));
const inCode = build(Sequence(BatteryOk(), First(Timeout({ msec: 5 }, Drive({ goal: "dock" }))), Talk()));
const fromFile = loadXml("", { nodes: [BatteryOk, Drive, Say] });
const say = async () => {};
createTree(inCode, { env: { ...robot, say } });
createTree(fromFile, { env: { ...robot, say } }).env.battery;
createTree(build(Script({ code: "" })));
createTree(loadXml(""));
// @ts-expect-error: env lacks what Say needs
createTree(inCode, { env: robot });
// @ts-expect-error: env lacks what Say needs
createTree(fromFile, { env: robot });
// @ts-expect-error: env is missing
createTree(fromFile);
