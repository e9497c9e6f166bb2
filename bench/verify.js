// How long verify takes on two wide trees and, given a folder, on how many of its tree files it ends within a cap.
// Usage: npm run bench:verify -- [FOLDER] [SECONDS A FILE]

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { LoadError, loadXml } from "tickwood";
import { verify } from "tickwood/analysis";
import { nav2Controls } from "tickwood/nav2";
import { describeFile, loadFile } from "tickwood/node";
import { StandIns } from "tickwood/testing";
import { figure, printTable } from "./support/timing.js";

const [folder, cap = "10"] = process.argv.slice(2);
const many = (text) => Array.from({ length: 1000 }, (_, index) => text(index)).join("");

function timeWide(title, body, options) {
  const text = `<root BTCPP_format="4"><BehaviorTree ID="Main">${body}</BehaviorTree></root>`;
  const blueprint = loadXml(text, { standIn: new StandIns().standIn });
  const { verdict, states, seconds } = verify(blueprint, options);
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
  const options = { with: [project], packagePaths: [project], nodes: nav2Controls, standIn: new StandIns().standIn };
  return (main === undefined ? own : [main]).map((tree) => loadFile(file, { ...options, tree }));
}

/** Why the search of a file was not exhaustive, if it was not, and whether the file can throw. */
function explore(blueprints) {
  const deadline = performance.now() + cap * 1000;
  let throws = false;
  for (const blueprint of blueprints) {
    const maxSeconds = Math.ceil(Math.max(deadline - performance.now(), 1)) / 1000;
    const { reasons, states, violations } = verify(blueprint, { maxSeconds });
    if (reasons.length > 0) return { reason: `${blueprint.nodes.length} nodes, ${states} states: ${reasons[0]}` };
    throws ||= violations.length > 0;
  }
  return { throws };
}

if (folder !== undefined) {
  const counts = {
    exhaustive: 0,
    "exhaustive, and can throw": 0,
    "not exhaustive": 0,
    "with no tree": 0,
    "not loadable": 0,
  };
  const files = readdirSync(folder, { recursive: true }).filter((name) => /\.(xml|btproj)$/.test(name));
  for (const name of files.sort()) {
    try {
      const blueprints = treesOf(join(folder, name), join(folder, name.split(/[\\/]/)[0]));
      const { reason, throws } = explore(blueprints);
      if (throws) counts["exhaustive, and can throw"]++;
      if (reason !== undefined) console.log(`  ${name}: ${reason}`);
      counts[blueprints.length === 0 ? "with no tree" : reason === undefined ? "exhaustive" : "not exhaustive"]++;
    } catch (error) {
      if (!(error instanceof LoadError)) throw error;
      counts["not loadable"]++;
    }
  }
  const share = (100 * counts.exhaustive) / (counts.exhaustive + counts["not exhaustive"]);
  console.log(`${files.length} files, ${cap} s each:`, counts, `${share.toFixed(1)}% of those with a tree that loads`);
}
