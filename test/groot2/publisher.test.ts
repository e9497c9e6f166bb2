import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { decode } from "@msgpack/msgpack";
import { publishGroot2 } from "tickwood/groot2";
import { describe, expect, onTestFinished, test } from "vitest";
import { zmq } from "../support/native.ts";
import { startProgram } from "../support/program.ts";
import { rig } from "../support/rig.ts";
import { hasShared, shared } from "../support/shared.ts";

const header = (type) => Buffer.from([2, type.charCodeAt(0), 1, 0, 0, 0]);
const hook = (fields) => ({
  enabled: true,
  uid: 1,
  mode: 0,
  once: false,
  desired_status: "SKIPPED",
  position: 0,
  ...fields,
});

async function attach(port) {
  const requests = new zmq.Request({ linger: 0 });
  const notices = new zmq.Subscriber({ linger: 0 });
  onTestFinished(() => [requests, notices].map((socket) => socket.close()));
  const subscribed = new Promise((resolve) => notices.events.on("handshake", resolve));
  notices.subscribe();
  notices.connect(`tcp://127.0.0.1:${port + 1}`);
  requests.connect(`tcp://127.0.0.1:${port}`);
  await subscribed;
  const send = (frames) => requests.send(frames).then(() => requests.receive());
  const ask = (type, body) => send(body === undefined ? [header(type)] : [header(type), JSON.stringify(body)]);
  return { send, ask, notices };
}

async function published(xml, options) {
  const rigged = rig(xml);
  const publisher = await publishGroot2(rigged.tree, { port: 0, ...options });
  onTestFinished(publisher.close);
  return { ...rigged, publisher, ...(await attach(publisher.port)) };
}

/** A program that ticks once for each line of its input, since a breakpoint would block the test's own thread. */
async function remote(xml, options = {}, more = "") {
  const program = startProgram(`
    import { createInterface } from "node:readline";
    import { condition, createTree, input, loadXml, statefulAction, t } from "tickwood";
    import { publishGroot2 } from "tickwood/groot2";
    const ports = { plan: input(t.string) };
    const statuses = { S: "SUCCESS", F: "FAILURE", R: "RUNNING" };
    const tick = ({ inputs: { plan } }) => statuses[plan[(tree.ticks - 1) % plan.length]];
    const nodes = [condition("Cond", { ports, tick }), statefulAction("Act", { ports, onStart: tick, onRunning: tick })];
    const tree = createTree(loadXml(${JSON.stringify(xml)}, { nodes }));
    console.log((await publishGroot2(tree, { port: 0, allow: "breakpoints", ...${JSON.stringify(options)} })).port);
    ${more}
    for await (const _ of createInterface({ input: process.stdin })) console.log(tree.tick());`);
  const port = Number(await program.line());
  return { ...program, ...(await attach(port)), port, startTick: () => program.child.stdin.write("\n") };
}

const RUNS = '<root BTCPP_format="4"><BehaviorTree ID="Main"><Act plan="R"/></BehaviorTree></root>';

