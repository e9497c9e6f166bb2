import { printable } from "../model/text.ts";
import { type Change, type FieldChange, fullLabelOf, SIGNS } from "./change.ts";

/** Gives a piece of text the look of a kind of change, of a heading or of the line numbers. */
export type Paint = (style: Change["kind"] | "heading" | "lines", text: string) => string;

const VERB_WIDTH = "+ extracted ".length;
/** Two values that are longer than this together stand one above the other. */
const SIDE_BY_SIDE = 60;
const DEEPEST_INDENT = 30;

function fieldLines({ name, old, new: now }: FieldChange, paint: Paint): string[] {
  const key = printable(name.replace(/^\((.*)\)$/, "$1"));
  const [before, after] = [old, now].map((text) => (text === undefined ? "" : printable(`"${text}"`)));
  if (before && after && before.length + after.length <= SIDE_BY_SIDE) {
    return [`${key}: ${paint("removed", before)} → ${paint("added", after)}`];
  }
  return [before && paint("removed", `- ${key}=${before}`), after && paint("added", `+ ${key}=${after}`)].filter(
    Boolean,
  );
}

function headingOf({ tree, subject }: Change): string {
  if (tree !== undefined) return `Tree ${tree}`;
  return subject === "comment" ? "Comments" : subject === "model" || subject === "port" ? "Models" : "File";
}

/** Changes as lines to read, each after its line in the old file and in the new one. It is safe on a terminal. */
export function renderChanges(changes: readonly Change[], paint: Paint = (_, text) => text): string {
  const lastLine = ({ old, new: now, below }: Change) =>
    Math.max(old?.line ?? 0, now?.line ?? 0, below?.at(-1)?.line ?? 0);
  const width = String(changes.reduce((most, change) => Math.max(most, lastLine(change)), 100)).length;
  const gutter = (old: number | string = "", now: number | string = "") =>
    paint("lines", `${String(old).padStart(width + 1)} ${String(now).padStart(width)}  `);
  const lines: string[] = [];
  let heading: string | undefined;
  for (const change of changes) {
    const { kind, subject, message, fields = [], below = [] } = change;
    if (heading !== headingOf(change)) {
      heading = headingOf(change);
      lines.push(gutter("old", "new") + paint("heading", printable(heading)));
    }
    const details = fields.flatMap((field) => fieldLines(field, paint));
    const verb = paint(kind, `${SIGNS[kind]} ${kind}`.padEnd(VERB_WIDTH));
    const detail = details.length === 1 ? `  ${details.pop()}` : "";
    lines.push(gutter(change.old?.line, change.new?.line) + verb + printable(message) + detail);
    for (const line of details) lines.push(gutter() + " ".repeat(VERB_WIDTH + 2) + line);
    for (const item of below) {
      const indent = SIGNS[kind].padEnd(VERB_WIDTH + 2 * Math.min(item.depth, DEEPEST_INDENT));
      const text = indent + printable(fullLabelOf(item, subject === "model" || undefined));
      lines.push((kind === "added" ? gutter("", item.line) : gutter(item.line)) + paint(kind, text));
    }
  }
  return lines.map((line) => `${line}\n`).join("");
}
