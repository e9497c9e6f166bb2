import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { diffXml, migrateXml } from "../../src/analysis/index.ts";
import { attempt } from "../../src/model/diagnostic.ts";
import { EDITS, edited, randomTree, seeded } from "../model/known-edits.ts";
import { hasShared, shared } from "../support/shared.ts";

const tree = (id, body) => `<BehaviorTree ID="${id}">${body}</BehaviorTree>`;
const root = (body, attributes = 'BTCPP_format="4"') => `<root ${attributes}>${body}</root>`;
const main = (body, more = "") => root(tree("Main", `<Sequence>${body}</Sequence>`) + more);
const said = (old, now) =>
  diffXml(old, now).changes.map(({ kind, message, fields = [] }) =>
    [kind, message, ...fields.map((field) => `${field.name}:${field.old ?? ""}>${field.new ?? ""}`)].join(" "),
  );

describe("it is no change", () => {
  const old = main('<Drive goal="a&amp;b" speed="1"/><Script code="a:=1; b:=2"/>');
  test.each([
    [
      "to reorder attributes, or to quote them otherwise",
      old.replace('goal="a&amp;b" speed="1"', "speed='1' goal='a&#38;b'"),
    ],
    ["to write the long form", old.replace(/<Drive(.*?)\/>/, '<Action ID="Drive"$1></Action>')],
    ["to indent, with any line ends", `\uFEFF<?xml version="1.0"?>\r\n${old.replaceAll("><", ">\r\n\t<")}`],
    ["to break a script into lines", old.replace("; b", ";\n    b")],
  ])("%s", (_, now) => expect(diffXml(old, now)).toMatchObject({ changes: [], remarks: [] }));

  test("to reorder trees, includes and models", () => {
    const parts = [tree("A", "<X/>"), tree("B", "<Y/>"), '<include path="a"/>', '<include path="b"/>'];
    expect(said(root(parts.join("")), root(parts.toReversed().join("")))).toEqual([]);
  });

  test("to add a comment, which is a remark", () => {
    const { changes, remarks } = diffXml(
      main('<A x="<!-- no -->"/>'),
      main('\n<!-- why\n  so --><A x="<!-- no -->"/>'),
    );
    expect(changes).toEqual([]);
    expect(remarks).toMatchObject([{ kind: "added", subject: "comment", new: { id: "why so", line: 2 } }]);
  });

  test("to migrate, though it is one to change only the declared format", () => {
    const body = tree("Main", '<SequenceStar><SubTree ID="Go" to="goal"/></SequenceStar>');
    const old = root(body, 'BTCPP_format="3"');
    expect(diffXml(old, migrateXml(old))).toMatchObject({ changes: [], remarks: [{ subject: "format" }] });
    expect(said(old, root(body))).toContain("changed SubTree Go to:{goal}>goal");
  });
});

test.each([
  ["<A/>", '<A/><F><B x="1"/></F>', ["added F, after A in Sequence"]],
  ['<A/><B x="1"/>', "<A/>", ['removed B x="1", from Sequence']],
  ['<A x="1" y="2"/>', '<A x="3" z="4"/>', ["changed A x:1>3 y:2> z:>4"]],
  ["<Script code=\"a:='x y'\"/>", "<Script code=\"a:='x  y'\"/>", ["changed Script code:a:='x y'>a:='x  y'"]],
  ['<A name="a"/>', '<A name="b"/>', ['changed A "b" name:a>b']],
  ["<F><A/></F>", "<G><A/></G>", ["changed G (type):F>G"]],
  ['<Action ID="A"/>', '<Condition ID="A"/>', ["changed A (category):Action>Condition"]],
  ["<A/>", '<SubTree ID="A"/>', ["changed SubTree A (category):>SubTree"]],
  ['<SubTree ID="A" x="1"/>', '<SubTree ID="B" x="1"/>', ["changed SubTree B ID:A>B"]],
  ["<A/>", "<A>oops</A>", ["changed A (text):>oops"]],
  ["<A/><B/><C/>", "<C/><A/><B/>", ["moved C: now first in Sequence"]],
  ["<F><A/><B/></F><C/>", "<F><A/></F><C/><B/>", ["moved B: now after C in Sequence, from F"]],
  ["<A/><B/><C/>", '<R n="3"><A/><B/></R><C/>', ['wrapped A and B in R n="3"']],
  ["<I><A/></I><B/>", "<A/><B/>", ["unwrapped A from I"]],
  ["<A/><B/>", "<F><A/><C/></F><B/>", ["wrapped A in F", "added C, after A in F"]],
  ["<W/><W/><W/>", "<W/><W/>", ["removed W, from Sequence"]],
])("%s to %s", (old, now, expected) => expect(said(main(old), main(now))).toEqual(expected));

