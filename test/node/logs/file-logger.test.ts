import { execFileSync } from "node:child_process";
import {
  closeSync,
  constants,
  createReadStream,
  existsSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { openRecording, recordToFile } from "tickwood/node";
import { formatRecording, parseBtlog, parseRecording, record } from "tickwood/observe";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { loadPeer } from "../../../src/node/files/optional-peer.ts";
import { Database } from "../../support/native.ts";
import { startProgram } from "../../support/program.ts";
import { rig } from "../../support/rig.ts";
import { hasShared, shared } from "../../support/shared.ts";

let folder;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "tickwood-"));
});
afterEach(() => rmSync(folder, { recursive: true }));

const READABLE = [".twlog", ".btlog", ...(Database ? [".db3"] : [])];
const MAIN = `<ReactiveSequence><Cond name="it's &lt;ok&gt;" plan="SSF"/><Sync plan="S" _skipIf="true"/>
  <SubTree ID="Go" out="{n}"/></ReactiveSequence>`;
const GO = '<BehaviorTree ID="Go"><Sequence><Write value="7" to="{out}"/><Act plan="R"/></Sequence></BehaviorTree>';
const changes = (events) =>
  [...events].filter(({ type }) => type === "transition").map(({ uid, from, to }) => `${uid} ${from} ${to}`);

async function write(name, options) {
  const { tree, tick, clock } = rig(MAIN, { subtrees: GO });
  const path = join(folder, name);
  const logger = recordToFile(tree, path, options);
  const { recording } = record(tree);
  for (let count = 0; count < 3; count++) {
    tick();
    await clock.advance(10);
  }
  await logger.close();
  return { path, recording };
}

/** A program that records `ticks` ticks of two transitions each, without ever yielding. */
const tightLoop = (path, ticks, then = "", options = {}) => `
  import { build, condition, createTree } from "tickwood";
  import { recordToFile } from "tickwood/node";
  const tree = createTree(build(condition("Yes", { tick: () => true })()));
  recordToFile(tree, ${JSON.stringify(path)}, ${JSON.stringify(options)});
  for (let tick = 0; tick < ${ticks}; tick++) tree.tick();
  ${then}`;

test("a .twlog holds all that a recording in memory does", async () => {
  const { path, recording } = await write("run.twlog");
  const opened = openRecording(path);
  expect(opened.outline).toEqual(recording.outline);
  expect([...opened]).toEqual([...recording]);
});

test("a .twlog that an editor has saved with a byte-order mark and CRLF is the same", async () => {
  const { path, recording } = await write("run.twlog");
  writeFileSync(path, `\uFEFF${readFileSync(path, "utf8").replaceAll("\n", "\r\n")}`);
  expect([...openRecording(path)]).toEqual([...recording]);
});

test.each(READABLE.slice(1))("a %s holds the tree and its transitions, without SKIPPED", async (extension) => {
  const { path, recording } = await write(`run${extension}`);
  const opened = openRecording(path);
  expect(opened.outline.nodes).toEqual(recording.outline.nodes.map((node) => ({ ...node, source: undefined })));
  expect(changes(opened)).toEqual(changes(recording).filter((change) => !change.includes("SKIPPED")));
  expect(opened.at(opened.length - 1).time).toBeCloseTo(20, 1);
  expect(readdirSync(folder)).toEqual([`run${extension}`]);
});

test("a trace is whole JSON, and a .jsonl has every event and opens again", async () => {
  const trace = JSON.parse(readFileSync((await write("run.json")).path, "utf8"));
  expect(trace).toContainEqual(expect.objectContaining({ ph: "B", name: "it's <ok>" }));
  const { path, recording } = await write("run.jsonl");
  const lines = readFileSync(path, "utf8").trimEnd().split("\n");
  expect(changes(lines.map((line) => JSON.parse(line)))).toEqual(changes(recording));
  expect([...openRecording(path)]).toEqual([...recording].map(({ by, ...event }) => event));
});

test.each(READABLE)("a %s is overwritten only when asked", async (extension) => {
  const path = join(folder, `run${extension}`);
  writeFileSync(path, "precious");
  await expect(write(`run${extension}`)).rejects.toThrow("it exists");
  expect(readFileSync(path, "utf8")).toBe("precious");
  await write(`run${extension}`, { overwrite: true });
  expect(openRecording(path).length).toBeGreaterThan(0);
});

test("what cannot be recorded is refused before a file is made", async () => {
  await expect(write("run.txt")).rejects.toThrow("names no format");
  await expect(write("no/run.twlog")).rejects.toThrow("no such file or directory");
  const { tree } = rig(`<Sequence>${"<AlwaysSuccess/>".repeat(65_535)}</Sequence>`);
  expect(() => recordToFile(tree, join(folder, "wide.btlog"))).toThrow("at most 65535 nodes");
  expect(readdirSync(folder)).toEqual([]);
});