describe.skipIf(!zmq)("the publisher", () => {
  test.skipIf(!hasShared)("answers the recorded exchange as BehaviorTree.CPP does", async () => {
    const { send, notices, startTick, line } = await remote(readFileSync(shared("groot2/tree.xml"), "utf8"));
    const bytes = (frames) => frames.map((frame) => Buffer.from(frame, "hex"));
    const bodies = {
      T: (body) => String(body).split("<TreeNodesModel>")[0],
      B: (body) => decode(body),
      r: (body) => body.length,
      // Here a sync action is RUNNING for a moment, as the two Scripts are.
      t: (body) =>
        body
          .toString("hex")
          .match(/.{18}/g)
          .map((record) => record.slice(12))
          .filter((change) => !/^0[27]0001/.test(change)),
    };
    function comparable([first, body]) {
      const type = String.fromCharCode(first[1]);
      const read = (first[0] === 2 && bodies[type]) || String;
      return [first.subarray(0, type === "N" ? 2 : 6), first.length, body && read(body)];
    }
    let isTicking = false;
    for (const text of readFileSync(shared("groot2/exchange.jsonl"), "utf8").trim().split("\n")) {
      const step = JSON.parse(text);
      if (!step.request && !isTicking) startTick();
      if (!step.request) isTicking = !step.tick;
      if (step.tick) expect(await line()).toBe(step.tick);
      else {
        const actual = await (step.request ? send(bytes(step.request)) : notices.receive());
        expect(comparable(actual), step.note).toEqual(comparable(bytes(step.reply ?? step.published)));
      }
    }
  });

  test("answers a malformed request with an error, and the tree goes on", async () => {
    const { send, ask, tick } = await published('<Cond plan="S"/>', { allow: "breakpoints" });
    const requests = [
      [""],
      ["nonsense"],
      [header("B")],
      [header("I"), "{"],
      [header("U"), "null"],
      [header("R"), "[]"],
    ];
    for (const frames of requests) expect(String((await send(frames))[0])).toBe("error");
    expect(String(await ask("I", hook({ position: 7 })))).toContain('"position" must be');
    expect(String(await ask("R", hook()))).toBe("error,Node ID not found");
    expect(tick()).toBe("SUCCESS Cond");
  });

  test("hangs up on an HTTP request, which any web page could make", async () => {
    const { publisher } = await published('<Cond plan="S"/>');
    const socket = connect(publisher.port, "127.0.0.1").resume();
    socket.write(`POST /${"a".repeat(200)} HTTP/1.1\r\n\r\n`);
    const outcome = await Promise.race([
      once(socket, "close").catch(() => []),
      once(AbortSignal.timeout(10_000), "abort"),
    ]);
    expect(outcome[0]).not.toBeInstanceOf(Event);
  });

  test("lets no client hold or change the tree unless the program allows that", async () => {
    const { ask, tick } = await published('<Cond plan="S"/>');
    for (const type of "IUR") expect(String(await ask(type, hook()))).toContain("Breakpoints are off");
    expect(tick()).toBe("SUCCESS Cond");
  });

  test("refuses a heartbeat with which a hold would never end", async () => {
    const { tree } = rig('<Cond plan="S"/>');
    await expect(publishGroot2(tree, { heartbeatMs: Infinity })).rejects.toThrow("heartbeatMs is a number");
  });

  test("changes a result only if the program allows that", async () => {
    const replace = hook({ mode: 1, desired_status: "FAILURE", once: true });
    const guarded = await published('<Cond plan="S"/>', { allow: "breakpoints" });
    expect(String(await guarded.ask("I", replace))).toContain("Forcing a result is off");
    expect(guarded.tick()).toBe("SUCCESS Cond");
    const open = await published('<Cond plan="S"/>', { allow: "forcing" });
    await open.ask("I", [replace]);
    expect(open.ticks(2)).toEqual(["FAILURE", "SUCCESS Cond"]);
  });

  test("keeps the last thousand transitions, and cuts a cyclic value short", async () => {
    const { send, ask, ticks, tree } = await published('<Cond plan="SSF"/>');
    await send([header("r"), "start"]);
    ticks(702);
    const [, transitions] = await ask("t");
    expect([transitions.length, transitions.at(-10)]).toEqual([9000, 3]);
    const loop = [];
    loop.push(loop);
    tree.blackboard.set("loop", loop);
    expect(decode((await send([header("B"), "Main"]))[1])).toEqual({ Main: { loop: ["[circular]"] } });
  });

  test("names a port that is taken, and frees its own on close", async () => {
    const { tree, publisher } = await published('<Cond plan="S"/>');
    await expect(publishGroot2(tree, { port: publisher.port })).rejects.toThrow("Choose another port");
    await publisher.close();
    await (await publishGroot2(tree, { port: publisher.port })).close();
  });

  test("closes while requests keep coming", async () => {
    for (let round = 0; round < 20; round++) {
      const { publisher, ask } = await published('<Cond plan="S"/>');
      const eager = new zmq.Dealer({ linger: 0 });
      onTestFinished(() => eager.close());
      eager.connect(`tcp://127.0.0.1:${publisher.port}`);
      await ask("S");
      const closed = publisher.close();
      for (let count = 0; count < 20; count++) await eager.send(["", header("S")]);
      await expect(closed).resolves.toBeUndefined();
    }
  });

  test("answers while the program ticks without yielding", async () => {
    const { ask } = await remote(RUNS, {}, "for (;;) tree.tick();");
    expect([...(await ask("S"))[1]]).toEqual([1, 0, 1]);
  });

  test("lets the tree go when the client falls silent, and lets the process end", async () => {
    const { ask, notices, startTick, line, child, ended } = await remote(RUNS, { heartbeatMs: 1000 });
    // On a busy machine the client may already count as silent when the tick comes, and then nothing is held.
    let wasHeld = false;
    void notices.receive().then(() => {
      wasHeld = true;
    });
    while (!wasHeld) {
      await ask("I", hook());
      startTick();
      expect(await line()).toBe("RUNNING");
    }
    expect(JSON.parse((await ask("D"))[1])).toEqual([hook({ enabled: false })]);
    child.stdin.end();
    expect(await ended).toMatchObject({ code: 0, stderr: "" });
  });

  test("ends a hold when its own client falls silent, although another goes on asking", async () => {
    const { ask, startTick, line, port } = await remote(RUNS, { heartbeatMs: 500 });
    const watcher = await attach(port);
    await ask("I", hook());
    startTick();
    let result;
    void line().then((text) => {
      result = text;
    });
    while (result === undefined) await watcher.ask("S");
    expect(JSON.parse((await watcher.ask("D"))[1])).toEqual([hook({ enabled: false })]);
    await ask("S");
    expect(JSON.parse((await watcher.ask("D"))[1])).toEqual([hook()]);
  });

  test.skipIf(process.platform === "win32")("lets Ctrl-C halt a held tree before the node acts", async () => {
    const handler = 'process.once("SIGINT", () => tree.halt());';
    const { ask, notices, startTick, line, child, ended } = await remote(RUNS, { heartbeatMs: 60_000 }, handler);
    await ask("I", hook());
    async function interrupt() {
      startTick();
      await notices.receive();
      await ask("S");
      child.kill("SIGINT");
    }
    await interrupt();
    expect(await line()).toBe("IDLE");
    await interrupt();
    expect(await ended).toMatchObject({ signal: "SIGINT" });
  });
});
