import { build, createTree } from "tickwood";
import { connectRosbridge } from "tickwood/ros";
import { VirtualClock } from "tickwood/testing";
import { Bridge } from "../../examples/robot/bridge.js";
import { ABORTED, CANCELED, CANCELING, Graph, SUCCEEDED } from "../../examples/robot/graph.js";

export const FIBONACCI = "example_interfaces/action/Fibonacci";

/** The server that the bridge was recorded with: a step of the sequence every `stepMs`. */
export function addFibonacci(graph, name = "/fibonacci", options = {}) {
  const server = graph.addAction(name, {
    type: FIBONACCI,
    fields: { order: "int32" },
    acceptMs: 15,
    stepMs: 200,
    stopMs: 0,
    async execute(goal) {
      const { order = 0 } = goal.args;
      const sequence = [0, 1];
      for (let step = 1; step <= order && goal.isActive; step++) {
        await graph.sleep(server.stepMs);
        if (goal.status === CANCELING) {
          await graph.sleep(server.stopMs);
          return goal.end(CANCELED, { sequence });
        }
        if (step === server.abortsAt) return goal.end(ABORTED, { sequence });
        if (step === order) break;
        sequence.push((sequence.at(-1) + sequence.at(-2)) | 0);
        if (!server.isQuiet) goal.feedback({ sequence });
      }
      goal.end(SUCCEEDED, { sequence });
    },
    ...options,
  });
  return server;
}

export function addAdder(graph, name = "/add_two_ints", takesMs = 5) {
  const add = ({ a, b }) => graph.sleep(takesMs).then(() => ({ sum: a + b }));
  graph.addService(name, add, { type: "example_interfaces/srv/AddTwoInts", fields: { a: "int64", b: "int64" } });
}

/** Sockets to a bridge, in memory and on a virtual clock. Like TCP, each keeps its frames in order. */
class Network {
  /** The text of each frame that a client has sent. */
  sent = [];
  isDown = false;
  delayMs = () => 1;
  #cuts = new Set();

  constructor(bridge, clock) {
    Object.assign(this, { bridge, clock });
  }

  frames(op) {
    return this.sent.filter((text) => text.startsWith(`{"op":"${op}"`)).map((text) => JSON.parse(text));
  }

  /** Ends every connection, and loses what is on its way. A `silent` cut tells neither end. */
  cut({ silent = false } = {}) {
    for (const cut of this.#cuts) cut(silent);
  }

  openSocket = () => {
    const events = new EventTarget();
    const emit = (type, fields) => events.dispatchEvent(Object.assign(new Event(type), fields));
    let isAlive = !this.isDown;
    const pipe = () => {
      let due = 0;
      return (deliver) => {
        due = Math.max(due + 1e-6, this.clock.now() + this.delayMs());
        this.clock.schedule(() => isAlive && deliver(), due - this.clock.now());
      };
    };
    const [up, down] = [pipe(), pipe()];
    const connection = this.bridge.connect((data) => down(() => emit("message", { data })));
    const cut = (silent) => {
      isAlive = false;
      this.#cuts.delete(cut);
      connection.close();
      if (!silent) emit("close");
    };
    this.#cuts.add(cut);
    if (isAlive) down(() => emit("open"));
    else this.clock.schedule(() => emit("error", { message: "connect ECONNREFUSED" }), 1);
    return {
      addEventListener: (type, listener) => events.addEventListener(type, listener),
      send: (text) => {
        this.sent.push(text);
        up(() => connection.read(text));
      },
      close: () => up(() => cut(false)),
      terminate: () => cut(true),
    };
  };
}

/** A stand-in bridge and a connection to it, in virtual time. */
export function standIn({ bridge: bridgeOptions, ...options } = {}) {
  const clock = new VirtualClock();
  const graph = new Graph(clock);
  const bridge = new Bridge(graph, bridgeOptions);
  const network = new Network(bridge, clock);
  const ros = connectRosbridge("ws://robot.test:9090", { clock, openSocket: network.openSocket, ...options });
  return { graph, bridge, network, ...harness(clock, ros) };
}

/** What tests do with a connection, whether `clock` is virtual or the machine's. */
export function harness(clock, ros) {
  const reports = [];
  const wait = (ms) => clock.advance?.(ms) ?? new Promise((resolve) => clock.schedule(resolve, ms));

  async function until(isDone, limitMs = 30_000) {
    const start = clock.now();
    while (!isDone()) {
      if (clock.now() - start > limitMs) throw new Error(`Still waiting after ${limitMs} ms for ${isDone}`);
      await wait(10);
    }
  }

  /** Lets time pass until the promise has settled. */
  async function finish(promise, limitMs) {
    let isSettled = false;
    const settle = () => {
      isSettled = true;
    };
    promise.then(settle, settle);
    await until(() => isSettled, limitMs);
    return promise;
  }

  function plant(root, { env, ...options } = {}) {
    const onReport = ({ kind, message }) => kind !== "overrun" && reports.push(message);
    return createTree("nodes" in root ? root : build(root), { env: { ros, ...env }, clock, onReport, ...options });
  }

  async function prepared(root, options) {
    const tree = plant(root, options);
    await finish(ros.prepare(tree));
    return tree;
  }

  /** Ticks only when something wakes the tree, which shows that every ending does. */
  const run = (tree, limitMs) => finish(tree.run({ periodMs: Infinity }), limitMs);

  return { clock, ros, reports, wait, until, finish, plant, prepared, run };
}
