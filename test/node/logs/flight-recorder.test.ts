import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { createTree, decorator, loadXml, output, statefulAction, syncAction, t } from "tickwood";
import { openRecording, recordFlight, recordToFile } from "tickwood/node";
import { VirtualClock } from "tickwood/testing";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { replay } from "../../../src/replay/exact/replay.ts";
import { inProject } from "../../support/cli.ts";
import { startProgram } from "../../support/program.ts";

const MB = 2 ** 20;
let folder;
let path;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "tickwood-"));
  path = join(folder, "run.twlog");
});
afterEach(() => rmSync(folder, { recursive: true, force: true }));

const files = () => readdirSync(folder).sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
const open = (name) => openRecording(join(folder, name));
const ticksOf = (recording) => [...recording].filter(({ type }) => type === "tick");

const nodes = [
  syncAction("Do", { ports: { out: output(t.any) }, tick: (context, env) => env.act(context) }),
  statefulAction("Hold", { onStart: () => "RUNNING", onRunning: () => "RUNNING" }),
  decorator("Spin", {
    tick({ children, tree }) {
      for (let round = tree.ticks === 1 ? 200_000 : 0; round > 0; round--) children.tick();
      return children.tick();
    },
  }),
];

function start(main = '<Do out="{v}"/>') {
  const clock = new VirtualClock();
  const env = { act: (_) => true as unknown };
  const reports = [];
  const blueprint = loadXml(`<root BTCPP_format="4"><BehaviorTree ID="Main">${main}</BehaviorTree></root>`, { nodes });
  const tree = createTree(blueprint, { env, clock, onReport: ({ message }) => reports.push(message) });
  function tick(count = 1, ms = 10) {
    for (let done = 0; done < count; done++) {
      tree.tick();
      clock.jump(ms);
    }
  }
  return { tree, env, clock, reports, tick };
}

