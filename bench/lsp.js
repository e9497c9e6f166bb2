// The time from a keystroke to its diagnostics, through `tickwood lsp` and its pipes, in a project of 200 files.
// Usage: npm run bench:lsp

import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createProtocolConnection } from "vscode-languageserver/node";
import { figure, median, printTable, quantile } from "./support/timing.js";

const COMMAND = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
/** A fast typist's. The other open files are checked in it, and may delay the next key. */
const KEY_GAP_MS = 60;
const count = (length) => Array.from({ length }, (_, index) => index);
const file = (body) => `<root BTCPP_format="4">\n${body}</root>\n`;
const step = (n) =>
  `<Fallback><Plan path="{way${n % 9}}"/><Inverter><Drive path="{way${n % 9}}"/></Inverter></Fallback>\n`;
const tree = (id, steps, more = "") =>
  file(`<BehaviorTree ID="${id}"><Sequence>\n${count(steps).map(step).join("")}${more}</Sequence></BehaviorTree>\n`);

/** Missions of 50 nodes, which all run one tree. */
const FILES = {
  "models.xml": file(`<TreeNodesModel><Action ID="Plan"><output_port name="path"/></Action>
    <Action ID="Drive"><input_port name="path"/></Action></TreeNodesModel>`),
  "common.xml": tree("Common", 12),
  "large.xml": tree("Large", 1250),
  ...Object.fromEntries(count(197).map((n) => [`${n}.xml`, tree(`Mission${n}`, 12, '<SubTree ID="Common"/>')])),
};

async function measure(name, edited, others = []) {
  const folder = mkdtempSync(join(tmpdir(), "tickwood-bench-"));
  for (const [path, text] of Object.entries(FILES)) writeFileSync(join(folder, path), text);
  const uriOf = (path) => pathToFileURL(join(folder, path)).href;
  const start = performance.now();
  const server = spawn(process.execPath, [COMMAND, "lsp", "--stdio"], { stdio: ["pipe", "pipe", "inherit"] });
  const client = createProtocolConnection(server.stdout, server.stdin);
  const uri = uriOf(edited);
  const diagnosed = (version) =>
    new Promise((resolve) =>
      client.onNotification(
        "textDocument/publishDiagnostics",
        (got) => got.uri === uri && got.version === version && resolve(),
      ),
    );
  client.listen();
  await client.sendRequest("initialize", { processId: process.pid, rootUri: uriOf("."), capabilities: {} });
  client.sendNotification("initialized", {});
  for (const path of [edited, ...others]) {
    const textDocument = { uri: uriOf(path), languageId: "xml", version: 0, text: FILES[path] };
    client.sendNotification("textDocument/didOpen", { textDocument });
  }
  await diagnosed(0);
  const first = performance.now() - start;

  // Half of the keys leave the file broken. The others make a key longer, and need a whole check.
  const node = '<Drive name="a" path="{way}"/>';
  const keys = [...[...node].entries(), ...count(node.length).map(() => [node.indexOf("}"), "s"])];
  const times = [];
  for (const [index, [character, text]] of keys.entries()) {
    await setTimeout(KEY_GAP_MS);
    const at = { line: 2, character };
    const pressed = performance.now();
    const contentChanges = [{ range: { start: at, end: at }, text }];
    client.sendNotification("textDocument/didChange", { textDocument: { uri, version: index + 1 }, contentChanges });
    await diagnosed(index + 1);
    times.push(performance.now() - pressed);
  }
  server.stdin.end();
  rmSync(folder, { recursive: true });
  const whole = times.slice(node.length);
  return {
    "Typing in": name,
    "Start to first diagnostics, ms": figure(first),
    "In a broken tag, median": figure(median(times.slice(0, node.length))),
    "In a value, median": figure(median(whole)),
    "95% of all": figure(quantile(times, 0.95)),
  };
}

const twenty = count(20).map((n) => `${n}.xml`);
printTable([
  await measure("a mission", "0.xml"),
  await measure("a tree that all files run", "common.xml"),
  await measure("the same, with 20 of them open", "common.xml", twenty),
  await measure("a file of 5,000 nodes", "large.xml"),
]);
