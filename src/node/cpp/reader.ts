import { readSources } from "../../cpp/read-sources.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import { findSources } from "./find-sources.ts";
import { withParser } from "./parser.ts";
import type { CppModels } from "./read-cpp.ts";

export async function read(paths: readonly string[]): Promise<CppModels> {
  const warnings: Diagnostic[] = [];
  const sources = findSources(paths, warnings);
  const found = await withParser((parse) => readSources(sources, parse));
  return { ...found, diagnostics: [...warnings, ...found.diagnostics], files: sources.length };
}
