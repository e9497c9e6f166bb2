import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer as createHttp2Server } from "node:http2";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { createServer as createTlsServer } from "node:tls";
import { describe, expect, onTestFinished, test } from "vitest";
import { checkState, ShownRun } from "../../src/node/temporal/shown-run.ts";
import { setEntries } from "../../src/temporal/messages.ts";
import { inChromium } from "../support/chromium.ts";
import { folderWith, inProject, launch, onPath, tickwood } from "../support/cli.ts";
import { pageOf } from "../support/page-client.ts";
import { onTemporal } from "../support/temporal.ts";
import { view } from "../support/view.ts";
import { projectWith } from "./installed.ts";
import { Do, document, stage } from "./stage.ts";

const UNTIL_GO = '<WaitUntil><ScriptCondition code="go"/></WaitUntil>';
const lastOf = (page, uid) => page.events.findLast((event) => event.type === "transition" && event.uid === uid);
const entryOf = (page, key) => page.events.findLast((event) => event.key === key)?.value;

async function addressOf(listener) {
  await once(listener.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void listener.close());
  return `127.0.0.1:${listener.address().port}`;
}

async function refusalOf(running) {
  const { code, stdout, stderr } = await running;
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  return stderr;
}

describe("tickwood view --temporal", () => {
  /** A server that hangs up at once. */
  const nobody = () => addressOf(createServer((socket) => socket.destroy()));

  test.each([
    [[], "No Temporal server answers at 127.0.0.1:"],
    [["tree.xml"], "Give one thing to view"],
    [["--controls"], "can only be watched"],
    [["--record", "run.twlog"], "--record needs --groot2"],
    [["--tls=maybe"], '--tls is true or false, not "maybe"'],
    [["--tls-cert-path", "me.pem"], "Give both --tls-cert-path and --tls-key-path"],
    [["--tls-ca-path", "missing.pem"], "Cannot read missing.pem"],
  ])("says what is wrong with %j", async (words, message) => {
    const running = tickwood(["view", "--port", "0", "--temporal", "a", "--address", await nobody(), ...words]);
    expect(await refusalOf(running)).toContain(message);
  });

  test("gives the install command where the SDK is missing", async () => {
    const cli = join(projectWith(), "node_modules/tickwood/dist/cli.js");
    const words = [cli, "view", "--port", "0", "--temporal", "a", "--address", await nobody()];
    const running = launch(process.execPath, words, { env: { ...process.env, NODE_PATH: "" } });
    expect(await refusalOf(running)).toContain("Run: npm install @temporalio/client@1");
  });

  test("takes Temporal's own variables, sends the API key, and never prints it", async () => {
    const seen = [];
    const gate = createHttp2Server().on("stream", (stream, headers) => {
      seen.push([headers.authorization, headers["temporal-namespace"]]);
      const refusal = { "content-type": "application/grpc", "grpc-status": 16, "grpc-message": "expired" };
      stream.on("error", () => {}).respond(refusal, { endStream: true });
    });
    const env = {
      ...process.env,
      TEMPORAL_ADDRESS: await addressOf(gate.on("sessionError", () => {})),
      TEMPORAL_NAMESPACE: "shop",
      TEMPORAL_API_KEY: "sesame",
      TEMPORAL_TLS: "false",
    };
    const words = [inProject("dist/cli.js"), "view", "--port", "0", "--temporal", "a"];
    const stderr = await refusalOf(launch(process.execPath, words, { env }));
    expect(seen).toEqual([["Bearer sesame", "shop"]]);
    expect(stderr).toContain("expired. Check --api-key");
    expect(stderr).not.toContain("sesame");
  });
});

