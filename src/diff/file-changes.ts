import { groupBy } from "../model/collections.ts";
import type { SourceFile } from "../model/source.ts";
import { tokensIn } from "../xml/edits/tokens.ts";
import { CATEGORIES, MAIN_TREE } from "../xml/elements.ts";
import { attributeOf, findAttribute, type XmlElement } from "../xml/parse.ts";
import { type Change, fieldChanges, fullLabelOf, type Item } from "./change.ts";
import { fieldsOf, itemOf, withSingleBlanks } from "./elements.ts";
import { TREE } from "./forest.ts";

/** An element outside the trees. Their order means nothing, so they are paired by their subject and ID. */
interface Part {
  readonly subject: Change["subject"];
  readonly id: string;
  readonly fields: Map<string, string>;
  readonly element: XmlElement;
}

function partOf(element: XmlElement): Part {
  const { tag } = element;
  const [subject, key] =
    tag === "include"
      ? (["include", "path"] as const)
      : CATEGORIES.has(tag)
        ? (["model", "ID"] as const)
        : ([tag.endsWith("_port") ? "port" : "element", "name"] as const);
  if (subject === "element") return { subject, id: tag, fields: fieldsOf(element), element };
  const fields = fieldsOf(element, key);
  // A port's description may stand in either place.
  const text = fields.get("(text)");
  if (subject === "port" && text !== undefined && !fields.has("description"))
    fields.set("description", text).delete("(text)");
  return { subject, id: attributeOf(element, key) ?? "", fields, element };
}

function partsIn(parent: XmlElement | undefined): Part[] {
  const children = parent?.children.filter(({ tag }) => tag !== TREE) ?? [];
  return children.flatMap((child) => (child.tag === "TreeNodesModel" ? child.children : child)).map(partOf);
}

function partItem({ subject, id, fields, element }: Part): Item {
  const hasKinds = subject === "model" || subject === "port";
  return itemOf(element, { id, category: hasKinds ? element.tag : undefined, fields });
}

function belowOf(element: XmlElement, depth = 1): NonNullable<Change["below"]> {
  return partsIn(element).flatMap((part) => [{ ...partItem(part), depth }, ...belowOf(part.element, depth + 1)]);
}

/** Pairs the members of two lists that have one key, in order. A member may be left without a partner. */
function pairUp<T>(olds: readonly T[], nows: readonly T[], keyOf: (member: T) => string): [old?: T, now?: T][] {
  const waiting = groupBy(olds.toReversed(), keyOf);
  const pairs = nows.map((now): [T | undefined, T] => [waiting.get(keyOf(now))?.pop(), now]);
  const kept = new Set(pairs.map(([old]) => old));
  return [...olds.filter((old) => !kept.has(old)).map((old): [T] => [old]), ...pairs];
}

function partChanges(before: XmlElement | undefined, after: XmlElement | undefined, owner = ""): Change[] {
  return pairUp(partsIn(before), partsIn(after), ({ subject, id }) => `${subject} ${id}`).flatMap(
    ([old, now]): Change[] => {
      const part = (now ?? old) as Part;
      const { subject, id, element } = part;
      const items = () => ({ old: old && partItem(old), new: now && partItem(now) });
      if (!old || !now) {
        const below = belowOf(element);
        const message = `${subject === "port" ? "" : `${subject} `}${fullLabelOf(partItem(part), true)}${owner}`;
        return [
          {
            kind: now ? "added" : "removed",
            subject,
            message,
            ...items(),
            below: below.length > 0 ? below : undefined,
          },
        ];
      }
      const fields = fieldChanges(old.fields, now.fields);
      if (old.element.tag !== element.tag)
        fields.unshift({ name: "(category)", old: old.element.tag, new: element.tag });
      const inner = partChanges(old.element, element, owner || ` of ${id}`);
      if (fields.length === 0) return inner;
      return [{ kind: "changed", subject, message: `${subject} ${id}${owner}`, ...items(), fields }, ...inner];
    },
  );
}

function itemAt(file: SourceFile, offset: number, id: string): Item {
  const { line, column } = file.position(offset);
  return { id, line, column, attributes: {} };
}

function mainOf(root: XmlElement | undefined): Item | undefined {
  const main = root && findAttribute(root, MAIN_TREE);
  return main?.value ? itemAt((root as XmlElement).file, main.offset, main.value) : undefined;
}

function mainChanges(old: Item | undefined, now: Item | undefined, renamed: ReadonlyMap<string, string>): Change[] {
  if (old?.id === now?.id || (old && now && renamed.get(old.id) === now.id)) return [];
  const kind = !old ? "added" : now ? "changed" : "removed";
  const message = old && now ? `the main tree from ${old.id} to ${now.id}` : `${MAIN_TREE}="${(old ?? now)?.id}"`;
  return [{ kind, subject: "main", message, old, new: now }];
}

/** What differs outside the trees: the main tree, includes, models, and whatever else the file holds. */
export function fileChanges(
  old: XmlElement | undefined,
  now: XmlElement | undefined,
  renamed: ReadonlyMap<string, string>,
): Change[] {
  const [before, after] = [old, now].map((root) => (root ? fieldsOf(root, MAIN_TREE, "BTCPP_format") : new Map()));
  const fields = fieldChanges(before, after);
  const [oldRoot, newRoot] = [old, now].map((root) => root && itemOf(root));
  const rootChange: Change = {
    kind: "changed",
    subject: "element",
    message: "root",
    old: oldRoot,
    new: newRoot,
    fields,
  };
  return [
    ...mainChanges(mainOf(old), mainOf(now), renamed),
    ...(fields.length > 0 ? [rootChange] : []),
    ...partChanges(old, now),
  ];
}

function commentsIn(file: SourceFile): Item[] {
  const { text } = file;
  const tokens = text.includes("<!--") ? tokensIn(text, { start: 0, end: text.length }) : [];
  return tokens
    .filter(({ kind }) => kind === "comment")
    .map(({ start, end }) => itemAt(file, start, withSingleBlanks(text.slice(start + 4, end - 3))));
}

/** The comments that came or went. */
export function commentChanges(before: SourceFile, after: SourceFile): Change[] {
  return pairUp(commentsIn(before), commentsIn(after), ({ id }) => id).flatMap(([old, now]): Change[] => {
    const message = `<!-- ${(old ?? now)?.id} -->`;
    return old && now ? [] : [{ kind: now ? "added" : "removed", subject: "comment", message, old, new: now }];
  });
}
