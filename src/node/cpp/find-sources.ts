import { existsSync, readdirSync, realpathSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import type { Source } from "../../cpp/text/sources.ts";
import { attempt, type Diagnostic, demote, refuse } from "../../model/diagnostic.ts";
import { SourceFile } from "../../model/source.ts";
import { isCppFile, isFolder, isYamlFile } from "../files/folders.ts";
import { onDisk, readBytes } from "../files/read-text.ts";

const TESTS = /^(unit_?)?tests?$/i;
const TEST_FRAMEWORK = /^[ \t]*#[ \t]*include\s*["<](gtest|gmock|catch2?|doctest|boost\/test)[/.]/m;
const BUILT = /^(node_modules|build|install|devel|cmake-build-.*)$/;
/** Folders and files whose nodes count only if nothing else has their ID. */
const SECOND_RANK =
  /^(third_?party|3rd_?party|vendor|external|extern|deps)$|(^|[_-])(examples?|samples?|mocks?|tests?|testing)([_.-]|$)/i;

/** The files in some folders. */
export interface Found {
  readonly sources: Source[];
  readonly yamlFiles: string[];
}

function isLeftOut(folder: string): boolean {
  const has = (name: string) => existsSync(join(folder, name));
  const name = basename(folder);
  const isBehaviorTreeCpp =
    (name.startsWith("behaviortree_cpp") && has("bt_factory.h")) ||
    (has("src/bt_factory.cpp") && (has("sample_nodes") || has("3rdparty")));
  return TESTS.test(name) || BUILT.test(name) || has("CMakeCache.txt") || isBehaviorTreeCpp;
}

/** Compilers take any bytes in a comment, so text that is not UTF-8 is no reason to refuse a file. */
function readSource(path: string): SourceFile {
  const text = readBytes(path).toString();
  if (text.includes("\0")) refuse("bad-encoding", {}, `${path} is in UTF-16, or is not text. Save it as UTF-8.`);
  return new SourceFile(path, text);
}

/**
 * The C++ in and below some folders, in a fixed order. Tests, builds and copies of BehaviorTree.CPP are left out unless
 * they are named. Links are followed, but never in circles.
 */
export function findSources(paths: readonly string[], warnings: Diagnostic[]): Found {
  const found: Found = { sources: [], yamlFiles: [] };
  const seen = new Set<string>();

  function visit(path: string, rank: number, withTests: boolean): void {
    const real = onDisk(path, {}, () => realpathSync.native(path));
    if (seen.has(real)) return;
    if (!isFolder(path)) {
      const file = readSource(path);
      if (!withTests && TEST_FRAMEWORK.test(file.text)) return;
      seen.add(real);
      found.sources.push({ file, path: resolve(path).replaceAll(sep, "/"), rank });
      return;
    }
    seen.add(real);
    const names = onDisk(path, {}, () => readdirSync(path)).sort();
    const isIgnored = names.some((name) => /^(COLCON|CATKIN|AMENT)_IGNORE$/.test(name));
    for (const name of names.filter((it) => !it.startsWith(".") && it !== "bt_factory.cpp")) {
      const inner = join(path, name);
      if (isYamlFile(name)) found.yamlFiles.push(inner);
      if (isFolder(inner) ? isLeftOut(inner) : !isCppFile(name)) continue;
      const problems: Diagnostic[] = [];
      attempt(problems, () => visit(inner, isIgnored || SECOND_RANK.test(name) ? 1 : rank, withTests));
      warnings.push(...problems.map(demote));
    }
  }

  for (const path of paths) {
    const isTests = TESTS.test(basename(resolve(path)));
    visit(path, isTests ? 1 : 0, isTests || !isFolder(path));
  }
  return found;
}
