import { readSources } from "../../cpp/read-sources.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import { findSources } from "./find-sources.ts";
import { readManifests } from "./node-manifests.ts";
import { withParser } from "./parser.ts";
import type { CppModels } from "./read-cpp.ts";

export async function read(paths: readonly string[]): Promise<CppModels> {
  const warnings: Diagnostic[] = [];
  const { sources, yamlFiles } = findSources(paths, warnings);
  const usesAutoApms = sources.some(({ file }) => file.text.includes("AUTO_APMS_BEHAVIOR_TREE_"));
  const manifest = usesAutoApms ? await readManifests(yamlFiles, warnings) : [];
  const found = await withParser((parse) => readSources(sources, manifest, parse));
  return { ...found, diagnostics: [...warnings, ...found.diagnostics], files: sources.length };
}