describe("subtrees", () => {
  const branch = '<F><A/><B x="{k}"/></F>';
  const [inPlace, called] = [`<C/>${branch}`, '<C/><SubTree ID="Sub"/>'];
  const sub = tree("Sub", branch);

  test("a branch goes into a new tree, and comes out of it", () => {
    expect(said(main(inPlace), main(called, sub))).toEqual(["extracted F into SubTree Sub", "added tree Sub"]);
    expect(said(main(called, sub), main(inPlace))).toEqual(["inlined SubTree Sub as F", "removed tree Sub"]);
  });

  test("several siblings go into one", () => {
    const now = main('<SubTree ID="Sub"/><C/>', tree("Sub", "<Sequence><A/><B/></Sequence>"));
    expect(said(main("<A/><B/><C/>"), now)).toEqual(["extracted A and B into SubTree Sub", "added tree Sub"]);
  });

  test("a copy of a tree that stays is inlined, with what differs in it", () => {
    const now = main(inPlace.replace("{k}", "{j}"), sub);
    expect(said(main(called, sub), now)).toEqual(["inlined SubTree Sub as F", "changed B x:{k}>{j}"]);
  });

  test("a tree is renamed along with its calls", () => {
    const old = main(called, sub).replace("<root", '<root main_tree_to_execute="Main"');
    const now = old.replaceAll('"Sub"', '"Part"').replaceAll('"Main"', '"Top"');
    expect(said(old, now)).toEqual(["renamed tree Main to Top", "renamed tree Sub to Part"]);
  });

  test("a tree that has little of one that is gone is not that one renamed", () => {
    const [old, now] = [tree("P", "<F><A/><B/></F>"), tree("Q", '<F><X x="1"/><Y y="1"/></F>')];
    expect(said(main("<C/>", old), main("<C/>", now))).toEqual(["added tree Q", "removed tree P"]);
  });
});

test("the main tree, includes, models and unknown elements count", () => {
  const file = (id, path, port, more) =>
    root(
      `<include path="${path}"/><TreeNodesModel><Action ID="D">${port}</Action></TreeNodesModel>${more}`,
      `main_tree_to_execute="${id}"`,
    );
  expect(
    said(
      file("A", "a", '<input_port name="p"/>', ""),
      file("B", "b", '<output_port name="p">Where</output_port>', "<Note/>"),
    ),
  ).toEqual([
    "changed the main tree from A to B",
    "removed include a",
    "added include b",
    "added element Note",
    "changed port p of D (category):input_port>output_port description:>Where",
  ]);
});

test("the text has the lines of both files, and nothing that a terminal would obey", () => {
  const text = diffXml(main('\n<A x="1"/>'), main('\n<F>\n<B y="&#27;[2J"/></F>\n<A x="2"/>')).toText();
  expect(text.split("\n")).toEqual([
    " old new  Tree Main",
    "       2  + added     F, first in Sequence",
    '       3  +             B y="\\u001b[2J"',
    '   2   4  ~ changed   A  x: "1" → "2"',
    "",
  ]);
});

test("the picture says each change in words, folds the rest, and keeps text as text", () => {
  const same = "<S1/><S2/><S3/><S4/>";
  const svg = diffXml(main(`<A x="1"/>${same}<Gone g="1"/>`), main(`<A x="&lt;script>"/>${same}`)).toSvg();
  for (const words of ["~ changed", "- x=1", "+ x=&lt;script&gt;", "- removed", "… 2 unchanged"])
    expect(svg).toContain(`>${words}<`);
  expect(svg).not.toContain("S2");
});

test("any edits that change the text give a change, and none gives none", () => {
  const random = seeded(11);
  const kinds = Object.keys(EDITS);
  const xml = ({ id, name, attributes, children }) =>
    `<${id}${name === id ? "" : ` name="${name}"`}${attributes.map(([key, text]) => ` ${key}="${text}"`).join("")}>${children.map(xml).join("")}</${id}>`;
  for (let round = 0; round < 400; round++) {
    const before = randomTree(random, 2 + random(15));
    const after = edited(
      before,
      Array.from({ length: random(5) }, () => kinds[random(kinds.length)]),
      random,
    );
    const found = diffXml(main(xml(before)), main(xml(after)));
    expect(found.changes.length > 0).toBe(xml(before) !== xml(after));
    expect(found.toSvg().includes("No change")).toBe(xml(before) === xml(after));
  }
});

test.skipIf(!hasShared)("each real file is the same as its migration", () => {
  const paths = readdirSync(shared("corpus"), { recursive: true, encoding: "utf8" }).filter((path) =>
    path.endsWith(".xml"),
  );
  const differing = paths.filter((path) => {
    const text = readFileSync(shared(`corpus/${path}`), "utf8");
    const migrated = attempt([], () => migrateXml(text));
    return migrated !== undefined && diffXml(text, migrated).changes.length > 0;
  });
  expect(differing).toEqual([]);
});