describe("a workflow's state", () => {
  const node = { uid: 1, parent: 0, id: "Go", name: "Go", category: "Action", attributes: [], scope: "" };
  const outline = { id: "Main", nodes: [node], models: [] };
  const start = { type: "transition", tick: 1, time: 1100, uid: 1, from: "IDLE", to: "RUNNING" };
  const entry = { scope: "", key: "__proto__", value: 1 };
  const state = { version: 1, outline, time: 1200, outcomes: [start], entries: [entry], warnings: [] };

  test("becomes events once, and an entry that is gone is unset", () => {
    checkState(state);
    const run = new ShownRun("run", 1000, outline);
    const write = { type: "write", tick: 0, time: 200, ...entry };
    expect(run.eventsUpTo(state)).toEqual([{ ...start, tick: 0, time: 100 }, write]);
    expect(run.eventsUpTo(state)).toEqual([]);
    expect(run.eventsUpTo({ ...state, entries: [] })).toEqual([{ ...write, value: undefined }]);
  });

  test("moves the timeline on while the tree waits, once a second at most", () => {
    const run = new ShownRun("run", 1000, outline);
    const times = [1500, 61_000, 61_250, 62_000].flatMap((now) => run.eventsOfWaiting(now)).map(({ time }) => time);
    expect(times).toEqual([58_000, 59_000]);
  });

  test.each([
    [{ version: 2 }, "Upgrade Tickwood"],
    [{ outline: undefined }, "not the state of a tree"],
    [{ outcomes: [{ ...start, uid: 2 }] }, "not the state of a tree"],
    [{ entries: [null] }, "not the state of a tree"],
  ])("is refused with %j", (change, message) => {
    expect(() => checkState({ ...state, ...change })).toThrow(message);
  });
});

