import { poseAt } from "tickwood/nav2";
import { expect, test } from "vitest";
import { planted } from "./support.ts";

const clear = (map) => `<ClearEntireCostmap service_name="${map}_costmap/clear_entirely_${map}_costmap"/>`;
const TRIP = `<RecoveryNode number_of_retries="6">
  <PipelineSequence>
    <RateController hz="2"><RecoveryNode><ComputePathToPose goal="{goal}" path="{path}"/>${clear("global")}</RecoveryNode></RateController>
    <RecoveryNode><FollowPath path="{path}"/>${clear("local")}</RecoveryNode>
  </PipelineSequence>
  <RoundRobin><Spin/><BackUp/></RoundRobin>
</RecoveryNode>`;

const SERVERS = {
  planner_server: ["/compute_path_to_pose", "/global_costmap/clear_entirely_global_costmap"],
  controller_server: ["/follow_path", "/local_costmap/clear_entirely_local_costmap"],
  behavior_server: ["/spin", "/backup"],
};

async function trip(label = "active") {
  const nodes = {};
  function before({ graph }) {
    for (const [name, servers] of Object.entries(SERVERS)) {
      nodes[name] = graph.addManagedNode(`/${name}`, servers);
      nodes[name].become(label);
    }
  }
  const robot = await planted(TRIP, { release: "humble", before, blackboard: { goal: poseAt(9, 1) } });
  const follower = robot.tree.blueprint.nodes.find(({ id }) => id === "FollowPath");
  return { ...robot, nodes, isFollowing: () => robot.tree.status(follower) === "RUNNING" };
}

test("servers that are configured but not active fail the trip at once, and the reason says so", async () => {
  const { tree, run, network } = await trip("inactive");
  expect([await run(tree, 50), tree.lastFailure.reason]).toEqual(["FAILURE", expect.stringContaining("is inactive")]);
  expect(network.frames("send_action_goal")).toEqual([]);
});

test.each(
  ["planner_server", "controller_server"].flatMap((name) => [
    [name, "killed"],
    [name, "deactivated"],
  ]),
)("the path is given up within a second of %s being %s, at any point of the planner's period", async (name, fate) => {
  for (let afterMs = 1000; afterMs < 1500; afterMs += 120) {
    const { tree, nodes, wait, until, isFollowing, graph, finish } = await trip();
    const ending = tree.run();
    await wait(afterMs);
    expect(isFollowing()).toBe(true);
    if (fate === "killed") nodes[name].kill();
    else nodes[name].become("inactive");
    await until(() => !isFollowing() && graph.actions.get("/follow_path").activeGoals.length === 0, 1000);
    tree.halt();
    await finish(ending);
  }
});

test("a plan whose result the bridge has lost is asked for again, with no recovery", async () => {
  const { tree, bridge, run } = await trip();
  let plans = 0;
  bridge.handleDelayMs = (action) => (action === "/compute_path_to_pose" && plans++ === 1 ? Infinity : 0);
  expect([await run(tree, 60_000), tree.blackboard.get("number_recoveries")]).toEqual(["SUCCESS", undefined]);
});
