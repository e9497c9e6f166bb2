import { resolve } from "node:path";
import { cursorAt } from "../../language/assist/cursor.ts";
import { wordAt } from "../../language/assist/spans.ts";
import type { Place } from "../../language/language.ts";
import type { Source } from "../../language/sources.ts";
import { declarations } from "../../language/symbols/index.ts";
import { nameAt } from "../../language/symbols/mentions.ts";
import { projectOf } from "../../language/symbols/project.ts";
import type { Located } from "../../model/description.ts";
import { attempt } from "../../model/diagnostic.ts";
import { isXmlFile } from "../files/folders.ts";
import { locateInclude } from "../files/includes.ts";
import type { Configuration } from "./configuration.ts";
import { findDefinition } from "./module-files.ts";
import { type ProjectSources, salvage } from "./project-sources.ts";

function placeOf({ file, offset = 0 }: Located): Place[] {
  if (file === undefined) return [];
  const { line, column } = file.position(offset);
  return [{ path: resolve(file.name), ...wordAt(file.text, offset), line, column }];
}

/** Where the C++, TypeScript or JavaScript of a type has it, or one of its ports. */
function inCode(
  { setup, folder }: Configuration,
  sources: ProjectSources,
  from: Source,
  id: string,
  port?: string,
): Place[] {
  const origin = sources.findType(id, from)?.origin;
  if (origin === "defined") return placeOf(findDefinition(setup.nodes ?? [], folder, id, port));
  const model = origin === "code" ? sources.findModel(id, from, false) : undefined;
  if (model?.file === undefined || isXmlFile(model.file.name)) return [];
  return placeOf(model.ports.find(({ name, file }) => name === port && file) ?? model);
}

/** The file that the `<include>` at an offset names. */
function included({ workspace }: Configuration, sources: ProjectSources, source: Source, offset: number): Place[] {
  const file = salvage(source);
  const element = cursorAt(source, offset)?.element;
  const include = file.includes.find((each) => each.offset === element?.offset);
  const path = include && attempt([], () => locateInclude(include, file, workspace.packagePaths));
  const target = path === undefined ? undefined : sources.at(resolve(path));
  return target ? [{ path: target.path, start: 0, end: 0, line: 1, column: 1 }] : [];
}

/** Where the name at an offset is defined: in code if the project has that, and else in a tree file. */
export function definitions(
  configuration: Configuration,
  sources: ProjectSources,
  path: string,
  offset: number,
): Place[] {
  const source = sources.at(path);
  if (source === undefined) return [];
  const meaning = nameAt(projectOf(sources), path, offset)?.meaning();
  if (meaning === undefined) return included(configuration, sources, source, offset);
  const coded = meaning.is === "type" ? inCode(configuration, sources, source, meaning.id, meaning.port) : [];
  return coded.length > 0 ? coded : declarations(sources, path, offset);
}
