import { once } from "node:events";
import { get } from "node:http";
import { createServer } from "node:net";
import { createTree, loadXml, statefulAction } from "tickwood";
import { serveViewer } from "tickwood/node";
import { describe, expect, onTestFinished, test } from "vitest";
import { isLoopback, refusalOf } from "../../../src/node/viewer/access.ts";
import { pageOf, socketTo } from "../../support/page-client.ts";

const Work = statefulAction("Work", { onStart: () => "RUNNING", onRunning: () => "RUNNING" });
const treeOf = (body, id = "Main") =>
  createTree(
    loadXml(`<root BTCPP_format="4"><BehaviorTree ID="${id}">${body}</BehaviorTree></root>`, { nodes: [Work] }),
  );

async function serve(tree, options = {}) {
  const viewer = await serveViewer(tree, { port: 0, ...options });
  onTestFinished(() => viewer.close());
  return viewer;
}

async function request(url, headers = {}) {
  const [response] = await once(get(url, { headers, agent: false }), "response");
  return response.resume();
}

const socketFault = async (url, headers) => (await once(socketTo(url, { headers }), "error"))[0].message;

describe("the viewer's server", () => {
  test("listens on loopback, and lets its page run no foreign script", async () => {
    const { url } = await serve(treeOf("<Work/>"));
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
    const { statusCode, headers } = await request(url);
    expect(statusCode).toBe(200);
    expect(headers["content-security-policy"]).toMatch(
      /default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
    );
    expect((await request(`${url}assets/missing.js`)).statusCode).toBe(404);
  });

  test.each([
    { Host: "site.example" },
    { Host: "localhost.site.example" },
    { Origin: "http://site.example" },
    { Origin: "http://127.0.0.1:1" },
    { Origin: "null" },
  ])("turns away %o, on HTTP and on the socket", async (headers) => {
    const { url } = await serve(treeOf("<Work/>"));
    expect((await request(url, headers)).statusCode).toBe(403);
    expect(await socketFault(url, headers)).toContain("403");
  });

  test("asks for its token, on HTTP and on the socket", async () => {
    const { url } = await serve(treeOf("<Work/>"), { token: "a b&c" });
    const [bare] = url.split("?");
    expect((await request(bare)).statusCode).toBe(401);
    expect(await socketFault(`${bare}?token=a`, {})).toContain("401");
    expect((await request(url)).statusCode).toBe(200);
    expect((await pageOf(url)).open.name).toBe("Main");
  });

  test("makes up a token for any address but loopback, and there answers to addresses but not to others' names", async () => {
    expect(["127.0.0.2", "::1", "localhost", "0.0.0.0", "::", "robot"].map(isLoopback)).toEqual([
      true,
      true,
      true,
      false,
      false,
      false,
    ]);
    const { url } = await serve(treeOf("<Work/>"), { host: "0.0.0.0" });
    const { port, search } = new URL(url);
    expect(search).toMatch(/^\?token=.{24}$/);
    expect((await request(`http://127.0.0.1:${port}/`)).statusCode).toBe(401);
    const statusFor = (host) =>
      refusalOf({ url: "/?token=t", headers: { host } }, { host: "0.0.0.0", token: "t" })?.status;
    expect(["192.0.2.7:7420", "site.example:7420"].map(statusFor)).toEqual([undefined, 403]);
  });

  test("says that a port is taken, and frees its own on close", async () => {
    const viewer = await serve(treeOf("<Work/>"));
    const port = Number(new URL(viewer.url).port);
    await pageOf(viewer.url);
    await expect(serveViewer(treeOf("<Work/>"), { port })).rejects.toThrow(/in use.*Choose another port/);
    await viewer.close();
    const successor = createServer().listen(port, "127.0.0.1");
    await once(successor, "listening");
    successor.close();
  });

  test("serves several trees, and a name that is given again replaces its tree", async () => {
    const viewer = await serve(treeOf("<Work/>"));
    viewer.add(treeOf("<Work/>"));
    viewer.add(treeOf("<Work/>", "Old"), { name: "arm" });
    const page = await (await pageOf(`${viewer.url}?tree=arm`)).until(({ open }) => open.outline.id === "Old");
    expect(page.trees.names).toEqual(["Main", "Main 2", "arm"]);
    const remove = viewer.add(treeOf("<Work/>", "New"), { name: "arm" });
    await page.until(({ open }) => open.outline.id === "New");
    remove();
    await page.until(({ trees }) => trees.names.length === 2);
  });

  test("refuses every command until the program allows controls", async () => {
    const tree = treeOf("<Work/>");
    const page = await pageOf((await serve(tree)).url);
    page.command({ type: "set", scope: "", key: "goal", text: "1" });
    await page.until(({ refused }) => refused);
    expect(tree.blackboard.entries()).toEqual([]);
  });

  test.each(["{", "null", '{"type":"command"}', '{"type":"more","frozen":1}', "x".repeat(300_000)])(
    "drops a client that sends a malformed message (%#), and serves on",
    async (text) => {
      const tree = treeOf("<Work/>");
      const { url } = await serve(tree, { controls: true });
      const { socket } = await pageOf(url);
      socket.send(text);
      await once(socket, "close");
      expect(tree.tick()).toBe("RUNNING");
      await (await pageOf(url)).until(({ events }) => events.some(({ to }) => to === "RUNNING"));
    },
  );

  test("answers a command that makes no sense, and the tree is as before", async () => {
    const tree = treeOf("<Work/>");
    const page = await pageOf((await serve(tree, { controls: true })).url);
    page.command({ type: "break", breakpoint: { uid: 99, position: "before" } });
    expect((await page.until(({ refused }) => refused)).refused.message).toContain("no node 99");
    expect(tree.tick()).toBe("RUNNING");
  });

  test("forgets the distant past of a long run, but not how it left the tree, whether a client stalls or comes late", async () => {
    const tree = treeOf(
      `<Parallel><Work/><ReactiveSequence>${"<AlwaysSuccess/>".repeat(20)}<Work/></ReactiveSequence></Parallel>`,
    );
    tree.blackboard.set("goal", "dock");
    const { url } = await serve(tree);
    const stalled = await pageOf(url);
    stalled.socket.pause();
    const ticks = 30_000;
    while (tree.ticks < ticks) {
      // Transitions alone take fewer bytes on a faster machine, since more of them share a time.
      tree.blackboard.set("note", String(tree.ticks).padEnd(500));
      tree.tick();
    }
    stalled.socket.resume();
    for (const page of [stalled, await pageOf(url)]) {
      const { rewind, events } = await page.until(
        ({ events }) => events.at(-1)?.tick === ticks && events.at(-1).type === "tick",
      );
      expect(rewind.dropped).toBe(true);
      expect(events.length).toBeLessThan(ticks * 41 * 0.9);
      expect(events.find(({ uid }) => uid === 2)).toMatchObject({ tick: 1, to: "RUNNING" });
      expect(events.find(({ key }) => key === "goal").value).toBe("dock");
    }
  });
});
