import type { EntriesOf, SomeKeys } from "../blackboard/declared.ts";
import type { Untyped } from "../blackboard/keys.ts";
import type { Blueprint } from "../compile/blueprint.ts";
import { type CompileOptions, compile } from "../compile/compile.ts";
import type { Definition, EnvOf } from "../define/definition.ts";
import type { Description } from "../model/description.ts";
import { builtinsFor } from "./builtins.ts";
import { readXml, type TextOptions } from "./read.ts";

/** What `loadXml` takes after the text. */
export interface LoadOptions<Nodes extends Definition = Definition, K = SomeKeys>
  extends CompileOptions<Nodes, K>,
    TextOptions {}

/** The blueprint of a description that was read from XML, with the built-in nodes at hand. */
export function loadDescription<Nodes extends Definition = never, K extends SomeKeys = Untyped>(
  description: Description,
  options: CompileOptions<Nodes, K> = {},
): Blueprint<EnvOf<Nodes>, EntriesOf<K>> {
  return compile(description, options, builtinsFor(description, options.standIn !== undefined));
}

/** Makes a blueprint from a tree file's text, in format 4 or 3. Throws a `LoadError` with every problem. */
export function loadXml<Nodes extends Definition = never, K extends SomeKeys = Untyped>(
  text: string,
  options: LoadOptions<Nodes, K> = {},
): Blueprint<EnvOf<Nodes>, EntriesOf<K>> {
  if (typeof text !== "string") throw new TypeError("loadXml takes the text of a file. For its path, use loadFile.");
  return loadDescription(readXml(text, options), options);
}
