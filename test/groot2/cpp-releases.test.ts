import { describe, expect, test } from "vitest";
import { cppPublisher, tunnelTo } from "../support/cpp-publisher.ts";
import { attach, until } from "../support/groot2-client.ts";
import { zmq } from "../support/native.ts";
import { startProgram } from "../support/program.ts";

const BOTH = ["Drive", "Brake"];
const DRIVE = { uid: 2, position: "before" };
const BRAKE = { uid: 3, position: "before" };
const QUICK = { heartbeatMs: 500 };

const armed = (peer, key) => until(() => expect(peer.hooks.get(key)).toMatchObject({ enabled: true }));

/** Starts a tick, and waits until the client shows it held before Brake. */
async function hold(peer, client) {
  client.setBreakpoint(BRAKE);
  await armed(peer, "3 0");
  const tick = peer.tick();
  await until(() => expect(client.held).toEqual(BRAKE));
  return { tick };
}

/** The same, with the client in a process of its own. */
async function holdFromProgram(peer, more = "") {
  const program = startProgram(`
    import { Groot2Client } from "tickwood/groot2";
    const client = new Groot2Client({
      port: ${peer.port},
      onTree: () => client.setBreakpoint(${JSON.stringify(BRAKE)}),
      onHold: (hold) => hold && console.log("held"),
    });
    ${more}`);
  await armed(peer, "3 0");
  const tick = peer.tick();
  expect(await program.line()).toBe("held");
  return { ...program, tick };
}

describe.skipIf(!zmq).each(["4.6", "4.9", "4.10"])("with BehaviorTree.CPP %s, the client", (release) => {
  test("puts no hook in a program that it only watches", async () => {
    const peer = await cppPublisher(release);
    const requests = [];
    peer.onRequest = (type) => requests.push(type);
    const { client } = await attach(peer.port, QUICK);
    await until(() => expect(requests.filter((type) => type === "D").length).toBeGreaterThan(1));
    await client.close();
    expect(new Set(requests)).toEqual(new Set("DTBrSt"));
  });

  test("stops after a node only where that works, and keeps its hold before that node", async () => {
    const peer = await cppPublisher(release);
    const { client, refusals } = await attach(peer.port);
    expect(client.positions.includes("after")).toBe(release !== "4.6");
    const { tick } = await hold(peer, client);
    expect(client.positions.includes("after")).toBe(release === "4.10");
    client.setBreakpoint({ uid: 3, position: "after" });
    client.resume();
    if (release === "4.10") {
      await until(() => expect(peer.hooks.has("3 1") && peer.isHeld && client.held).toBeTruthy());
      client.release();
    } else await until(() => expect(refusals).toEqual([expect.stringContaining("4.10 or later")]));
    expect(await tick).toEqual(BOTH);
    expect(client.breakpoints).toEqual(release === "4.10" ? [] : [BRAKE]);
  });

  test("puts no old hook in the other tree with which the program restarts", async () => {
    const first = await cppPublisher(release);
    const { client, trees } = await attach(first.port, { timeoutMs: 60_000 });
    client.setBreakpoint({ ...DRIVE, force: "SUCCESS" });
    await armed(first, "2 0");
    expect(await first.tick()).toEqual(["Brake"]);
    first.close();
    const second = await cppPublisher(release, { port: first.port, leaves: ["Brake", "Drive"] });
    await until(() => expect(trees.map(({ nodes }) => nodes[1].name)).toEqual(BOTH));
    expect([client.breakpoints, await second.tick()]).toEqual([[], ["Brake", "Drive"]]);
  });

  test("sets its breakpoints again when the program restarts with the same tree", async () => {
    const first = await cppPublisher(release);
    const { client, trees } = await attach(first.port, { timeoutMs: 60_000 });
    await hold(first, client);
    first.close();
    await armed(await cppPublisher(release, { port: first.port }), "3 0");
    expect([trees.length, client.held]).toEqual([2, undefined]);
  });

  test("knows the same run again after a lost connection", async () => {
    const peer = await cppPublisher(release);
    const tunnel = await tunnelTo(peer.port);
    const { client, trees, events } = await attach(tunnel.port);
    tunnel.cut();
    await until(() => expect(client.connected).toBe(false));
    await peer.tick();
    tunnel.mend();
    await until(() => expect(events).toContainEqual(expect.objectContaining({ type: "loss" })));
    expect(trees).toHaveLength(1);
  });

  test("ends a hold whose notice it has missed, and keeps the breakpoint", async () => {
    const peer = await cppPublisher(release);
    const { client } = await attach(peer.port, QUICK);
    client.setBreakpoint(BRAKE);
    await armed(peer, "3 0");
    peer.dropsNotices = true;
    expect(await peer.tick()).toEqual(BOTH);
    await armed(peer, "3 0");
  });

  test("lets the tree go when it closes, with the result that was just given", async () => {
    const peer = await cppPublisher(release);
    const { client } = await attach(peer.port);
    const { tick } = await hold(peer, client);
    client.resume("SUCCESS");
    await client.close();
    expect([await tick, peer.hooks.size]).toEqual([["Drive"], 0]);
  });
});

