import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith, inProject, launch, tickwood } from "../support/cli.ts";
import { inRoot } from "../support/rig.ts";

describe("check", () => {
  const files = {
    "good.xml": inRoot('<SubTree ID="Lib"/>'),
    "lib/lib.xml": '<root BTCPP_format="4"><BehaviorTree ID="Lib"><Custom/></BehaviorTree></root>',
    "bad.xml": inRoot('\n\t<Sleep msce="5" msec="1"/>\n'),
  };

  test("shows each problem under its line, and exits with 1", async () => {
    const { code, lines } = await tickwood(["check", "bad.xml"], folderWith(files));
    expect([code, ...lines]).toEqual([
      1,
      'bad.xml:2:9: error unknown-port: <Sleep> at Main/Sleep has no port "msce". Did you mean "msec"? Its ports are msec.',
      '  2 |   <Sleep msce="5" msec="1"/>',
      "    |          ^^^^",
      "Checked 1 file with 1 node: 1 error, 0 warnings. Target: tickwood.",
    ]);
  });

  test("with --json prints a line a file, even for one that is not there", async () => {
    const { lines } = await tickwood(["check", "--json", "good.xml", "gone.xml", "--with", "lib"], folderWith(files));
    expect(lines.map((line) => JSON.parse(line))).toMatchObject([
      { file: "good.xml", ok: true, nodes: 2, diagnostics: [{ severity: "warning", file: "lib/lib.xml", column: 47 }] },
      { file: "gone.xml", ok: false, nodes: 0, diagnostics: [{ code: "unreadable-file", line: 1 }] },
    ]);
  });

  test("fails on a warning only with --strict", async () => {
    const folder = folderWith(files);
    expect((await tickwood(["check", "lib"], folder)).code).toBe(0);
    expect((await tickwood(["check", "lib", "--strict"], folder)).code).toBe(1);
  });

  test("prints no control character of a file", async () => {
    const { stdout } = await tickwood(["check", "a.xml"], folderWith({ "a.xml": inRoot('<Action ID="\x1b[2J"/>') }));
    expect(stdout).toContain("\\u001b[2J");
    expect(stdout).not.toContain("\x1b");
  });
});

describe("migrate", () => {
  const old = (body, more = "") =>
    `<root>${more}<BehaviorTree ID="Old"><SequenceStar>${body}</SequenceStar></BehaviorTree></root>`;
  const read = (folder, name) => readFileSync(join(folder, name), "utf8");

  test("prints by default, and with --write replaces the file behind a link, keeping its mode", async () => {
    const folder = folderWith({ "a.xml": old("<Custom/>") });
    chmodSync(join(folder, "a.xml"), 0o640);
    symlinkSync("a.xml", join(folder, "link.xml"));
    const { stdout } = await tickwood(["migrate", "a.xml"], folder);
    expect([stdout, read(folder, "a.xml")]).toEqual([expect.stringContaining("<SequenceWithMemory"), old("<Custom/>")]);
    expect((await tickwood(["migrate", "link.xml", "--write"], folder)).code).toBe(0);
    expect(read(folder, "a.xml")).toBe(stdout);
    expect([statSync(join(folder, "a.xml")).mode & 0o777, readdirSync(folder)]).toEqual([0o640, ["a.xml", "link.xml"]]);
  });

  test("leaves a file as it was if the result does not load", async () => {
    const folder = folderWith({ "a.xml": old("<Inverter/>") });
    const { code, stderr } = await tickwood(["migrate", "a.xml", "--write"], folder);
    expect([code, stderr, read(folder, "a.xml")]).toEqual([
      1,
      expect.stringContaining("child-count"),
      old("<Inverter/>"),
    ]);
  });

  test("never changes what an included file means", async () => {
    const folder = folderWith({
      "a.xml": old('<SubTree ID="B"/>', '<include path="b.xml"/>'),
      "b.xml":
        '<root><BehaviorTree ID="B"><SubTree ID="C" x="y"/></BehaviorTree><BehaviorTree ID="C"><Custom/></BehaviorTree></root>',
    });
    expect((await tickwood(["migrate", "a.xml", "--write"], folder)).stderr).toMatch(/^b.xml:1.*Migrate it first/);
    expect((await tickwood(["migrate", "a.xml", "b.xml", "--write"], folder)).code).toBe(0);
    expect(read(folder, "b.xml")).toContain('x="{y}"');
  });
});

