import { readFileSync, realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import type { Definition } from "../../define/definition.ts";
import type { Description, Located, NodeModel } from "../../model/description.ts";
import { attempt, type Diagnostic, demote } from "../../model/diagnostic.ts";
import { MAX_BYTES } from "../../model/limits.ts";
import { releaseFor } from "../../model/release.ts";
import { SourceFile } from "../../model/source.ts";
import type { Target } from "../../model/target.ts";
import { combine, type Stock, stockOf } from "../../xml/combine.ts";
import type { Format } from "../../xml/detect-format.ts";
import { FROM_CODE, withRank } from "../../xml/model-rank.ts";
import { readTreeFile, type TreeFile } from "../../xml/tree-file.ts";
import { byNearness, isFolder, xmlFilesIn } from "./folders.ts";
import { followIncludes, type IncludeReader } from "./includes.ts";
import { readText } from "./read-text.ts";

/** Where to look for what a file does not hold itself. */
export interface SearchOptions {
  /** Files and folders of further trees and node models. */
  readonly with?: readonly string[];
  /** Folders that hold the ROS packages of `<include ros_pkg>`. They come before `AMENT_PREFIX_PATH`. */
  readonly packagePaths?: readonly string[];
  /** The models that were read from a program's C++. They outrank those of any file. */
  readonly models?: readonly NodeModel[];
  /** Whether a file in a folder is to be passed over. One that is named or included never is. */
  readonly isExcluded?: (path: string) => boolean;
}

export interface WorkspaceOptions extends SearchOptions {
  /** Format 3 names an output's entry without braces, and definitions tell which ports are outputs. */
  readonly nodes?: readonly Definition[];
  /** A release of BehaviorTree.CPP reads every file in its own format, and in any encoding that keeps ASCII. */
  readonly target?: Target;
}

interface Library {
  /** By real path, since a workspace that was built with links holds each file twice. */
  readonly files: Map<string, TreeFile>;
  readonly problems: Diagnostic[];
}

const cacheKey = (path: string, presumed?: Format) => `${presumed} ${path}`;

/** Whether a file is worth parsing. Robots' folders are full of other XML: manifests, launch files, meshes. */
function mayHoldTrees(path: string): boolean {
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > MAX_BYTES) return false;
    const bytes = readFileSync(path);
    return ["<BehaviorTree", "<TreeNodesModel", "BTCPP_format"].some(
      (sign) => bytes.includes(sign) || bytes.includes(sign, 0, "utf16le"),
    );
  } catch {
    return false;
  }
}

/** Reads tree files along with what they draw in. The library is read once, however many files are described. */
export class Workspace implements IncludeReader {
  readonly packagePaths: readonly string[];
  /** The paths of `with`. */
  readonly libraryPaths: readonly string[];
  private readonly isExcluded: SearchOptions["isExcluded"];
  private readonly nodes: WorkspaceOptions["nodes"];
  private readonly models: readonly NodeModel[];
  private readonly engineFormat: Format | undefined;
  private readonly cache = new Map<string, TreeFile>();
  /** The library as it looks from each folder. */
  private readonly stocks = new Map<string, Stock>();
  private readonly listings = new Map<string, string[]>();
  private library: Library | undefined;

  constructor(options: WorkspaceOptions) {
    this.libraryPaths = options.with ?? [];
    this.packagePaths = [...(options.packagePaths ?? []), ...this.libraryPaths.filter(isFolder)];
    this.isExcluded = options.isExcluded;
    this.nodes = options.nodes;
    this.engineFormat = releaseFor(options.target)?.format;
    this.models = withRank(options.models ?? [], FROM_CODE);
  }

  /** The tree files and projects in and below a folder. */
  treeFilesIn(folder: string): string[] {
    const files =
      this.listings.get(folder) ?? xmlFilesIn(folder).filter((file) => !this.isExcluded?.(file) && mayHoldTrees(file));
    this.listings.set(folder, files);
    return files;
  }

  /** The file at a path, or the tree files of the folder there. */
  treeFilesAt(path: string): string[] {
    return isFolder(path) ? this.treeFilesIn(path) : [path];
  }

  /** A file's trees and all that they may use. With `text`, that stands in for what the file holds. */
  describe(path: string, text?: string, presumed?: Format): Description {
    this.library ??= this.readLibrary();
    const entry = text === undefined ? this.glance(path, presumed) : this.parse(path, text, presumed);
    const problems = [...this.library.problems];
    const included = followIncludes(entry, this, problems);
    const home = dirname(path);
    const stock = this.stocks.get(home) ?? stockOf(byNearness(home, [...this.library.files.values()]));
    this.stocks.set(home, stock);
    return combine(entry, byNearness(home, included), stock, problems, this.models);
  }

  read(path: string, at?: Located, includer?: TreeFile): TreeFile {
    const key = cacheKey(path, includer?.format);
    // To presume the format that a file turned out to have changes nothing.
    const alone = this.cache.get(cacheKey(path));
    if (alone !== undefined && alone.format === includer?.format) return alone;
    const file = this.cache.get(key) ?? this.parse(path, this.textOf(path, at), includer?.format);
    this.cache.set(key, file);
    return file;
  }

  /** Has included files read anew, since one may have been rewritten. */
  forgetIncluded(): void {
    this.cache.clear();
  }

  parse(path: string, text: string, presumed?: Format): TreeFile {
    const { nodes, models, engineFormat } = this;
    return readTreeFile(new SourceFile(path, text), { presumed, nodes, models, engineFormat });
  }

  /** A file by itself. It is not kept, so that checking many files takes the memory of one. */
  glance(path: string, presumed?: Format): TreeFile {
    return this.cache.get(cacheKey(path)) ?? this.parse(path, this.textOf(path), presumed);
  }

  private textOf(path: string, at?: Located): string {
    return readText(path, at, this.engineFormat !== undefined);
  }

  private readLibrary(): Library {
    const files = new Map<string, TreeFile>();
    const problems: Diagnostic[] = [];
    const passedOver: Diagnostic[] = [];
    const add = (file: TreeFile) => files.set(realpathSync.native(file.source.name), file);
    for (const path of this.libraryPaths) {
      attempt(problems, () => {
        if (isFolder(path)) {
          for (const found of this.treeFilesIn(path)) attempt(passedOver, () => add(this.read(found)));
        } else {
          const file = this.read(path);
          [file, ...followIncludes(file, this, problems)].forEach(add);
        }
      });
    }
    // One broken file in a folder does not keep the others from loading.
    return { files, problems: [...problems, ...passedOver.map(demote)] };
  }
}
