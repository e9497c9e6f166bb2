import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { build } from "vite";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { newPage } from "./browser.ts";
import { Consumer, END_MARK, ENTRY_POINTS, NODE_TYPES } from "./consumer.ts";

const NEED_NODE = ["tickwood/node", "tickwood/groot2"];
const FOR_BROWSERS = ENTRY_POINTS.filter((name) => !NEED_NODE.includes(name));
const FOR_NODE = ENTRY_POINTS.filter((name) => name !== "tickwood/viewer");
const importsOf = (names) => names.map((name, index) => `export * as entry${index} from "${name}";\n`).join("");

let user: Consumer;
let tarball: string;
beforeAll(() => {
  user = new Consumer();
  tarball = user.pack();
  user.install(tarball, "bun@1", "deno@2");
});
afterAll(() => user.remove());

test("publint finds nothing wrong", async () => {
  const { messages, pkg } = await publint({
    pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer },
    level: "warning",
  });
  expect(messages.map((message) => formatMessage(message, pkg))).toEqual([]);
});

test.each([
  ["nodenext", FOR_NODE, { module: "nodenext", ...NODE_TYPES }],
  ["bundler", FOR_BROWSERS, { module: "esnext", moduleResolution: "bundler", lib: ["es2022", "dom"], types: [] }],
])("the types resolve under %s, and are checked themselves", (_, names, options) => {
  user.write(
    "entries.ts",
    `${importsOf(names)} import { Sleep } from "tickwood";\n// @ts-expect-error\nSleep({ msec: true });`,
  );
  expect(user.checkTypes(["example.ts", "entries.ts"], options)).toBe("");
});

test.each([
  ["bun", "--no-install"],
  ["deno", "run"],
])("the README's example runs in %s", (runtime, word) => {
  expect(user.run(user.path(`node_modules/.bin/${runtime}`), word, "example.ts")).toContain(END_MARK);
});

test("the README's example and the viewer run in Chromium, under a policy without unsafe-eval", async () => {
  const probe = 'try { new Function(""); } catch { console.log("eval is refused"); }';
  const shown = `import { build, createTree, Sleep } from "tickwood"; import { showViewer } from "tickwood/viewer";
    showViewer(createTree(build(Sleep({ msec: 1 }))));`;
  user.write("page.js", `${importsOf(FOR_BROWSERS)} import "./example.ts"; ${shown} ${probe}`);
  const { output } = await build({
    root: user.folder,
    configFile: false,
    logLevel: "warn",
    build: { write: false, rolldownOptions: { input: user.path("page.js"), preserveEntrySignatures: "strict" } },
  });
  const server = createServer(({ url }, response) => {
    const code = output.find(({ fileName }) => url === `/${fileName}`)?.code;
    response.setHeader("Content-Security-Policy", "default-src 'self'");
    response.setHeader("Content-Type", `text/${code === undefined ? "html" : "javascript"}; charset=utf-8`);
    response.end(code ?? `<script type="module" src="/${output.find(({ isEntry }) => isEntry).fileName}"></script>`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());

  const page = await newPage();
  const printed = [];
  const ended = new Promise((resolve, reject) => {
    page.on("console", (message) => {
      printed.push(message.text());
      if (message.text() === "eval is refused") resolve();
      else if (message.type() === "error" && !printed.includes(END_MARK)) reject(new Error(message.text()));
    });
    page.on("pageerror", reject);
  });
  await Promise.all([page.goto(`http://127.0.0.1:${server.address().port}/`), ended]);
  expect(printed).toContain(END_MARK);
  await page.frameLocator("iframe").frameLocator("iframe").getByRole("treeitem", { name: "Sleep" }).waitFor();
});
