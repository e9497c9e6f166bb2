import type { CppFindings } from "../model/code-model.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import { effectsOf } from "./nodes/effects.ts";
import type { Effect, Registration } from "./nodes/factory.ts";
import { librarySource } from "./nodes/library.ts";
import { applyEntry, type ManifestEntry } from "./nodes/manifests.ts";
import { modelsOf } from "./nodes/models.ts";
import { syntaxWarning, unregisteredWarning, warning } from "./nodes/warnings.ts";
import { Declarations } from "./symbols/declarations.ts";
import { Symbols } from "./symbols/symbols.ts";
import { type Source, Sources } from "./text/sources.ts";
import { type Parse, parseUnits } from "./text/units.ts";

/** A file that has none of these, and no `#include` that links it to one that has, is not parsed. */
const ABOUT_TREES =
  /behaviou?r_?tree|\bBT(::|_)|PortsList|providedPorts|NodeStatus|register(NodeType|Builder|Simple|Scripting|Behavior)|RosNodePlugin|blackboard/i;
/** The files are read once for each branch of their longest `#if`, up to this many. */
const MOST_WAYS = 4;

const OWN_MODEL = "or describe the node in a TreeNodesModel of your own.";
const UNKNOWN_NODE = `Cannot tell which node this registers, so it is left out. Give its ID as a constant, ${OWN_MODEL}`;
const UNKNOWN_ENUM =
  "Cannot tell the names or the values of this enum, so it is left out. Add the folder with its header.";
const UNFINISHED =
  "This code is too long or too deep to follow, so nodes may be missing. Register them in a function of their own.";

function registrationsIn(
  effects: readonly Effect[],
  manifest: readonly ManifestEntry[],
  warnings: Diagnostic[],
): Registration[] {
  return effects.flatMap(({ is, result, calls: [at] }) => {
    if (is !== "node" && is !== "export") return [];
    if (result === undefined) warnings.push(warning("cpp-unknown-node", at, UNKNOWN_NODE));
    if (result === undefined || is === "node") return result ?? [];
    const entries = manifest.filter(({ className }) => className === result.id);
    if (entries.length === 0) {
      const message = `No node manifest gives ${result.id} an ID, so it is left out. Add the folder with that YAML file.`;
      warnings.push(warning("cpp-unknown-node", at, message));
    }
    return entries.map((entry) => applyEntry(entry, result));
  });
}

function enumsIn(effects: readonly Effect[], warnings: Diagnostic[]): Record<string, number> {
  const known = new Map<string, { value: number; rank: number }>();
  const rankOf = ({ calls: [at] }: Effect) => at.unit.source.rank;
  for (const effect of effects.filter(({ is }) => is === "enum").sort((a, b) => rankOf(a) - rankOf(b))) {
    const [at] = effect.calls;
    if (effect.is !== "enum" || effect.result === undefined) {
      warnings.push(warning("cpp-unknown-enum", at, UNKNOWN_ENUM));
      continue;
    }
    const [name, value] = effect.result;
    const first = known.get(name);
    if (first === undefined) known.set(name, { value, rank: rankOf(effect) });
    else if (first.value !== value && first.rank === rankOf(effect)) {
      const message = `${name} is ${value} here, but ${first.value} in another place, and that value is used. Rename one of them.`;
      warnings.push(warning("cpp-registered-twice", at, message));
    }
  }
  return Object.fromEntries(Array.from(known, ([name, { value }]) => [name, value]));
}

/** In the order of their places. A file gets one warning about its syntax, however often it was parsed. */
function tidy(warnings: readonly Diagnostic[]): Diagnostic[] {
  const keyOf = (it: Diagnostic) => (it.code === "cpp-syntax" ? it.file : JSON.stringify(it));
  return [...new Map(warnings.map((it) => [keyOf(it), it])).values()].sort(
    ({ file: a = "", line: aLine = 0 }, { file: b = "", line: bLine = 0 }) =>
      Number(a > b) - Number(a < b) || aLine - bLine,
  );
}

/** A file that sets entries or creates trees by a variable mostly spells out their names, in a table or as a default. */
function likelyKeysIn(effects: readonly Effect[], sources: readonly Source[]): string[] {
  const setters = effects.filter(({ is }) => is === "key");
  const files = new Set(setters.flatMap(({ calls }) => calls.map(({ unit }) => unit.source.file)));
  for (const { file } of sources) if (/(\.|->)\s*createTree\s*\(/.test(file.text)) files.add(file);
  return [...new Set([...files].flatMap(({ text }) => text.match(/(?<=")[\w-]+(?=")/g) ?? []))].sort();
}

/** Finds the nodes that the files register. */
export function readSources(files: readonly Source[], manifest: readonly ManifestEntry[], parse: Parse): CppFindings {
  const sources = new Sources(files);
  const needed = sources.around(ABOUT_TREES);
  const library = librarySource(needed);
  const warnings: Diagnostic[] = [];
  let setsAnyKey = false;
  const builds: Effect[][] = [];
  for (let way = 0, ways = 1; way < Math.min(ways, MOST_WAYS); way++) {
    const units = parseUnits(needed, library, sources, way, parse);
    for (const unit of units) {
      warnings.push(...syntaxWarning(unit));
      if (unit.ways > ways && ABOUT_TREES.test(unit.source.file.text)) ways = unit.ways;
    }
    const symbols = new Symbols(new Declarations(units), sources);
    const { effects, unfinished, setsKeysFromData } = effectsOf(symbols);
    setsAnyKey ||= setsKeysFromData;
    if (way === 0) warnings.push(...unregisteredWarning(effects, symbols));
    for (const code of unfinished) warnings.push(warning("cpp-unknown-node", code, UNFINISHED));
    builds.push(effects);
  }
  const effects = builds.flat();
  const models = modelsOf(
    builds.map((build) => registrationsIn(build, manifest, warnings)),
    warnings,
  );
  const enums = enumsIn(effects, warnings);
  const writtenKeys = [...new Set(effects.flatMap(({ is, result }) => (is === "key" && result) || []))].sort();
  return {
    models,
    diagnostics: tidy(warnings),
    enums,
    writtenKeys,
    likelyKeys: likelyKeysIn(effects, needed),
    setsAnyKey,
  };
}
