// Times each command that ends by itself, on made-up projects of three sizes. The times include the start of Node.js.
// Usage: npm run -s bench:commands [-- COMMAND…]

import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { many, scratchFolder, writeCode } from "./support/made-up-code.js";
import { figure, median, printTable, times } from "./support/timing.js";

/** `tasks` are those of the one large tree, with ten nodes each. Each of the other `files` has ten tasks. */
const SIZES = {
  Tiny: { tasks: 1, files: 1, types: 1, rounds: 3 },
  Usual: { tasks: 20, files: 20, types: 50, rounds: 3 },
  "Ten times": { tasks: 200, files: 200, types: 500, rounds: 1 },
};

const RUN = "run large.xml --mock --period 0 --ticks 1000 --no-project";
/** What each row runs, and its exit code if that is not 0. */
const COMMANDS = [
  ["run FILE --mock, 1,000 ticks", RUN],
  ["replay LOG", "replay run.twlog --no-project"],
  ["replay LOG --on FILE", "replay run.twlog --on large.xml --no-project"],
  ["check FILE", "check large.xml --no-project"],
  ["verify FILE --guard", "verify large.xml --guard IsSafe0:Work0 --no-project"],
  ["migrate FILE", "migrate format3.xml"],
  ["render FILE", "render large.xml --no-project"],
  ["diff OLD NEW", "diff large.xml changed.xml", 1],
  ["types MODELS", "types models.xml"],
  ["models FOLDER", "models project/src"],
  ["init", "init project --print"],
  ["check", "check --project project"],
  ["verify", "verify --project project"],
].map(([name, line, status = 0]) => ({ name, line, status }));

const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const REPORT_CPU = `data:text/javascript,import { writeSync } from "node:fs";
  process.on("exit", () => writeSync(3, JSON.stringify(process.cpuUsage())));`;

const task = (n, type, limit) => `
    <ReactiveSequence name="Task${n}">
      <Condition ID="IsSafe${n}"/>
      <Fallback>
        <RetryUntilSuccessful num_attempts="${2 + (n % 3)}">
          <Timeout msec="${60_000 + n}"><Job${type} name="Work${n}" limit_${n % 6}="${limit}"/></Timeout>
        </RetryUntilSuccessful>
        <Sequence>
          <SetBlackboard output_key="failed" value="task ${n}"/>
          <Inverter><Job${type} name="Undo${n}"/></Inverter>
        </Sequence>
      </Fallback>
    </ReactiveSequence>`;

function treeFile(id, tasks, { types, first = 0, format = 4, limitOf = () => 1.5 }) {
  const body = many(tasks, (n) => task(n, (first + n) % types, limitOf(n)));
  const series = format === 4 ? "Sequence" : "SequenceStar";
  return `<root BTCPP_format="${format}" main_tree_to_execute="${id}">
  <BehaviorTree ID="${id}"><KeepRunningUntilFailure><${series}>${body}
  </${series}></KeepRunningUntilFailure></BehaviorTree>
</root>\n`;
}

function node(cwd, words, expected = 0) {
  const start = performance.now();
  // An empty environment, since settings such as NODE_EXTRA_CA_CERTS slow the start of Node.js.
  const options = { cwd, env: {}, stdio: ["ignore", "pipe", "pipe", "pipe"], maxBuffer: Infinity };
  const { status, output } = spawnSync(process.execPath, ["--import", REPORT_CPU, ...words], options);
  const ms = performance.now() - start;
  if (status !== expected) throw new Error(`${words.join(" ")} ended with ${status}: ${output[1]}${output[2]}`);
  const { user, system } = JSON.parse(output[3]);
  return { ms, cpuMs: (user + system) / 1000, stdout: output[1] };
}

const tickwood = (cwd, line, expected) => node(cwd, [cli, ...line.split(" ")], expected);

function makeInputs({ tasks, files, types }) {
  const folder = scratchFolder();
  const write = (path, text) => writeFileSync(join(folder, path), text);
  writeCode(join(folder, "project/src"), types);
  mkdirSync(join(folder, "project/trees"));
  for (let n = 0; n < files; n++) write(`project/trees/${n}.xml`, treeFile(`Main${n}`, 10, { types, first: 10 * n }));
  write("project/tickwood.json", JSON.stringify({ version: 1, target: "btcpp-4.6", trees: ["trees"], cpp: ["src"] }));
  write("large.xml", treeFile("Main", tasks, { types }));
  write("changed.xml", treeFile("Main", tasks, { types, limitOf: (n) => (n % 5 === 0 ? 2 : 1.5) }));
  write("format3.xml", treeFile("Main", tasks, { types, format: 3 }));
  write("models.xml", tickwood(folder, "models project/src").stdout);
  tickwood(folder, `${RUN} --record run.twlog`);
  return folder;
}

function measure(rounds, run) {
  const runs = Array.from({ length: rounds }, run);
  return { ms: median(runs.map(({ ms }) => ms)), cpuMs: median(runs.map(({ cpuMs }) => cpuMs)) };
}

const chosen = process.argv.slice(2);
const inputs = Object.values(SIZES).map((size) => ({ ...size, folder: makeInputs(size) }));
const rows = COMMANDS.filter(({ line }) => chosen.length === 0 || chosen.includes(line.split(" ")[0])).map(
  ({ name, line, status }) => {
    const [tiny, usual, large] = inputs.map(({ folder, rounds }) =>
      measure(rounds, () => tickwood(folder, line, status)),
    );
    return {
      Command: name,
      "Tiny, ms": figure(tiny.ms),
      "Usual, ms": figure(usual.ms),
      "Ten times, ms": figure(large.ms),
      "CPU time grows": times(large.cpuMs / usual.cpuMs),
    };
  },
);
printTable(rows);

const startMs = (...words) => figure(measure(5, () => node(".", words)).ms);
console.log(
  `\nNode.js alone starts in ${startMs("-e", "0")} ms, and tickwood --help takes ${startMs(cli, "--help")} ms.`,
);
for (const [name, { tasks, files, types }] of Object.entries(SIZES)) {
  const project = `tree files of 100 nodes: ${files}; C++ files: ${figure(2 * types)}; types of node: ${types}`;
  console.log(`${name}. Nodes in FILE: ${figure(10 * tasks)}. In the project, ${project}.`);
}
