import { createRequire } from "node:module";
import { systemClock } from "tickwood";
import { connectRclnodejs, connectRosbridge } from "tickwood/ros";
import { expect } from "vitest";
import WebSocket from "ws";
import { fakeRclnodejs } from "./fake-rclnodejs.ts";
import { addAdder, addFibonacci, harness, standIn } from "./support.ts";

const namespace = "/tickwood_test";
const ENDINGS = { 4: "succeeded", 5: "canceled", 6: "aborted" };

/** The twin of servers.py. `events` gets a line when a goal starts or ends on its server. */
export function standInRobot(options = {}) {
  const robot = standIn({ namespace, ...options });
  const { graph, network } = robot;
  const events = [];

  function fibonacci(name, quirks) {
    const server = addFibonacci(graph, `${namespace}/${name}`, quirks);
    const { execute } = server;
    server.execute = (goal) => {
      const { finished } = goal.client;
      goal.client.finished = (status, result) => {
        events.push(`${ENDINGS[status]} ${goal.args.order}`);
        finished(status, result);
      };
      events.push(`start ${goal.args.order}`);
      execute(goal);
    };
    return server;
  }

  fibonacci("plain");
  fibonacci("aborts", { abortsAt: 2 });
  fibonacci("rejects", { rejects: true });
  fibonacci("stubborn", { refusesCancel: true });
  fibonacci("slow", { acceptMs: 500, stopMs: 300 });
  fibonacci("quiet", { isQuiet: true });
  fibonacci("preempts", { preempts: true });
  addAdder(graph, `${namespace}/add`);
  addAdder(graph, `${namespace}/slow_add`, 2000);
  for (const name of ["text", "int64", "float", "bytes"]) {
    graph.subscribe(`${namespace}/${name}_in`, ({ data }) => {
      graph.publish(`${namespace}/${name}_out`, { data: name === "bytes" ? Uint8Array.from(data) : data });
    });
  }
  graph.publish(`${namespace}/mode`, { data: "docked" }, { latched: true });
  let mortal;
  graph.addService(`${namespace}/kill`, () => mortal?.kill() ?? { success: true });
  graph.addService(`${namespace}/restart`, () => {
    mortal?.kill();
    mortal = fibonacci("mortal", { isQuiet: true });
    return { success: true };
  });
  return { ...robot, events, cut: () => network.cut(), stop: () => robot.finish(robot.ros.close()) };
}

/** A real bridge, with servers.py behind it. Events come over a connection of their own, which is never cut. */
export async function realRobot(url) {
  let socket;
  function openSocket() {
    socket = new WebSocket(url);
    return socket;
  }
  const ros = connectRosbridge(url, { namespace, openSocket });
  const robot = harness(systemClock, ros);
  const events = [];
  const observer = connectRosbridge(url, { namespace });
  observer.topic("events", "std_msgs/msg/String").listeners.add(({ data }) => events.push(data));
  await robot.until(() => observer.fault === undefined);
  await robot.wait(300);
  return { ...robot, events, cut: () => socket.terminate(), stop: () => Promise.all([ros.close(), observer.close()]) };
}

/** The stand-in's servers, reached through a stand-in for rclnodejs. Closing must leave nothing on the user's node. */
export async function fakeRclnodejsRobot() {
  const { graph, clock, events, stop: stopBridge } = standInRobot();
  await stopBridge();
  const { rclnodejs, node, entities } = fakeRclnodejs(graph, namespace);
  const robot = harness(clock, connectRclnodejs(rclnodejs, node, { clock }));
  async function stop() {
    await robot.finish(robot.ros.close());
    expect(entities.size).toBe(0);
  }
  return { ...robot, events, stop };
}

/** The real rclnodejs, which is installed in `folder`, with servers.py behind it. */
export async function rclnodejsRobot(folder) {
  const rclnodejs = createRequire(`${folder}/`)("rclnodejs");
  await rclnodejs.init();
  const node = new rclnodejs.Node("tests", namespace);
  const events = [];
  node.createSubscription("std_msgs/msg/String", "events", ({ data }) => events.push(data));
  node.spin();
  const robot = harness(systemClock, connectRclnodejs(rclnodejs, node));
  await robot.wait(500);
  return { ...robot, events, stop: () => robot.ros.close().then(() => rclnodejs.shutdown()) };
}