describe("types", () => {
  const MODEL = `<TreeNodesModel>
    <Action ID="go to">
      <input_port name="goal" type="geometry_msgs::msg::PoseStamped" default="0;0">A "pose" */</input_port>
      <input_port name="speed-limit" type="float" default="1.5"/>
      <input_port name="ids" type="std::vector&lt;int, std::allocator&lt;int&gt; &gt;" default="1;2"/>
      <input_port name="label" type="std::string"/>
      <input_port name="tries" type="int" default="many"/>
      <output_port name="code" type="uint16" default="{=}"/>
    </Action>
    <Condition ID="Error"/><Control ID="2nd"/><Decorator ID="GoTo"/><Control ID="PipelineSequence"/>
  </TreeNodesModel>`;

  /** A project that has Tickwood installed, with the definitions of that model as TypeScript and as JavaScript. */
  async function project() {
    const folder = folderWith({
      "tree.xml": inRoot('<Action ID="go to"/>', MODEL),
      "package.json": '{"type":"module"}',
      "node_modules/.keep": "",
    });
    symlinkSync(inProject(""), join(folder, "node_modules/tickwood"));
    const { stdout } = await tickwood(["types", "tree.xml"], folder);
    writeFileSync(join(folder, "nodes.ts"), stdout);
    const flags = ["--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2023"];
    const compiled = await launch(
      process.execPath,
      [inProject("node_modules/typescript/bin/tsc"), ...flags, "nodes.ts"],
      { cwd: folder },
    );
    return { folder, source: stdout, compiled };
  }

  test("declares the main tree's keys, with the types that their ports agree on", async () => {
    const main = `<Sequence><Action ID="go to" label="{=}" tries="{n}" speed-limit="{both}"/><Sleep msec="{rest}"/>
      <SubTree ID="Sub" inner="{ids}" idle="{spare}"/><Action ID="go to" label="{both}" _post="count := 1"/></Sequence>`;
    const sub = '<BehaviorTree ID="Sub"><Action ID="go to" ids="{inner}" label="{own}"/></BehaviorTree>';
    const { stdout } = await tickwood(["types", "tree.xml"], folderWith({ "tree.xml": inRoot(main, sub + MODEL) }));
    const lines = /keys = declareKeys\(\{(.*?),\s*\}\);/s.exec(stdout)[1].trim().split(/,\s*/);
    expect(lines.sort().join(", ")).toBe(
      "both: t.any, code: t.unsigned, count: t.any, ids: t.array(t.integer), label: t.string, n: t.integer, rest: t.unsigned, spare: t.any",
    );
  });

  test("makes definitions that compile and load the tree, and makes a model and a schema of those", async () => {
    const { folder, source, compiled } = await project();
    expect(compiled.stdout).toBe("");
    expect(source).toContain('"speed-limit": input(t.number, { default: 1.5 }),');
    expect(source).toContain("ids: input(t.array(t.integer), { default: [1, 2] }),");
    expect(source).toContain("label: input(t.string, { optional: true }),");
    expect(source).not.toContain("PipelineSequence");

    const withNodes = (...words) => tickwood([...words, "--nodes", "nodes.js"], folder);
    expect((await withNodes("check", "tree.xml", "--strict")).code).toBe(0);
    expect((await withNodes("run", "tree.xml")).stderr).toContain("go to.onStart is not written yet");
    expect((await withNodes("types")).stdout).toContain(
      '<output_port name="code" type="unsigned int" default="{code}"/>',
    );
    const { stdout: schema } = await withNodes("types", "--format", "xsd");
    for (const name of ["Error", "GoTo", "Sequence"]) expect(schema).toContain(`<xs:element name="${name}">`);
    expect(schema).not.toContain('name="go to"');
  });

  test("says what it needs", async () => {
    const folder = folderWith({ "a.xml": inRoot("<Custom/>") });
    expect(await tickwood(["types"], folder)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("Give a file"),
    });
    expect(await tickwood(["types", "a.xml"], folder)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("no nodes"),
    });
  });
});
