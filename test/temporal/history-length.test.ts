import { afterAll, beforeAll, expect, test } from "vitest";
import { createWorker, historyOf, MISSIONS } from "../../bench/temporal/missions.js";
import { onTemporal } from "../support/temporal.ts";

onTemporal("a mission's history", (server) => {
  let worker;
  let running;
  beforeAll(async () => {
    worker = await createWorker(server.address);
    running = worker.run();
  });
  afterAll(async () => {
    worker?.shutdown();
    await running;
  });

  test.each(MISSIONS)("has at most 1.2 times the events of one written by hand: $name", async (mission) => {
    const [tree, hand] = await Promise.all(["tree", "hand"].map((side) => historyOf(server.client, mission, side)));
    expect(tree.steps).toEqual(hand.steps);
    expect(tree.events / hand.events).toBeLessThanOrEqual(1.2);
  });
});
