// The stand-in's serving side: actions and services that a client of the bridge offers to the graph.
import { ABORTED, CANCELED, CANCELING, SUCCEEDED } from "./graph.js";

/** Adds an action server whose goals go to `start(goal)`, which returns the function that hears of a cancel. */
export function addServer(graph, name, type, start) {
  const cancels = new Map();
  const server = graph.addAction(name, {
    type,
    fields: graph.interfaces.get(type),
    acceptMs: 0,
    execute: (goal) => cancels.set(goal, start(goal)),
  });
  graph.subscribe(`${name}/_action/status`, () => {
    for (const [goal, cancel] of cancels) {
      if (goal.isActive && goal.status !== CANCELING) continue;
      cancels.delete(goal);
      if (goal.isActive) cancel();
    }
  });
  return server;
}

/**
 * What one connection has offered. As in rosbridge 2.1.0, every goal is accepted, and ids count from 1 for each offer.
 * An action outlives its withdrawal, and any offer outlives the connection: it takes requests, and answers none.
 */
export class Offers {
  #goals = new Map();
  #calls = new Map();

  constructor(graph, send) {
    Object.assign(this, { graph, send });
  }

  obey({ op, id, action, service, type, values, status, result }) {
    if (op === "advertise_action") this.#addAction(action, type);
    else if (op === "action_feedback") this.#goals.get(id)?.feedback(values);
    else if (op === "action_result") this.#end(id, result ? status : ABORTED, result ? values : {});
    else if (op === "advertise_service") this.#addService(service, type);
    else if (op === "unadvertise_service") this.graph.services.delete(service);
    else if (op === "service_response") {
      this.#calls.get(id)?.(values);
      this.#calls.delete(id);
    }
  }

  #addAction(action, type) {
    let count = 0;
    addServer(this.graph, action, type, (goal) => {
      const id = `action_goal:${action}:${++count}`;
      this.#goals.set(id, goal);
      this.send({ op: "send_action_goal", id, action, action_type: type, args: goal.args, feedback: true });
      return () => this.send({ op: "cancel_action_goal", id, action });
    });
  }

  #end(id, status, values) {
    const goal = this.#goals.get(id);
    this.#goals.delete(id);
    const isAllowed = status === SUCCEEDED || (status === CANCELED && goal?.status === CANCELING);
    goal?.end(isAllowed ? status : ABORTED, values);
  }

  #addService(service, type) {
    let count = 0;
    const answer = (args) =>
      new Promise((resolve) => {
        const id = `service_request:${service}:${++count}`;
        this.#calls.set(id, resolve);
        this.send({ op: "call_service", id, service, args });
      });
    this.graph.addService(service, answer, { type });
  }
}
