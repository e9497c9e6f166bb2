// Times the seven synthetic workloads, by `tick()`.
import { fileURLToPath } from "node:url";
import { createTree } from "tickwood";
import { castOnMistreevous } from "./support/mistreevous.js";
import {
  elapsedMs,
  figure,
  geometricMean,
  liveBytes,
  median,
  nsPerRound,
  printTable,
  runPeer,
  times,
} from "./support/timing.js";
import { assertSameWork, cast, firstTotals, newAgents, workloads } from "./support/workloads.js";

const folder = fileURLToPath(new URL("workloads", import.meta.url));

/** The size is taken after some frames, when the trees hold their running actions. Their agents do not count. */
function measureCreation(blueprint, count) {
  const agents = newAgents(count);
  const create = () => agents.map((env) => createTree(blueprint, { env }));
  const before = liveBytes();
  const trees = create();
  for (let frame = 0; frame < 16; frame++) for (const tree of trees) tree.tick();
  const bytesPerTree = (liveBytes() - before) / trees.length;
  const nsPerCreate = median(Array.from({ length: 15 }, () => (elapsedMs(create) * 1e6) / count));
  return { nsPerCreate, bytesPerTree };
}

export function measureSynthetic(driver) {
  // Every workload runs before any is timed, so that none has the compiler's attention to itself.
  const stages = workloads.map((workload) => {
    const stage = cast(workload);
    const totals = firstTotals(stage);
    assertSameWork(workload.name, totals, workload);
    return { ...stage, workload, totals };
  });

  const results = stages.map(({ workload, totals, blueprint, trees, play }) => {
    const peer = driver && runPeer(driver, folder, workload.name);
    if (peer) assertSameWork(`The peer's ${workload.name}`, peer, workload);
    const nsPerTick = nsPerRound(play) / trees.length;
    const creation = trees.length > 1 ? measureCreation(blueprint, trees.length) : {};
    return {
      workload: workload.name,
      nsPerTick,
      ...totals,
      ...creation,
      peer,
      ratio: peer && peer.nsPerTick / nsPerTick,
    };
  });

  stages.forEach(({ workload, blueprint }, index) => {
    const rival = castOnMistreevous(blueprint);
    if (rival === undefined) return;
    assertSameWork(`mistreevous's ${workload.name}`, firstTotals(rival), workload);
    results[index].mistreevousNsPerTick = nsPerRound(rival.play, 15);
  });
  return results;
}

export function printSynthetic(results) {
  printTable(
    results.map(({ workload, nsPerTick, calls, halts, peer, ratio, mistreevousNsPerTick }) => ({
      Workload: workload,
      calls: figure(calls),
      halts: figure(halts),
      "Tickwood, ns a tick": figure(nsPerTick),
      "BT.CPP": figure(peer?.nsPerTick),
      Ratio: times(ratio),
      mistreevous: figure(mistreevousNsPerTick),
    })),
  );
  const { nsPerCreate, bytesPerTree, peer } = results.at(-1);
  console.log(`\nA crowd tree: ${figure(bytesPerTree)} bytes, created in ${figure(nsPerCreate)} ns.`);
  if (peer) {
    const faster = times(peer.nsPerCreate / nsPerCreate);
    console.log(`In BT.CPP: ${figure(peer.bytesPerTree)} bytes, ${figure(peer.nsPerCreate)} ns (${faster}).`);
    console.log(`Geometric mean of the ratios: ${times(geometricMean(results.map(({ ratio }) => ratio)))}.`);
  }
}
