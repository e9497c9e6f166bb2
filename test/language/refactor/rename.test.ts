import { describe, expect, test } from "vitest";
import { rename } from "../../../src/language/refactor/index.ts";
import { file, models, oldFile, tree, withCursor } from "../symbols/support.ts";

async function renamed(files, name, options) {
  const { args, after } = await withCursor(files, options);
  return after(rename(...args, name));
}

/** Makes the text before and after from one, in which `[old|new]` marks each change. */
const side = (text, index) => text.replace(/\[(.*?)\|(.*?)\]/g, (...parts) => parts[index]);
const check = async (text, name) => expect(await renamed(side(text, 1), name)).toBe(side(text, 2).replace("‸", ""));

const main = (nodes) => tree("Main", `<Sequence>${nodes}</Sequence>`);
const GO = models('<Action ID="Go"><input_port name="target" default="{k}"/></Action>');

describe("renaming a key", () => {
  test.each([
    [
      "changes ports and scripts, and no text",
      file(main(`<A p="{‸[k|n]}" k="k"/><Script code="[k|n] := [k|n] &lt; 'k' .. kk"/>`)),
    ],
    ["spells out {=}", file(main('<A p="{‸[k|n]}" k="{[=|n]}"/><B k="[=|{n}]"/>'))],
    ["gives a port that a default filled", file(main('<A p="{‸[k|n]}"/><Go[| target="{n}"]/>'), GO)],
    ["keeps a subtree's other name", file(main('<SubTree ID="S" x="{‸[k|n]}"/>'), tree("S", '<A p="{x}" q="{k}"/>'))],
    [
      "follows the same name into a subtree, whose other uses keep their entries",
      file(
        main('<SubTree ID="S" [k|n]="{‸[k|n]}"/><SubTree ID="S" [k|n]="{=}"/><SubTree ID="S" [k|n]="5"/>'),
        tree("S", '<A p="{[k|n]}"/>'),
        tree("Other", '<SubTree ID="S" [k|n]="{[=|k]}"/>'),
        models('<SubTree ID="S"><input_port name="[k|n]"/></SubTree>'),
      ),
    ],
    [
      "stops at a subtree that has the new name",
      file(main('<SubTree ID="S" k="{‸[k|n]}"/>'), tree("S", '<A p="{k}" q="{n}"/>')),
    ],
    [
      "follows _autoremap and @",
      file(
        main('<SubTree ID="S" _autoremap="true"/><SubTree ID="T"/>'),
        tree("S", '<A p="{‸[k|n]}"/>'),
        tree("T", '<A p="{@[k|n]}" q="{k}"/>'),
      ),
    ],
    [
      "changes the default of a subtree's model",
      file(
        main('<A p="{‸[k|n]}"/><SubTree ID="S"/>'),
        tree("S", '<A p="{x}"/>'),
        models('<SubTree ID="S"><input_port name="x" default="{[k|n]}"/></SubTree>'),
      ),
    ],
    ["leaves an unrelated main tree alone", file(main('<A p="{‸[k|n]}"/>'), tree("Other", '<A p="{k}"/>'))],
    [
      "keeps the forms of format 3",
      oldFile(
        main('<SetBlackboard output_key="‸[k|n]"/><SubTree ID="S" x="[k|n]"/><A p="$\u007B[k|n]}"/>'),
        tree("S", "<A/>"),
      ),
    ],
  ])("%s", (_, text) => check(text, "n"));

  test("keeps a byte-order mark's offsets, line ends and quotes", async () => {
    const text = file(main("\r\n\t<Script code='a := 1;\r\n b := &#97;'/>\r\n<A p='{‸a}'/>"));
    expect(await renamed(`\uFEFF${text}`, "né")).toBe(
      text.replace("a :=", "né :=").replace("&#97;", "né").replace("‸a", "né"),
    );
  });

  test.each([
    ["n", main('<A p="{‸k}" q="{n}"/>'), "already has a key {n}"],
    ["n", main('<A p="{‸k}"/><SubTree ID="S" _autoremap="1"/>') + tree("S", '<A p="{n}"/>'), "already has a key {n}"],
    ["_n", main('<SubTree ID="S" _autoremap="1"/>') + tree("S", '<A p="{‸k}"/>'), "start with _"],
    ["name", main('<SubTree ID="S" k="1"/>') + tree("S", '<A p="{‸k}"/>'), 'no port can be called "name"'],
    ["a b", main('<A p="{‸k}"/>'), "cannot be a key"],
    ["a-b", main('<A _skipIf="‸k"/>'), "cannot name the key"],
    ["true", main('<A _skipIf="‸k"/>'), "cannot name the key"],
    ["n", main('<A p="{‸k}"/><Script code="{text}"/>'), "may use any key"],
    ["n", main('<A p="{‸k}"/><SubTree ID="Lost" _autoremap="1"/>'), "a tree that is not in the project"],
    ["n", main('<A p="{‸k}"/><Store output_key="k"/>'), "may be the key or just a text"],
    ["n", main('<A p="{‸goal}"/><GoalUpdated/>'), "Nav2's <GoalUpdated>"],
    ["n", main('<A p="{‸k}"/><B'), "a mistake in its XML"],
  ])("to %s is refused in %s", async (name, trees, reason) => {
    await expect(renamed(file(trees), name)).rejects.toThrow(reason);
  });

  test("that the program sets waits for the program", async () => {
    const text = file(main('<ScriptCondition code="‸k"/>'));
    await expect(renamed(text, "n", { given: ["k"] })).rejects.toThrow("The program sets {k}");
    expect(await renamed(text, "n", { given: ["n"] })).toContain('code="n"');
  });
});

