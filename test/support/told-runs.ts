import { condition, createTree, input, loadXml, statefulAction, t } from "tickwood";
import { nav2Controls } from "tickwood/nav2";
import { VirtualClock } from "tickwood/testing";

const PERIOD_MS = 100;
const MOST_TICKS = 12;
const STATUS = { R: "RUNNING", S: "SUCCESS", F: "FAILURE" };
const VERB = { RUNNING: "runs", SUCCESS: "succeeds", FAILURE: "fails" };

const SENTENCES = [
  [/^(\w+) answers ([RSF]+)$/, (setting, name, plan) => setting.plans.set(name, [...plan])],
  [/^(\w+) needs (\d+) ms to stop$/, (setting, name, ms) => setting.stopMs.set(name, Number(ms))],
  [/^(\w+) throws$/, (setting, name) => setting.throwers.add(name)],
  [/^The program sets (\w+) to (\S+) (?:before tick (\d+)|at the start)$/, addWrite],
  [/^The program calls (halt|reset)\(\) after tick (\d+)$/, (setting, call, tick) => setting.calls.set(+tick, call)],
  [/^The program ticks (\d+) times$/, (setting, count) => Object.assign(setting, { ticks: Number(count) })],
  [/^The option (\w+) is (\S+)$/, (setting, name, value) => Object.assign(setting.options, { [name]: parse(value) })],
] as const;

function parse(text) {
  return /^[a-z-]+$/.test(text) ? text : JSON.parse(text);
}

function addWrite(setting, key, value, tick = "1") {
  setting.writes.push({ key, value: parse(value), tick: Number(tick) });
}

function readSetting(given) {
  const setting = {
    plans: new Map(),
    stopMs: new Map(),
    throwers: new Set(),
    calls: new Map(),
    writes: [],
    options: {},
  };
  for (const sentence of given.split(/\.(?:\s+|$)/).filter(Boolean)) {
    const [pattern, apply] = SENTENCES.find(([pattern]) => pattern.test(sentence)) ?? [];
    if (pattern === undefined) throw new Error(`An example cannot say "${sentence}".`);
    apply(setting, ...sentence.match(pattern).slice(1));
  }
  return setting;
}

/** A leaf that follows its plan, and tells of each call. One whose ID starts with "Is" is a condition. */
function toldLeaf(id, portNames, { plans, stopMs, throwers }, { clock, tell, started }) {
  const ports = Object.fromEntries(portNames.map((name) => [name, input(t.any)]));
  const plan = plans.get(id) ?? ["S"];
  function answer({ inputs }, isStart) {
    const label = id + portNames.map((name) => `(${inputs[name]})`).join("");
    if (throwers.has(id)) {
      tell(`${label} throws`);
      throw new Error("broken");
    }
    const status = STATUS[plan.length > 1 ? plan.shift() : plan[0]];
    tell(`${label} ${isStart && status === "RUNNING" ? "starts" : VERB[status]}`);
    return status;
  }
  if (id.startsWith("Is")) return condition(id, { ports, tick: (context) => answer(context, false) });
  return statefulAction(id, {
    ports,
    // As an async action does, it takes over at its start.
    preempts: plan.includes("R"),
    onStart(context) {
      started.add(id);
      context.defer(() => void started.delete(id));
      return answer(context, true);
    },
    onRunning: (context) => answer(context, false),
    onHalted() {
      tell(`${id} is halted`);
      if (stopMs.has(id)) return clock.sleep(stopMs.get(id)).then(() => tell(`${id} has stopped`));
    },
  });
}

/** Runs the tree of an example in the manual, as its sentences say, and gives a line for each tick. */
export async function tellRun(xml, given) {
  const setting = readSetting(given);
  const clock = new VirtualClock();
  const lines = [];
  const events = [];
  const teller = { clock, tell: (event) => void events.push(event), started: new Set() };
  const endLine = (label, result = "") => {
    const text = [events.splice(0).join(", "), result].filter(Boolean).join(" → ");
    if (text !== "") lines.push(`${label.padEnd(9)}${text}`);
  };

  const text = `<root BTCPP_format="4" main_tree_to_execute="Main">${xml.includes("<BehaviorTree") ? xml : `<BehaviorTree ID="Main">${xml}</BehaviorTree>`}</root>`;
  const leaves = new Map(
    [...xml.matchAll(/<(?!SubTree|Script)(\w+)([^<>]*)\/>/g)].map(([, id, attributes]) => {
      const portNames = [...attributes.matchAll(/ ([a-z]\w*)=/g)].map(([, name]) => name);
      return [id, toldLeaf(id, portNames, setting, teller)];
    }),
  );
  const blueprint = loadXml(text, { nodes: [...leaves.values(), ...nav2Controls] });
  const onReport = ({ kind }) => teller.tell(`the tree reports "${kind}"`);
  const tree = createTree(blueprint, { clock, seed: 1, onReport, ...setting.options });
  const isWaiting = (node) => leaves.has(node.id) && tree.status(node) === "RUNNING" && !teller.started.has(node.id);
  function tick() {
    try {
      return tree.tick();
    } catch (error) {
      return `tick() throws a ${error.name}`;
    }
  }

  for (let count = 1; count <= (setting.ticks ?? MOST_TICKS); count++) {
    if (count > 1) await clock.advance(PERIOD_MS);
    for (const { key, value } of setting.writes.filter(({ tick }) => tick === count)) tree.blackboard.set(key, value);
    endLine("then");
    const status = tick();
    for (const { id } of blueprint.nodes.filter(isWaiting)) teller.tell(`${id} waits`);
    if (events.length === 0) teller.tell("no leaf is called");
    endLine(`tick ${count}`, status);
    const call = setting.calls.get(count);
    if (call !== undefined) {
      tree[call]();
      endLine(`${call}()`);
    }
    if (setting.ticks === undefined && (status !== "RUNNING" || call !== undefined)) break;
  }
  await Promise.all([tree.settled(), clock.advance(1000)]);
  endLine("then");
  return lines.join("\n");
}
