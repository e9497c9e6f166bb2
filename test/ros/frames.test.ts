import { poseAt } from "tickwood/nav2";
import { framesOf, rosTimeOf, transformPose } from "tickwood/ros";
import { expect, test } from "vitest";
import { standIn } from "./support.ts";

function link(parent, child_frame_id, x, y, yaw = 0) {
  const { header, pose } = poseAt(x, y, yaw, parent);
  return { header, child_frame_id, transform: { translation: pose.position, rotation: pose.orientation } };
}

async function listening() {
  const robot = standIn();
  const frames = framesOf(robot.ros);
  await robot.wait(50);
  function say(topic, ...transforms) {
    robot.graph.publish(topic, { transforms });
    return robot.wait(10);
  }
  return { ...robot, frames, say };
}

const placeOf = ({ pose: { position, orientation } }) =>
  [position.x, position.y, 2 * Math.atan2(orientation.z, orientation.w)].map((value) => expect.closeTo(value));

test("a pose is carried up, down and across the frames", async () => {
  const { frames, say } = await listening();
  await say("/tf", link("map", "odom", 1, 0, Math.PI / 2), link("/odom", "base", 2, 0));
  await say("/tf_static", link("map", "dock", 5, 5));
  const inMap = transformPose(poseAt(1, 0, 0, "base"), frames.lookup("map", "base"));
  expect([1, 3, Math.PI / 2]).toEqual(placeOf(inMap));
  expect([1, 0, 0]).toEqual(placeOf(frames.poseIn("base", inMap)));
  expect([-4, -3, Math.PI / 2]).toEqual(placeOf(frames.poseIn("dock", poseAt(0, 0, 0, "base"))));
});

test("a lookup says why there is no transform", async () => {
  const { frames, say } = await listening();
  expect(frames.lookup("map", "base")).toBe("no message has come on /tf");
  await say("/tf", link("map", "odom", 0, 0), link("cart", "base", 0, 0), link("map", "lost", Number.NaN, 0));
  expect(frames.lookup("map", "lost")).toBe('no transform on /tf names the frame "lost"');
  expect(frames.lookup("map", "base")).toBe('no transforms connect the frames "map" and "base"');
});

test("only the moving transforms on the way grow old", async () => {
  const { frames, say, wait } = await listening();
  await say("/tf_static", link("base", "laser", 1, 0));
  await say("/tf", link("map", "odom", 0, 0));
  await wait(3100);
  await say("/tf", link("odom", "base", 1, 0));
  expect(frames.lookup("map", "laser")).toBe('the last transform from "map" to "odom" on /tf is older than 3000 ms');
  expect(
    [frames.lookup("odom", "laser"), frames.lookup("map", "laser", 5000)].map(({ translation }) => translation.x),
  ).toEqual([2, 2]);
});

test("transforms do not grow old while a simulation is paused", async () => {
  const { frames, say, wait, ros } = await listening();
  rosTimeOf(ros, true);
  await say("/tf", link("map", "odom", 1, 0));
  await wait(10_000);
  expect(frames.lookup("map", "odom").translation.x).toBe(1);
});

test("a loop of frames ends a lookup", async () => {
  const { frames, say } = await listening();
  await say("/tf", link("a", "b", 0, 0), link("b", "a", 0, 0), link("map", "odom", 0, 0));
  expect(frames.lookup("map", "a")).toMatch(/no transforms connect/);
});

test("of ever new frames, the longest unheard are forgotten", async () => {
  const { frames, say } = await listening();
  const things = (from) => Array.from({ length: 600 }, (_, index) => link("map", `thing${from + index}`, 0, 0));
  await say("/tf", link("map", "odom", 1, 0), ...things(0));
  await say("/tf", link("map", "odom", 1, 0), ...things(600));
  expect([frames.lookup("map", "thing0"), frames.lookup("map", "odom").translation.x]).toEqual([
    expect.stringMatching(/names the frame/),
    1,
  ]);
});
