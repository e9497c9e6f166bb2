import { readText } from "./read-text.ts";

/** A node's parameters, with dots in the names of nested ones. */
export type RosParameters = Record<string, unknown>;

/** The parameters under one name, or one pattern of names. */
type Section = [pattern: string, parameters: unknown];

const SECTION = "ros__parameters";

const isMap = (value: unknown): value is Map<unknown, unknown> => value instanceof Map;

/** ROS reads YAML 1.1, in which `yes` and `off` are booleans, and takes the last of two equal keys. */
export async function parseYaml(text: string, place: string): Promise<unknown> {
  const { parseDocument } = await import("yaml");
  const document = parseDocument(text, { version: "1.1", uniqueKeys: false, stringKeys: true });
  const [error] = document.errors;
  const refuse = (at: string, problem: string) => new Error(`${place}${at}: This is not valid YAML. ${problem}.`);
  if (error !== undefined) {
    const { line, col } = error.linePos?.[0] ?? { line: 1, col: 1 };
    const problem = error.code === "MULTIPLE_DOCS" ? "It holds a second document" : error.message.split(" at line ")[0];
    throw refuse(`:${line}:${col}`, problem);
  }
  try {
    return document.toJS({ mapAsMap: true });
  } catch (error) {
    throw refuse("", (error as Error).message);
  }
}

/** The keys above `ros__parameters` make a node's name, with its namespace. */
function sectionsIn(value: unknown, name = ""): Section[] {
  return [...(isMap(value) ? value : [])].flatMap(([key, inner]): Section[] =>
    key === SECTION ? [[name, inner]] : sectionsIn(inner, `${name}/${String(key).replace(/^\/|\/$/g, "")}`),
  );
}

/** `*` stands for one part of a name, and `**` for any number of them. */
function matches([first, ...pattern]: readonly string[], name: readonly string[]): boolean {
  if (first === undefined) return name.length === 0;
  if (first === "**") return [...name, ""].some((_, skipped) => matches(pattern, name.slice(skipped)));
  return name.length > 0 && (first === "*" || first === name[0]) && matches(pattern, name.slice(1));
}

const partsOf = (name: string): string[] => name.split("/").filter(Boolean);

/** Whether a section's name, which may have wildcards, is for the node with this full name. */
export const isFor = (pattern: string, node: string): boolean => matches(partsOf(pattern), partsOf(node));

function flatten(value: unknown, name?: string): [string, unknown][] {
  if (!isMap(value)) return name === undefined || value === null ? [] : [[name, value]];
  return [...value].flatMap(([key, inner]) => flatten(inner, name === undefined ? String(key) : `${name}.${key}`));
}

/**
 * The parameters that a ROS 2 parameter file has for `node`, such as `/robot1/bt_navigator`; nothing if no section is
 * for it. Later sections win. One under the bare name serves in any namespace, as it does in Nav2's launch files.
 */
export async function readParameters(path: string, node: string): Promise<RosParameters | undefined> {
  const sections = sectionsIn(await parseYaml(readText(path), path));
  if (sections.length === 0) {
    throw new Error(`${path} holds no parameters. Put them under a node's name, and then under ${SECTION}.`);
  }
  const parts = partsOf(node);
  const hasOwn = sections.some(([pattern]) => pattern === `/${parts.join("/")}`);
  const own = sections.filter(([pattern]) => isFor(pattern, node) || (!hasOwn && pattern === `/${parts.at(-1)}`));
  for (const [pattern, parameters] of own) {
    if (parameters === null || isMap(parameters)) continue;
    throw new Error(`${path}: The ${SECTION} of ${pattern} are not a map. Write one "name: value" on each line.`);
  }
  return own.length === 0 ? undefined : Object.fromEntries(own.flatMap(([, parameters]) => flatten(parameters)));
}
