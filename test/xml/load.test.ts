import { createTree, loadXml } from "tickwood";
import { StandIns } from "tickwood/testing";
import { describe, expect, test } from "vitest";
import { errorsOf, outline } from "../support/load-errors.ts";
import { plannedLeaves } from "../support/planned-leaves.ts";
import { inRoot } from "../support/rig.ts";

const load = (text, options = {}) => loadXml(text, { nodes: plannedLeaves, file: "a.xml", ...options });
const tree = (id, body = "<AlwaysSuccess/>") => `<BehaviorTree ID="${id}">${body}</BehaviorTree>`;
const file = (...parts) => `<root BTCPP_format="4">${parts.join("")}</root>`;

describe("a file as people save it", () => {
  const clean = `<root BTCPP_format="4">
  <BehaviorTree ID="巡回 1.0">
    <Sequence name="übung">
      <Script code="a := 1;
        b := a &lt; 2 &amp;&amp; a &gt; 0"/>
      <Action ID="Sync" plan="S"/>
    </Sequence>
  </BehaviorTree>
</root>`;

  test.each(
    Object.entries({
      "a byte-order mark": `\uFEFF<?xml version="1.0" encoding="UTF-8"?>\n${clean}`,
      CRLF: clean.replaceAll("\n", "\r\n"),
      CR: clean.replaceAll("\n", "\r"),
      "single quotes": clean.replaceAll('"', "'"),
      "comments anywhere": `<!-- <root> -->${clean.replaceAll(">\n", "><!-- a -- <b c='> --->\n")}<!---->`,
      "raw && and <": clean.replace("&lt;", "<").replaceAll("&amp;", "&").replace("&gt;", ">"),
      "character references": clean.replace("ü", "&#xFC;").replace("&lt;", "&#60;"),
      "blanks in tags": clean.replace('plan="S"/>', 'plan = "S" ></Action >'),
      "a DOCTYPE": `<!DOCTYPE root [<!ELEMENT root ANY>]>${clean}`,
    }),
  )("gives the same tree with %s", (_, text) => {
    const blueprint = load(text);
    expect(outline(blueprint)).toEqual(outline(load(clean)));
    expect([blueprint.id, blueprint.warnings, blueprint.nodes.length]).toEqual(["巡回 1.0", [], 3]);
  });

  test("has its lines and columns counted as an editor does", () => {
    const [first] = errorsOf(() => load(`\uFEFF${inRoot("<Nope/>")}`));
    const [second] = errorsOf(() => load(inRoot("\r\n\r\n  <Nope/>")));
    expect([first.column, second.line, second.column]).toEqual([inRoot("<Nope/>").indexOf("<Nope") + 1, 3, 3]);
  });

  test("never has the entities of a DOCTYPE expanded", () => {
    const text = `<!DOCTYPE root [<!ENTITY a "long">]>${inRoot('<AlwaysSuccess name="&a;"/>')}`;
    expect(load(text).root.name).toBe("&a;");
  });

  test("may use __proto__ as a tree, a port of a subtree and a key", () => {
    const inner = tree("__proto__", '<Write value="7" to="{__proto__}"/>');
    const main = '<SubTree ID="Outer" key="{__proto__}"/>';
    const running = createTree(load(inRoot(main, inner + tree("Outer", '<Write value="7" to="{key}"/>'))));
    running.tick();
    expect(running.blackboard.get("__proto__")).toBe(7);
  });
});