describe("renaming a tree", () => {
  test("changes its ID, its uses, its model and the main tree's name", async () => {
    const trees = tree("‸[S|N]", "<A/>") + tree("T", '<SubTree ID="[S|N]" name="S"/>');
    await check(
      `<root BTCPP_format="4" main_tree_to_execute="[S|N]">${trees}${models('<SubTree ID="[S|N]"/>')}</root>`,
      "N",
    );
  });

  test("changes the tags that run it in format 3", () =>
    check(oldFile(main('<‸[S|N]></[S|N]><SubTreePlus ID="[S|N]"/><Action ID="[S|N]"/>'), tree("[S|N]", "<A/>")), "N"));

  test("leaves a tree of the same ID in an unrelated file", async () => {
    const own = file(main('<SubTree ID="S"/>'), tree("S", "<A/>"));
    const files = {
      "a/main.xml": file('<include path="lib.xml"/>', main('<SubTree ID="‸S"/>')),
      "a/lib.xml": file(tree("S", "<A/>")),
      "b/other.xml": own,
    };
    expect(Object.keys(await renamed(files, "N")).sort()).toEqual(["lib.xml", "main.xml"]);
  });

  test("is refused where a shared file runs whichever the main file has", async () => {
    const entry = (id) => file('<include path="../lib.xml"/>', main('<SubTree ID="Lib"/>'), tree(id, "<A/>"));
    const files = { "a/a.xml": entry("S"), "b/b.xml": entry("‸S"), "lib.xml": file(tree("Lib", '<SubTree ID="S"/>')) };
    await expect(renamed(files, "N")).rejects.toThrow("depending on the file that is loaded");
  });

  test.each([
    ["Main", "already has a tree"],
    ["A", "is a type of node"],
    ["Sequence", "built-in"],
    ["a b", "cannot be an ID"],
  ])("to %s is refused", async (name, reason) => {
    await expect(renamed(file(main('<SubTree ID="‸S"/>'), tree("S", "<A/>")), name)).rejects.toThrow(reason);
  });
});

describe("renaming a type or a port", () => {
  test("changes tags, IDs and models", () =>
    check(
      file(main('<‸[D|N]><Decorator ID="[D|N]"><DD name="D"/></Decorator></[D|N]>'), models('<Decorator ID="[D|N]"/>')),
      "N",
    ));

  test("keeps the keys that the port's name stood for", () =>
    check(
      file(
        main('<A ‸[p|n]="{[=|p]}"/><A [p|n]="1"/><A[| n="{p}"]/><B p="1"/>'),
        models('<Action ID="A"><input_port name="[p|n]" default="{=}"/></Action>'),
      ),
      "n",
    ));

  test.each([
    ["<‸Inverter/>", "N", "a built-in node"],
    ['<Repeat ‸num_cycles="1"/>', "n", "a built-in node"],
    ["<‸Spin/>", "N", "Nav2's"],
    ["<‸A/><B/>", "B", "already has a node"],
    ['<A ‸p="1"/><A q="1"/>', "q", "already a port"],
    ['<A ‸p="1"/>', "name", "cannot be a port"],
  ])("is refused in %s", async (nodes, name, reason) => {
    await expect(renamed(file(main(nodes)), name)).rejects.toThrow(reason);
  });

  test("is refused for a node of Nav2 whose model the project has", async () => {
    const model = models('<Decorator ID="RateController"><input_port name="hz"/></Decorator>');
    await expect(renamed(file(main('<RateController ‸hz="1"/>'), model), "n")).rejects.toThrow("Nav2's");
  });

  test("is refused while a file that has the name is broken", async () => {
    const files = { "main.xml": file(main("<‸Drive/>")), "other.xml": file(tree("Other", '<X a="<Drive/>')) };
    await expect(renamed(files, "N")).rejects.toThrow("other.xml has a mistake in its XML");
  });
});
