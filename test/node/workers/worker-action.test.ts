import { execFileSync } from "node:child_process";
import { build, createTree, input, key, NodeError, output, t } from "tickwood";
import { workerAction } from "tickwood/node";
import { describe, expect, onTestFinished, test, vi } from "vitest";

const module = new URL("./worker-tasks.js", import.meta.url);
const ports = { value: input(t.any, { optional: true }), result: output(t.any) };
const task = (name, spec = {}) => workerAction("Work", { module, export: name, ports, ...spec });
const treeOf = (Work, value) =>
  createTree(build(Work({ value: key("value"), result: "{result}" })), { blackboard: { value }, onReport() {} });
const newMarks = () => new Int32Array(new SharedArrayBuffer(12));

async function started(Work, marks = newMarks()) {
  const tree = treeOf(Work, marks);
  tree.tick();
  await vi.waitUntil(() => marks[0] === 1, { timeout: 20_000, interval: 5 });
  return { tree, marks };
}

describe("a worker action", () => {
  test("gets its inputs as they were at the start, and delivers its outputs", async () => {
    const value = [1, 2, 3];
    const tree = treeOf(task(undefined), value);
    const result = tree.run();
    value.push(100);
    expect(await result).toBe("SUCCESS");
    expect(tree.blackboard.get("result")).toBe(6);
  });

  test("runs on another thread, which it uses again", async () => {
    const tree = treeOf(task("thread"));
    await tree.run();
    const first = tree.blackboard.get("result");
    await tree.run();
    expect(first).toBeGreaterThan(0);
    expect(tree.blackboard.get("result")).toBe(first);
  });

  test("fails with the task's reason", async () => {
    const tree = treeOf(task("declines"));
    expect(await tree.run()).toBe("FAILURE");
    expect(tree.lastFailure.reason).toBe("no path");
  });

  test("passes a throw on with its name, code and stack", async () => {
    const error = await treeOf(task("throws"))
      .run()
      .catch((thrown) => thrown);
    expect(error).toBeInstanceOf(NodeError);
    expect(error.cause).toMatchObject({ name: "RangeError", code: "E_FAR", message: "too far" });
    expect(error.cause.stack).toContain("worker-tasks.js");
  });

  test("fails on a throw that failOn accepts", async () => {
    expect(await treeOf(task("throws", { failOn: ({ code }) => code === "E_FAR" })).run()).toBe("FAILURE");
  });

  test.each([
    ["absent", undefined, /no function as its "absent" export/],
    ["misspells", undefined, /no output "reslut". Did you mean "result"/],
    ["givesFunction", undefined, /could not be cloned/],
    ["thread", () => 1, /could not be cloned/],
    ["exits", undefined, /cannot call process.exit/],
    ["crashes", undefined, /stray/],
  ])("is an error, and never a hang, when the task %s cannot do its job", async (name, value, message) => {
    await expect(treeOf(task(name), value).run()).rejects.toThrow(message);
  });

  test("names a module that is missing", async () => {
    await expect(treeOf(task("sum", { module: "absent.js" })).run()).rejects.toThrow(/absent\.js/);
  });

  test("is refused without a module or with no threads", () => {
    expect(() => workerAction("Work", {})).toThrow(/needs a "module"/);
    expect(() => task("thread", { threads: 0 })).toThrow(/"threads" of Work/);
  });
});

describe("a halt", () => {
  test.each(["polite", "waiting"])("reaches the signal of a %s task, whose outputs are dropped", async (name) => {
    const { tree, marks } = await started(task(name));
    tree.halt();
    await tree.settled();
    expect(marks[2]).toBe(1);
    expect(tree.blackboard.get("result")).toBeUndefined();
  });

  test("ends the thread of a task that does not listen, and the job behind it still runs", async () => {
    const Deaf = task("deaf", { threads: 1 });
    const { tree, marks } = await started(Deaf);
    const next = treeOf(Deaf, marks).run();
    tree.halt();
    await tree.settled();
    const turns = marks[1];
    expect(await next).toBe("SUCCESS");
    expect(marks[1]).toBe(turns);
  });

  test.each([
    [4900, 1],
    [6000, 0],
  ])("gives a task that has noticed it the wind-down's time: after %i ms, %i cleanups end", async (ms, cleanups) => {
    const { tree, marks } = await started(task("thorough"));
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
    tree.halt();
    while (Atomics.load(marks, 0) < 2) await new Promise(setImmediate);
    vi.advanceTimersByTime(ms);
    vi.useRealTimers();
    Atomics.store(marks, 1, cleanups);
    Atomics.notify(marks, 1, cleanups);
    await tree.settled();
    expect(marks[2]).toBe(cleanups);
  });

  test("keeps a task that waits for a thread from ever starting", async () => {
    const Polite = task("polite", { threads: 1 });
    const { tree, marks } = await started(Polite);
    const queued = treeOf(Polite, marks);
    queued.tick();
    await new Promise(setImmediate);
    queued.halt();
    await queued.settled();
    tree.halt();
    const last = await started(Polite);
    last.tree.halt();
    await last.tree.settled();
    expect(marks[0]).toBe(1);
  });
});

test("an idle pool does not keep the process alive, and a busy one does", () => {
  const program = `
    import { build, createTree } from "tickwood";
    import { workerAction } from "tickwood/node";
    const Work = workerAction("Work", { module: ${JSON.stringify(module)}, export: "declines" });
    console.log(await createTree(build(Work())).run({ periodMs: Infinity }));`;
  const options = { cwd: import.meta.dirname, encoding: "utf8", timeout: 20_000 };
  expect(execFileSync(process.execPath, ["--input-type=module", "-e", program], options)).toBe("FAILURE\n");
});