test("what cannot be opened is named", () => {
  writeFileSync(join(folder, "empty.twlog"), "");
  writeFileSync(join(folder, "tree.btlog"), "<root/>");
  expect(() => openRecording(join(folder, "empty.twlog"))).toThrow("it is empty");
  expect(() => openRecording(join(folder, "tree.btlog"))).toThrow("it is not a recording");
  expect(() => openRecording(join(folder, "absent"))).toThrow("no such file");
  expect(() => openRecording(folder)).toThrow("not a regular file");
});

test("a .btlog opens up to its last whole record, wherever it is cut", async () => {
  const bytes = readFileSync((await write("run.btlog")).path);
  const all = changes(parseBtlog(bytes));
  for (let cut = 0; cut <= all.length * 9; cut++) {
    const opened = parseBtlog(bytes.subarray(0, bytes.length - cut));
    expect([changes(opened), opened.cutOff]).toEqual([all.slice(0, all.length - Math.ceil(cut / 9)), cut % 9 > 0]);
  }
  expect(() => parseBtlog(bytes.subarray(0, 100))).toThrow("cut off within its tree");
  expect(changes(parseBtlog(Buffer.concat([bytes, Buffer.alloc(100)])))).toEqual(all);
});

test.each(READABLE)("a program that never yields nor closes its %s loses nothing", async (extension) => {
  const path = join(folder, `run${extension}`);
  const { ended } = startProgram(tightLoop(path, 100_000, "process.exit(0);"));
  expect(await ended).toMatchObject({ code: 0, stderr: "" });
  const opened = openRecording(path);
  expect([changes(opened).length, opened.cutOff]).toEqual([200_000, false]);
});

// On a busy machine, a thread that is kept waiting can pass for a slow disk.
test("a program that ticks faster than its log's text is made loses nothing", { retry: 2 }, async () => {
  const path = join(folder, "run.jsonl");
  const { ended } = startProgram(tightLoop(path, 250_000, "", { bufferBytes: 2 ** 22 }));
  expect(await ended).toMatchObject({ code: 0, stderr: "" });
  expect(readFileSync(path, "utf8").split("\n")).toHaveLength(3 * 250_000 + 1);
});

test.each(READABLE)("a program that hangs and is killed leaves its %s", async (extension) => {
  const path = join(folder, `run${extension}`);
  const hang = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);";
  const { child, ended } = startProgram(tightLoop(path, 50, hang));
  await vi.waitFor(() => expect(changes(openRecording(path))).toHaveLength(100), { timeout: 30_000 });
  child.kill("SIGKILL");
  await ended;
  const opened = openRecording(path);
  expect([changes(opened).length, opened.cutOff]).toEqual([100, true]);
});

test.each(READABLE)("a %s that is killed just after a burst is sound so far, and cut off", async (extension) => {
  const path = join(folder, `run${extension}`);
  await startProgram(tightLoop(path, 150_000, 'process.kill(process.pid, "SIGKILL");')).ended;
  const opened = openRecording(path);
  const kept = changes(opened);
  expect(opened.cutOff).toBe(true);
  expect(kept.findIndex((change, index) => change !== ["1 IDLE SUCCESS", "1 SUCCESS IDLE"][index % 2])).toBe(-1);
});

describe("10,000 nodes under 200 nested subtrees with long names", () => {
  const name = "n".repeat(300);
  const subtrees = Array.from({ length: 200 }, (_, level) => {
    const leaves = `<Sequence><Write value="7" to="{n}"/>${"<AlwaysSuccess/>".repeat(10_000)}</Sequence>`;
    return `<BehaviorTree ID="T${level}">${level < 199 ? `<SubTree ID="T${level + 1}" name="${name}"/>` : leaves}</BehaviorTree>`;
  }).join("");

  test.each([...READABLE, ".jsonl"])("are recorded to a %s", async (extension) => {
    const { tree, tick } = rig(`<SubTree ID="T0" name="${name}"/>`, { subtrees });
    const path = join(folder, `deep${extension}`);
    const logger = recordToFile(tree, path);
    const { recording } = record(tree);
    tick();
    await logger.close();
    const opened = openRecording(path);
    expect([changes(opened), opened.outline.nodes.length]).toEqual([changes(recording), 10_202]);
    if (extension !== ".jsonl")
      expect(opened.outline.nodes[201]).toMatchObject({ entries: recording.outline.nodes[201].entries });
    if (extension !== ".twlog") return;
    expect([...opened]).toEqual([...recording]);
    expect(statSync(path).size).toBeLessThan(10_000_000);
    expect(formatRecording(opened)).toBe(readFileSync(path, "utf8"));
  });
});

