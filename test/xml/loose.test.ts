import { describe, expect, test } from "vitest";
import { SourceFile } from "../../src/model/source.ts";
import { parseLoosely } from "../../src/xml/parse.ts";

const parse = (text) => parseLoosely(new SourceFile("a.xml", text));

function shape({ tag, attributes, children }) {
  const ports = attributes.map(({ name, value }) => ` ${name}=${value}`).join("");
  return `${tag}${ports}${children.length > 0 ? `(${children.map(shape).join(", ")})` : ""}`;
}

const around = (typed) => `<root>
  <BehaviorTree ID="Main">
    <Sequence>
      <A/>
      ${typed}
      <Sequence name="inner">
        <B x="a < b"/>
      </Sequence>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Next">
    <C y='1'/>
  </BehaviorTree>
</root>`;

const whole = (middle) =>
  `root(BehaviorTree ID=Main(Sequence(A, ${middle}Sequence name=inner(B x=a < b))), BehaviorTree ID=Next(C y=1))`;

const LAYOUTS = {
  indented: (text) => text,
  "with CRLF and tabs": (text) => text.replaceAll("\n", "\r\n").replaceAll("  ", "\t"),
  flat: (text) => text.replace(/\n */g, "\n"),
  "on one line": (text) => text.replace(/\n */g, ""),
};

describe.each(Object.entries(LAYOUTS))("in a file that is %s", (_, layOut) => {
  test.each([
    ["<Dri", "Dri, "],
    ["<Sequence", "Sequence, "],
    ["<Drive go", "Drive go=, "],
    ["<Drive goal=", "Drive goal=, "],
    ["<Drive goal=5/>", "Drive goal=5, "],
    ['<Drive goal="', "Drive goal=, "],
    ['<Drive goal="{ta', "Drive goal={ta, "],
    ["<Drive goal='{ta", "Drive goal={ta, "],
    ['<Drive goal="{ta/>', "Drive goal={ta, "],
    ['<Drive goal="{ta speed="1"/>', "Drive goal={ta speed=1, "],
    ['<Drive go speed="1"/>', "Drive go= speed=1, "],
    ['<Drive a="1" a="2"/>', "Drive a=1 a=2, "],
    ['<Script code="a ="', "Script code=a =, "],
    ["</Fallback>", ""],
    ["</", ""],
    ["<!-- note", ""],
  ])("%s leaves the rest of the tree as it is", (typed, middle) => {
    const { root, problem } = parse(layOut(around(typed)));
    expect(problem.code).toBe("bad-xml");
    expect(shape(root)).toBe(whole(middle));
  });
});

test.each([
  ["<Drive>", "Drive, "],
  ["<Sequence>", "Sequence, "],
  ["</Sequence>", ""],
  ["<Inverter>\n        <D/>", "Inverter(D), "],
  ["<Invert>\n        <D/>\n      </Inverter>", "Invert(D), "],
  ["<Inverter>\n        <D/>\n      </Inv", "Inverter(D), "],
  ['<Sequence name="a\n        <D/>\n      </Sequence>', "Sequence name=a(D), "],
])("indentation says what %j holds", (typed, middle) => {
  expect(shape(parse(around(typed)).root)).toBe(whole(middle));
});

test("a well-formed text has no problem, and an empty one has a root with no tag", () => {
  expect(parse(around("")).problem).toBeUndefined();
  expect(parse("").root).toMatchObject({ tag: "", offset: 0, end: 0, children: [] });
});

test("a fault after the tree changes nothing in it", () => {
  const text = around('<!-- <No/> --><D a="&lt;" b="x\n y">text<![CDATA[<c>]]></D>');
  const plain = (root) => JSON.parse(JSON.stringify(root, (key, value) => (key === "file" ? undefined : value)));
  expect(plain(parse(`<?xml version="1.0"?>${text}</x>`).root)).toEqual(
    plain(parse(`<?xml version="1.0"?>${text}`).root),
  );
});

test("wherever a text is cut, each element lies within its parent and after its sibling", () => {
  const text = around('<Drive goal="{target}"/><!-- note -->');
  function checkWithin(parent) {
    let last = parent.offset;
    for (const child of parent.children) {
      expect(child.offset).toBeGreaterThanOrEqual(last);
      last = child.end;
      checkWithin(child);
    }
    expect(parent.end).toBeGreaterThanOrEqual(last);
  }
  for (let cut = 0; cut < text.length; cut++) {
    checkWithin(parse(text.slice(0, cut)).root);
    checkWithin(parse(text.slice(0, cut) + text.slice(cut + 7)).root);
  }
});

test("tags that are never closed nest no deeper than the limit", () => {
  let depth = 0;
  for (let element = parse("<a>".repeat(50_000)).root; element; element = element.children[0]) depth++;
  expect(depth).toBeLessThan(2000);
});
