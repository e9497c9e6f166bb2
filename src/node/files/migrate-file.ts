import { realpathSync } from "node:fs";
import { type CheckOptions, checkDescription } from "../../check/check.ts";
import { attempt, type Diagnostic, LoadError, refuse } from "../../model/diagnostic.ts";
import { DECLARE, type Format } from "../../xml/detect-format.ts";
import { dependsOnIncluder, type MigrateOptions, migrateText } from "../../xml/migrate.ts";
import { findInclusions, type Inclusion } from "./includers.ts";
import { followIncludes } from "./includes.ts";
import { readText } from "./read-text.ts";
import { replaceFile } from "./replace-file.ts";
import { type SearchOptions, Workspace } from "./workspace.ts";

/** What `migrateFile` takes after the path. */
export type MigrateFileOptions = Pick<CheckOptions, "nodes" | "enums"> &
  Pick<MigrateOptions, "onWarning"> &
  SearchOptions;

/** Migrates files that may include each other. One that shows no format has that of its includers. */
export class Migration {
  /** The files, each before those that include it. */
  readonly paths: readonly string[];
  private readonly options: MigrateFileOptions;
  private readonly workspace: Workspace;
  /** As they were before anything was written. */
  private readonly inclusions: ReadonlyMap<string, readonly Inclusion[]>;

  /** A folder stands for the tree files in and below it. */
  constructor(named: readonly string[], options: MigrateFileOptions) {
    this.options = options;
    this.workspace = new Workspace(options);
    const paths = named.flatMap((path) => this.workspace.treeFilesAt(path));
    this.inclusions = findInclusions(paths, options.with ?? [], this.workspace);
    // A file includes more files than any file that it includes, so this count puts the included ones first.
    const ranks = new Map(paths.map((path) => [path, attempt([], () => this.includedBy(path).length) ?? 0]));
    this.paths = [...ranks].sort(([, a], [, b]) => a - b).map(([path]) => path);
  }

  /** A file's text in format 4. */
  textOf(path: string): string {
    const { text, warnings } = this.translate(path);
    for (const warning of warnings) this.options.onWarning?.(warning);
    return text;
  }

  /** Replaces a file once the result has loaded, and returns whether that changed it. Throws a `LoadError`. */
  write(path: string): boolean {
    const { text, warnings } = this.translate(path);
    if (text === readText(path)) return false;
    this.checkIncludes(path);
    const { diagnostics } = checkDescription(this.workspace.describe(path, text), this.options);
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    if (errors.length > 0) throw new LoadError(this.errorsAsWritten(path) ?? errors);
    replaceFile(path, text);
    this.workspace.forgetIncluded();
    for (const warning of warnings) this.options.onWarning?.(warning);
    return true;
  }

  private includedBy(path: string, presumed?: Format) {
    const entry = this.workspace.parse(path, readText(path), presumed);
    return followIncludes(entry, this.workspace, []);
  }

  /** The format in which a file's includers read it, if it has any. */
  private presumedFormat(path: string): Format | undefined {
    const [first, ...others] = this.inclusions.get(realpathSync.native(path)) ?? [];
    const other = others.find(({ format }) => format !== first.format);
    if (other === undefined) return first?.format;
    const readers = `${first.includer} reads it as format ${first.format}, while ${other.includer} reads it as format ${other.format}`;
    refuse("ambiguous-format", {}, `${path} declares no format, and ${readers}. ${DECLARE}`);
  }

  private translate(path: string): { text: string; warnings: readonly Diagnostic[] } {
    const text = readText(path);
    const presumed = this.presumedFormat(path);
    if (presumed === 4) return { text, warnings: [] };
    const models = attempt([], () => this.workspace.describe(path, text, 3).models);
    return migrateText(text, { file: path, nodes: this.options.nodes, presumed, models });
  }

  /** The file is left as it is, so its errors should point into it, in its own words. */
  private errorsAsWritten(path: string): Diagnostic[] | undefined {
    const { diagnostics } = checkDescription(this.workspace.describe(path, readText(path), 3), this.options);
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    return errors.length > 0 ? errors : undefined;
  }

  /** An included file that shows no format would change its meaning along with its includer. */
  private checkIncludes(path: string): void {
    if (this.workspace.parse(path, readText(path), 3).format === 4) return;
    for (const { source, root, format } of this.includedBy(path, 3)) {
      if (format === 4 || !dependsOnIncluder(source, this.options.nodes)) continue;
      const problem = `This file declares no format, and would be read as format 4 once ${path} is.`;
      refuse("ambiguous-format", root, `${problem} Migrate it first.`);
    }
  }
}

/**
 * Rewrites a tree file in format 4, and returns whether that changed it. If the result does not load, or cannot be
 * written, this throws a `LoadError` and leaves the file as it was. Nodes need no definitions.
 */
export function migrateFile(path: string, options: MigrateFileOptions = {}): boolean {
  return new Migration([path], options).write(path);
}
