import { statSync } from "node:fs";
import { createRequire, register } from "node:module";
import { pathToFileURL } from "node:url";
import { type Definition, isDefinition } from "../../define/definition.ts";
import { messageOf } from "../../model/text.ts";
import { isTypeScript } from "./typescript-paths.ts";
import { UsageError } from "./usage-error.ts";

/** What the modules of `--nodes` export. */
export interface NodeModules {
  readonly nodes: Definition[];
  readonly enums: Record<string, number | string>;
  readonly env: unknown;
}

type Exports = Record<string, unknown>;

function advice(path: string, error: unknown): string {
  const { name, message } = Object(error);
  // Node.js gives no place for a syntax error in an imported module.
  const lacksPlace = name === "SyntaxError" && !isTypeScript(path) && !/export|JSON/.test(message);
  if (lacksPlace) return `\nTo see where, run: node ${path}`;
  return /Cannot find (package|module) 'tickwood/.test(message) ? "\nInstall tickwood in that module's project." : "";
}

let readsTypeScript = false;

function readTypeScript(): void {
  if (!readsTypeScript) register(pathToFileURL(createRequire(import.meta.url).resolve("#typescript-hooks")));
  readsTypeScript = true;
}

async function importExports(path: string, edition: string): Promise<Exports> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    throw new UsageError(
      `Cannot load ${path}: there is no such file. --nodes takes the path of a JavaScript or TypeScript module.`,
    );
  }
  if (isTypeScript(path)) readTypeScript();
  try {
    const exported: Exports = await import(pathToFileURL(path).href + edition);
    // The default export of a CommonJS module is the object of all its exports.
    const { default: main } = exported;
    return typeof main === "object" && !Array.isArray(main) ? { ...main, ...exported } : exported;
  } catch (error) {
    throw new UsageError(`Cannot load ${path}: ${messageOf(error)}${advice(path, error)}`, { cause: error });
  }
}

/** Joins the `env` of several modules. One alone is kept as it is, since it may be an instance of a class. */
export function joinEnvs(envs: readonly unknown[]): unknown {
  const given = [...new Set(envs)].filter((env) => env !== undefined);
  if (given.length < 2) return given[0];
  const instances = given.filter((env) => Object.getPrototypeOf(env ?? 0) !== Object.prototype);
  if (instances.length > 1)
    throw new UsageError("Two modules export an env, and neither is a plain object. Remove one.");
  const host = instances[0] ?? given[0];
  return Object.assign(host as object, ...given.filter((env) => env !== host));
}

/** Imports the user's modules. Definitions are known by their shape, since they may come from another copy of Tickwood. */
export async function importNodes(paths: readonly string[] = [], edition = ""): Promise<NodeModules> {
  const nodes: Definition[] = [];
  const enums = {};
  const envs: unknown[] = [];
  for (const path of paths) {
    const { env, enums: ownEnums, ...others } = await importExports(path, edition);
    // A subtree that was made in code is placed in code; a file cannot name it.
    const found = Object.values(others)
      .flat(2)
      .filter(isDefinition)
      .filter(({ subtree }) => subtree === undefined);
    if (found.length === 0 && env === undefined && ownEnums === undefined) {
      throw new UsageError(
        `${path} exports no nodes. Export what condition() or asyncAction() returns, or an array of those.`,
      );
    }
    nodes.push(...found);
    Object.assign(enums, ownEnums);
    envs.push(env);
  }
  return { nodes, enums, env: joinEnvs(envs) };
}
