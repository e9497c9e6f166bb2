// A stand-in for rosbridge 2.1.0, with its silences: no acceptance, no word of a rejection, no answer to a cancel.
import { once } from "node:events";
import { encode } from "cborg";
import { WebSocketServer } from "ws";
import { complaintAbout, dumps, loads } from "./python-json.js";
import { Offers } from "./serving.js";

/** How long the bridge waits for a server that it does not see. */
const SERVER_WAIT_MS = 1000;
const POLL_MS = 20;

const never = () => new Promise(() => {});

function parameterValue(bool_value) {
  const arrays = ["byte", "bool", "integer", "double", "string"].map((kind) => [`${kind}_array_value`, []]);
  const blank = { integer_value: 0, double_value: 0, string_value: "", ...Object.fromEntries(arrays) };
  return { type: 1, bool_value, ...blank };
}

export class Bridge {
  settings = { send_action_goals_in_new_thread: true, call_services_in_new_thread: true };
  /** As releases after 2.1.0 do: it tells of a rejection, and takes a cancel only from the goal's own connection. */
  isNewer = false;
  /** The next goal fails inside the bridge, as one of two may when both are the first of their type. */
  losesTypeRace = false;
  /**
   * How long after its acceptance the bridge has a handle for each goal, and can cancel it. A race in rclpy can make
   * that `Infinity`: feedback still comes, but no result.
   */
  handleDelayMs = () => 0;
  /** Calls of a service that this does not match are dropped without a word. */
  servicesGlob = /./;
  /** So many of the next calls are told that their service does not exist, as when discovery is slow. */
  blindCalls = 0;
  /** Each of these would poll for good in a thread of a real bridge. */
  openCalls = 0;
  /** By id, which all connections share. */
  goals = new Map();

  constructor(graph, options = {}) {
    Object.assign(this, { graph }, options);
    graph.addService("/rosbridge_websocket/get_parameters", ({ names }) => ({
      values: names.map((name) => parameterValue(this.settings[name])),
    }));
  }

  /** Opens a connection whose frames go to `write`. */
  connect(write) {
    return new Connection(this, write);
  }

  serve(socket) {
    const connection = this.connect((text) => socket.send(text));
    socket.on("message", (data) => connection.read(String(data)));
    socket.on("close", () => connection.close());
    socket.on("error", () => socket.terminate());
  }

  /** Serves WebSockets on loopback, to programs only: a web page sends an Origin, and is refused. */
  async listen(port = 0) {
    const server = new WebSocketServer({ host: "127.0.0.1", port, verifyClient: ({ origin }) => !origin });
    server.on("connection", (socket) => this.serve(socket));
    await once(server, "listening");
    function close() {
      for (const socket of server.clients) socket.terminate();
      return new Promise((closed) => server.close(closed));
    }
    return { url: `ws://127.0.0.1:${server.address().port}`, close };
  }
}

class Connection {
  #isOpen = true;
  #reading = Promise.resolve();
  #subscriptions = new Map();
  #advertised = new Map();

  constructor(bridge, write) {
    Object.assign(this, { bridge, graph: bridge.graph, write });
    this.offers = new Offers(this.graph, (frame) => this.#send(frame));
  }

  /** Frames are read one at a time, so one that has no thread of its own holds up the rest. */
  read(text) {
    // What the bridge cannot make sense of goes only to its log.
    this.#reading = this.#reading.then(() => this.#obey(loads(text))).catch(() => {});
  }

  close() {
    this.#isOpen = false;
    for (const { stop } of this.#subscriptions.values()) stop();
  }

  #send(frame) {
    if (this.#isOpen) this.write(dumps(frame));
  }

  #obey(frame) {
    const { settings, goals, isNewer } = this.bridge;
    const { op, id, topic } = frame;
    this.offers.obey(frame);
    if (op === "send_action_goal" && frame.action_type !== undefined) {
      const done = this.#sendGoal(frame);
      return settings.send_action_goals_in_new_thread ? undefined : done;
    }
    if (op === "call_service") {
      const done = this.#call(frame);
      return settings.call_services_in_new_thread ? undefined : done;
    }
    if (op === "cancel_action_goal") {
      if (!isNewer || goals.get(id)?.connection === this) goals.get(id)?.goal?.cancel();
    } else if (op === "subscribe") this.#subscribe(frame);
    else if (op === "unsubscribe") this.#unsubscribe(frame);
    else if (op === "advertise") this.#advertised.set(topic, frame.type);
    else if (op === "unadvertise") this.#advertised.delete(topic);
    else if (op === "publish" && this.#advertised.has(topic)) {
      const type = this.#advertised.get(topic);
      if (!complaintAbout(frame.msg, type, "", this.graph.interfaces.get(type))) this.graph.publish(topic, frame.msg);
    }
    return undefined;
  }

  #complaintAboutGoal(type, args) {
    const { bridge, graph } = this;
    const [pack, , name] = type.split("/");
    if (bridge.losesTypeRace) {
      bridge.losesTypeRace = false;
      return "Object of type 'NoneType' is not an instance of 'capsule'";
    }
    if (graph.interfaces.has(type)) return complaintAbout(args, type, "_Goal", graph.interfaces.get(type));
    if ([...graph.interfaces.keys()].some((known) => known.startsWith(`${pack}/`))) {
      return `Unable to import action class ${name} from package ${pack}. Caused by module '${pack}.action' has no attribute '${name}'`;
    }
    return `Unable to import ${pack}.action from package ${pack}. Caused by: No module named '${pack}'`;
  }

