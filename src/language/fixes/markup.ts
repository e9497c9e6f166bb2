import { SourceFile } from "../../model/source.ts";
import { applyEdits, type TextEdit } from "../../xml/edits/index.ts";
import { blankBefore, hasBreak } from "../../xml/edits/tokens.ts";
import { nodesBelow } from "../../xml/elements.ts";
import { readTag, scanTags, type Tag } from "../../xml/loose/tags.ts";
import { parseLoosely } from "../../xml/parse.ts";
import { ANY, type Offer, type Rule, rule, type Site } from "./rule.ts";

type Mend = readonly [title: string, ...edits: TextEdit[]];

const insert = (start: number, text: string): TextEdit => ({ start, end: start, text });
const dropped = (text: string, start: number, end: number): TextEdit => ({
  start: start - blankBefore(text, start).length,
  end,
  text: "",
});

function mendAttributes(text: string, { attributes }: Tag): Mend[] {
  return attributes.flatMap(({ name, offset, end, written }, index): Mend[] => {
    if (written === undefined) return [[`Give ${name} a value`, insert(end, '=""')]];
    if (written.quote === "") {
      const value = text.slice(written.start, end).replace(/^[‘’“”]|["'‘’“”]$/g, "");
      return [[`Put the value of ${name} in straight quotes`, { start: written.start, end, text: `"${value}"` }]];
    }
    if (written.end === end) return [[`Close the value of ${name}`, insert(end, written.quote)]];
    const isRepeated = attributes.findIndex((other) => other.name === name) < index;
    return isRepeated ? [[`Remove the second ${name}`, dropped(text, offset, end)]] : [];
  });
}

function mendTag(text: string, tag: Tag): Mend[] {
  const ends = tag.isFinished ? [] : tag.kind === "end" ? [">"] : ["/>", ">"];
  return [...mendAttributes(text, tag), ...ends.map((end): Mend => [`End the tag with ${end}`, insert(tag.end, end)])];
}

/** The loose parser has told by the indentation where each element that is never closed ends. */
function closeElements({ root }: Site, name: string): Mend[] {
  const { text } = root.file;
  return [root, ...nodesBelow(root)].flatMap(({ tag, offset, closeOffset, children, end }): Mend[] => {
    const start = tag === name && closeOffset < 0 ? readTag(text, offset) : undefined;
    if (start?.kind !== "start" || !start.isFinished) return [];
    if (children.length === 0) return [[`End <${tag}> with />`, insert(start.end - 1, "/")]];
    const line = /(\r\n?|\n)[ \t]*$/.exec(blankBefore(text, offset))?.[0] ?? /\r\n?|\n/.exec(text)?.[0];
    return [[`Add </${tag}>`, insert(end, `${hasBreak(text.slice(offset, end)) ? line : ""}</${tag}>`)]];
  });
}

/** The guesses that make the whole file valid; or else the first that gets the parser past this mistake. */
function working({ root, finding }: Site, mends: readonly Mend[]): Offer[] {
  const { name, text } = root.file;
  const tried = mends.slice(0, MOST_GUESSES).map(([title, ...edits]) => {
    const file = new SourceFile(name, applyEdits(text, edits));
    const { problem } = parseLoosely(file);
    const isPast = (problem?.line ?? 0) > file.position(Math.max(finding.start, edits[0].start)).line + 1;
    return { title, edit: () => edits, isWhole: problem === undefined, isPast };
  });
  const whole = tried.filter(({ isWhole }) => isWhole);
  return whole.length > 0 ? whole : tried.filter(({ isPast }) => isPast).slice(0, 1);
}

/** Each is tried by parsing the file. */
const MOST_GUESSES = 8;

function mendMarkup(site: Site): Offer[] {
  const { text } = site.root.file;
  const { start, message } = site.finding;
  // A quote that is missing is noticed some tags later.
  const tags = [...scanTags(text)].filter((piece): piece is Tag => "name" in piece && piece.offset <= start);
  const mends = tags.flatMap((tag) => mendTag(text, tag));
  const here = tags.at(-1);
  const open = /(?:with|Add) <\/(\S+)>/.exec(message)?.[1];
  if (open !== undefined) mends.push(...closeElements(site, open));
  if (here?.kind === "end" && start < here.end) {
    const { name, offset, nameOffset, end } = here;
    if (open !== undefined)
      mends.push([`Change </${name}> to </${open}>`, { start: nameOffset, end: nameOffset + name.length, text: open }]);
    mends.push([`Remove </${name}>`, dropped(text, offset, end)]);
  }
  if (message.includes("comment is never closed"))
    mends.push(["End the comment with -->", insert(start + text.slice(start).search(/[\r\n]|$/), " -->")]);
  return working(site, mends);
}

/** For a file that is not well-formed, where no other edit is safe. */
export const MARKUP_RULES: readonly Rule[] = [rule("bad-xml", ANY, mendMarkup)];
