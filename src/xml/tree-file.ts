import { showValue } from "../blackboard/literals.ts";
import type { Definition } from "../define/definition.ts";
import type { Located, NodeCategory, NodeModel, TreeDescription } from "../model/description.ts";
import { type Diagnostic, diagnostic, refuse } from "../model/diagnostic.ts";
import { MAX_BYTES } from "../model/limits.ts";
import type { SourceFile } from "../model/source.ts";
import { didYouMean } from "../model/suggest.ts";
import { type Detection, detectFormat, type Format } from "./detect-format.ts";
import { CATEGORIES, MAIN_TREE, treeIdsOf } from "./elements.ts";
import type { UnsureTree } from "./format3/bare-words.ts";
import { rename } from "./format3/old-names.ts";
import { upgradeFormat3 } from "./format3/upgrade.ts";
import { EXPORTED, withRank } from "./model-rank.ts";
import { interned } from "./names.ts";
import { attributeOf, findAttribute, parseXml, type XmlElement } from "./parse.ts";
import { readModels } from "./read-models.ts";

/** An `<include>`. */
export interface Include extends Located {
  readonly path: string;
  readonly rosPackage?: string;
}

/** One file, with its includes not yet followed. */
export interface TreeFile {
  readonly source: SourceFile;
  readonly root: Located;
  /** The format in which it was written. */
  readonly format: Format;
  /** Its `main_tree_to_execute`. */
  readonly main: string | undefined;
  readonly trees: readonly TreeDescription[];
  readonly models: readonly NodeModel[];
  readonly includes: readonly Include[];
  readonly diagnostics: readonly Diagnostic[];
}

export interface ReadOptions {
  /** The format of a file that neither declares nor shows one. */
  readonly presumed?: Format;
  /** Read it as the BehaviorTree.CPP of this format does, whatever it declares. */
  readonly engineFormat?: Format;
  readonly nodes?: readonly Definition[];
  /** Those from code, which outrank the file's own. */
  readonly models?: readonly NodeModel[];
}

const SECTIONS = ["BehaviorTree", "TreeNodesModel", "include"];

function checkText(element: XmlElement, problems: Diagnostic[]): void {
  if (element.text === "") return;
  const message = `<${element.tag}> holds the text ${showValue(element.text.trim())}, which does nothing. Is a "<" or "<!--" missing?`;
  problems.push(diagnostic("warning", "stray-text", element, message));
}

/** Makes a harmless node of an element that is none, so that the rest of the tree is still checked. */
function neutralize(element: XmlElement): void {
  element.id = element.children.length > 0 ? "Sequence" : "AlwaysSuccess";
  element.attributes = [];
}

function readExplicitForm(element: XmlElement, problems: Diagnostic[]): void {
  const { tag } = element;
  const id = findAttribute(element, "ID");
  if (id?.value) {
    element.id = id.value;
    element.category = tag as NodeCategory;
    element.attributes = element.attributes.toSpliced(element.attributes.indexOf(id), 1);
  } else {
    problems.push(diagnostic("error", "missing-id", element, `<${tag}> needs an ID, as in <${tag} ID="Name">.`));
    neutralize(element);
  }
}

function readChildren(parent: XmlElement, problems: Diagnostic[]): void {
  checkText(parent, problems);
  for (const element of parent.children) {
    if (element.format !== 3) rename(element, problems);
    if (CATEGORIES.has(element.tag)) readExplicitForm(element, problems);
    else element.id = element.tag;
    readChildren(element, problems);
  }
}

function readTree(element: XmlElement, id: string, diagnostics: Diagnostic[] = []): TreeDescription {
  const { children, file, offset } = element;
  readChildren(element, diagnostics);
  if (children.length === 1) return { id, root: children[0], diagnostics, file, offset };
  const fix = children.length === 0 ? "Give it one." : "Put them in a <Sequence> or another control.";
  const message = `The tree "${id}" has ${children.length} nodes at its top, but needs exactly one. ${fix}`;
  diagnostics.push(diagnostic("error", "child-count", element, message));
  neutralize(element);
  return { id, root: element, diagnostics, file, offset };
}

/** The `<root>` of a tree file. */
export function parseRoot(source: SourceFile, ignoresRest = false): XmlElement {
  if (source.text.length > MAX_BYTES) refuse("too-large", {}, `${source.name} is larger than the limit of 32 MB.`);
  const root = parseXml(source, ignoresRest);
  if (root.tag === "root") return root;
  refuse("bad-root", root, `A tree file starts with <root BTCPP_format="4">, but this one starts with <${root.tag}>.`);
}

/** Reads one file of either format. Throws a `LoadError` if nothing can be made of it. */
export function readTreeFile(source: SourceFile, options: ReadOptions = {}): TreeFile {
  const { engineFormat } = options;
  const root = parseRoot(source, engineFormat !== undefined);
  const { format, isUnsure }: Detection = engineFormat
    ? { format: engineFormat }
    : detectFormat(root, options.presumed);
  const diagnostics: Diagnostic[] = [];
  const problems = format === 3 ? upgradeFormat3(root, options.nodes, options.models) : undefined;
  const trees: UnsureTree[] = [];
  const includes: Include[] = [];
  const ids = treeIdsOf(root);
  for (const element of root.children) {
    const { tag, offset } = element;
    if (tag === "BehaviorTree") {
      const id = interned(ids.get(element) as string);
      const tree = readTree(element, id, problems?.get(element));
      trees.push(isUnsure ? { ...tree, isUnsure } : tree);
    } else if (tag === "include") {
      const path = attributeOf(element, "path");
      if (path) includes.push({ path, rosPackage: attributeOf(element, "ros_pkg"), file: source, offset });
      else diagnostics.push(diagnostic("error", "missing-include", element, '<include> needs a path="…".'));
    } else if (tag !== "TreeNodesModel") {
      const fix = didYouMean(tag, SECTIONS) || " Nodes belong in a <BehaviorTree>.";
      diagnostics.push(diagnostic("warning", "unknown-element", element, `<${tag}> means nothing in <root>.${fix}`));
    }
  }
  const main = attributeOf(root, MAIN_TREE) || undefined;
  const at = { file: source, offset: root.offset };
  const isExport = trees.length + includes.length === 0 && !source.name.endsWith(".btproj");
  const models = isExport ? withRank(readModels(root), EXPORTED) : readModels(root);
  return { source, root: at, format, main, trees, models, includes, diagnostics };
}
