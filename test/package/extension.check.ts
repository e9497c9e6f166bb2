import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { Client, treeFile, uriOf } from "../language-server/client.ts";
import { folderWith, inProject, launch } from "../support/cli.ts";

/** With the reader that the packer brings. */
async function unzip(path, folder) {
  const { open } = createRequire(inProject("node_modules/@vscode/vsce/"))("yauzl");
  const zip = await promisify(open)(path, { lazyEntries: true });
  zip.on("entry", async (entry) => {
    mkdirSync(dirname(join(folder, entry.fileName)), { recursive: true });
    await writeFile(join(folder, entry.fileName), await promisify(zip.openReadStream).call(zip, entry));
    zip.readEntry();
  });
  zip.readEntry();
  await once(zip, "end");
}

test("the extension packs, and its own Tickwood serves a text editor and the tree editor", async () => {
  const folder = folderWith({ "trees/main.xml": treeFile('<Sleep msce="1"/>') });
  execFileSync(process.execPath, [inProject("scripts/pack-vscode.js"), "packed.vsix"], { cwd: folder, stdio: "pipe" });
  await unzip(join(folder, "packed.vsix"), folder);
  const packed = (path) => join(folder, "extension", path);
  const { main, contributes } = JSON.parse(readFileSync(packed("package.json"), "utf8"));
  expect([main, contributes.jsonValidation[0].url].map(packed).filter((path) => !existsSync(path))).toEqual([]);

  const command = packed("tickwood/dist/cli.js");
  const client = await new Client(["--stdio"], {}, command).initialize([join(folder, "trees")]);
  expect(await client.findings(client.open(uriOf(folder, "trees/main.xml")))).toContain('unknown-port msce="1"');

  const env = { ...process.env, XDG_STATE_HOME: folder };
  const editor = launch(process.execPath, [command, "edit", "trees", "--no-open", "--port", "0"], { cwd: folder, env });
  await editor.printed("/edit");
  editor.child.kill();
  expect((await editor).lines[0]).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/edit\?/);
});
