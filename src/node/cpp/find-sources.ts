import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import type { Source } from "../../cpp/text/sources.ts";
import { attempt, type Diagnostic, demote } from "../../model/diagnostic.ts";
import { SourceFile } from "../../model/source.ts";
import { isFolder } from "../files/folders.ts";
import { onDisk } from "../files/read-text.ts";

const CPP_FILE = /\.(cpp|cc|cxx|c\+\+|h|hh|hpp|hxx|h\+\+|ipp|tpp|inl|tcc)$/i;
const LEFT_OUT = /^(\..*|node_modules|tests?|build|install|devel|cmake-build-.*)$/;
const OF_OTHERS = /^(third_?party|3rd_?party|vendor|external|extern|deps|(.*_)?(examples?|samples?))$/i;
const TEST_FRAMEWORK = /^\s*#\s*include\s*["<](gtest|gmock|catch2?|doctest|boost\/test)[/.]/m;
const LEFT_OUT_IF_HAS = [
  "CMakeCache.txt",
  "include/behaviortree_cpp/bt_factory.h",
  "include/behaviortree_cpp_v3/bt_factory.h",
];

export function findSources(paths: readonly string[], warnings: Diagnostic[]): Source[] {
  const sources: Source[] = [];
  const seen = new Set<string>();
  function visit(path: string, rank: number, isNamed: boolean): void {
    const real = onDisk(path, {}, () => realpathSync.native(path));
    if (seen.has(real)) return;
    seen.add(real);
    if (!isFolder(path)) {
      if (!statSync(path).isFile()) return;
      const text = onDisk(path, {}, () => readFileSync(path, "utf8"));
      if (isNamed || !TEST_FRAMEWORK.test(text))
        sources.push({ file: new SourceFile(path, text), path: resolve(path).replaceAll(sep, "/"), rank });
      return;
    }
    for (const name of onDisk(path, {}, () => readdirSync(path)).sort()) {
      const inner = join(path, name);
      const isWanted = isFolder(inner)
        ? !LEFT_OUT.test(name) && !LEFT_OUT_IF_HAS.some((it) => existsSync(join(inner, it)))
        : CPP_FILE.test(name);
      const problems: Diagnostic[] = [];
      if (isWanted) attempt(problems, () => visit(inner, OF_OTHERS.test(name) ? 1 : rank, false));
      warnings.push(...problems.map(demote));
    }
  }
  for (const path of paths) visit(path, 0, true);
  return sources;
}
