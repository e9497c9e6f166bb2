import * as nav2 from "tickwood/nav2";
import { nav2Nodes, nav2NodesFor, nav2Releases } from "tickwood/nav2";
import { expect, test } from "vitest";
import { at, load, planted, ran } from "./support.ts";

function loads(body, release) {
  try {
    return load(body, nav2NodesFor(release)).warnings.length === 0;
  } catch {
    return false;
  }
}

test.each([
  ["<IsPathValid/>", "humble jazzy kilted"],
  ["<ValidatePath/>", "lyrical"],
  ["<IsStopped/>", "kilted"],
  [`<ClearCostmapAroundPose service_name="a" pose="${at(1, 1)}"/>`, "jazzy lyrical"],
  ['<Spin error_code_id="{code}"/>', "jazzy kilted lyrical"],
  ['<Wait error_code_id="{code}"/>', "kilted lyrical"],
  ['<Wait wait_duration="0.5"/>', "jazzy kilted lyrical"],
  ['<BackUp disable_collision_checks="true" error_msg="{why}"/>', "kilted lyrical"],
  ['<GoalReached goal="{goal}" global_frame="map"/>', "humble jazzy"],
  ['<TruncatePathLocal input_path="{path}" robot_frame="base"/>', "humble jazzy kilted"],
  ['<FollowPath path="{path}" path_handler_id="a"/>', "lyrical"],
])("%s is for %s, and for an unknown release", (body, releases) => {
  expect(nav2Releases.filter((release) => loads(body, release)).join(" ")).toBe(releases);
  expect(load(body).warnings).toEqual([]);
});

test("each node is exported, and is in some release", () => {
  const exported = Object.values(nav2).filter((value) => value.behavior);
  expect(new Set(exported)).toEqual(new Set(nav2Nodes));
  const ids = nav2Releases.flatMap((release) => nav2NodesFor(release).map(({ id }) => id));
  expect(new Set(ids)).toEqual(new Set(nav2Nodes.map(({ id }) => id)));
});

test("an unknown release is refused", () => {
  expect(() => nav2NodesFor("iron")).toThrow(/"iron" is not a known release of Nav2. Use one of humble, jazzy/);
});

test.each([
  ["humble", "SUCCESS"],
  ["jazzy", "SUCCESS"],
  ["kilted", "SUCCESS"],
  ["lyrical", "FAILURE"],
])("on %s, a robot that only the last recovery frees ends in %s", async (release, expected) => {
  const { status } = await ran(
    `<RecoveryNode number_of_retries="6"><ScriptCondition code="isFree"/>
      <RoundRobin><Spin/><Sequence><BackUp/><Script code="isFree := true"/></Sequence></RoundRobin></RecoveryNode>`,
    { release, blackboard: { isFree: false } },
  );
  expect(status).toBe(expected);
});

test.each([
  ["humble", undefined],
  ["kilted", 253],
])("IsPathValid of %s asks with a max_cost of %s", async (release, cost) => {
  const { status, network } = await ran(`<IsPathValid path="0;map;${at(1, 1)}"/>`, { release });
  const { args } = network.frames("call_service").find(({ service }) => service === "/is_path_valid");
  expect([status, args.max_cost]).toEqual(["SUCCESS", cost]);
});

test.each([
  ["humble", false],
  ["jazzy", true],
])("on %s, that a frame port defaults to the parameter is %s", async (release, expected) => {
  const body = "<Fallback><DistanceTraveled/><AlwaysFailure/></Fallback>";
  const { tree } = await planted(body, { release, env: { parameters: { global_frame: "nowhere" } } });
  const reasons = [];
  tree.observe(({ reason }) => reason && reasons.push(reason));
  tree.tick();
  expect(reasons.some((reason) => reason.includes('"nowhere"'))).toBe(expected);
});