describe.skipIf(!zmq)("a robot is not left held", () => {
  test("by a notice that is taken for that of the node's other hook", async () => {
    const peer = await cppPublisher("4.10");
    const { client } = await attach(peer.port, { ...QUICK, onHold: (held) => held && client.resume() });
    client.setBreakpoint(BRAKE);
    client.setBreakpoint({ uid: 3, position: "after" });
    await armed(peer, "3 1");
    expect(await peer.tick("Brake")).toEqual(["Drive"]);
  });

  test.each(["reconnects", "closes"])("by a lost connection, once the client %s", async (ending) => {
    const peer = await cppPublisher("4.6");
    const tunnel = await tunnelTo(peer.port);
    const { client } = await attach(tunnel.port);
    const { tick } = await hold(peer, client);
    tunnel.cut();
    await until(() => expect(client.held).toBeUndefined());
    tunnel.mend();
    if (ending === "closes") await client.close();
    expect(await tick).toEqual(BOTH);
  });

  test("without a word, if the client closes while it cannot reach the program", async () => {
    const peer = await cppPublisher("4.6");
    const tunnel = await tunnelTo(peer.port);
    const { client, refusals } = await attach(tunnel.port);
    const { tick } = await hold(peer, client);
    tunnel.cut();
    await client.close();
    expect(refusals).toEqual([expect.stringContaining("attach again and step")]);
    (await attach(peer.port)).client.step("tick");
    expect(await tick).toEqual(BOTH);
  });

  test("by a hook whose reply was lost", async () => {
    const peer = await cppPublisher("4.6");
    const tunnel = await tunnelTo(peer.port);
    const { client } = await attach(tunnel.port);
    peer.onRequest = (type) => type === "I" && tunnel.cut();
    client.setBreakpoint(BRAKE);
    await until(() => expect(client.connected).toBe(false));
    const tick = peer.tick();
    tunnel.mend();
    await client.close();
    expect(await tick).toEqual(BOTH);
  });

  describe.skipIf(process.platform === "win32")("by a client's process that", () => {
    test.each(["SIGINT", "SIGTERM", "SIGHUP"])("dies of %s", async (signal) => {
      const { child, ended, tick } = await holdFromProgram(await cppPublisher("4.6"));
      child.kill(signal);
      expect([await tick, await ended]).toEqual([BOTH, { code: null, signal, stderr: "" }]);
    });

    test.each([
      ["exits", "process.exit(3)", 3],
      ["throws", "null.member", 1],
    ])("%s", async (_, ending, code) => {
      const peer = await cppPublisher("4.6");
      const { child, ended, tick } = await holdFromProgram(peer, `process.stdin.on("data", () => ${ending});`);
      child.stdin.write("\n");
      expect([await tick, (await ended).code]).toEqual([BOTH, code]);
    });

    test("has a handler of its own for Ctrl-C", async () => {
      const peer = await cppPublisher("4.6");
      const { child, ended, tick } = await holdFromProgram(peer, 'process.once("SIGINT", () => client.close());');
      child.kill("SIGINT");
      expect([await tick, (await ended).code]).toEqual([BOTH, 0]);
    });

    test("is killed, while another client's requests keep the hooks alive", async () => {
      const peer = await cppPublisher("4.6", QUICK);
      const { child, tick } = await holdFromProgram(peer);
      await attach(peer.port, QUICK);
      child.kill("SIGKILL");
      expect(await tick).toEqual(BOTH);
      await until(() => expect(peer.hooks.size).toBe(0));
    });
  });
});

test.skipIf(!zmq).each([
  ["4.6", 0],
  ["4.9", 1],
])("a busy program of %s has its recording paused for each reply, after %i overflows", async (release, overflows) => {
  const peer = await cppPublisher(release);
  peer.isBusy = true;
  const { events } = await attach(peer.port);
  for (const count of [4, 8]) {
    await new Promise((resolve) => {
      peer.onRequest = (_, body) => body === "start" && resolve(peer.tick());
    });
    peer.onRequest = () => {};
    await until(() => expect(events.filter(({ uid }) => uid)).toHaveLength(count));
  }
  expect([peer.overflows, events.filter(({ type }) => type === "loss").length]).toEqual([overflows, overflows]);
});
