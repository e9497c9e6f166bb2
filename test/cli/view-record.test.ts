import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createTree, loadXml } from "tickwood";
import { publishGroot2 } from "tickwood/groot2";
import { openRecording } from "tickwood/node";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { folderWith, tickwood } from "../support/cli.ts";
import { Database, zmq } from "../support/native.ts";
import { treeFile, view } from "../support/view.ts";

const BODY = `<ReactiveSequence><ScriptCondition code="battery > 20"/><Sleep name="drive" msec="600000"/></ReactiveSequence>`;
const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 20 });

async function robot(port = 0) {
  const tree = createTree(loadXml(treeFile(BODY)), { blackboard: { battery: 90 } });
  const publisher = await publishGroot2(tree, { port });
  onTestFinished(() => publisher.close());
  return { tree, publisher };
}

/** Starts to record a robot, and resolves once the file is begun. */
async function recording({ publisher }, name, files = {}, ...words) {
  const folder = folderWith(files);
  const { running } = await view(["--groot2", `127.0.0.1:${publisher.port}`, "--record", name, ...words], folder);
  const read = (file = name) => openRecording(join(folder, file));
  await until(() => read());
  return { folder, running, read };
}

const told = (log) =>
  Array.from(log, ({ type, uid, to, key, value }) => (uid ? `${uid} ${to}` : key ? `${key}=${value}` : type));

describe.skipIf(!zmq)("tickwood view --groot2 --record", { timeout: 30_000 }, () => {
  test("saves transitions and blackboards, with their times of day, and is whole after Ctrl-C", async () => {
    const program = await robot();
    const { running, read } = await recording(program, "run.twlog");
    program.tree.tick();
    await until(() => expect(told(read())).toContain("battery=90"));
    program.tree.blackboard.set("battery", 10);
    const before = Date.now();
    program.tree.tick();
    const after = Date.now();
    await until(() => expect(told(read())).toContain("battery=10"));
    running.child.kill("SIGINT");
    expect((await running).code).toBe(130);

    const log = read();
    const halt = [...log].find(({ from, to }) => from === "RUNNING" && to === "IDLE");
    expect([log.cutOff, log.source, halt.uid]).toEqual([false, undefined, 3]);
    expect(told(log)).not.toContain("loss");
    // A reply's way to the client is all that may lie between the two.
    expect(log.wallClockAt(halt)).toBeGreaterThan(before - 1000);
    expect(log.wallClockAt(halt)).toBeLessThan(after + 1000);
  });

  test("notes that it attached late, begins a new part at a restart, and survives a kill", async () => {
    const first = await robot();
    first.tree.tick();
    const { folder, running, read } = await recording(
      first,
      "run.twlog",
      { "run.twlog": "old", "run-1.twlog": "old" },
      "--overwrite",
    );
    await until(() => expect(told(read())).toContain("3 RUNNING"));
    await first.publisher.close();
    (await robot(first.publisher.port)).tree.tick();
    await until(() => expect(told(read("run-2.twlog"))).toContain("3 RUNNING"));
    await until(() => expect(read().cutOff).toBe(false));
    running.child.kill("SIGKILL");
    await running;
    expect(told(read())[0]).toBe("loss");
    expect([read("run-2.twlog").cutOff, readFileSync(join(folder, "run-1.twlog"), "utf8")]).toEqual([true, "old"]);
  });

  test.for(["run.btlog", ...(Database ? ["run.db3"] : [])])("writes %s too", async (name) => {
    const program = await robot();
    const { read } = await recording(program, name);
    program.tree.tick();
    await until(() => expect(told(read())).toContain("3 RUNNING"));
  });

  test.each([
    [["--record", "old.twlog"], "it exists"],
    [["--record", "run.txt"], "names no format"],
    [["--record", "missing/run.twlog"], "no such file or directory"],
  ])("refuses %j before it attaches", async (words, message) => {
    const folder = folderWith({ "old.twlog": "old" });
    const { publisher } = await robot();
    const { code, stderr } = await tickwood(
      ["view", "--groot2", `127.0.0.1:${publisher.port}`, "--port", "0", ...words],
      folder,
    );
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect([readdirSync(folder), readFileSync(join(folder, "old.twlog"), "utf8")]).toEqual([["old.twlog"], "old"]);
  });
});
