import { SourceFile } from "../../../src/model/source.ts";
import { applyEdits } from "../../../src/xml/edits/index.ts";
import { nodesBelow } from "../../../src/xml/elements.ts";
import { attributeOf, parseXml } from "../../../src/xml/parse.ts";

export const parse = (text) => parseXml(new SourceFile("tree.xml", text));

/** Finds elements by their tag, ID or name. */
export const finder = (root) => (word) =>
  nodesBelow(root).find((each) => [each.tag, attributeOf(each, "ID"), attributeOf(each, "name")].includes(word));

/** The text after an operation, with `▸` before each selected element if `marks` is set. */
export function edit(text, operation, marks = false) {
  const root = parse(text);
  const { edits, selected } = operation(root, finder(root));
  const result = applyEdits(text, edits);
  return marks
    ? applyEdits(
        result,
        selected.map((start) => ({ start, end: start, text: "▸" })),
      )
    : result;
}

/** A file whose tree has these lines. */
export function file(lines, format = 4) {
  const body = lines.map((line) => (line ? `    ${line}\n` : "\n")).join("");
  return `<root BTCPP_format="${format}">\n  <BehaviorTree ID="Main">\n${body}  </BehaviorTree>\n</root>\n`;
}

/** A file on one line. */
export const flat = (body, format = 4) =>
  `<root BTCPP_format="${format}"><BehaviorTree ID="Main">${body}</BehaviorTree></root>`;

/** The lines of a Sequence with these lines in it. */
export const sequence = (...lines) => ["<Sequence>", ...lines.map((line) => line && `  ${line}`), "</Sequence>"];

export const kind = (id, category = "Action") => ({ id, category }) as never;
