import type { NodeModel } from "../model/description.ts";
import { type Diagnostic, diagnostic } from "../model/diagnostic.ts";
import { located } from "./evaluate/values.ts";
import { Factory, type Miss } from "./nodes/factory.ts";
import { librarySource } from "./nodes/library.ts";
import { modelsOf } from "./nodes/models.ts";
import { Declarations } from "./symbols/declarations.ts";
import { Symbols } from "./symbols/symbols.ts";
import { type Source, Sources } from "./text/sources.ts";
import { locate, type Parse, parseUnits, type Unit } from "./text/units.ts";

/** What some C++ says of its nodes. */
export interface CppFindings {
  readonly models: NodeModel[];
  readonly diagnostics: Diagnostic[];
  readonly enums: Record<string, number>;
  readonly writtenKeys: string[];
}

/** A file that has none of these, and no `#include` that links it to one that has, is not parsed. */
const ABOUT_TREES =
  /behaviou?r_?tree|\bBT(::|_)|PortsList|providedPorts|NodeStatus|register(NodeType|Builder|Simple|Behavior)|blackboard/i;
const ABOUT_NODES = /register(NodeType|Builder|Simple|Scripting)|Port\b|Ports/;

const MISSES: Readonly<Record<Miss["what"], string>> = {
  node: "Cannot tell which node this registers, so it is left out. Give its ID as a constant, or describe the node in a TreeNodesModel of your own.",
  enum: "Cannot tell the values of this enum, so it is left out. Add the folder with its header.",
};

/** Most errors of the parser are small, and come from the macros of libraries. Only one that may hide a node counts. */
function parseWarning(unit: Unit): Diagnostic[] {
  const advice = "so nodes or ports may be missing. If it compiles, add the folder that defines its macros.";
  if (unit.root === undefined)
    return [diagnostic("warning", "cpp-syntax", { file: unit.source.file }, `Cannot parse this file, ${advice}`)];
  if (!unit.root.hasError) return [];
  const error = unit.root.descendantsOfType("ERROR").find(({ text }) => ABOUT_NODES.test(text));
  return error ? [diagnostic("warning", "cpp-syntax", locate(unit, error), `Cannot parse this C++, ${advice}`)] : [];
}

/** Finds the nodes that the files register. */
export function readSources(files: readonly Source[], parse: Parse): CppFindings {
  const sources = new Sources(files);
  const library = librarySource(files.some(({ file }) => file.text.includes("behaviortree_cpp_v3/")));
  const units = parseUnits(sources.around(ABOUT_TREES), library, sources, parse);
  const declared = new Declarations(units);
  for (const unit of units) declared.addUnit(unit);
  const factory = new Factory(new Symbols(declared, sources));
  for (const code of factory.code) factory.run(code);

  const diagnostics = units.flatMap(parseWarning);
  for (const { what, at } of factory.unresolved())
    diagnostics.push(diagnostic("warning", `cpp-unknown-${what}`, located(at), MISSES[what]));
  const models = modelsOf(factory.registrations, diagnostics);
  const enums = Object.fromEntries(factory.enums.map(({ name, value }) => [name, value]));
  const distinct = new Map(diagnostics.map((found) => [JSON.stringify(found), found]));
  return { models, diagnostics: [...distinct.values()], enums, writtenKeys: [...factory.writtenKeys].sort() };
}
