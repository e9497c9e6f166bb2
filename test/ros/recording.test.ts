import { readFileSync } from "node:fs";
import { VirtualClock } from "tickwood/testing";
import { describe, expect, test } from "vitest";
import { Bridge } from "../../examples/robot/bridge.js";
import { Graph, SUCCEEDED } from "../../examples/robot/graph.js";
import { loads } from "../../examples/robot/python-json.js";
import { hasShared, shared } from "../support/shared.ts";
import { addAdder, addFibonacci, FIBONACCI } from "./support.ts";

const scenarios = hasShared
  ? readFileSync(shared("ros/rosbridge-wire.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
  : [];

/** How each scenario's Fibonacci server differs from the usual one; `null` where there is none at first. */
const SERVERS = {
  "action-abort": { abortsAt: 3 },
  "action-status-topic": { acceptMs: 7 },
  "action-cancel-repeated": { acceptMs: 515, stopMs: 300 },
  "action-cancel-refused": { refusesCancel: true },
  "action-goal-after-cancel": { stopMs: 300 },
  "action-rejected": { rejects: true },
  "default-rejected": { rejects: true },
  "service-slow-blocks-cancel": { stepMs: 500 },
  "action-server-absent": null,
  "action-server-late": null,
  "probe-absent": null,
};

/** What the recording's notes say that the robot published. */
const PUBLISHED = {
  "/chatter": (text) => ({ data: JSON.parse(text) }),
  "/mode": (text) => ({ data: JSON.parse(text) }),
  "/int64": (text) => ({ data: BigInt(text) }),
  "/bytes": (text) => ({ layout: { dim: [], data_offset: 0 }, data: Uint8Array.from(JSON.parse(text)) }),
  "/float": (text) => ({ data: text === "nan" ? Number.NaN : Infinity }),
  "/floats": () => ({ layout: { dim: [], data_offset: 0 }, data: [1.5, Number.NaN, -Infinity] }),
  "/pose": () => ({
    pose: { position: { x: 0, y: 0, z: 0 }, orientation: { x: 0, y: 0, z: 0, w: 1 } },
    covariance: [Number.NaN, ...Array(35).fill(0)],
  }),
};

function addNavigator(graph) {
  async function execute(goal) {
    for (const step of [1, 2]) {
      await graph.sleep(200);
      const position = { x: step, y: -0.75 * step, z: 0 };
      goal.feedback({
        current_pose: { header: { frame_id: "map" }, pose: { position, orientation: { x: 0, y: 0, z: 0, w: 1 } } },
        navigation_time: { sec: 0, nanosec: step * 2e8 },
        estimated_time_remaining: { sec: 0, nanosec: (2 - step) * 2e8 },
        number_of_recoveries: 0,
        distance_remaining: Math.fround((2 - step) * 1.1),
      });
    }
    await graph.sleep(200);
    goal.end(SUCCEEDED, { result: {} });
  }
  graph.addAction("/navigate_to_pose", { type: "nav2_msgs/action/NavigateToPose", execute });
}

function robotFor(scenario, clock) {
  const graph = new Graph(clock);
  graph.interfaces.set(FIBONACCI, { order: "int32" });
  for (const [type, field] of [
    ["String", "string"],
    ["Int64", "int64"],
    ["Float64", "double"],
  ]) {
    graph.interfaces.set(`std_msgs/msg/${type}`, { data: field });
  }
  if (SERVERS[scenario] !== null) addFibonacci(graph, "/fibonacci", SERVERS[scenario]);
  if (scenario !== "service-absent") addAdder(graph);
  addAdder(graph, "/slow_add", 2007);
  addNavigator(graph);
  graph.publish("/mode", { data: "docked" }, { latched: true });
  return graph;
}

/** Frames by connection and by id or topic, since the order between those varies. So do UUIDs and stamps. */
function streams(frames) {
  const grouped = {};
  for (const { conn = 1, text } of frames) {
    const frame = loads(
      text.replace(/"uuid": ?"[^"]{24}"/g, '"uuid":0').replace(/"stamp": ?{[^}]*},|,"stamp": ?{[^}]*}/g, ""),
    );
    const key = `${conn} ${frame.id ?? frame.topic}`;
    grouped[key] = [...(grouped[key] ?? []), frame];
  }
  return grouped;
}

describe.skipIf(!hasShared)("the stand-in bridge gives the replies that a real one was recorded to give", () => {
  test("there are recordings", () => expect(scenarios.length).toBeGreaterThanOrEqual(41));

  test.each(scenarios)("$scenario", async ({ scenario, bridge: settings, messages }) => {
    const clock = new VirtualClock();
    const graph = robotFor(scenario, clock);
    const bridge = new Bridge(graph, { settings });
    const replies = [];
    const connections = [1, 2].map((conn) => bridge.connect((text) => replies.push({ conn, text })));
    const heard = [];
    for (const topic of ["/command", "/int64_in", "/bytes_in", "/float_in"])
      graph.subscribe(topic, () => heard.push(topic));

    for (const { ms, from, conn = 1, json, raw, event = "" } of messages) {
      await clock.advance(Math.max(0, ms - clock.now()));
      bridge.losesTypeRace ||= scenario === "action-two-goals-race" && from === "client" && json.id === "g2";
      const [, text, topic] = /^robot publishes (.*) on (\S+)$/.exec(event) ?? [];
      if (from === "client") connections[conn - 1].read(raw ?? JSON.stringify(json));
      else if (topic) graph.publish(topic, PUBLISHED[topic](text), { latched: topic === "/mode" });
      else if (event === "server is up") addFibonacci(graph);
      else if (event.startsWith("server is killed")) graph.actions.get("/fibonacci").kill();
      else if (event === "client drops connection 1") connections[0].close();
    }

    const recorded = messages.filter(({ from }) => from === "bridge");
    expect(streams(replies)).toEqual(
      streams(recorded.map(({ conn, json, raw }) => ({ conn, text: raw ?? JSON.stringify(json) }))),
    );
    expect(heard).toEqual(messages.flatMap(({ event }) => /^robot receives .* on (\S+)$/.exec(event)?.[1] ?? []));
  });
});
