import { memo, oncePer } from "../../model/collections.ts";
import { attempt } from "../../model/diagnostic.ts";
import { builtinModels } from "../../model/release-nodes.ts";
import { detectFormat, type Format } from "../detect-format.ts";
import { isSubtreeTag, nodesBelow, nodesOf, typeOf } from "../elements.ts";
import type { XmlElement } from "../parse.ts";
import type { Place } from "./places.ts";
import { blankBefore, hasBreak, lastLine } from "./tokens.ts";

/** How the lines around a place are written. */
export interface Lines {
  readonly lineEnd: string;
  readonly indent: string;
  /** What a child's indentation has more than its parent's. */
  readonly step: string;
}

/** Elements never change, so what is learnt from a file stays true as long as its root lives. */
const perFile = <T>(learn: (root: XmlElement) => T) => oncePer(learn);

/** Whether `vote` is true more often than false. */
function mostly(elements: readonly XmlElement[], vote: (element: XmlElement) => boolean | undefined): boolean {
  let lead = 0;
  for (const element of elements) {
    const isFor = vote(element);
    if (isFor !== undefined) lead += isFor ? 1 : -1;
  }
  return lead > 0;
}

const elementsOf = perFile((root) => nodesBelow(root, [root]));
const nodesIn = perFile(nodesOf);

export const formatOf = perFile((root): Format => attempt([], () => detectFormat(root).format) ?? 4);

/** The quote of an element's last attribute. */
export function ownQuote({ attributes, file }: XmlElement): string | undefined {
  return attributes.length > 0 ? file.text[attributes[attributes.length - 1].end - 1] : undefined;
}

export const quoteOf = perFile((root) =>
  mostly(elementsOf(root), (element) => (element.attributes.length > 0 ? ownQuote(element) === "'" : undefined))
    ? "'"
    : '"',
);

/** How an empty element ends. */
export const emptyEndOf = perFile((root) => {
  const { text } = root.file;
  const isSpaced = ({ closeOffset, end }: XmlElement) =>
    closeOffset < 0 && !hasBreak(blankBefore(text, end - 2)) ? text[end - 3] === " " : undefined;
  return mostly(elementsOf(root), isSpaced) ? " />" : "/>";
});

/** Groot writes the built-in nodes as tags, and all others with an ID. */
export const isBuiltin = (id: string) => builtinModels("btcpp-3.8").has(id) || builtinModels("btcpp-4.10").has(id);

/** Whether the file writes this type, or else others like it, as `<Action ID="Drive"/>`. */
export function prefersId(root: XmlElement, id: string): boolean {
  return preferences(root)(id);
}

const preferences = perFile((root) => memo((id: string) => mostlyHasId(root, id)));

function mostlyHasId(root: XmlElement, id: string): boolean {
  const nodes = nodesIn(root);
  const same = nodes.filter((node) => typeOf(node) === id);
  const builtin = isBuiltin(id);
  return mostly(same.length > 0 ? same : nodes, (node) => {
    const type = typeOf(node);
    return isSubtreeTag(type) || isBuiltin(type) !== builtin ? undefined : type !== node.tag;
  });
}

/** The indentation of an element that starts a line. */
export function ownIndent({ file, offset }: XmlElement): string | undefined {
  const blank = blankBefore(file.text, offset);
  return hasBreak(blank) || blank.length === offset ? lastLine(blank) : undefined;
}

function stepBelow(parent: XmlElement): string | undefined {
  if (parent.children.length === 0) return undefined;
  const [outer, inner] = [ownIndent(parent), ownIndent(parent.children[0])];
  return outer !== undefined && inner?.startsWith(outer) ? inner.slice(outer.length) : undefined;
}

const usualStep = perFile((root) => {
  const counts = new Map<string, number>();
  for (const element of elementsOf(root)) {
    const step = stepBelow(element);
    // Many files that are indented have their trees at the margin.
    if (step || (step === "" && element !== root)) counts.set(step, (counts.get(step) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? "  ";
});

const firstLineEnd = perFile((root) => /\r\n?|\n/.exec(root.file.text)?.[0] ?? "\n");

export function rootOf(place: Place): XmlElement {
  return place.parent ? rootOf(place.parent) : place.element;
}

/** The nearest element that starts the line on which this one stands, or one like it. */
function lineStarter({ element, parent }: Place): XmlElement {
  if (!parent || ownIndent(element) !== undefined) return element;
  const [first] = parent.element.children;
  return ownIndent(first) === undefined ? lineStarter(parent) : first;
}

export const indentAt = (place: Place) => ownIndent(lineStarter(place)) ?? "";

/** The lines at an element. */
export function linesAt(place: Place): Lines {
  const root = rootOf(place);
  const starter = lineStarter(place);
  const lineEnd = /\r\n?|\n/.exec(blankBefore(root.file.text, starter.offset))?.[0] ?? firstLineEnd(root);
  const indent = ownIndent(starter) ?? "";
  const usual = usualStep(root);
  // A file may have both tabs and spaces, or trees by several authors. One slip in it is no style, though.
  const [near, far] = [place.parent, place.parent?.parent].map((above) => above && stepBelow(above.element));
  const step = near && (near === far || near.includes("\t") !== usual.includes("\t")) ? near : usual;
  return { lineEnd, indent, step };
}