describe("a flight recorder", () => {
  test("writes nothing while all is well", async () => {
    const { tree, tick } = start();
    const recorder = recordFlight(tree, path);
    tick(100);
    await recorder.close();
    expect(files()).toEqual([]);
    await expect(recorder.dump()).rejects.toThrow("it is closed");
  });

  test("keeps the last minutes, and little more", async () => {
    const { tree, tick } = start();
    await using recorder = recordFlight(tree, path);
    tick(3600, 1000);
    const dump = openRecording(await recorder.dump());
    const ticks = ticksOf(dump);
    expect(ticks.at(-1).tick).toBe(3600);
    expect(ticks.length).toBeGreaterThanOrEqual(300);
    expect(ticks.length).toBeLessThan(325);
    expect([dump.at(0).time, ticks.at(-1).time]).toEqual([1000, ticks.length * 1000]);
    expect(replay(dump)).toMatchObject({ verdict: "same", ticks: ticks.length });
  });

  test.each([
    ["a tight loop", 100_000, 1],
    ["large values", 2000, "x".repeat(2000)],
  ])("keeps no more than its memory holds of %s", async (_, count, value) => {
    const { tree, env, tick } = start();
    env.act = ({ outputs }) => void Object.assign(outputs, { out: value });
    await using recorder = recordFlight(tree, path, { maxBytes: MB });
    tick(count, 0);
    const dump = openRecording(await recorder.dump());
    const ticks = ticksOf(dump);
    expect(ticks.at(-1).tick).toBe(count);
    expect(ticks.length).toBeGreaterThan(count / 10);
    expect(ticks.length).toBeLessThan(count / 3);
    expect(replay(dump).verdict).toBe("same");
  });

  test("keeps the end of a tick that is larger than its memory, and replays from the next", async () => {
    const { tree, tick } = start("<Spin><Do/></Spin>");
    await using recorder = recordFlight(tree, path, { maxBytes: MB });
    tick(3);
    const dump = openRecording(await recorder.dump());
    expect(dump.length).toBeLessThan(200_000);
    expect(ticksOf(dump).map(({ tick }) => tick)).toEqual([1, 2, 3]);
    expect(replay(dump)).toMatchObject({ verdict: "same", ticks: 2 });
  });

  test("writes on an error, with the halt and the cleanup that follow however long that takes", async () => {
    const { tree, env, tick, clock, reports } = start(`<Finally>
      <ReactiveSequence><Do/><Hold/></ReactiveSequence><Sleep name="park" msec="20000"/></Finally>`);
    const recorder = recordFlight(tree, path);
    tick(3);
    env.act = () => {
      throw new Error("no lidar");
    };
    expect(tick).toThrow("no lidar");
    const settled = tree.settled();
    await clock.advance(21_000);
    await settled;
    await recorder.close();
    const dump = open("run-1.twlog");
    expect([...dump].filter((event) => event.type === "error" || event.halt?.kind === "error").length).toBeGreaterThan(
      2,
    );
    expect([...dump].some(({ uid, to }) => uid === 5 && to === "SUCCESS")).toBe(true);
    expect([dump.cutOff, replay(dump).verdict]).toEqual([false, "same"]);
    expect(reports).toEqual([expect.stringMatching(/^The flight recorder wrote .*run-1.twlog\. .*threw: no lidar/)]);
  });

  test("writes on a FAILURE unless told otherwise, and never over another file", async () => {
    writeFileSync(join(folder, "run-7.twlog"), "mine");
    const { tree, env, tick } = start();
    const dumps = [];
    const recorders = [
      recordFlight(tree, path, { onDump: (dump) => dumps.push(dump) }),
      recordFlight(tree, path, { on: [] }),
    ];
    env.act = ({ fail }) => fail("stuck");
    tick();
    await Promise.all(recorders.map((recorder) => recorder.close()));
    expect(dumps).toEqual([{ path: join(folder, "run-8.twlog"), trigger: "failure", cause: "Main/Do failed: stuck" }]);
    expect(files()).toEqual(["run-7.twlog", "run-8.twlog"]);
    expect(readFileSync(join(folder, "run-7.twlog"), "utf8")).toBe("mine");
  });

  test("writes few files for a tree that fails all day, and still has the first", async () => {
    const { tree, env, tick } = start();
    const recorder = recordFlight(tree, path);
    env.act = () => false;
    tick(24 * 3600, 1000);
    await recorder.close();
    expect(files().length).toBeLessThanOrEqual(15);
    expect(ticksOf(open(files()[0]))[0].tick).toBe(1);
  });

  test("keeps only the latest files of its series", async () => {
    for (const name of ["run-1.twlog", "run-01.twlog", "run-x.twlog", "run.twlog"])
      writeFileSync(join(folder, name), "");
    await using recorder = recordFlight(start().tree, path, { keepFiles: 2 });
    for (let count = 0; count < 3; count++) await recorder.dump();
    expect(files().sort()).toEqual(["run-01.twlog", "run-3.twlog", "run-4.twlog", "run-x.twlog", "run.twlog"]);
  });

  test("tells of a file that cannot be written, and keeps its window for the next", async () => {
    const { tree, tick } = start();
    await using recorder = recordFlight(tree, path);
    tick(5);
    rmSync(folder, { recursive: true });
    await expect(recorder.dump()).rejects.toThrow(/could not write .*run.twlog: no such file or directory\./);
    mkdirSync(folder);
    expect(ticksOf(openRecording(await recorder.dump()))).toHaveLength(5);
  });

  test.each([
    ["run.btlog", {}, "writes .twlog files"],
    ["no/run.twlog", {}, "no such file or directory"],
    ["run.twlog", { keepMs: 0 }, "keepMs is"],
    ["run.twlog", { maxBytes: 5 }, "maxBytes is"],
    ["run.twlog", { keepFiles: 0 }, "keepFiles is"],
    ["run.twlog", { on: ["fail"] }, "error, failure, signal, crash"],
  ])("refuses %s with %o at once", (name, options, message) => {
    expect(() => recordFlight(start().tree, join(folder, name), options as never)).toThrow(message);
  });
});

