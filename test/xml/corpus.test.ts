import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createTree, loadXml, toXml } from "tickwood";
import { migrateXml } from "tickwood/analysis";
import { nav2Controls } from "tickwood/nav2";
import { checkFiles, describeFile, loadFile } from "tickwood/node";
import { StandIns, VirtualClock } from "tickwood/testing";
import { describe, expect, test } from "vitest";
import { folderWith } from "../support/cli.ts";
import { essenceFor } from "../support/load-errors.ts";
import { hasShared, shared } from "../support/shared.ts";

const withoutComments = (text) => text.replace(/^ *<!--.*\n/gm, "");
const mocked = () => ({ nodes: nav2Controls, standIn: new StandIns().standIn });

/** Every transition of some ticks, in which the stand-ins succeed, fail and run by turns. */
async function trace(load) {
  const standIns = new StandIns();
  const blueprint = load({ nodes: nav2Controls, standIn: standIns.standIn });
  standIns.list.forEach(({ id, category }, index) => {
    standIns.setPlan(id, category === "Condition" ? "SFS" : ["RS", "SRFS", "S"][index % 3]);
  });
  const clock = new VirtualClock();
  const tree = createTree(blueprint, { clock });
  const seen = [];
  tree.observe(({ node, to, halt }) => seen.push(`${node.uid}:${halt ? "halted" : to}`));
  for (let tick = 0; tick < 20; tick++) {
    try {
      seen.push(tree.tick());
    } catch (error) {
      seen.push(error.name);
    }
    await clock.advance(500);
  }
  return seen;
}

describe.skipIf(!hasShared)("the files of real robots", () => {
  if (!hasShared) return void test.skip("need the reference material");
  const rows = readFileSync(shared("corpus/REFERENCE.tsv"), "utf8").trim().split("\n").slice(1);
  const counts = new Map(rows.map((row) => row.split("\t")).map(([file, nodes]) => [shared(`corpus/${file}`), nodes]));
  const folders = readdirSync(shared("corpus"), { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const results = folders.flatMap(({ name }) => {
    const folder = shared(`corpus/${name}`);
    return [...checkFiles([folder], { nodes: nav2Controls, with: [folder] })].map((result) => {
      return { ...result, folder, errors: result.diagnostics.filter(({ severity }) => severity === "error") };
    });
  });
  const sound = results.filter(({ errors }) => errors.length === 0);

  test("all load but the 17 with absent subtrees, whose errors name the subtree", () => {
    expect([results.length, sound.length]).toEqual([218, 201]);
    for (const { message } of results.flatMap(({ errors }) => errors))
      expect(message).toMatch(/^There is no tree ".+" for/);
  });

  test("have as many nodes as BehaviorTree.CPP counts", () => {
    const counted = results.filter(({ file }) => counts.get(file));
    expect(counted.map(({ file, nodes }) => [file, nodes])).toEqual(
      counted.map(({ file }) => [file, Number(counts.get(file))]),
    );
    expect(counted).toHaveLength(135);
  });

  const ownTrees = (file, options) => {
    const { trees, origin } = describeFile(file, options);
    return [...trees.values()].filter((tree) => tree.file === origin.file).map(({ id }) => id);
  };

  test("survive toXml and a reload", () => {
    for (const { file, folder } of sound) {
      for (const tree of ownTrees(file, {})) {
        const blueprint = loadFile(file, { ...mocked(), with: [folder], tree });
        const reloaded = loadXml(toXml(blueprint), mocked());
        const essence = essenceFor(blueprint);
        // SubTrees of one name are numbered.
        const unnumbered = essence(reloaded).map((line) => line.replace(/(?<= name=\S+)\[\d+\]/, ""));
        expect(unnumbered, file).toEqual(essence(blueprint));
        expect(withoutComments(toXml(reloaded)), file).toBe(withoutComments(toXml(blueprint)));
      }
    }
  });

  test("run the same once they are migrated", async () => {
    const old = sound.filter(({ file, nodes }) => nodes > 0 && !readFileSync(file, "utf8").includes("BTCPP_format"));
    for (const { file, folder } of old) {
      const copy = join(folderWith({ "new.xml": migrateXml(readFileSync(file, "utf8")) }), "new.xml");
      const [before, after] = [file, copy].map((path) => (options) => loadFile(path, { ...options, with: [folder] }));
      expect(readFileSync(copy, "utf8")).toContain('BTCPP_format="4"');
      expect(await trace(after), file).toEqual(await trace(before));
    }
    expect(old.length).toBeGreaterThan(60);
  });
});
