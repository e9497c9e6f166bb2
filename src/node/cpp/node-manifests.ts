import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ManifestEntry } from "../../cpp/nodes/manifests.ts";
import { attempt, type Diagnostic, demote, refuse } from "../../model/diagnostic.ts";
import { SourceFile } from "../../model/source.ts";
import { messageOf } from "../../model/text.ts";
import { readText } from "../files/read-text.ts";

/** Fills in the variables that the package's `CMakeLists.txt` sets to plain values, as `configure_file` would. */
function configure(text: string, path: string): string {
  const lists = [".", "..", "../.."].map((up) => join(dirname(path), up, "CMakeLists.txt")).find(existsSync);
  const commands = (lists ? readText(lists) : "").matchAll(/^\s*(?:project\s*\(|set\s*\(\s*(\w+)\s)\s*"?([\w:]+)/gm);
  const variables = new Map(Array.from(commands, ([, name = "PROJECT_NAME", value]) => [name, value]));
  return text.replace(/\$\{(\w+)\}|@(\w+)@/g, (match, braced, between) => variables.get(braced ?? between) ?? match);
}

function readManifest(path: string, parseDocument: typeof import("yaml").parseDocument): ManifestEntry[] {
  const written = readText(path);
  if (!/^\s+class_name:/m.test(written)) return [];
  const text = path.endsWith(".in") ? configure(written, path) : written;
  const document = parseDocument(text, { schema: "failsafe", prettyErrors: false, uniqueKeys: false });
  function refuseYaml(problem: string, offset = 0): never {
    const at = { file: new SourceFile(path, text), offset };
    refuse("bad-yaml", at, `The nodes of this manifest are left out, since it is not valid YAML: ${problem}.`);
  }
  for (const { message, pos } of document.errors) refuseYaml(message, pos[0]);
  let entries: unknown;
  try {
    entries = document.toJS({ mapAsMap: true, maxAliasCount: -1 });
  } catch (error) {
    // An alias that has no anchor shows only now.
    refuseYaml(messageOf(error));
  }
  const mapOf = (value: unknown) => (value instanceof Map ? value : new Map());
  const textsOf = (value: unknown) => new Map(Array.from(mapOf(value), ([key, item]) => [String(key), String(item)]));
  return Array.from(mapOf(entries), ([id, options]) => ({
    id: String(id),
    className: String(mapOf(options).get("class_name")),
    aliases: textsOf(mapOf(options).get("port_alias")),
    defaults: textsOf(mapOf(options).get("port_default")),
  }));
}

/** The entries of those YAML files that are node manifests of AutoAPMS. */
export async function readManifests(paths: readonly string[], warnings: Diagnostic[]): Promise<ManifestEntry[]> {
  const { parseDocument } = await import("yaml");
  const problems: Diagnostic[] = [];
  const entries = paths.flatMap((path) => attempt(problems, () => readManifest(path, parseDocument)) ?? []);
  warnings.push(...problems.map(demote));
  return entries;
}
