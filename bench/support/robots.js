import { readFileSync } from "node:fs";
import { performance } from "node:perf_hooks";
import { fileURLToPath } from "node:url";
import { condition, createTree, input, loadXml, output, statefulAction, syncAction, t } from "tickwood";

/** What BehaviorTree.CPP 4.10 has done after `FIRST_TICKS` ticks of each file. */
const TOTALS = {
  aerostack2: { calls: 8635, halts: 54, sum: 7494 },
  cabot_navigation: { calls: 5755, halts: 0, sum: 156606 },
  husarion_ugv_ros: { calls: 15951, halts: 299, sum: 246218 },
  k1_booster: { calls: 13154, halts: 749, sum: 27648 },
  mep3: { calls: 5824, halts: 11, sum: 17906 },
  moveit_pro_example_ws: { calls: 8395, halts: 0, sum: 707306 },
  navigation2: { calls: 7715, halts: 77, sum: 400309 },
  pb2025_sentry_behavior: { calls: 8371, halts: 63, sum: 104156 },
  robocup_demo: { calls: 16861, halts: 233, sum: 10404 },
  ros2_tms_for_construction: { calls: 5568, halts: 0, sum: 74137 },
  roscon24_workshop: { calls: 7659, halts: 11, sum: 19822 },
  scan_n_plan_workshop: { calls: 8129, halts: 63, sum: 92464 },
};
export const FIRST_TICKS = 4096;

const DEFINERS = { Ask: condition, Set: syncAction, Run: statefulAction };
const LEAF = /<(Ask|Set|Run)(\d+)([^>]*)\/>/g;

/** The callbacks of one leaf, as source text. The README of `robots/` says what they do. */
function sourceOf(kind, number, inputs, writes) {
  const read = `agent.calls++; ${inputs.map((name) => `agent.sum += inputs.${name};`).join(" ")}`;
  const write = writes ? "outputs.out = agent.time & 255;" : "";
  const dice = (value) => `(Math.imul((${value}) + ${101 * number}, 2654435761) >>> 28)`;
  if (kind === "Ask") return `{ tick({ inputs }, agent) { ${read} return ${dice("agent.time >>> 4")} < 12; } }`;
  if (kind === "Set") return `{ tick({ inputs, outputs }, agent) { ${read} ${write} } }`;
  return `{
    state: () => ({ left: ${2 + (number % 8)} }),
    onStart({ inputs }, agent) { ${read} return "RUNNING"; },
    onRunning({ state, outputs }, agent) {
      agent.calls++;
      if (--state.left > 0) return "RUNNING";
      ${write}
      return ${dice("agent.time")} < 15 ? "SUCCESS" : "FAILURE";
    },
    onHalted(_, agent) { agent.halts++; },
  }`;
}

/** Each name with each set of ports is a type, with function literals of its own, as in a real program. */
const types = new Map();

function withOwnTypes(xml) {
  return xml.replace(LEAF, (_, kind, number, attributes) => {
    const inputs = ["a", "b", "c", "d"].filter((name) => attributes.includes(` ${name}="`));
    const writes = attributes.includes(' out="');
    const id = `${kind}${number}_${inputs.join("")}${writes ? "_out" : ""}`;
    const ports = Object.fromEntries(inputs.map((name) => [name, input(t.number)]));
    if (writes) ports.out = output(t.number);
    types.set(id, { id, kind, ports, source: sourceOf(kind, Number(number), inputs, writes) });
    return `<${id}${attributes}/>`;
  });
}

export const robots = Object.entries(TOTALS).map(([name, totals]) => {
  const path = fileURLToPath(new URL(`../robots/${name}.xml`, import.meta.url));
  return { name, path, totals, xml: withOwnTypes(readFileSync(path, "utf8")) };
});

const sources = Array.from(types.values(), ({ source }) => source);
const { default: callbacks } = await import(
  `data:text/javascript,${encodeURIComponent(`export default [${sources}]`)}`
);
const nodes = Array.from(types.values(), ({ id, kind, ports }, at) => DEFINERS[kind](id, { ports, ...callbacks[at] }));

const blackboard = { mode: "m1", ...Object.fromEntries(Array.from({ length: 64 }, (_, key) => [`k${key}`, key])) };

/** A new tree of a robot's file, and the function that ticks it `count` times. */
export function castRobot({ xml }, options) {
  const agent = { time: 0, calls: 0, halts: 0, sum: 0 };
  const tree = createTree(loadXml(xml, { nodes }), { env: agent, blackboard, ...options });
  function play(count) {
    for (let tick = 0; tick < count; tick++) {
      tree.tick();
      agent.time++;
    }
  }
  return { tree, agent, play };
}

/** Reads real time, as the system's clock does, but skips each wait. */
class SkippingClock {
  skippedMs = 0;
  /** The calls that wait, each with its delay. A run seldom has more than two. */
  timers = [];

  now() {
    return performance.now() + this.skippedMs;
  }

  schedule(callback, delayMs) {
    const timer = { callback, delayMs };
    this.timers.push(timer);
    return () => this.remove(this.timers.indexOf(timer));
  }

  remove(index) {
    if (index < 0) return;
    const last = this.timers.pop();
    if (index < this.timers.length) this.timers[index] = last;
  }

  fireNext() {
    const { timers } = this;
    let first = 0;
    for (let index = 1; index < timers.length; index++)
      if (timers[index].delayMs < timers[first].delayMs) first = index;
    const { callback, delayMs } = timers[first];
    this.remove(first);
    if (delayMs > 0) {
      this.skippedMs += delayMs;
      for (const timer of timers) timer.delayMs -= delayMs;
    }
    callback();
  }
}

/** As `castRobot`, but `run()` does the ticking, at its default period. */
export function castRunningRobot(robot) {
  const clock = new SkippingClock();
  const { tree, agent } = castRobot(robot, { clock, onReport() {} });
  void tree.run();
  function play(count) {
    for (const end = tree.ticks + count; tree.ticks < end; clock.fireNext()) agent.time = tree.ticks;
  }
  return { tree, agent, play };
}
