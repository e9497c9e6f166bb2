// How long the editor and the language server take to answer after a keystroke.
// Usage: npm run bench:language

import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "tsdown";
import { figure, median, printTable, quantile } from "./support/timing.js";

// The service is no export of the package, so it is built here as the package is.
const outDir = fileURLToPath(new URL("../.scratch/bench-language", import.meta.url));
await build({
  entry: { service: "src/node/language/open-project.ts" },
  outDir,
  dts: false,
  copy: [],
  logLevel: "error",
});
const { OpenProject } = await import(new URL("../.scratch/bench-language/service.js", import.meta.url));

const FILES = 200;
const TYPES = 100;
const times = (count, text) => Array.from({ length: count }, (_, index) => text(index)).join("");
const file = (body) => `<root BTCPP_format="4">\n${body}</root>\n`;
const model = (n) =>
  `<Action ID="Act${n}"><input_port name="goal" type="int"/><output_port name="result" type="int"/></Action>\n`;
const step = (n) => `      <Fallback>
        <Act${n % TYPES} goal="1" result="{key${n % 50}}"/>
        <RetryUntilSuccessful num_attempts="3">
          <Act${(n * 7) % TYPES} goal="{key${n % 50}}" result="{done}" _skipIf="key${n % 50} > 2"/>
        </RetryUntilSuccessful>
      </Fallback>\n`;
const tree = (id, steps, more = "") =>
  file(`  <BehaviorTree ID="${id}">\n    <Sequence>\n${times(steps, step)}${more}    </Sequence>\n  </BehaviorTree>\n`);

/** Missions of 50 nodes. Each runs one of 18 parts, and every part runs the same common tree. */
function project(more = () => "") {
  const files = { "models.xml": file(`<TreeNodesModel>\n${times(TYPES, model)}</TreeNodesModel>\n`) };
  const runs = (id) => `      <SubTree ID="${id}"/>\n`;
  files["parts/common.xml"] = tree("Common", 3);
  for (let n = 0; n < 18; n++) files[`parts/part${n}.xml`] = tree(`Part${n}`, 6, runs("Common"));
  for (let n = 0; n < FILES - 20; n++)
    files[`missions/${n % 10}/mission${n}.xml`] = tree(`Mission${n}`, 12, runs(`Part${n % 18}`) + more(n));
  return files;
}

/** Of this process and all its threads, so that other programs disturb it less. */
function cpuMs(work) {
  const [before, start] = [process.cpuUsage(), performance.now()];
  work();
  const { user, system } = process.cpuUsage(before);
  return Math.min((user + system) / 1000, performance.now() - start);
}

/** Types a node into a file, and then a key into that node. The first leaves the file broken, and the second does not. */
function* keystrokes(text) {
  const at = text.indexOf("      <Fallback>");
  const typed = (part, rest = "") => [text.slice(0, at) + part + rest + text.slice(at), at + part.length];
  const node = '<Act1 goal="{key1';
  for (let length = 1; length <= node.length; length++) yield typed(node.slice(0, length), "\n");
  for (let length = 1; length <= 30; length++) yield typed(node + "a".repeat(length), '}"/>\n');
}

async function measure(name, files, edited, target) {
  const folder = mkdtempSync(join(tmpdir(), "tickwood-bench-"));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const open = await OpenProject.open(folder, { project: false, target });
  const path = join(folder, edited);
  const first = cpuMs(() => open.findings(path));
  const [findings, completions] = [[], []];
  for (const [text, offset] of keystrokes(readFileSync(path, "utf8"))) {
    findings.push(
      cpuMs(() => {
        open.setText(path, text);
        open.findings(path);
      }),
    );
    completions.push(cpuMs(() => open.completions(path, offset)));
  }
  rmSync(folder, { recursive: true });
  return {
    "Typing in": name,
    Target: target,
    "First findings, ms": figure(first),
    "Findings, median": figure(median(findings)),
    "95%": figure(quantile(findings, 0.95)),
    "Completions, median": figure(median(completions)),
    "95% ": figure(quantile(completions, 0.95)),
  };
}

const MISSION = "missions/0/mission0.xml";
const LARGE = { "models.xml": project()["models.xml"], "large.xml": tree("Large", 1250) };
const rows = [];
for (const target of ["tickwood", "btcpp-4.9"]) {
  rows.push(
    await measure("a mission, of 200 files", project(), MISSION, target),
    await measure(
      "the same, with unknown nodes in each",
      project((n) => `<Other${n % 9}/>`),
      MISSION,
      target,
    ),
    await measure("a tree that 10 of the files run", project(), "parts/part0.xml", target),
    await measure("a tree that all of the files run", project(), "parts/common.xml", target),
    await measure("a file of 5,000 nodes", LARGE, "large.xml", target),
  );
}
printTable(rows);
