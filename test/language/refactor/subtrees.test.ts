import { describe, expect, test } from "vitest";
import { extract, inline } from "../../../src/language/refactor/index.ts";
import { file, models, oldFile, tree, withCursor } from "../symbols/support.ts";

const MODELS = models(
  '<Action ID="Read"><input_port name="p"/></Action>',
  '<Action ID="Write"><output_port name="p"/></Action>',
  '<Action ID="Go"><input_port name="target" default="{goal}"/></Action>',
);
const bodyOf = (text, id) => new RegExp(`<BehaviorTree ID="${id}">(.*?)</BehaviorTree>`, "s").exec(text)[1];

async function extracted(files, id = "New") {
  const { args, after } = await withCursor(files);
  return after(extract(...args, id));
}

async function inlined(files) {
  const { args, after } = await withCursor(files);
  return after(inline(...args));
}

describe("extracting", () => {
  test("moves the branch as it is written, and names the main tree", async () => {
    const lines = (...all) => all.join("\r\n");
    const branch = ["<Fallback name='go'>", "\t<!-- Try. -->", "\t<Drive to='{goal}'/>", "</Fallback>"];
    const [head, tail] = [
      ["\t<BehaviorTree ID='Main'>", "\t\t<Inverter>"],
      ["\t\t</Inverter>", "\t</BehaviorTree>"],
    ];
    const before = lines(
      "<root BTCPP_format='4'>",
      ...head,
      ...branch.map((line) => `\t\t\t${line}`),
      ...tail,
      "</root>",
    );
    expect(await extracted(before.replace("<Fall", "‸<Fall"))).toBe(
      lines(
        "<root BTCPP_format='4' main_tree_to_execute='Main'>",
        ...[...head, "\t\t\t<SubTree ID='New' goal='{goal}'/>", ...tail],
        ...["\t<BehaviorTree ID='New'>", ...branch.map((line) => `\t\t${line}`), "\t</BehaviorTree>", "</root>"],
      ),
    );
  });

  test.each([
    ['<A p="{a}" q="5" r="{@g}" _post="b := a"/>', 'a="{a}" b="{b}"/>'],
    ["<Go/>", 'goal="{goal}"/>'],
    ['<SubTree ID="S" x="{a}" _autoremap="true"/>', 'a="{a}" y="{y}"/>'],
    ['<Write p="{_own}"/>', "/>"],
    ['<A p="{name}" q="{a}"/>', '_autoremap="true"/>'],
    ['<Script code="{text}"/>', '_autoremap="true"/>'],
  ])("%s passes %s", async (node, ports) => {
    const text = await extracted(file(tree("Main", `‸${node}`), tree("S", '<A p="{x}" q="{y}" r="{_z}"/>'), MODELS));
    expect(bodyOf(text, "Main").replace(/<SubTree ID="New" ?/, "")).toBe(ports);
    expect(bodyOf(text, "New")).toBe(node);
  });

  test("gives a key that starts with _ a name that can be passed", async () => {
    const text = await extracted(file(tree("Main", '<Sequence><A p="{_k}"/>‸<B p="{_k}" q="{k}"/></Sequence>')));
    expect(text).toContain('<SubTree ID="New" k="{k}" k_2="{_k}"/>');
    expect(bodyOf(text, "New")).toBe('<B p="{k_2}" q="{k}"/>');
  });

  test.each([
    ['<Write p="a"/>', 'a="a"'],
    ['<A p="{name}"/>', '__shared_blackboard="true"'],
  ])("%s in format 3 passes %s", async (node, ports) => {
    expect(await extracted(oldFile(tree("Main", `‸${node}`), MODELS))).toContain(`<SubTree ID="New" ${ports}/>`);
  });

  test("declares the format of a file that would no longer show it", async () => {
    expect(await extracted(`<root>${tree("Main", '‸<A p="{k}"/>')}</root>`)).toContain('BTCPP_format="3"');
  });

  test("leaves the main tree of a project as it is", async () => {
    const files = {
      "all.btproj": file('<include path="main.xml"/><include path="lib.xml"/>'),
      "main.xml": file(tree("Main", '<SubTree ID="Lib"/>')),
      "lib.xml": file(tree("Lib", "‸<A/>")),
    };
    expect((await extracted(files))["lib.xml"]).not.toContain("main_tree_to_execute");
  });

  test("is refused for a node that counts on not being reset", async () => {
    const text = file(tree("Main", "<PipelineSequence>‸<RateController><A/></RateController><B/></PipelineSequence>"));
    await expect(extracted(text)).rejects.toThrow("Extract its child instead");
  });

  test("is refused for an ID that is taken, and where no node starts", async () => {
    await expect(extracted(file(tree("Main", "‸<A/>")), "Main")).rejects.toThrow("already has a tree");
    await expect(extracted(file(tree("Main", "<‸A/>")))).rejects.toThrow("No node starts here");
  });
});