test.each(READABLE)("a %s shows the node that hangs, in the middle of its tick", async (extension) => {
  const path = join(folder, `run${extension}`);
  startProgram(`
    import { AlwaysSuccess, build, createTree, Sequence, syncAction } from "tickwood";
    import { recordToFile } from "tickwood/node";
    const Hang = syncAction("Hang", { tick: () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0) });
    const tree = createTree(build(Sequence(AlwaysSuccess(), Hang())));
    recordToFile(tree, ${JSON.stringify(path)});
    tree.tick();`);
  await vi.waitFor(() => expect(changes(openRecording(path)).at(-1)).toBe("3 IDLE RUNNING"), { timeout: 30_000 });
});

test("logs that are open at once, or one after another, share nothing", async () => {
  const names = ["a.twlog", "b.twlog"];
  const written = [await write("first.btlog"), ...(await Promise.all(names.map((name) => write(name))))];
  for (const { path, recording } of written.slice(1)) expect([...openRecording(path)]).toEqual([...recording]);
});

test.skipIf(process.platform === "win32")(
  "a stalled disk stalls no tick: the log tells its loss and catches up",
  async () => {
    const path = join(folder, "pipe.twlog");
    execFileSync("mkfifo", [path]);
    const idleReader = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const { tree, ticks, reports } = rig('<Sequence><Write value="7" to="{n}"/><Act plan="RS"/></Sequence>');
    const logger = recordToFile(tree, path, { overwrite: true, bufferBytes: 2 ** 20 });
    const { recording } = record(tree);
    ticks(20_001);
    expect(reports).toMatchObject([{ kind: "log", message: expect.stringContaining("being dropped") }]);

    const content = text(createReadStream(path));
    await vi.waitFor(() => expect(logger.thread.ring.backlog).toBe(0), { timeout: 30_000 });
    ticks(2000);
    await logger.close();
    closeSync(idleReader);
    const events = [...parseRecording((await content).split("\n"))];
    const after = events.slice(events.findIndex(({ type }) => type === "loss") + 1);
    expect(events.length - 1 + logger.lost).toBe(recording.length);
    expect(after).toEqual(after.toSorted((a, b) => a.tick - b.tick));
    expect(after.slice(-5000)).toEqual([...recording].slice(-5000));
    expect(after.filter(({ tick }) => tick === 20_001)).toContainEqual(
      expect.objectContaining({ uid: 3, to: "RUNNING" }),
    );
    expect(reports[1].message).toContain(`lacks ${logger.lost} events`);
  },
);

test.skipIf(!existsSync("/dev/full"))("a full disk breaks no tick, is reported, and fails the close", async () => {
  const path = join(folder, "full.jsonl");
  symlinkSync("/dev/full", path);
  const { tree, ticks, reports } = rig('<Cond plan="S"/>');
  const logger = recordToFile(tree, path, { overwrite: true });
  expect(ticks(2)).toEqual(["SUCCESS Cond", "SUCCESS Cond"]);
  await expect(logger.close()).rejects.toThrow("no space left");
  expect(reports).toMatchObject([{ kind: "log", message: expect.stringContaining("no space left") }]);
});

test("a missing or unbuilt package gives the command that mends it", () => {
  expect(() => loadPeer("not-installed", 3, "This")).toThrow("npm install not-installed@3");
  const unbuilt = () => {
    throw new Error("no binary");
  };
  expect(() => loadPeer("ws", 8, "This", unbuilt)).toThrow("(no binary). Run: npm rebuild ws");
});

describe.skipIf(!hasShared)("BehaviorTree.CPP's own logs", () => {
  test.each(READABLE.slice(1))("its %s opens, with the likely cause of a halt", (extension) => {
    const recording = openRecording(shared(`groot2/run${extension}`));
    expect(recording.outline.nodes.map(({ name }) => name).join(" ")).toBe(
      "mission Script guarded battery travel Sequence Script turn drive",
    );
    expect(recording.length).toBe(27);
    expect(recording.at(19)).toMatchObject({ uid: 9, halt: { uid: 4, message: "probably because battery failed" } });
  });

  test.skipIf(!Database)("ours has its tables, and durations", async () => {
    const ours = new Database((await write("run.db3")).path);
    const theirs = new Database(shared("groot2/run.db3"), { readonly: true });
    for (const table of ["Transitions", "Nodes", "Definitions"]) {
      expect(ours.pragma(`table_info(${table})`)).toEqual(theirs.pragma(`table_info(${table})`));
    }
    expect(ours.prepare("SELECT fullpath FROM Nodes WHERE node_uid = 7").pluck().get()).toBe("Go::4/Act::7");
    const duration = ours.prepare("SELECT max(duration) FROM Transitions WHERE node_uid = 7").pluck().get();
    expect(duration).toBeCloseTo(20_000, -2);
    ours.close();
    theirs.close();
  });
});

test.skipIf(!Database).each([100, 4096])("a SQLite log that lacks its last %i bytes says so", async (count) => {
  const { path } = await write("run.db3");
  writeFileSync(path, readFileSync(path).subarray(0, -count));
  expect(openRecording(path).ending).toContain("cut off or damaged");
});
