import { isPortName, isTypeName } from "../../model/release.ts";
import { placeOf } from "../../xml/elements.ts";
import { attributeOf, childrenNamed, findAttribute, type XmlElement } from "../../xml/parse.ts";
import type { Refusals } from "./refusals.ts";
import type { WrittenFile, WrittenTree } from "./written-files.ts";

const NAME = String.raw`[A-Za-z_:\x80-\uffff][\w:.\x80-\uffff-]*`;
/** What its XML parser takes, piece by piece. That is stricter than ours in a few points. */
const MARKUP = new RegExp(
  String.raw`[^<]*<(?:${NAME}(?:\s*${NAME}\s*=\s*(?:"[^"]*"|'[^']*'))*\s*/?|/${NAME}\s*|!--.*?--|!\[CDATA\[.*?\]\]|![^>]*)>`,
  "sy",
);
const PORT_TAGS = ["input_port", "output_port", "inout_port"];
export const NAME_RULE = "Use only letters, digits, _ and -, and not the word Root.";

/** The `<SubTree>` entries of a file's models. */
export function subtreeModelsIn(root: XmlElement): XmlElement[] {
  return childrenNamed(root, "TreeNodesModel").flatMap((section) => childrenNamed(section, "SubTree"));
}

/** The ports of such an entry that the engine reads. */
export function modelPortsOf({ children }: XmlElement): XmlElement[] {
  return children.filter(({ tag }) => PORT_TAGS.includes(tag));
}

function checkNesting(element: XmlElement, level: number, refusals: Refusals): void {
  const { maxNesting } = refusals.release;
  if (level <= maxNesting) for (const child of element.children) checkNesting(child, level + 1, refusals);
  else
    refusals.inFile("too-deep", element, `This is nested more than ${maxNesting} deep`, "Move a part into a subtree.");
}

function checkMarkup({ file }: XmlElement, refusals: Refusals): void {
  const { text } = file;
  let end = /^(\s*<\?.*?\?>)*/s.exec(text)?.[0].length ?? 0;
  for (MARKUP.lastIndex = end; MARKUP.test(text); ) end = MARKUP.lastIndex;
  const tag = text.indexOf("<", end);
  const stray = text.slice(end).search(/[^ \t\r\n]/);
  if (stray < 0) return;
  const at = { file, offset: tag < 0 ? end + stray : tag };
  if (tag < 0) refusals.inFile("bad-xml", at, "The file ends with text", "Remove it.");
  else if (text[tag + 1] === "?")
    refusals.inFile("bad-xml", at, "This <?…?> is not the first thing in the file", "Move it to the top.");
  else {
    const fix = 'Remove a stray "<" or "/", and start each name with a letter.';
    refusals.inFile("bad-xml", at, "This tag is not well-formed XML", fix);
  }
}

function checkFormat(root: XmlElement, { release, problems }: Refusals): void {
  const declared = findAttribute(root, "BTCPP_format");
  if (Number.parseInt(declared?.value ?? "3", 10) === release.format) return;
  const fix =
    release.format === 3
      ? "Remove the attribute, or choose another target."
      : 'Write BTCPP_format="4" if that is right, or else convert it with tickwood migrate.';
  problems.add("warning", "other-format", declared ? placeOf(root, declared) : root, () => {
    const says = declared ? `declares the format "${declared.value}"` : "declares no format";
    return `The file ${says}, and ${release.name} reads it as format ${release.format}. ${fix}`;
  });
}

function checkModels(root: XmlElement, refusals: Refusals): void {
  const [, second] = childrenNamed(root, "TreeNodesModel");
  if (second) refusals.inFile("bad-model", second, "This is a second <TreeNodesModel>", "Join the two.");
  for (const model of refusals.release.readsSubtreeModels ? subtreeModelsIn(root) : []) {
    if (!findAttribute(model, "ID"))
      refusals.inFile("bad-model", model, "This model has no ID", "Add that of its tree.");
    for (const port of modelPortsOf(model)) {
      const name = attributeOf(port, "name");
      if (name === undefined) refusals.inFile("bad-model", port, "This port has no name", "Add one.");
      else if (
        refusals.release.checksNames &&
        (!isPortName(name) || /^_(autoremap|\w+If|while|post|on[A-Z]\w+)$/.test(name))
      ) {
        const fix =
          name[0] === "_" ? "Remove it." : 'Use letters, digits and _, start with a letter, and avoid "name" and "ID".';
        refusals.inFile("bad-name", port, `A subtree's model has a port called "${name}"`, fix);
      }
    }
  }
}

function checkTree({ id, element }: WrittenTree, root: XmlElement, refusals: Refusals): void {
  const { release, registry } = refusals;
  const { length } = element.children;
  if (length !== 1) {
    const fix = length === 0 ? "Give it one." : "Put them in a <Sequence> or another control.";
    refusals.inFile("child-count", element, `The tree "${id}" has ${length} nodes at its top`, fix);
  }
  if (!release.checksTreeIds) return;
  if (!attributeOf(element, "ID") && root.children.length > 1)
    refusals.inFile("missing-id", element, "This tree has no ID, and is not all that its file holds", "Add an ID.");
  else if (registry.find(id) || id === "SubTree")
    refusals.inFile("bad-name", element, `The tree "${id}" has the ID of a node`, "Rename the tree.");
  else if (release.checksNames && !isTypeName(id))
    refusals.inFile("bad-name", element, `A tree is called "${id}"`, NAME_RULE);
}

/** What a release asks of a file, apart from its nodes. */
export function checkFile({ root, trees }: WrittenFile, refusals: Refusals): void {
  checkMarkup(root, refusals);
  checkNesting(root, 1, refusals);
  if (trees.length > 0) checkFormat(root, refusals);
  checkModels(root, refusals);
  for (const tree of trees) checkTree(tree, root, refusals);
}