onTemporal(
  "the view of a workflow",
  (server) => {
    const { start, startType, write } = stage(server);
    const wordsFor = ({ workflowId }) => ["--temporal", workflowId, "--address", server.address];
    const open = async (mission) => pageOf((await view(wordsFor(mission))).url);
    const refusalFor = (mission, ...more) =>
      refusalOf(tickwood(["view", "--port", "0", ...wordsFor(mission), ...more]));

    async function waiting(body = `<Sequence>${Do("a")}${UNTIL_GO}${Do("b")}</Sequence>`) {
      const mission = await start(body, { go: false });
      await mission.began("a");
      return mission;
    }

    test("shows statuses and entries as they change, and then the ending", async () => {
      const mission = await waiting();
      const page = await (await open(mission)).until((page) => lastOf(page, 3)?.to === "RUNNING");
      expect(page.open.outline.nodes.map(({ id }) => id).join()).toBe("Sequence,Do,WaitUntil,ScriptCondition,Do");
      expect([lastOf(page, 2).to, lastOf(page, 5), entryOf(page, "go")]).toEqual(["SUCCESS", undefined, false]);
      expect(page.state).toEqual({ kind: "temporal", allowed: [], problems: [] });
      await mission.signal(setEntries, { go: true });
      await page.until(({ state }) => state.outcome);
      expect([page.state.outcome.mark, lastOf(page, 5).to, entryOf(page, "go")]).toEqual(["success", "SUCCESS", true]);
    });

    test("adds nothing to the history, and ends on Ctrl-C", async () => {
      const mission = await start(UNTIL_GO, { go: false });
      await expect.poll(() => mission.count("workflowTaskCompleted"), { timeout: 45_000 }).toBe(1);
      const before = await mission.events();
      const { url, running } = await view(wordsFor(mission));
      await (await pageOf(url)).until((page) => lastOf(page, 1));
      running.child.kill("SIGINT");
      expect((await running).code).toBe(130);
      expect(await mission.events()).toEqual(before);
    });

    test.each([
      [Do("refuse"), "Main/Do failed: no"],
      ["<Boom/>", "a bug"],
    ])("says why %s failed, after the end too", async (body, why) => {
      const mission = await start(body);
      await mission.ending();
      const page = await (await open(mission)).until(({ state }) => state.outcome);
      expect(page.state.outcome).toEqual({ mark: "failure", message: expect.stringContaining(why) });
    });

    test("lists an undoing that failed as a problem", async () => {
      const mission = await start(`<Saga>${Do("a")}${Do("refuse")}<AlwaysFailure/></Saga>`);
      await mission.ending();
      const page = await (await open(mission)).until(({ state }) => state.outcome);
      expect(page.state.problems).toMatchObject([{ message: expect.stringContaining("undoing of step 1 failed") }]);
    });

    test("says that a terminated workflow undid nothing", async () => {
      const mission = await waiting();
      const page = await open(mission);
      await mission.terminate();
      await page.until(({ state }) => state.outcome);
      expect(page.state.outcome.message).toContain("nothing was halted or undone");
    });

    test("follows it when it continues as new, and into an edited tree", async () => {
      const loop = (steps) =>
        `<KeepRunningUntilFailure><Sequence>${steps}<Sleep msec="300"/></Sequence></KeepRunningUntilFailure>`;
      const mission = await start(loop(Do("a")), {}, { memo: { continueAfter: { events: 30 } } });
      onTestFinished(() => mission.terminate());
      await mission.began("a");
      const page = await open(mission);
      const { revision } = page.open;
      await page.until((page) => page.open.revision !== revision && lastOf(page, 3));
      write(mission.file, document(loop(`${Do("a")}<Instant/>`)));
      await page.until((page) => page.open.outline.nodes[3].id === "Instant" && lastOf(page, 4)?.to === "SUCCESS");
      expect(page.state.outcome).toBeUndefined();
    });

    test("names a workflow or a namespace that is not there", async () => {
      expect(await refusalFor({ workflowId: "nobody" })).toContain('has no workflow "nobody"');
      expect(await refusalFor({ workflowId: "nobody" }, "-n", "nowhere")).toContain('has no namespace "nowhere"');
    });

    test("says that a workflow runs no tree", async () => {
      const mission = await startType("byHand", { args: ["one step"] });
      await mission.result();
      expect(await refusalFor(mission)).toContain("runs no tree. Its type, byHand, was not made with treeWorkflow()");
    });

    test("names the task queue that has no worker", async () => {
      const mission = await start(Do("a"), {}, { taskQueue: "deserted" });
      expect(await refusalFor(mission)).toContain('No worker answers on the task queue "deserted"');
    });

    test("says why a workflow cannot load its tree", async () => {
      const mission = await start("<Unheard/>");
      onTestFinished(() => mission.terminate());
      await expect.poll(() => mission.count("workflowTaskFailed"), { timeout: 45_000 }).toBe(1);
      expect(await refusalFor(mission)).toContain("Unheard");
    });

    test.skipIf(!onPath("openssl"))("connects through TLS with a client's certificate", async () => {
      const folder = folderWith({});
      const request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=temporal.test";
      execFileSync("openssl", request.split(" "), { cwd: folder, stdio: "ignore" });
      const [key, cert] = ["key.pem", "cert.pem"].map((name) => readFileSync(join(folder, name)));
      const proxy = createTlsServer({ key, cert, ca: cert, requestCert: true, ALPNProtocols: ["h2"] }, (socket) =>
        pipeline(socket, connect(server.address.split(":")[1], "127.0.0.1"), socket, () => {}),
      );
      const flags =
        "--tls-ca-path cert.pem --tls-cert-path cert.pem --tls-key-path key.pem --tls-server-name temporal.test";
      const words = [...wordsFor(await waiting()), "--address", await addressOf(proxy), ...flags.split(" ")];
      const page = await pageOf((await view(words, folder)).url);
      expect(page.open.outline.nodes).toHaveLength(5);
    });

    inChromium("its page", (openPage) => {
      test("shows the undoing of a workflow that is cancelled", async () => {
        const mission = await waiting(`<Saga>${Do("a")}<Do name="Refund" step="b"/>${UNTIL_GO}</Saga>`);
        const page = await openPage((await view(wordsFor(mission))).url);
        await page.node(/WaitUntil.*running/).waitFor();
        await mission.cancel();
        await page.shows("The workflow was cancelled.");
        await page.node(/Refund.*succeeded/).waitFor();
      });
    });

    test("says that the server is away, and goes on when it is back", async () => {
      const mission = await waiting();
      const page = await open(mission);
      await server.restart(() => page.until(({ state }) => state.trouble?.message.includes("No Temporal server")));
      await server.client.workflow.getHandle(mission.workflowId).signal(setEntries, { go: true });
      await page.until(({ state }) => state.outcome);
      expect(page.state.trouble).toBeUndefined();
    }, 180_000);
  },
  { durable: true },
);
