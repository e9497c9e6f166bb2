// Times loading against the size of the file, and `tickwood check` against Node's own start.
// Usage: npm run -s bench:load -- [--peer BINARY] [--corpus FOLDER]
// The peer is a program that loads the file it is given with BehaviorTree.CPP several times, and prints each time in ms.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { condition, createTree, input, output, syncAction, t } from "tickwood";
import { loadFile } from "tickwood/node";

const { values: options } = parseArgs({
  options: {
    peer: { type: "string" },
    corpus: { type: "string" },
    file: { type: "string" },
    times: { type: "string" },
  },
});

const nodes = [
  condition("Yes0", { tick: () => true }),
  syncAction("Do0", { tick() {} }),
  syncAction("Add", { ports: { a: input(t.number), b: input(t.number), sum: output(t.number) }, tick() {} }),
];

/** Groups of ten nodes, by the kind of file that they make. */
const GROUPS = {
  plain: () => `
      <Sequence>
        <Fallback><Yes0/><Do0/></Fallback>
        <ReactiveSequence><Yes0/><Do0/></ReactiveSequence>
        <Inverter><Do0/></Inverter>
        <Do0/>
      </Sequence>`,
  ports: (n) => `
      <Sequence name="group ${n}">
        <Fallback>
          <Yes0 name="ready ${n}"/>
          <RetryUntilSuccessful num_attempts="3"><Do0/></RetryUntilSuccessful>
        </Fallback>
        <Add a="{v}" b="1.5" sum="{w${n}}"/>
        <Add a="{w${n}}" b="${n}" sum="{v}"/>
        <Inverter><Do0/></Inverter>
        <Do0/>
      </Sequence>`,
  scripts: (n) => GROUPS.ports(n).replace(/<Do0\/>(?=\s)/, `<Script code="v := ${n} + 1" _skipIf="w${n} &gt; 100"/>`),
  subtrees: (n) => `
      <SubTree ID="Group" v="{v${n}}"/>`,
};

/** A file of about `size` nodes, with subtrees expanded. */
function treeOf(kind, size) {
  const groups = Array.from({ length: size / (kind === "subtrees" ? 11 : 10) }, (_, n) => GROUPS[kind](n)).join("");
  return `<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main"><Sequence>${groups}</Sequence></BehaviorTree>
  <BehaviorTree ID="Group">${GROUPS.ports(0)}</BehaviorTree>
</root>`;
}

const median = (samples) => samples.toSorted((a, b) => a - b)[samples.length >> 1];

function timed(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

const timeLoad = (file) => timed(() => createTree(loadFile(file, { nodes })));
// An empty environment, since settings such as NODE_EXTRA_CA_CERTS slow Node's start and would flatter the ratio.
const node = (...words) => spawnSync(process.execPath, words, { encoding: "utf8", maxBuffer: Infinity, env: {} });
const rounded = (figure) => Number(figure.toFixed(1));

/** Each file gets a process of its own, so that none inherits another's heap. */
function benchSizes(folder) {
  const file = join(folder, "tree.xml");
  const rows = {};
  for (const kind of Object.keys(GROUPS)) {
    for (const size of [1000, 10_000, 100_000]) {
      writeFileSync(file, treeOf(kind, size));
      const words = [fileURLToPath(import.meta.url), "--file", file, "--times", `${Math.max(9, 600_000 / size)}`];
      const times = JSON.parse(node(...words).stdout);
      const later = median(times);
      const row = {
        "first ms": rounded(times[0]),
        "median ms": rounded(later),
        "µs a node": rounded((later * 1000) / size),
      };
      rows[`${kind} ${size}`] = row;
      if (size !== 10_000 || options.peer === undefined) continue;
      const peer = median(execFileSync(options.peer, [file], { encoding: "utf8" }).trim().split("\n").map(Number));
      Object.assign(row, { "peer ms": rounded(peer), "× peer": rounded(peer / later) });
    }
  }
  console.table(rows);
}

function benchCheck(corpus) {
  const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
  const check = () => node(cli, "check", "--json", corpus, "--with", corpus);
  const pairs = Array.from({ length: 9 }, () => [timed(() => node("-e", "")), timed(check)]);
  const [start, whole] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  const files = check().stdout.trimEnd().split("\n").length;
  console.log(
    `check of ${files} files: ${whole.toFixed(0)} ms, ${(whole / start).toFixed(1)}× Node's start (${start.toFixed(0)} ms)`,
  );
}

if (options.file === undefined) {
  const folder = mkdtempSync(join(tmpdir(), "tickwood-"));
  try {
    benchSizes(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
  if (options.corpus !== undefined) benchCheck(options.corpus);
} else console.log(JSON.stringify(Array.from({ length: Number(options.times) }, () => timeLoad(options.file))));
