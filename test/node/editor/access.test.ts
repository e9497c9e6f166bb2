import { on, once } from "node:events";
import { chmodSync, existsSync, readFileSync, statSync, watch } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { openSecretUrl } from "../../../src/node/viewer/open-browser.ts";
import { folderWith } from "../../support/cli.ts";
import { editedFolder, openPage } from "../../support/editor.ts";
import { treeFile, view } from "../../support/view.ts";

const TREE = treeFile("<Drive/>");
const at = (url, path) => url.replace(/\/(edit)?(?=\?|$)/, path);
const socketAt = (url, headers = {}) => new WebSocket(at(url, "/project").replace("http", "ws"), { headers });
const faultOf = async (url, headers = {}) => (await once(socketAt(url, headers), "error"))[0].message;
const policyOf = async (url) => (await fetch(url)).headers.get("content-security-policy");

test("the editor takes a token even on loopback, and serves only its own page", async () => {
  const { url } = await editedFolder({ "a.xml": TREE }).serve();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/edit\?token=[\w-]{24}$/);
  const [bare] = url.split("?");
  expect(await (await fetch(url)).text()).toBe(await (await fetch(at(url, "/"))).text());
  expect((await fetch(bare)).status).toBe(401);
  expect(await faultOf(bare)).toContain("401");
  expect(await faultOf(url, { Origin: "http://site.example" })).toContain("403");
  expect(await faultOf(url, { Host: "site.example" })).toContain("403");
  expect(await policyOf(url)).toMatch(/frame-src 'self'; frame-ancestors 'none'$/);
  expect(await policyOf(at(url, "/"))).toMatch(/frame-ancestors 'self'$/);
});

test("a page gives neither its token nor its work to another program on the server's port", async () => {
  const { serve } = editedFolder({ "a.xml": TREE });
  const first = await serve();
  const port = Number(new URL(first.url).port);
  const page = await openPage(first.url);
  await first.close();
  page.replace("a.xml", "Drive", "Fly");

  // The real server has had to move, and the other program passes its answers on.
  const moved = await serve();
  const other = createServer().listen(port, "127.0.0.1");
  onTestFinished(() => void other.close().closeAllConnections());
  let count = 0;
  for await (const [{ url }, response] of on(other, "request")) {
    expect(url).toMatch(/^\/proof\?challenge=[\w-]+$/);
    response.setHeader("Connection", "close").end(await (await fetch(new URL(url, moved.url))).text());
    if (++count === 2) break;
  }
  other.close().closeAllConnections();
  await moved.close();

  await serve(undefined, { port });
  await page.settled();
  expect(page.text("a.xml")).toContain("Fly");
});

test("--frame-ancestors lets others frame both pages", async () => {
  const place = editedFolder({});
  const { url } = await place.start(["--frame-ancestors", "vscode-webview: https://*.site.example"]);
  expect(await policyOf(url)).toMatch(/frame-ancestors vscode-webview: https:\/\/\*\.site\.example$/);
  expect(await policyOf(at(url, "/"))).toMatch(/frame-ancestors 'self' vscode-webview: /);
  expect((await place.launchEditor(["--frame-ancestors", "a; b", "--port", "0"])).code).toBe(2);
});

test("view has neither the editor's page nor its socket", async () => {
  const { url } = await view(["a.xml"], folderWith({ "a.xml": TREE }));
  expect((await fetch(`${url}edit`)).status).toBe(404);
  expect((await fetch(`${url}proof?challenge=1`)).status).toBe(404);
  expect(await faultOf(url)).toContain("404");
});

test("a client that sends something malformed is dropped, and nothing changes", async () => {
  const { url } = await editedFolder({ "a.xml": TREE }).serve();
  const hello = { type: "hello", version: 1, page: "p", hadDrafts: true, work: [] };
  const step = (end) => ({ serial: 1, edits: [{ start: 0, end, text: "x" }] });
  const faults = [
    () => ({ type: "unknown" }),
    (epoch) => ({ type: "edit", epoch, path: "a.xml", step: step(9999) }),
    (epoch) => ({ type: "edit", epoch, path: "../b.xml", step: step(0) }),
    (epoch) => ({ type: "call", epoch, id: 1, call: { type: "ask", question: "setText", about: [] } }),
    () => ({ ...hello, work: [{ path: "../b.xml", confirmed: step(0), pending: [] }] }),
  ];
  for (const fault of faults) {
    const socket = socketAt(url);
    const messages = on(socket, "message");
    await messages.next();
    socket.send(JSON.stringify(hello));
    const { epoch } = JSON.parse((await messages.next()).value[0]);
    socket.send(JSON.stringify(fault(epoch)));
    expect((await once(socket, "close"))[0]).toBe(1008);
  }
  const { link } = await openPage(url);
  expect(() => link.change([{ path: "a.xml", edits: step(9999).edits }])).toThrow("do not fit");
  expect([...link.files.values()]).toEqual([{ path: "a.xml", text: TREE, isUnsaved: false }]);
});

test.runIf(process.platform === "linux")("the browser gets a private file, and never the token", async () => {
  const home = folderWith({
    "xdg-open": '#!/bin/sh\nprintf %s "$*" > "$HOME/part"; /bin/mv "$HOME/part" "$HOME/words"',
  });
  chmodSync(join(home, "xdg-open"), 0o755);
  vi.stubEnv("HOME", home).stubEnv("PATH", home);
  const watcher = watch(home);
  onTestFinished(() => {
    watcher.close();
    vi.unstubAllEnvs();
  });
  const visited = once(watcher, "close").then(() => {});
  openSecretUrl("http://127.0.0.1:1/edit?token=secret", visited);
  while (!existsSync(join(home, "words"))) await once(watcher, "change");
  const file = readFileSync(join(home, "words"), "utf8");
  expect([file.includes("secret"), statSync(file).mode & 0o777]).toEqual([false, 0o600]);
  expect(readFileSync(file, "utf8")).toContain("token=secret");
  watcher.close();
  await visited;
  expect(existsSync(file)).toBe(false);
});
