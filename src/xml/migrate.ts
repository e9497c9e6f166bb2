import type { Definition } from "../define/definition.ts";
import type { NodeModel } from "../model/description.ts";
import { attempt, type Diagnostic, diagnostic, LoadError } from "../model/diagnostic.ts";
import { SourceFile } from "../model/source.ts";
import { detectFormat, type Format } from "./detect-format.ts";
import { rewrite } from "./edits/rewrite.ts";
import { nodesOf, setAttribute, treeIdsOf } from "./elements.ts";
import { rename } from "./format3/old-names.ts";
import { upgradeFormat3 } from "./format3/upgrade.ts";
import { attributeOf, childrenNamed, findAttribute, type XmlElement } from "./parse.ts";
import { readModels } from "./read-models.ts";
import { omittedPorts, toFormat4 } from "./to-format4.ts";
import { parseRoot } from "./tree-file.ts";

/** What `migrateXml` takes after the text. */
export interface MigrateOptions {
  /** The name to give the text in messages. */
  readonly file?: string;
  readonly nodes?: readonly Definition[];
  /** Hears of each slip in the file, and of what BehaviorTree.CPP 4 will refuse in the result or do differently. */
  readonly onWarning?: (warning: Diagnostic) => void;
}

interface Setting extends MigrateOptions {
  /** The format of the file's includers. */
  readonly presumed?: Format;
  /** The models of the file and of all that it draws in. */
  readonly models?: readonly NodeModel[];
}

/** BehaviorTree.CPP 4 wants each port of a subtree's model passed. One that was left out gets an entry that nothing else uses. */
function passOmittedPorts(root: XmlElement, models: readonly NodeModel[]): void {
  const main = attributeOf(childrenNamed(root, "BehaviorTree")[0] ?? root, "ID") ?? "";
  const prefix = `_unused_${main.replace(/\W/g, "")}_`;
  let count = 0;
  for (const [subtree, ports] of omittedPorts(nodesOf(root), models)) {
    const added = ports.map(({ name }) => ({ name, value: `{${prefix}${++count}}`, offset: subtree.offset, end: -1 }));
    subtree.attributes = [...subtree.attributes, ...new Map(added.map((port) => [port.name, port])).values()];
  }
}

/** Turns the elements of a file of format 3 into those of format 4. They keep their places in the text. */
export function fromFormat3(root: XmlElement, { nodes = [], models }: Setting): Diagnostic[] {
  const problems = [...upgradeFormat3(root, nodes).values()].flat();
  if (problems.some(({ severity }) => severity === "error")) throw new LoadError(problems);
  const trees = childrenNamed(root, "BehaviorTree");
  if (trees.length > 1) for (const [tree, id] of treeIdsOf(root)) setAttribute(tree, "ID", id);
  const known = models ?? readModels(root);
  const obstacles = toFormat4(trees, { definitions: nodes, models: known });
  passOmittedPorts(root, known);
  setAttribute(root, "BTCPP_format", "4");
  return problems.concat(
    obstacles.map(({ element, message }) => diagnostic("warning", "differs-in-cpp", element, message)),
  );
}

/** As `migrateXml`, for a file of whose surroundings more is known. */
export function migrateText(text: string, setting: Setting): { text: string; warnings: Diagnostic[] } {
  const source = new SourceFile(setting.file ?? "<xml>", text);
  const root = parseRoot(source);
  const { format, isUnsure } = detectFormat(root, setting.presumed);
  const warnings = format === 3 ? fromFormat3(root, setting) : [];
  if (format === 4) for (const element of nodesOf(root)) rename(element);
  if (isUnsure && format === 3) {
    const message =
      "Nothing shows this file's format. It is read as format 3, so the values without braces on its SubTrees become keys.";
    warnings.unshift(diagnostic("warning", "ambiguous-format", root, message));
  }
  if (!findAttribute(root, "BTCPP_format")) setAttribute(root, "BTCPP_format", "4");
  const byteOrderMark = text.slice(0, text.length - source.text.length);
  return { text: byteOrderMark + rewrite(root), warnings };
}

/** Whether a file that is read as format 3 would mean something else under an includer of format 4. */
export function dependsOnIncluder({ name, text }: SourceFile, nodes: readonly Definition[] | undefined): boolean {
  const [old, modern] = ([3, 4] as const).map((presumed) =>
    attempt([], () => migrateText(text, { file: name, nodes, presumed }).text),
  );
  return old !== modern;
}

/**
 * The text of a tree file in format 4, with its comments and layout as they were. A file that does not show its format
 * is taken for format 3, since that is what migrating it says.
 */
export function migrateXml(text: string, { file, nodes, onWarning }: MigrateOptions = {}): string {
  const migrated = migrateText(text, { file, nodes });
  for (const warning of migrated.warnings) onWarning?.(warning);
  return migrated.text;
}
