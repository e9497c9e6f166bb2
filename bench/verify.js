// How long verify takes on two wide trees and, given a folder, on how many of its tree files it ends within a cap.
// Usage: npm run bench:verify -- [FOLDER] [SECONDS A FILE] [TARGET]

import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { LoadError, loadXml } from "tickwood";
import { verify } from "tickwood/analysis";
import { describeFile } from "tickwood/node";
import { StandIns } from "tickwood/testing";
import { figure, printTable } from "./support/timing.js";

const [folder, cap = "10", target = "tickwood"] = process.argv.slice(2);
const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const many = (text) => Array.from({ length: 1000 }, (_, index) => text(index)).join("");

function timeWide(title, body, options) {
  const text = `<root BTCPP_format="4"><BehaviorTree ID="Main">${body}</BehaviorTree></root>`;
  const blueprint = loadXml(text, { standIn: new StandIns().standIn });
  const { verdict, states, seconds } = verify(blueprint, { ...options, target });
  return {
    Tree: title,
    Nodes: figure(blueprint.nodes.length),
    Verdict: verdict,
    States: figure(states),
    ms: figure(seconds * 1000),
  };
}

const pairs = `<Sequence>${many((n) => `<Fallback><Condition ID="C${n}"/><A${n}/></Fallback>`)}</Sequence>`;
const guarded = `<ReactiveSequence>${many((n) => `<Condition ID="C${n}"/>`)}<Act/></ReactiveSequence>`;
printTable([
  timeWide("Sequence of 1,000 Fallbacks", pairs, { exclusive: [["A0", "A999"]] }),
  timeWide("ReactiveSequence of 1,000 conditions", guarded, { guard: [["C500", "Act"]] }),
]);

/** A file's main tree or, where it names none, each of its own trees. The project's folder has the subtrees. */
function treesOf(file, project) {
  const { main, trees, origin } = describeFile(file, { with: [project], packagePaths: [project] });
  const own = [...trees.values()].filter((tree) => tree.file === origin.file).map(({ id }) => id);
  return main === undefined ? own : [main];
}

/** What the command makes of a file's trees, and why its search was not exhaustive if it was not. */
function explore(file, project) {
  const trees = treesOf(file, project);
  let left = Number(cap);
  for (const tree of trees) {
    const flags = ["--tree", tree, "--with", project, "--package-path", project, "--target", target, "--no-project"];
    const words = [cli, "verify", file, ...flags, "--json", "--max-seconds", `${Math.max(left, 0.001)}`];
    const { stdout } = spawnSync(process.execPath, words, { encoding: "utf8", maxBuffer: Infinity });
    if (stdout === "") return { outcome: "not loadable" };
    const { reasons, states, seconds } = JSON.parse(stdout);
    if (reasons.length > 0) return { outcome: "not exhaustive", reason: `${states} states: ${reasons[0]}` };
    left -= seconds;
  }
  return { outcome: trees.length === 0 ? "with no tree" : "exhaustive" };
}

if (folder !== undefined) {
  const counts = {
    exhaustive: 0,
    "not exhaustive": 0,
    "with no tree": 0,
    "not loadable": 0,
  };
  const files = readdirSync(folder, { recursive: true }).filter((name) => /\.(xml|btproj)$/.test(name));
  for (const name of files.sort()) {
    try {
      const { outcome, reason } = explore(join(folder, name), join(folder, name.split(/[\\/]/)[0]));
      if (reason !== undefined) console.log(`  ${name}: ${reason}`);
      counts[outcome]++;
    } catch (error) {
      if (!(error instanceof LoadError)) throw error;
      counts["not loadable"]++;
    }
  }
  const share = (100 * counts.exhaustive) / (counts.exhaustive + counts["not exhaustive"]);
  console.log(`${files.length} files, ${cap} s each:`, counts, `${share.toFixed(1)}% of those with a tree that loads`);
}
