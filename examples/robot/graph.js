// The ROS side of the simulation: topics, services and action servers, as a bridge sees them.

export const EXECUTING = 2;
export const CANCELING = 3;
export const SUCCEEDED = 4;
export const CANCELED = 5;
export const ABORTED = 6;

/** DDS forgets a process that was killed only when its lease runs out. Until then, calls to it get no answer. */
const LEASE_MS = 10_000;

const never = () => new Promise(() => {});

class Goal {
  status = EXECUTING;
  uuid = crypto.getRandomValues(new Uint8Array(16));

  constructor(server, args, client) {
    Object.assign(this, { server, args, client });
  }

  get isActive() {
    return this.status < SUCCEEDED && this.server.isAlive;
  }

  feedback(values) {
    if (this.isActive) this.client.feedback(values);
  }

  /** Returns whether the server agreed. */
  cancel() {
    if (!this.isActive || this.server.refusesCancel) return false;
    if (this.status === EXECUTING) this.become(CANCELING);
    return true;
  }

  end(status, result = {}) {
    if (!this.isActive) return;
    this.become(status);
    this.client.finished(status, result);
  }

  become(status) {
    this.status = status;
    this.server.publishStatus();
    this.server.graph.onGoalChange(this);
  }
}

/** `execute(goal)` does the work. With `preempts`, a new goal aborts the running one, as in Nav2. */
class ActionServer {
  isAlive = true;
  goals = [];
  acceptMs = 10;
  rejects = false;
  refusesCancel = false;
  preempts = false;

  constructor(graph, name, options) {
    Object.assign(this, { graph, name }, options);
    graph.addService(`${name}/_action/cancel_goal`, ({ goal_info }) => this.cancel(goal_info.goal_id.uuid));
  }

  get activeGoals() {
    return this.goals.filter((goal) => goal.isActive);
  }

  /** Resolves to the goal once it is accepted, or to nothing if it is rejected. */
  async receive(args, client) {
    await this.graph.sleep(this.acceptMs);
    if (!this.isAlive) return never();
    if (this.rejects) return undefined;
    const earlier = this.activeGoals;
    const goal = new Goal(this, args, client);
    this.goals.push(goal);
    this.publishStatus();
    this.graph.onGoalChange(goal);
    if (this.preempts) for (const old of earlier) old.end(ABORTED);
    this.execute(goal);
    return goal;
  }

  /** A UUID of zeros cancels every goal. */
  cancel(given) {
    const uuid = typeof given === "string" ? Buffer.from(given, "base64") : Buffer.from(given);
    const chosen = this.activeGoals.filter((goal) => uuid.every((byte) => byte === 0) || uuid.equals(goal.uuid));
    const goals_canceling = chosen.filter((goal) => goal.cancel()).map(infoOf);
    return { return_code: goals_canceling.length > 0 ? 0 : chosen.length > 0 ? 1 : 2, goals_canceling };
  }

  publishStatus() {
    const status_list = this.goals.map((goal) => ({ goal_info: infoOf(goal), status: goal.status }));
    this.graph.publish(`${this.name}/_action/status`, { status_list }, { latched: true });
    // As on a robot, a goal is listed for only so long after its end.
    const expired = new Set(this.goals.filter((goal) => !goal.isActive).slice(0, -20));
    this.goals = this.goals.filter((goal) => !expired.has(goal));
  }

  /** As SIGKILL does: it says goodbye to nobody. */
  kill() {
    this.isAlive = false;
    this.graph.killService(`${this.name}/_action/cancel_goal`);
    this.graph.latched.delete(`${this.name}/_action/status`);
  }
}

const STATES = { unconfigured: 1, inactive: 2, active: 3 };

/** A lifecycle node, with the names of its actions and services. Unless it is active, it takes no goal. */
class ManagedNode {
  label = "active";

  constructor(graph, name, servers) {
    Object.assign(this, { graph, name, servers });
    graph.addService(`${name}/get_state`, () => ({ current_state: { id: STATES[this.label], label: this.label } }));
  }

  become(label) {
    this.label = label;
    for (const server of this.servers.flatMap((name) => this.graph.actions.get(name) ?? [])) {
      server.rejects = label !== "active";
      if (server.rejects) for (const goal of server.activeGoals) goal.end(ABORTED);
    }
  }

  kill() {
    const { graph } = this;
    for (const name of [`${this.name}/get_state`, ...this.servers]) {
      if (graph.actions.has(name)) graph.actions.get(name).kill();
      else graph.killService(name);
    }
  }
}

function infoOf({ uuid }) {
  return { goal_id: { uuid }, stamp: { sec: 0, nanosec: 0 } };
}

export class Graph {
  actions = new Map();
  services = new Map();
  latched = new Map();
  /** By type, such as `nav2_msgs/action/Spin`: the fields of its goal, each with its ROS type. */
  interfaces = new Map();
  /** Hears of each goal that starts or changes its status. */
  onGoalChange = () => {};
  #listeners = new Map();

  constructor(clock) {
    this.clock = clock;
  }

  sleep(ms) {
    return ms > 0 ? new Promise((resolve) => this.clock.schedule(resolve, ms)) : Promise.resolve();
  }

  addAction(name, options) {
    const server = new ActionServer(this, name, options);
    this.interfaces.set(server.type, server.fields);
    this.actions.set(name, server);
    return server;
  }

  addService(name, answer, { type, fields } = {}) {
    const service = { answer, type, fields };
    this.services.set(name, service);
    return service;
  }

  addManagedNode(name, servers) {
    return new ManagedNode(this, name, servers);
  }

  killService(name) {
    const corpse = this.addService(name, never);
    this.clock.schedule(() => this.services.get(name) === corpse && this.services.delete(name), LEASE_MS);
  }

  publish(topic, message, { latched = false } = {}) {
    if (latched) this.latched.set(topic, message);
    for (const listener of this.#listeners.get(topic) ?? []) listener(message);
  }

  /** Returns the function that ends the subscription. */
  subscribe(topic, listener) {
    const listeners = this.#listeners.get(topic) ?? new Set();
    this.#listeners.set(topic, listeners.add(listener));
    return () => listeners.delete(listener);
  }
}
