import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, inProject, tickwood } from "../support/cli.ts";

const TREE = `<root BTCPP_format="4"><BehaviorTree ID="Main"><Greet times="2"/></BehaviorTree>
  <TreeNodesModel><Action ID="Greet"><input_port name="times" type="int"/></Action></TreeNodesModel></root>`;

function projectWith(files) {
  const folder = folderWith({ "tree.xml": TREE, ...files });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(inProject("."), join(folder, "node_modules/tickwood"));
  return folder;
}

const run = (folder) => tickwood(["run", "tree.xml", "--nodes", "nodes.ts"], folder);

test("--nodes loads what `types` writes", async () => {
  const folder = projectWith({});
  writeFileSync(join(folder, "nodes.ts"), (await tickwood(["types", "tree.xml"], folder)).stdout);
  const { stdout, stderr, code } = await tickwood(["check", "tree.xml", "--nodes", "nodes.ts"], folder);
  expect(stdout + stderr).toContain("0 errors, 0 warnings");
  expect(code).toBe(0);
});

test.each(["./words/index.ts", "./words/index.js", "./words/index", "./words"])(
  "TypeScript may import %s, and use enums and types",
  async (specifier) => {
    const folder = projectWith({
      "package.json": '{ "type": "commonjs" }',
      "words/index.ts": '\ufeffexport enum Word { Hello = "hello" }\r\nexport interface Unused {}',
      "nodes.ts": `import { input, Ports, syncAction, t } from "tickwood";
        import { Unused, Word } from "${specifier}";
        const ports = { times: input(t.integer) } satisfies Ports;
        export const Greet = syncAction("Greet", { ports, tick: ({ inputs }, _: Unused) => console.log(Word.Hello.repeat(inputs.times)) });`,
    });
    expect((await run(folder)).lines).toContain("hellohello");
  },
);

test("a syntax error in TypeScript names its file and line", async () => {
  const { stderr, code } = await run(projectWith({ "nodes.ts": 'import "./b.ts";', "b.ts": "\nconst a: = 1;" }));
  expect(stderr).toMatch(/b\.ts.*\(2:10\)/);
  expect(code).toBe(2);
});
