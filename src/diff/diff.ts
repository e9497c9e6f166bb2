import { CATEGORIES } from "../define/definition.ts";
import { attempt } from "../model/diagnostic.ts";
import { SourceFile } from "../model/source.ts";
import { builtinNodes } from "../nodes/index.ts";
import type { RenderOptions } from "../observe/render/layout.ts";
import { detectFormat } from "../xml/detect-format.ts";
import { fromFormat3 } from "../xml/migrate.ts";
import { attributeOf, type XmlElement } from "../xml/parse.ts";
import { readModels } from "../xml/read-models.ts";
import { parseRoot } from "../xml/tree-file.ts";
import type { Change } from "./change.ts";
import { Comparison } from "./comparison.ts";
import { itemOf } from "./elements.ts";
import { commentChanges, fileChanges } from "./file-changes.ts";
import { Forest } from "./forest.ts";
import { renderPicture } from "./picture.ts";
import { type Paint, renderChanges } from "./text.ts";
import { treeChanges } from "./tree-changes.ts";

/** What `diffXml` takes after the texts. */
export interface DiffOptions {
  /** The names to give the texts in messages. */
  readonly oldFile?: string;
  readonly newFile?: string;
}

/** How two versions of a tree file differ. */
export interface TreeDiff {
  /** Empty if both mean the same. */
  readonly changes: readonly Change[];
  /** What differs but changes nothing: the format, and comments. */
  readonly remarks: readonly Change[];
  /** The changes and remarks, as lines to read. `paint` may give their parts colours. */
  toText(paint?: Paint): string;
  /** The changed trees as an SVG document. */
  toSvg(options?: Pick<RenderOptions, "direction">): string;
}

/** Brings the versions to one format, if they have two, and says so. */
function alignFormats(old: XmlElement, now: XmlElement): Change[] {
  const [before, after] = [old, now].map((root) => attempt([], () => detectFormat(root).format));
  const [said, says] = [old, now].map((root) => attributeOf(root, "BTCPP_format"));
  const change = { kind: "changed", subject: "format", old: itemOf(old), new: itemOf(now) } as const;
  if (before !== undefined && after !== undefined && before !== after) {
    fromFormat3(before === 3 ? old : now, {});
    return [{ ...change, message: `format ${before} to ${after}. Both are compared in format 4` }];
  }
  return said === says
    ? []
    : [{ ...change, message: "root", fields: [{ name: "BTCPP_format", old: said, new: says }] }];
}

function categoriesIn(roots: readonly (XmlElement | undefined)[]): Map<string, string> {
  const models = roots
    .flatMap((root) => (root ? readModels(root) : []))
    .filter(({ category }) => category !== "SubTree");
  return new Map([
    ...builtinNodes.map(({ id, kind }) => [id, CATEGORIES[kind]] as const),
    ...models.map(({ id, category }) => [id, category] as const),
  ]);
}

/**
 * Compares two versions of a tree file, which need no definitions and need not load. An empty text stands for no file.
 * Throws a `LoadError` if a text is not well-formed, or is not a tree file.
 */
export function diffXml(oldText: string, newText: string, options: DiffOptions = {}): TreeDiff {
  const { oldFile = "<old>", newFile = "<new>" } = options;
  const sources = [new SourceFile(oldFile, oldText), new SourceFile(newFile, newText)] as const;
  const [old, now] = sources.map((source) => (source.text === "" ? undefined : parseRoot(source)));
  const format = old && now ? alignFormats(old, now) : [];
  const comparison = new Comparison(new Forest(old), new Forest(now));
  const inTrees = treeChanges(comparison);
  const outside = fileChanges(old, now, comparison.renamed);
  const isModel = ({ subject }: Change) => subject === "model" || subject === "port";
  const changes = [
    ...outside.filter((change) => !isModel(change)),
    ...inTrees.map(({ change }) => change),
    ...outside.filter(isModel),
  ];
  const comments = commentChanges(...sources);
  return {
    changes,
    remarks: [...format, ...comments],
    toText: (paint) => renderChanges([...format, ...changes, ...comments], paint),
    toSvg(drawing) {
      const title = (now ? newFile : oldFile).replace(/^.*[/\\]/, "");
      const categories = categoriesIn([old, now]);
      return renderPicture({ title, comparison, inTrees, outside: [...format, ...outside], categories }, drawing);
    },
  };
}
