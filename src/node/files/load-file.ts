import { fileURLToPath } from "node:url";
import type { EntriesOf, SomeKeys } from "../../blackboard/declared.ts";
import type { Untyped } from "../../blackboard/keys.ts";
import type { Blueprint } from "../../compile/blueprint.ts";
import type { CompileOptions } from "../../compile/compile.ts";
import type { Definition, EnvOf } from "../../define/definition.ts";
import type { Description } from "../../model/description.ts";
import { loadDescription } from "../../xml/load.ts";
import { type SearchOptions, Workspace, type WorkspaceOptions } from "./workspace.ts";

/** What `loadFile` takes after the path. */
export interface LoadFileOptions<Nodes extends Definition = Definition, K = SomeKeys>
  extends CompileOptions<Nodes, K>,
    SearchOptions {}

/** The trees of a file and of all that it draws in, as plain data. No node is checked yet. */
export function describeFile(path: string | URL, options: WorkspaceOptions = {}): Description {
  return new Workspace(options).describe(path instanceof URL ? fileURLToPath(path) : path);
}

/** Makes a blueprint from a tree file or a `.btproj` project, and follows its includes. Throws a `LoadError`. */
export function loadFile<Nodes extends Definition = never, K extends SomeKeys = Untyped>(
  path: string | URL,
  options: LoadFileOptions<Nodes, K> = {},
): Blueprint<EnvOf<Nodes>, EntriesOf<K>> {
  return loadDescription(describeFile(path, options), options);
}
