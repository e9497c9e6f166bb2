import type { Description } from "../model/description.ts";
import { diagnostic } from "../model/diagnostic.ts";
import { SourceFile } from "../model/source.ts";
import { combine } from "./combine.ts";
import { type ReadOptions, readTreeFile } from "./tree-file.ts";

/** What goes with the text of a tree file. */
export interface TextOptions {
  /** The name to give the text in messages. */
  readonly file?: string;
  /** The texts of further trees and node models, and of the files that it includes: a list, or by their names. */
  readonly with?: readonly string[] | Readonly<Record<string, string>>;
}

function furtherSources(texts: TextOptions["with"] = []): SourceFile[] {
  return Object.entries(texts).map(([name, text]) => {
    if (typeof texts === "object" && typeof text === "string" && text.includes("<"))
      return new SourceFile(Array.isArray(texts) ? `<with ${name}>` : name, text);
    throw new TypeError('Here "with" takes the texts of files, as in with: [text]. For paths, use loadFile.');
  });
}

/** The trees in an XML text of format 3 or 4, as plain data. Throws a `LoadError` if nothing can be made of it. */
export function readXml(
  text: string,
  options: TextOptions & Pick<ReadOptions, "nodes" | "engineFormat"> = {},
): Description {
  const { nodes, engineFormat } = options;
  const entry = readTreeFile(new SourceFile(options.file ?? "<xml>", text), { nodes, engineFormat });
  const presumed = entry.includes.length > 0 ? entry.format : undefined;
  const further = furtherSources(options.with).map((source) => readTreeFile(source, { nodes, engineFormat, presumed }));
  // Further texts stand for the includes. If one is left out, the subtrees that it would bring are missing.
  const unfollowed = (further.length > 0 ? [] : entry.includes).map((include) => {
    const fix = 'Give its text in the option `with`, or use loadFile of "tickwood/node".';
    return diagnostic(
      "error",
      "missing-include",
      include,
      `This XML was given as text, so it cannot include "${include.path}". ${fix}`,
    );
  });
  return combine(entry, [further], { trees: [], models: [] }, unfollowed);
}
