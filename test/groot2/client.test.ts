import { Groot2Client, publishGroot2 } from "tickwood/groot2";
import { outlineOf, record } from "tickwood/observe";
import { describe, expect, onTestFinished, test } from "vitest";
import { attach, until } from "../support/groot2-client.ts";
import { zmq } from "../support/native.ts";
import { startProgram } from "../support/program.ts";
import { inRoot, rig } from "../support/rig.ts";

const changes = (events) =>
  [...events].filter(({ type }) => type === "transition").map(({ uid, to }) => `${uid} ${to}`);

async function publish(tree, port = 0) {
  const publisher = await publishGroot2(tree, { port });
  onTestFinished(publisher.close);
  return publisher;
}

/** A program whose tree runs for ever: a guard (2) over a sleep (3). It prints each result. */
async function running(options) {
  const xml = inRoot('<ReactiveSequence><ScriptCondition code="true"/><Sleep msec="1000000"/></ReactiveSequence>');
  const program = startProgram(`
    import { createTree, loadXml } from "tickwood";
    import { publishGroot2 } from "tickwood/groot2";
    const tree = createTree(loadXml(${JSON.stringify(xml)}));
    console.log((await publishGroot2(tree, { port: 0, ...${JSON.stringify(options)} })).port);
    for (;;) console.log(await tree.run());`);
  const port = Number(await program.line());
  const attached = await attach(port);
  const heldAt = (uid, position) => until(() => expect(attached.client.held).toEqual({ uid, position }));
  return { ...program, ...attached, port, heldAt };
}

describe.skipIf(!zmq)("the client", () => {
  test("sees the tree, its transitions and its blackboards", async () => {
    const subtrees = `<BehaviorTree ID="Go"><Sequence><Write value="7" to="{out}"/><Write value="8" to="{own}"/>
      <Act plan="R"/></Sequence></BehaviorTree>`;
    const main = '<ReactiveSequence><Cond name="ok" plan="SF"/><SubTree ID="Go" out="{n}"/></ReactiveSequence>';
    const { tree, ticks } = rig(main, { subtrees, blackboard: JSON.parse('{"__proto__":1}') });
    const { trees, events } = await attach((await publish(tree)).port);
    const { recording } = record(tree);
    ticks(2);
    await until(() => expect(events.filter(({ type }) => type === "write")).toHaveLength(3));
    await until(() => expect(changes(events)).toEqual(changes(recording)));
    expect(trees[0].nodes).toEqual(outlineOf(tree.blueprint).nodes.map((node) => ({ ...node, source: undefined })));
    expect(events).toContainEqual(expect.objectContaining({ scope: "Go::3", key: "own", value: 8 }));
    expect(events.find(({ halt }) => halt).halt.message).toBe("probably because ok failed");
    tree.blackboard.set("n", undefined);
    await until(() =>
      expect(events.at(-1)).toEqual({ type: "write", tick: 0, time: expect.any(Number), scope: "", key: "n" }),
    );
  });

  test("tells of lost transitions, and puts the statuses right", async () => {
    const { tree, tick } = rig(`<Parallel><Act plan="R"/>${'<Cond plan="S"/>'.repeat(1500)}</Parallel>`);
    const { events } = await attach((await publish(tree)).port);
    tick();
    await until(() => expect(changes(events)).toEqual(expect.arrayContaining(["1 RUNNING", "2 RUNNING"])));
    expect(events.map(({ type }) => type)).toContain("loss");
  });

  test("follows a program that restarts with another tree", async () => {
    const first = await publish(rig('<Cond plan="S"/>').tree);
    const { trees, connections, client } = await attach(first.port, { timeoutMs: 500 });
    await first.close();
    await until(() => expect(client.connected).toBe(false));
    await publish(rig('<Act plan="R"/>').tree, first.port);
    await until(() => expect(client.connected).toBe(true));
    expect(trees.map(({ nodes }) => nodes[0].id)).toEqual(["Cond", "Act"]);
    expect(connections.slice(-3)).toEqual([true, false, true]);
  });

  test("stops at breakpoints, steps, and supplies a result", async () => {
    const { client, heldAt, line } = await running({ allow: "forcing" });
    client.setBreakpoint({ uid: 2, position: "before", once: true });
    await heldAt(2, "before");
    for (const uid of [3, 1]) {
      client.step();
      await heldAt(uid, "before");
    }
    client.setBreakpoint({ uid: 2, position: "after" });
    client.resume();
    await heldAt(2, "after");
    client.clearBreakpoint(2, "after");
    client.resume("FAILURE");
    expect(await line()).toBe("FAILURE");
    client.setBreakpoint({ uid: 3, position: "before", force: "SUCCESS", once: true });
    expect(await line()).toBe("SUCCESS");
    await until(() => expect(client.breakpoints).toEqual([]));
    client.setBreakpoint({ uid: 2, position: "before", force: "FAILURE", stops: true });
    await heldAt(2, "before");
    client.resume();
    expect(await line()).toBe("FAILURE");
  });

  test("stays held when a result is refused, and lets the tree go when it closes", async () => {
    const { client, heldAt, refusals, port } = await running({ allow: "breakpoints", heartbeatMs: 60_000 });
    client.setBreakpoint({ uid: 2, position: "before" });
    await heldAt(2, "before");
    client.resume("FAILURE");
    await heldAt(2, "before");
    expect(refusals).toEqual([expect.stringContaining("Forcing a result is off")]);
    await client.close();
    const { events } = await attach(port);
    await until(() => expect(changes(events).length).toBeGreaterThan(20));
  });

  test("leaves a tree that another client holds where it is", async () => {
    const { client, heldAt, port, line } = await running({ allow: "forcing" });
    client.setBreakpoint({ uid: 2, position: "before", once: true });
    await heldAt(2, "before");
    const watcher = await attach(port);
    watcher.client.release();
    await watcher.client.close();
    expect(watcher.refusals).toEqual([expect.stringContaining("Another client")]);
    client.resume("FAILURE");
    expect(await line()).toBe("FAILURE");
  });

  test("is told that a program with no options takes no breakpoints", async () => {
    const { client, refusals } = await running({});
    client.setBreakpoint({ uid: 2, position: "before" });
    await until(() => expect(refusals).toEqual([expect.stringContaining('allow: "breakpoints"')]));
    expect([client.breakpoints, client.held]).toEqual([[], undefined]);
  });

  test("refuses a port that the protocol cannot use", () => {
    expect(() => new Groot2Client({ port: 65_535 })).toThrow("from 1 to 65534");
  });
});