  /** Resolves when the goal has its result, which may be never. */
  async #sendGoal({ id, action, action_type: type, args = {}, feedback }) {
    const { bridge, graph } = this;
    const refuse = (values) => this.#send({ op: "action_result", action, values, status: 0, result: false, id });
    const complaint = this.#complaintAboutGoal(type, args);
    if (complaint !== undefined) return refuse(complaint);
    const entry = { connection: this, goal: undefined };
    bridge.goals.set(id, entry);
    const find = () => [graph.actions.get(action)].find((server) => server?.isAlive && server.type === type);
    for (let waited = 0; !find() && waited < SERVER_WAIT_MS; waited += POLL_MS) await graph.sleep(POLL_MS);
    if (!find()) return never();

    let finished;
    const result = new Promise((resolve) => {
      finished = (status, values) => resolve({ op: "action_result", action, values, status, result: true, id });
    });
    const tell = (values) => feedback && this.#send({ op: "action_feedback", action, values, id });
    const goal = await find().receive(args, { id, feedback: tell, finished });
    if (goal === undefined) return bridge.isNewer ? refuse("Action goal was rejected") : never();
    const delayMs = bridge.handleDelayMs(action);
    if (delayMs > 0) await (delayMs === Infinity ? never() : graph.sleep(delayMs));
    entry.goal = goal;
    this.#send(await result);
    bridge.goals.delete(id);
  }

  async #call({ id, service: name, args = {} }) {
    const respond = (result, values) => this.#send({ op: "service_response", service: name, values, result, id });
    const { bridge } = this;
    if (!bridge.servicesGlob.test(name)) return;
    const isBlind = bridge.blindCalls > 0 && !name.startsWith("/rosbridge") && bridge.blindCalls-- > 0;
    const service = isBlind ? undefined : this.graph.services.get(name);
    const action =
      name.endsWith("/_action/send_goal") && this.graph.actions.get(name.slice(0, -"/_action/send_goal".length));
    if (action) {
      const [pack, , type] = action.type.split("/");
      const cause = `Caused by module '${pack}.srv' has no attribute '${type}_SendGoal'`;
      return respond(false, `Unable to import srv class ${type}_SendGoal from package ${pack}. ${cause}`);
    }
    if (service === undefined) return respond(false, `Service ${name} does not exist`);
    const complaint = complaintAbout(args, service.type, "_Request", service.fields);
    if (complaint !== undefined) return respond(false, complaint);
    bridge.openCalls++;
    respond(true, await service.answer(args));
    bridge.openCalls--;
  }

  /** The only messages that are serialized here are lists of goals. */
  #sendRaw(topic, { status_list }) {
    const bytes = Buffer.alloc(8 + status_list.length * 28);
    bytes[1] = 1;
    bytes.writeUInt32LE(status_list.length, 4);
    let at = 8;
    for (const { goal_info, status } of status_list) {
      bytes.set(goal_info.goal_id.uuid, at);
      // The stamp after it starts at a multiple of four, and is left at zero.
      at = Math.ceil((at + 16) / 4) * 4 + 8;
      bytes[at++] = status;
    }
    const frame = encode({ op: "publish", topic, msg: { secs: 0, nsecs: 0, bytes } });
    if (this.#isOpen) this.write(Uint8Array.from(frame).buffer);
  }

  #subscribe({ id, topic, compression }) {
    const relay = (msg) =>
      compression === "cbor-raw" ? this.#sendRaw(topic, msg) : this.#send({ op: "publish", topic, msg });
    const subscription = this.#subscriptions.get(topic) ?? { ids: new Set(), stop: this.graph.subscribe(topic, relay) };
    this.#subscriptions.set(topic, subscription);
    subscription.ids.add(id);
    if (this.graph.latched.has(topic)) relay(this.graph.latched.get(topic));
  }

  #unsubscribe({ id, topic }) {
    const subscription = this.#subscriptions.get(topic);
    if (!subscription?.ids.delete(id) || subscription.ids.size > 0) return;
    subscription.stop();
    this.#subscriptions.delete(topic);
  }
}
