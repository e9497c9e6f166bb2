import { SourceFile } from "../../model/source.ts";
import { applyEdits, offsetAfter } from "../../model/text-edit.ts";
import type { Format } from "../detect-format.ts";
import { typeOf } from "../elements.ts";
import type { Markup } from "../markup.ts";
import { attributeOf, findAttribute, parseXml, type XmlElement } from "../parse.ts";
import { changeValue } from "./attributes.ts";
import { amended, type Change, type Edited, edited } from "./changes.ts";
import { type Answer, neutralAnswer } from "./neutral-answer.ts";
import { nodeMarkup } from "./new-elements.ts";
import { childOf, locate, type Place } from "./places.ts";

const NAME = "switched off";

/** The decorators that never run their child, and the port that has their answer. */
const WRAPPERS = {
  3: { id: "BlackboardCheckInt", test: { value_A: "0", value_B: "1" }, port: "return_on_mismatch" },
  4: { id: "Precondition", test: { if: "false" }, port: "else" },
};

export function wrapperMarkup(root: XmlElement, format: Format, answer: Answer): Markup {
  const { id, test, port } = WRAPPERS[format];
  return nodeMarkup(root, { id, category: "Decorator" }, Object.entries({ name: NAME, ...test, [port]: answer }));
}

export function isWrapper(node: XmlElement): boolean {
  if (node.children.length !== 1 || attributeOf(node, "name") !== NAME) return false;
  const type = typeOf(node);
  // The second is what `migrate` makes of the wrapper of format 3.
  if (type === WRAPPERS[4].id) return ["false", "0 == 1"].includes(attributeOf(node, "if") ?? "");
  return type === WRAPPERS[3].id && attributeOf(node, "value_A") === "0" && attributeOf(node, "value_B") === "1";
}

/** For an element that switches a branch off, that branch: the node itself, or the one within a wrapper. */
export function switchedOffBranch(node: XmlElement): XmlElement | undefined {
  if (isWrapper(node)) return node.children[0];
  return attributeOf(node, "_skipIf")?.trim() === "true" ? node : undefined;
}

const formatOfWrapper = (wrapper: XmlElement) => (typeOf(wrapper) === WRAPPERS[3].id ? 3 : 4);

/** What each wrapper below a place should answer. They count as switched off one by one, in the file's order. */
function answersBelow(parent: Place, answers = new Map<XmlElement, Answer | undefined>()) {
  const isOff = (node: XmlElement) => answers.has(node) || switchedOffBranch(node) === node;
  for (const [index, child] of parent.element.children.entries()) {
    if (child.children.length === 0) continue;
    const place = childOf(parent, index);
    if (parent.depth > 0 && isWrapper(child)) {
      const answer = neutralAnswer(place, formatOfWrapper(child), isOff);
      answers.set(child, typeof answer === "string" ? answer : undefined);
    } else answersBelow(place, answers);
  }
  return answers;
}

/**
 * The result of changes to a tree's structure. A wrapper's answer depends on the nodes around it, so one that comes to
 * other surroundings gets the answer that is neutral there.
 */
export function restructured(root: XmlElement, changes: readonly Change[]): Edited {
  const result = edited(changes);
  const { name, text } = root.file;
  if (!text.includes(NAME) && !result.edits.some((edit) => edit.text.includes(NAME))) return result;
  const before = new Map<number | undefined, Answer | undefined>();
  for (const [{ offset }, answer] of answersBelow(locate(root, root)))
    before.set(offsetAfter(offset, result.edits), answer);
  const next = parseXml(new SourceFile(name, applyEdits(text, result.edits)));
  const mends = [...answersBelow(locate(next, next))].flatMap(([wrapper, answer]) => {
    const port = findAttribute(wrapper, WRAPPERS[formatOfWrapper(wrapper)].port);
    return port && answer && answer !== before.get(wrapper.offset) ? changeValue(next.file.text, port, answer) : [];
  });
  return mends.reduceRight(amended, result);
}
