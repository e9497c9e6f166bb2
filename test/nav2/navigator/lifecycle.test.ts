import { describe, expect, test } from "vitest";
import { TRANSPORTS } from "../../ros/serving/support.ts";
import { navigating } from "./support.ts";

const [CONFIGURE, CLEANUP, ACTIVATE, DEACTIVATE] = [1, 2, 3, 4];

describe.each(TRANSPORTS)("under a lifecycle manager, over %s, the navigator", (transport) => {
  const REJECTED = transport === "rosbridge" ? "aborted" : "rejected";

  async function managed(options) {
    const robot = await navigating({ transport, isActive: false, ...options });
    const ask = (service, request) => robot.call(`/bt_navigator/${service}`, request);
    async function change(...transitions) {
      const answers = [];
      for (const each of transitions) {
        const transition = typeof each === "string" ? { id: 0, label: each } : { id: each, label: "" };
        answers.push((await ask("change_state", { transition })).success);
      }
      return answers;
    }
    const state = async () => (await ask("get_state")).current_state;
    return { ...robot, ask, change, state };
  }

  test("goes through its states, and announces each step", async () => {
    const { change, state, listen } = await managed();
    const events = listen("/bt_navigator/transition_event");
    expect(await state()).toEqual({ id: 1, label: "unconfigured" });
    expect(await change(CONFIGURE, ACTIVATE)).toEqual([true, true]);
    expect(await state()).toEqual({ id: 3, label: "active" });
    expect(await change(DEACTIVATE, CLEANUP, "shutdown")).toEqual([true, true, true]);
    expect(await state()).toEqual({ id: 4, label: "finalized" });
    expect(
      events.map(({ transition, start_state, goal_state }) => `${start_state.id} ${transition.id} ${goal_state.id}`),
    ).toEqual([
      "1 1 10",
      "10 10 2",
      "2 3 13",
      "13 30 3",
      "3 4 14",
      "14 40 2",
      "2 2 11",
      "11 20 1",
      "1 5 12",
      "12 50 4",
    ]);
  });

  test("lists the transitions of its state, and refuses any other", async () => {
    const { ask, change, reports } = await managed();
    const { available_transitions } = await ask("get_available_transitions");
    expect(available_transitions.map(({ transition }) => transition.label)).toEqual(["configure", "shutdown"]);
    expect(await change(ACTIVATE, "transition_success")).toEqual([false, false]);
    expect(reports[0]).toContain("no transition 3 from the state unconfigured");
  });

  test("takes goals only while it is active, and again after a reset", async () => {
    const { change, goTo } = await managed();
    await change(CONFIGURE);
    expect(await (await goTo(2, 1)).end()).toBe(REJECTED);
    await change(ACTIVATE, DEACTIVATE);
    expect(await (await goTo(2, 1)).end()).toBe(REJECTED);
    await change(CLEANUP, CONFIGURE, ACTIVATE);
    expect(await (await goTo(2, 1)).end()).toBe("succeeded");
  });

  test("stays inactive if its default tree cannot be loaded, and says why", async () => {
    const { change, state, reports } = await managed({ parameters: { default_nav_to_pose_bt_xml: "missing.xml" } });
    expect([await change(CONFIGURE, ACTIVATE), (await state()).label]).toEqual([[true, false], "inactive"]);
    expect(reports).toEqual([expect.stringContaining("Cannot read missing.xml")]);
  });

  test.each([DEACTIVATE, "shutdown"])("has stopped the robot before it answers transition %s", async (transition) => {
    const { change, goTo, until, isDriving } = await managed();
    await change(CONFIGURE, ACTIVATE);
    const goal = await goTo(9, 1);
    await until(isDriving);
    expect([await change(transition), isDriving(), await goal.end(20)]).toEqual([[true], false, "aborted"]);
  });

  test("keeps a bond while it is active, and a new one for each activation", async () => {
    const { change, listen, wait } = await managed({ parameters: { bond_heartbeat_period: 0.5 } });
    const beats = listen("/bond");
    await change(CONFIGURE);
    await wait(2000);
    await change(ACTIVATE);
    await wait(1200);
    await change(DEACTIVATE);
    await wait(2000);
    await change(ACTIVATE);
    expect(beats.map(({ active }) => active)).toEqual([true, true, true, false, true]);
    expect(beats[0]).toMatchObject({ id: "bt_navigator", heartbeat_period: 0.5, instance_id: beats[3].instance_id });
    expect(beats[4].instance_id).not.toBe(beats[0].instance_id);
  });

  test("keeps no bond with a period of 0", async () => {
    const { change, listen, wait } = await managed({ parameters: { bond_heartbeat_period: 0 } });
    const beats = listen("/bond");
    await change(CONFIGURE, ACTIVATE);
    await wait(2000);
    expect(beats).toEqual([]);
  });

  test.each(["navigator", "ros"])("stops the robot, breaks its bond and leaves when %s is closed", async (which) => {
    const robot = await managed();
    await robot.change(CONFIGURE, ACTIVATE);
    const goal = await robot.goTo(9, 1);
    await robot.until(robot.isDriving);
    const beats = robot.listen("/bond");
    await robot.finish(robot[which].close());
    await robot.wait(10);
    expect([robot.isDriving(), goal.status, beats.at(-1).active]).toEqual([false, "aborted", false]);
    expect([...robot.graph.services.keys()].filter((name) => name.startsWith("/bt_navigator"))).toEqual([]);
  });
});