describe.skipIf(process.platform === "win32")("a process with a flight recorder", () => {
  const robot = (then) => `
    import { build, createTree, statefulAction } from "tickwood";
    import { recordFlight } from "tickwood/node";
    const tree = createTree(build(statefulAction("Drive", { onStart: () => "RUNNING", onRunning: () => "RUNNING" })()));
    const recorder = recordFlight(tree, ${JSON.stringify(path)});
    const stop = new AbortController();
    const run = tree.run({ signal: stop.signal }).catch(() => {});
    while (tree.ticks < 3) await new Promise((resolve) => setTimeout(resolve, 1));
    ${then}
    console.log("ready");`;

  async function end(source, signal?) {
    const { child, ended, line } = startProgram(source);
    if (signal && (await line())) child.kill(signal);
    const ending = await ended;
    const dump = open("run-1.twlog");
    expect([dump.cutOff, replay(dump).verdict]).toEqual([false, "same"]);
    return { ...ending, isHalted: [...dump].some(({ halt }) => halt) };
  }

  test.each(["SIGTERM", "SIGINT"])("still dies of %s, once two recorders have written", async (signal) => {
    const ending = await end(robot(`recordFlight(tree, ${JSON.stringify(path)});`), signal);
    expect(ending).toMatchObject({ signal, isHalted: false, stderr: expect.stringContaining(`got ${signal}`) });
    expect(files()).toEqual(["run-1.twlog", "run-2.twlog"]);
  });

  test("leaves a signal to its own handler, and has the halt that this makes later", async () => {
    const handler = 'process.once("SIGTERM", () => setTimeout(() => stop.abort(), 30));';
    expect(await end(robot(handler), "SIGTERM")).toMatchObject({ code: 0, isHalted: true });
  });

  test.each(['setTimeout(() => { throw new Error("oops"); });', 'Promise.reject(new Error("oops"));'])(
    "still crashes of %s",
    async (fault) => {
      expect(await end(robot(fault))).toMatchObject({
        code: 1,
        stderr: expect.stringContaining("caught an error: oops"),
      });
    },
  );

  test("stays alive for a dump that it waits for, and no longer", async () => {
    expect(await end(robot("stop.abort(); await run; await recorder.dump();"))).toMatchObject({ code: 0, stderr: "" });
  });

  test("tells of a disk that takes no more", () => {
    const source = robot(`process.on("SIGXFSZ", () => {}); stop.abort(); await run;
      for (let tick = 0; tick < 9000; tick++) tree.tick();
      await recorder.dump().catch((error) => console.log(error.message));`);
    const words = ["-c", 'ulimit -f 16 && exec "$@"', "sh", process.execPath, "--input-type=module", "-e", source];
    expect(execFileSync("sh", words, { cwd: inProject(""), encoding: "utf8" })).toMatch(
      /could not write the end of .*run-1.twlog: file too large/,
    );
    expect(open("run-1.twlog").cutOff).toBe(true);
  });
});

describe("a log in parts", () => {
  test("goes on in a new part soon after one is full", async () => {
    const { tree, tick } = start();
    const logger = recordToFile(tree, path, { partBytes: 50_000 });
    tick(20_000);
    await logger.close();
    const sizes = files().map((name) => statSync(join(folder, name)).size);
    expect(sizes.length).toBeGreaterThan(3);
    for (const size of sizes.slice(0, -1)) expect(size / 50_000).toBeCloseTo(1.04, 1);
    expect(basename(logger.path)).toBe(files().at(-1));
    expect(files().flatMap((name) => ticksOf(open(name)))).toHaveLength(20_000);
  });

  test("keeps only the latest parts, and numbers those of the next run after them", async () => {
    const { tree, tick } = start();
    const first = recordToFile(tree, path, { partBytes: 50_000, keepFiles: 2 });
    tick(20_000);
    await first.close();
    expect(files()).toHaveLength(2);
    const second = recordToFile(tree, path, { partBytes: 50_000, keepFiles: 2 });
    await second.close();
    expect(files()).toEqual([basename(first.path), basename(second.path)]);
  });

  test("tells of a part that cannot be begun, and goes on", async () => {
    const { tree, tick, reports } = start();
    const logger = recordToFile(tree, path, { partBytes: 5000 });
    rmSync(folder, { recursive: true });
    tick(2000);
    await logger.close();
    expect(reports).toEqual([expect.stringMatching(/^A new part cannot be begun, so .*run-1.twlog goes on/)]);
  });

  test.each([
    ["run.jsonl", { partBytes: MB }, "Only a .twlog"],
    ["run.twlog", { partBytes: 0 }, "partBytes is"],
    ["run.twlog", { keepFiles: 3 }, "needs partBytes"],
    ["no/run.twlog", { partBytes: MB }, "no such file or directory"],
  ])("refuses %s with %o at once", (name, options, message) => {
    expect(() => recordToFile(start().tree, join(folder, name), options)).toThrow(message);
  });
});