describe("inlining", () => {
  const project = (attributes, body, more = "", inFile = file) =>
    inFile(
      tree("Main", `<Fallback><A p="{used}"/>‸<SubTree ID="S"${attributes}/></Fallback>`),
      tree("S", body),
      more,
      MODELS,
    );
  const result = async (...parts) =>
    /used\}"\/>(.*)<\/Fallback>/s.exec(bodyOf(await inlined(project(...parts)), "Main"))[1];

  test.each([
    [' x="{a}" y="{@b}"', '<A x="{=}" _skipIf="y &lt; x"/>', '<A x="{a}" _skipIf="@b &lt; a"/>'],
    [' _autoremap="true"', '<A p="{used}" q="{_k}"/>', '<A p="{used}" q="{_k}"/>'],
    ["", '<A p="{used}" q="{own}"/>', '<A p="{S_used}" q="{own}"/>'],
    ["", '<Read p="{unset}"/>', '<Read p="{S_unset}"/>'],
    [' goal="{a}"', "<Go/>", '<Go target="{a}"/>'],
    [
      ' x="a&amp;b" y="-2"',
      '<Read p="{x}" _skipIf="x == 1 - y"/>',
      `<Read p="a&amp;b" _skipIf="'a&amp;b' == 1 - (-2)"/>`,
    ],
    [' x="1"', '<A p="{x}"/>', '<Sequence><RunOnce><Script code="x := 1"/></RunOnce><A p="{x}"/></Sequence>'],
    [' name="n" _collapsed="true" _post="used := 1"', "<A/>", '<A name="n" _post="used := 1"/>'],
    [' _skipIf="used"', '<A _post="k := 1"/>', '<Sequence _skipIf="used"><A _post="k := 1"/></Sequence>'],
  ])("a SubTree with%s of %s", async (attributes, body, expected) => {
    expect(await result(attributes, body)).toBe(expected);
  });

  test("takes the defaults of the tree's model", async () => {
    const model = models(
      '<SubTree ID="S"><input_port name="x" default="{a}"/><input_port name="y" default="7"/></SubTree>',
    );
    expect(await result("", '<Read p="{y}" _post="x += 1"/>', model)).toBe('<Read p="7" _post="a += 1"/>');
  });

  test("passes on what an inner SubTree shared", async () => {
    expect(await result(' x="{a}"', '<SubTree ID="T" _autoremap="1"/>', tree("T", '<A p="{x}"/>'))).toBe(
      '<SubTree ID="T" _autoremap="1" x="{a}"/>',
    );
  });

  test("keeps a private key from the trees that share the blackboard", async () => {
    expect(await result("", '<A p="{k}"/>', tree("Top", '<SubTree ID="Main" _autoremap="true"/>'))).toBe(
      '<A p="{_k}"/>',
    );
  });

  test("goes on resetting a node that can tell", async () => {
    const body = "<RateController><A/></RateController>";
    const text = await inlined(
      file(tree("Main", '<PipelineSequence>‸<SubTree ID="S"/></PipelineSequence>'), tree("S", body)),
    );
    expect(bodyOf(text, "Main")).toBe(`<PipelineSequence><Sequence>${body}</Sequence></PipelineSequence>`);
  });

  test("names the main tree once the other is used no more", async () => {
    expect(await inlined(project("", "<A/>"))).toContain('main_tree_to_execute="Main"');
  });

  test("migrates the nodes of a file of format 3", async () => {
    const files = {
      "main.xml": file(tree("Main", '‸<SubTree ID="S" x="{a}"/>'), MODELS),
      "old.xml": oldFile(tree("S", '<SequenceStar><Write p="x"/></SequenceStar>')),
    };
    expect(bodyOf((await inlined(files))["main.xml"], "Main")).toBe(
      '<SequenceWithMemory _format="3"><Write p="{a}"/></SequenceWithMemory>',
    );
  });

  test.each([
    [' x="{a/b}"', '<A _skipIf="x"/>', 'cannot name the key "a/b"'],
    [' x="1"', '<A _skipIf="x" _post="x := 0"/>', "would no longer be SKIPPED"],
    [' x="{a}"', '<Script code="{x}"/>', "may use any key"],
    ["", "<A/><B/>", "needs exactly one"],
  ])("a SubTree with%s of %s is refused", async (attributes, body, reason) => {
    await expect(result(attributes, body)).rejects.toThrow(reason);
  });

  test("is refused in format 3 where two uses would come to share a key, or a literal sets the outer entry", async () => {
    const twice = tree("Top", `<Sequence>${'<SubTree ID="Main" __shared_blackboard="1"/>'.repeat(2)}</Sequence>`);
    await expect(result("", '<A p="{k}"/>', twice, oldFile)).rejects.toThrow("runs twice on one blackboard");
    const through = project(' __autoremap="1" used="5"', "<A/>", "", oldFile).replace("‸<SubTree", "‸<SubTreePlus");
    await expect(inlined(through)).rejects.toThrow("also sets {used} in Main");
  });

  test("lets Nav2's recoveries count on in the outer tree", async () => {
    const text = file(tree("Main", '<Fallback><Spin/>‸<SubTree ID="S"/></Fallback>'), tree("S", "<Wait/>"));
    expect(bodyOf(await inlined(text), "Main")).toBe("<Fallback><Spin/><Wait/></Fallback>");
  });

  test("is refused for another node, and for a tree that is missing", async () => {
    await expect(inlined(file(tree("Main", "‸<A/>")))).rejects.toThrow("Select a SubTree");
    await expect(inlined(file(tree("Main", '‸<SubTree ID="S"/>')))).rejects.toThrow('no tree "S"');
  });
});
