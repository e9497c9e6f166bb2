// Times loading against the size of the file, and `tickwood check` against Node's own start.
// Usage: npm run -s bench:load -- [--peer BINARY] [--corpus FOLDER]
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { condition, createTree, input, output, syncAction, t } from "tickwood";
import { loadFile } from "tickwood/node";

const { values: options } = parseArgs({
  options: { peer: { type: "string" }, corpus: { type: "string" }, once: { type: "string" } },
});

const nodes = [
  condition("Yes0", { tick: () => true }),
  syncAction("Do0", { tick() {} }),
  syncAction("Add", { ports: { a: input(t.number), b: input(t.number), sum: output(t.number) }, tick() {} }),
];

/** A file of about `size` nodes, in groups of ten with names, ports and scripts. Its first leaf ends every tick. */
function treeOf(size) {
  const group = (n) => `
      <Sequence name="group ${n}">
        <Script code="v${n} := ${n} + 1"/>
        <Fallback>
          <Yes0 name="ready ${n}"/>
          <RetryUntilSuccessful num_attempts="3"><Do0/></RetryUntilSuccessful>
        </Fallback>
        <Add a="{v${n}}" b="1.5" sum="{w${n}}"/>
        <Add a="{w${n}}" b="${n}" sum="{x${n}}" _skipIf="w${n} &gt; 100"/>
        <Inverter><Do0/></Inverter>
      </Sequence>`;
  const groups = Array.from({ length: size / 10 }, (_, n) => group(n)).join("");
  return `<root BTCPP_format="4">\n  <BehaviorTree ID="Main">\n    <Fallback><Yes0/>${groups}\n    </Fallback>\n  </BehaviorTree>\n</root>\n`;
}

const median = (samples) => samples.toSorted((a, b) => a - b)[samples.length >> 1];
const sample = (count, measure) => median(Array.from({ length: count }, measure));

function timed(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

const timeLoad = (file) => timed(() => createTree(loadFile(file, { nodes })));
const node = (...words) => spawnSync(process.execPath, words, { encoding: "utf8", maxBuffer: Infinity });

function benchSizes(folder) {
  // The peer's driver looks for a workload by name.
  const file = join(folder, "wide.xml");
  console.log("loadFile and createTree, median; first: in a fresh process\n  nodes  first ms   later ms  µs a node");
  for (const size of [1000, 10_000, 100_000]) {
    writeFileSync(file, treeOf(size));
    const first = sample(5, () => Number(node(fileURLToPath(import.meta.url), "--once", file).stdout));
    const later = sample(Math.max(7, 300_000 / size), () => timeLoad(file));
    const figures = [first, later, (later * 1000) / size].map((figure) => figure.toFixed(1).padStart(10));
    console.log(`${`${size}`.padStart(7)}${figures.join(" ")}`);
    if (size !== 10_000 || options.peer === undefined) continue;
    const peer = sample(5, () => JSON.parse(execFileSync(options.peer, [folder, "wide"])).nsPerCreate / 1e6);
    const ratios = `${(peer / first).toFixed(1)}× our first load, ${(peer / later).toFixed(1)}× a later one`;
    console.log(`        BehaviorTree.CPP's createTree alone, without reading the file: ${peer.toFixed(1)} ms, ${ratios}`);
  }
}

function benchCheck(corpus) {
  const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
  const check = () => node(cli, "check", "--json", corpus, "--with", corpus);
  const pairs = Array.from({ length: 9 }, () => [timed(() => node("-e", "")), timed(check)]);
  const [start, whole] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  const files = check().stdout.trimEnd().split("\n").length;
  console.log(`check of ${files} files: ${whole.toFixed(0)} ms, ${(whole / start).toFixed(1)}× Node's start (${start.toFixed(0)} ms)`);
}

if (options.once === undefined) {
  const folder = mkdtempSync(join(tmpdir(), "tickwood-"));
  try {
    benchSizes(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
  if (options.corpus !== undefined) benchCheck(options.corpus);
} else console.log(timeLoad(options.once));
