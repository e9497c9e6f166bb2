import { expect, test } from "vitest";
import { setAttributeText } from "../../../src/xml/edits/index.ts";
import { edit, finder, flat, parse } from "./editing.ts";

const set = (node, name, value) => edit(flat(node), (root, the) => setAttributeText(root, the("A"), name, value));

test.each([
  ["<A />", "x", "a > b & c", '<A x="a > b &amp; c" />'],
  ['<A y="&gt;"/>', "x", "a > b", '<A y="&gt;" x="a &gt; b"/>'],
  ["<A y='1'/>", "x", `it's "so"`, `<A y='1' x='it&apos;s "so"'/>`],
  ['<A y="1"\r\n   z="2"/>', "x", "3", '<A y="1"\r\n   z="2"\r\n   x="3"/>'],
  ['<A x = "a && b < 1"/>', "x", "c && b < 1 && d", '<A x = "c && b < 1 && d"/>'],
  ['<A x="a &amp;&amp; &#66; && a"/>', "x", "z && B && z", '<A x="z &amp;&amp; &#66; && z"/>'],
  ['<A x="a;\r\n  b"/>', "x", "a;\n  b;\n  c", '<A x="a;\r\n  b;\r\n  c"/>'],
  ['<A x="a"/>', "x", "a;\nb", '<A x="a;&#10;b"/>'],
  ['<A x="&lt"/>', "x", "&lt;", '<A x="&amp;lt;"/>'],
  ['<A x="1" y="2"/>', "x", undefined, '<A y="2"/>'],
  ['<A x="1"\n   y="2"/>', "x", undefined, '<A y="2"/>'],
  ['<A w="0"\n   x="1" y="2"/>', "x", undefined, '<A w="0"\n   y="2"/>'],
  ['<A w="0"\n   x="1" />', "x", undefined, '<A w="0" />'],
  ["<A/>", "x", undefined, "<A/>"],
])("%j with %s set to %j is %j", (before, name, value, after) => {
  expect(set(before, name, value)).toBe(flat(after));
});

test("the edit spans only the characters that differ", () => {
  const root = parse(flat('<A x="a &lt; 🤖 &lt; c"/>'));
  const start = root.file.text.indexOf("🤖");
  expect(setAttributeText(root, finder(root)("A"), "x", "a < 🤗 < c").edits).toEqual([
    { start, end: start + 2, text: "🤗" },
  ]);
});

test("what XML forbids is refused", () => {
  expect(() => set("<A/>", "my port", "1")).toThrow(/cannot be a name/);
  expect(() => set("<A/>", "x", "a\u001Bb")).toThrow(/U\+001B/);
});
