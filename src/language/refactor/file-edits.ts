import { attempt } from "../../model/diagnostic.ts";
import { SourceFile } from "../../model/source.ts";
import { applyEdits, type FileEdit, type Span, type TextEdit } from "../../model/text-edit.ts";
import { detectFormat } from "../../xml/detect-format.ts";
import { setAttributes } from "../../xml/edits/attributes.ts";
import { edited } from "../../xml/edits/changes.ts";
import { blankBefore } from "../../xml/edits/tokens.ts";
import { findAttribute, parseXml, type XmlElement } from "../../xml/parse.ts";
import type { Source } from "../sources.ts";
import { contentsOf } from "../symbols/trees.ts";
import { checkWellFormed, refuse } from "./refusals.ts";

export function sourceAfter(source: Source, edits: readonly TextEdit[]): Source {
  const text = applyEdits(source.root.file.text, edited(edits).edits);
  return { ...source, root: parseXml(new SourceFile(source.path, text)) };
}

/** A part of a file, after edits that all lie within it. It keeps the blanks before it, which tell its indentation. */
export function editedPart({ root }: Source, part: Span, edits: readonly TextEdit[]): string {
  const { text } = root.file;
  const from = part.start - blankBefore(text, part.start).length;
  const within = edited(edits).edits.map((edit) => ({ ...edit, start: edit.start - from, end: edit.end - from }));
  return applyEdits(text.slice(from, part.end), within);
}

/** Nodes for `replaceNode` or `addTree`, which would migrate a bare fragment that looks like format 3. */
export const verbatim = (xml: string) => `<root BTCPP_format="4">${xml}</root>`;

/** How a file that declares no format is read: alone, and under an includer of format 4. */
function readings(root: XmlElement): string {
  const read = (includer?: 4) => attempt([], () => detectFormat(root, includer));
  return [read(), read(4)].map((found) => `${found?.format} ${found?.isUnsure === true}`).join();
}

/** Declares a file's format, if the edits would change what its contents show. */
function keepFormat(source: Source, edits: readonly TextEdit[]): TextEdit[] {
  const { root, format } = source;
  if (findAttribute(root, "BTCPP_format") || readings(sourceAfter(source, edits).root) === readings(root)) return [];
  return setAttributes(root, root, [["BTCPP_format", String(format)]]);
}

/** In format 3, a leaf that has the name of a tree of its file runs that tree, unless it stands in it. */
export function checkSubtreeCount(source: Source, edits: readonly TextEdit[], added: number): void {
  const count = (file: Source) => contentsOf(file).trees.flatMap(({ subtrees }) => subtrees).length;
  if (source.format === 4 || count(sourceAfter(source, edits)) === count(source) + added) return;
  refuse(
    "A node here has the same name as a tree. In its new place it would mean something else. Rename that tree, or write its uses as <SubTree>.",
  );
}

/** Collects edits of several files, in any order. */
export class FileEdits {
  private readonly files = new Map<Source, TextEdit[]>();

  add(source: Source, edits: readonly TextEdit[]): this {
    if (edits.length > 0 && !this.files.has(source)) this.files.set(source, []);
    for (const edit of edits) this.files.get(source)?.push(edit);
    return this;
  }

  finish(): FileEdit[] {
    checkWellFormed(this.files.keys());
    return [...this.files].map(([source, edits]) => ({
      path: source.path,
      edits: edited([...edits, ...keepFormat(source, edits)]).edits,
    }));
  }
}
