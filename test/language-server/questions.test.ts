import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { clientOf, treeFile, uriOf } from "./client.ts";

const MODELS = `<root BTCPP_format="4"><TreeNodesModel>
  <Action ID="Drive"><input_port name="goal">Goes [there](http://x.test) &lt;b&gt;*now*&lt;/b&gt; by max_speed</input_port></Action>
  <Action ID="Plan"><output_port name="path"/></Action>
  <Action ID="Pay$"><input_port name="sum"/></Action>
</TreeNodesModel></root>`;
const MAIN = treeFile(`<Sequence name="go home">
      <Plan name="🙂🙂" path="{route}"/><Drive goal="{route}"/>
      <SubTree ID="Dock" place="{route}"/>
    </Sequence>`);
const DOCK = treeFile('<Drive goal="{place}"/>', "Dock");
const FILES = { "models.xml": MODELS, "main.xml": MAIN, "dock.xml": DOCK };
const PLAIN = { capabilities: {} };

test.each([
  ["line feeds", (text) => text],
  ["a byte-order mark and CRLF", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["CR", (text) => text.replaceAll("\n", "\r")],
  ["a byte-order mark and one line", (text) => `\uFEFF${text.replaceAll("\n", "")}`],
])("every range is right in files with %s", async (_, saved) => {
  const { client, folder, open } = await clientOf({ ...FILES, "main.xml": saved(MAIN), "dock.xml": saved(DOCK) });
  const uri = open("main.xml");
  const dock = uriOf(folder, "dock.xml");

  const references = await client.ask("references", uri, 'goal="{ro|ute}', { context: { includeDeclaration: true } });
  expect(new Set(references.map((place) => client.textAt(place)))).toEqual(new Set(["route", "place"]));
  const [definition] = await client.ask("definition", uri, 'ID="Do|ck"');
  expect([definition.uri, client.textAt(definition)]).toEqual([dock, "Dock"]);
  expect(client.edited(await client.ask("rename", uri, 'ID="Do|ck"', { newName: "Park" }))).toEqual({
    [uri]: saved(MAIN).replace("Dock", "Park"),
    [dock]: saved(DOCK).replace("Dock", "Park").replace("\uFEFF", ""),
  });
  client.replace(uri, "goal", "gaol");
  expect(await client.findings(uri)).toEqual(['model-port gaol="{route}"']);
  const [fix] = await client.actions(uri, "ga|ol");
  expect(fix).toMatchObject({ title: "Change gaol to goal", kind: "quickfix", isPreferred: true });
  expect(client.edited(fix.edit)).toEqual({ [uri]: saved(MAIN) });
});

test("a half-typed file has completion, an outline, and a finding where it stops", async () => {
  const { client, open } = await clientOf(FILES);
  const uri = open("main.xml", MAIN.replace('<Drive goal="{route}"/>', "<Drive "));
  const goal = (await client.ask("completion", uri, "<Drive |")).items.find(({ label }) => label === "goal");
  expect(goal).toMatchObject({ insertTextFormat: 2, textEdit: { newText: 'goal="$0"' } });
  expect((await client.findings(uri))[0]).toMatch(/^bad-xml/);

  const [main] = await client.request("textDocument/documentSymbol", { textDocument: { uri } });
  expect(main.children[0].children.map(({ name }) => name)).toEqual(["🙂🙂", "Drive", "Dock"]);
  expect(client.textAt({ uri, range: main.children[0].selectionRange })).toBe("Sequence");
  expect(await client.ask("completion", uri, "  |  </Sequence", { context: { triggerCharacter: " " } })).toBeNull();
});

test("a model's text stays text in Markdown and in a snippet", async () => {
  const { client, open } = await clientOf(FILES);
  const uri = open("main.xml");
  const { contents, range } = await client.ask("hover", uri, "go|al=");
  expect(client.textAt({ uri, range })).toBe("goal");
  expect(contents.value).toContain(String.raw`Goes \[there\](http\://x.test) \<b\>\*now\*\</b\> by max_speed`);

  client.replace(uri, '<Drive goal="{route}"/>', "<Pa");
  const { items } = await client.ask("completion", uri, "<Pa|");
  expect(items.find(({ label }) => label === "Pay$").textEdit.newText).toMatch(/Pay\\\$.* sum="\$0"/);
});

test("a client with no capabilities gets plain text, flat symbols and plain edits", async () => {
  const { client, open } = await clientOf(FILES, PLAIN);
  const uri = open("main.xml");
  expect(client.offered.renameProvider).toBe(true);
  const { contents } = await client.ask("hover", uri, "go|al=");
  expect(contents).toEqual({ kind: "plaintext", value: expect.stringContaining("<b>*now*</b>") });
  const symbols = await client.request("textDocument/documentSymbol", { textDocument: { uri } });
  expect(symbols.at(-1)).toMatchObject({ name: "Dock", containerName: "go home", location: { uri } });
  expect(Object.keys(await client.ask("rename", uri, "{ro|ute}", { newName: "way" }))).toEqual(["changes"]);
  client.replace(uri, ' goal="{route}"', " ");
  const { items } = await client.ask("completion", uri, "<Drive |");
  expect(items[0]).toMatchObject({ insertTextFormat: 1, textEdit: { newText: 'goal=""' } });
  expect(client.heard).toEqual([]);
});

test("highlights tell the writers of a key from its readers", async () => {
  const { client, open } = await clientOf(FILES);
  const uri = open("main.xml");
  const highlights = await client.ask("documentHighlight", uri, "{ro|ute}");
  expect(highlights.slice(0, 2).map(({ kind }) => kind)).toEqual([3, 2]);
});

test("references leave the declaration out unless it is asked for", async () => {
  const { client, folder, open } = await clientOf(FILES);
  const uri = open("main.xml");
  const filesWith = async (includeDeclaration) =>
    (await client.ask("references", uri, "<Pl|an", { context: { includeDeclaration } })).map((place) => place.uri);
  expect(await filesWith(false)).toEqual([uri]);
  expect(await filesWith(true)).toEqual([uri, uriOf(folder, "models.xml")]);
});

test("a definition leads into C++", async () => {
  const { client, folder, open } = await clientOf({
    "tickwood.json": '{ "version": 1, "cpp": ["src"] }',
    "src/say.cpp": `class Say : public BT::SyncActionNode {\n public:\n  static BT::PortsList providedPorts() { return { BT::InputPort<int>("times") }; }\n};\nvoid add(BT::BehaviorTreeFactory& factory) { factory.registerNodeType<Say>("Say"); }`,
    "main.xml": treeFile('<Say times="2"/>'),
  });
  const [place] = await client.ask("definition", open("main.xml"), "ti|mes");
  expect([place.uri, place.range.start.line]).toEqual([uriOf(folder, "src/say.cpp"), 2]);
});

test("a rename that is refused says why", async () => {
  const { client, open } = await clientOf(FILES);
  const uri = open("main.xml");
  expect(await client.ask("prepareRename", uri, "{ro|ute}")).toMatchObject({ placeholder: "route" });
  await expect(client.ask("prepareRename", uri, "|<root")).rejects.toThrow("Put the cursor on a key");
  await expect(client.ask("rename", uri, 'ID="Do|ck"', { newName: "Main" })).rejects.toMatchObject({
    code: -32803,
    message: expect.stringContaining("Main"),
  });
});

test("a rename edits a closed file as it is on disk, though nobody has told of its change", async () => {
  const capabilities = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } };
  const { client, folder, open } = await clientOf(FILES, { capabilities });
  const uri = open("main.xml");
  await client.ask("definition", uri, 'ID="Do|ck"');
  writeFileSync(join(folder, "dock.xml"), `<!-- new -->\n${DOCK}`);
  const texts = client.edited(await client.ask("rename", uri, 'ID="Do|ck"', { newName: "Park" }));
  expect(texts[uriOf(folder, "dock.xml")]).toBe(`<!-- new -->\n${DOCK.replace("Dock", "Park")}`);
});

test("extracting and inlining are code actions, for a user who asks", async () => {
  const { client, open } = await clientOf(FILES);
  const uri = open("main.xml");
  const [extract] = await client.actions(uri, "|    <Sequence");
  expect(extract).toMatchObject({ title: "Extract <Sequence> as the subtree GoHome", kind: "refactor.extract" });
  expect(client.edited(extract.edit)[uri]).toContain('<BehaviorTree ID="GoHome">');
  const [inline] = await client.actions(uri, "<Sub|Tree", { only: ["refactor"] });
  expect(client.edited(inline.edit)[uri]).not.toContain("<SubTree");
  expect(await client.actions(uri, "<Sub|Tree", { only: ["quickfix"] })).toEqual([]);
  expect(await client.actions(uri, "<Sub|Tree", { triggerKind: 2 })).toEqual([]);

  client.replace(uri, '"Dock"', '"Nowhere"');
  const [refused] = await client.actions(uri, "<Sub|Tree", { only: ["refactor.inline"] });
  expect(refused.disabled.reason).toContain("Nowhere");
});