describe("bad input is a LoadError with a place, a code and a fix", () => {
  test.each([
    ["<Sequence>\n<AlwaysSuccess>\n</Sequence>", "bad-xml", 3, 1, "<AlwaysSuccess> of line 2 is open"],
    ["\n<Sleep msec=5/>", "bad-xml", 2, 8, "straight quotes"],
    ["\n<Sleep msec=“5”/>", "bad-xml", 2, 8, "straight quotes"],
    ['\n<Sleep msec="5" msec="6"/>', "bad-xml", 2, 17, "twice"],
    ["<Sequence\n<AlwaysSuccess/></Sequence>", "bad-xml", 2, 1, 'a ">" missing'],
    ["<Sequence><Inverter><AlwaysSuccess/>\n</Inverter <AlwaysSuccess/></Sequence>", "bad-xml", 2, 1, 'needs a ">"'],
    ["\n<!-- <AlwaysSuccess/>", "bad-xml", 2, 1, "comment is never closed"],
    ["\n<Sequnce><AlwaysSuccess/></Sequnce>", "unknown-node", 2, 1, 'Did you mean "Sequence"?'],
    ['\n<Sleep msce="5"/>', "unknown-port", 2, 8, 'Did you mean "msec"?'],
    ['\n<Sleep msec="1,5"/>', "bad-literal", 2, 8, "whole number"],
    ['\n<Script code="a :="/>', "bad-script", 2, 9, "Expected a value"],
    ["\n<Inverter/>", "child-count", 2, 1, "takes exactly 1"],
    ["\n<Action/>", "missing-id", 2, 1, "needs an ID"],
    ['\n<SubTree ID="Mian"/>', "missing-subtree", 2, 1, 'no tree "Mian" for this SubTree. Did you mean "Main"?'],
    ['\n<SubTree ID="Main"/>', "recursive-subtree", 2, 1, "Main → Main"],
  ])("%j is %s", (body, code, line, column, words) => {
    const [error] = errorsOf(() => load(inRoot(body)));
    expect(error).toMatchObject({ file: "a.xml", code, line, column, message: expect.stringContaining(words) });
  });

  test.each([
    ["", "bad-xml"],
    ["patrol.xml", "bad-xml"],
    ['<root BTCPP_format="4"><BehaviorTree ID="A', "bad-xml"],
    [`${file(tree("A"))}<root/>`, "bad-xml"],
    ["<launch/>", "bad-root"],
    ['<root BTCPP_format="5"/>', "unknown-format"],
    [[...file(tree("A"))].join("\0"), "bad-encoding"],
    [file(), "no-main-tree"],
    [file(tree("A"), tree("B")), "no-main-tree"],
    [file(tree("A"), tree("A")), "duplicate-tree"],
    [file(tree("A", "")), "child-count"],
    [file('<include path="b.xml"/>', tree("A")), "missing-include"],
  ])("the text %j is %s", (text, code) => {
    expect(errorsOf(() => load(text))).toMatchObject([{ code, file: "a.xml", line: 1 }]);
  });

  test("a subtree that runs itself through another shows the cycle", () => {
    const text = inRoot('<SubTree ID="A"/>', tree("A", '<SubTree ID="B"/>') + tree("B", '<SubTree ID="A"/>'));
    expect(errorsOf(() => load(text))[0].message).toContain("A → B → A");
  });

  test("every problem comes at once, in the file's order, and those of a subtree only once", () => {
    const main = '<Sequence><SubTree ID="Main"/><Nope _skipIf="("/><SubTree ID="A"/><SubTree ID="A"/></Sequence>';
    const codes = errorsOf(() => load(inRoot(main, tree("A", '<Sleep msec="x"/>')))).map(({ code }) => code);
    expect(codes).toEqual(["recursive-subtree", "unknown-node", "bad-script", "bad-literal"]);
  });

  test("what would be passed over in silence is a warning", () => {
    const text = inRoot('<Sequence>AlwaysFailure/><AlwaysSuccess _skipif="1"/></Sequence>', "<BehaviourTree/>");
    expect(load(text).warnings.map(({ code }) => code)).toEqual(["stray-text", "unknown-attribute", "unknown-element"]);
  });
});

describe("the main tree", () => {
  test("is the one asked for, else the one named, else the one that no other runs", () => {
    expect(load(inRoot("<AlwaysSuccess/>", tree("B")), { tree: "B" }).id).toBe("B");
    expect(load(inRoot("<AlwaysSuccess/>", tree("B"))).id).toBe("Main");
    expect(load(file(tree("A"), tree("B", '<SubTree ID="A"/>'))).id).toBe("B");
  });

  test("needs no ID", () => {
    expect(load(file("<BehaviorTree><AlwaysSuccess/></BehaviorTree>")).id).toBe("BehaviorTree_0");
  });
});

describe("a node that only shares its name with a built-in one", () => {
  const mocked = (text) => load(text, { standIn: new StandIns().standIn });

  test("gets a stand-in", () => {
    const model = '<TreeNodesModel><Action ID="Sleep"><input_port name="seconds"/></Action></TreeNodesModel>';
    expect(mocked(inRoot('<Sleep seconds="1"/>', model)).warnings).toEqual([]);
    expect(
      mocked(inRoot('<ForEach vector_in="{a}" out="{b}" index="{i}"><AlwaysSuccess/></ForEach>')).warnings,
    ).toEqual([]);
  });

  test("gets one too if its file is older than the built-in node", () => {
    expect(mocked(inRoot('<Sleep seconds="1"/>').replace('"4"', '"3"')).warnings).toEqual([]);
  });

  test("is told from a built-in one with a slip", () => {
    expect(errorsOf(() => mocked(inRoot('<ForEach itmes="{a}"><AlwaysSuccess/></ForEach>')))[0].code).toBe(
      "unknown-port",
    );
    expect(errorsOf(() => mocked(inRoot('<Sleep seconds="1"/>')))[0].code).toBe("unknown-port");
  });
});
