import { connectRclnodejs } from "tickwood/ros";
import { VirtualClock } from "tickwood/testing";
import { Graph } from "../../../examples/robot/graph.js";
import { fakeRclnodejs } from "../fake-rclnodejs.ts";
import { harness, standIn } from "../support.ts";

export const TRANSPORTS = ["rosbridge", "rclnodejs"];

const STATUSES = { 4: "succeeded", 5: "canceled", 6: "aborted" };

function overRclnodejs(namespace = "/") {
  const clock = new VirtualClock();
  const graph = new Graph(clock);
  const { rclnodejs, node, entities } = fakeRclnodejs(graph, namespace);
  return { graph, entities, ...harness(clock, connectRclnodejs(rclnodejs, node, { clock })) };
}

/** A connection that is up, and what another client on its graph can do. */
export async function connected(transport, namespace = undefined) {
  const robot = transport === "rosbridge" ? standIn({ namespace }) : overRclnodejs(namespace);
  const { graph, clock, ros, until, wait, finish } = robot;
  await until(() => ros.fault === undefined);

  /** Sends a goal, and waits until it is accepted or rejected. */
  async function send(action, args = {}) {
    await wait(5);
    const sent = { status: undefined, result: undefined, endedAt: undefined, feedback: [] };
    const accepting = graph.actions.get(action).receive(args, {
      feedback: (message) => sent.feedback.push(message),
      finished: (status, result) => Object.assign(sent, { status: STATUSES[status], result, endedAt: clock.now() }),
    });
    const goal = await finish(accepting);
    if (goal === undefined) sent.status = "rejected";
    const end = (limitMs = 200_000) => until(() => sent.status !== undefined, limitMs).then(() => sent.status);
    return Object.assign(sent, { cancel: () => goal.cancel(), end });
  }

  const call = (service, request = {}) => finish(Promise.resolve(graph.services.get(service).answer(request)));

  /** The messages that come on a topic from now on. */
  function listen(topic) {
    const messages = [];
    graph.subscribe(topic, (message) => messages.push(message));
    return messages;
  }

  return { network: undefined, entities: undefined, ...robot, send, call, listen };
}
