// How long each command takes on a small file, against Node's own start. The runs alternate, so noise hits all alike.

import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { figure, median, printTable, times } from "./support/timing.js";

const ROUNDS = 21;
const cwd = fileURLToPath(new URL("..", import.meta.url));
const FILE = "examples/patrol/mission.xml";
const COMMANDS = [
  "--version",
  "run FILE --mock",
  "check FILE",
  "verify FILE",
  "migrate FILE",
  "types FILE",
  "render FILE",
];

const cases = [
  { name: "node -e 0", words: ["-e", "0"], samples: [] },
  ...COMMANDS.map((line) => ({
    name: `tickwood ${line}`,
    words: ["dist/cli.js", ...line.replace("FILE", FILE).split(" ")],
    samples: [],
  })),
];

for (let round = 0; round < ROUNDS; round++) {
  for (const { name, words, samples } of cases) {
    const start = performance.now();
    // An empty environment, since settings such as NODE_EXTRA_CA_CERTS slow Node's start and would flatter the ratios.
    const { status, stderr } = spawnSync(process.execPath, words, { cwd, env: {} });
    samples.push(performance.now() - start);
    if (status !== 0) throw new Error(`${name} ended with ${status}: ${stderr}`);
  }
}

const base = median(cases[0].samples);
printTable(
  cases.map(({ name, samples }) => ({
    Command: name,
    "Median, ms": figure(median(samples)),
    "Against Node.js": times(median(samples) / base),
  })),
);
