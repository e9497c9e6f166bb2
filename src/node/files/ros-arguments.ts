import { isFor, parseYaml, type RosParameters, readParameters } from "./ros-parameters.ts";

/** What `--ros-args` say to one node. */
export interface RosArguments {
  readonly name: string;
  /** Absent unless they give one. */
  readonly namespace: string | undefined;
  readonly parameters: RosParameters;
  /** The files that hold nothing for this node. */
  readonly idleFiles: readonly string[];
  /** Each as `from:=to`, other than those of the node's name and namespace. */
  readonly remappings: readonly string[];
  /** The rest, such as a log level, which is for ROS itself. */
  readonly others: readonly string[];
}

type Kind = "remap" | "parameter" | "file";

const KINDS = new Map<string, Kind>([
  ["-r", "remap"],
  ["--remap", "remap"],
  ["-p", "parameter"],
  ["--param", "parameter"],
  ["--params-file", "file"],
]);

/** Splits a command's words into its own and ROS's, which run from each `--ros-args` to a `--` or the end. */
export function splitRosWords(words: readonly string[]): [own: string[], ros: string[]] {
  const parts: [string[], string[]] = [[], []];
  let isRos = false;
  for (const word of words) {
    if (word === "--ros-args" || (isRos && word === "--")) isRos = word !== "--";
    else parts[isRos ? 1 : 0].push(word);
  }
  return parts;
}

/** `from:=to`, or `node:from:=to` for one node alone. */
function ruleOf(text: string): { node: string | undefined; from: string; to: string } {
  const [, node, from, to] = /^(?:([^:]+):(?![=/]))?(.+?):=(.*)$/s.exec(text) ?? [];
  if (from === undefined) throw new Error(`After --ros-args, write "${text}" as name:=value.`);
  return { node, from, to };
}

/** Reads ROS's words, and the files that they name, for a node with this name and namespace unless they give others. */
export async function readRosArguments(
  words: readonly string[],
  ownName: string,
  ownNamespace?: string,
): Promise<RosArguments> {
  const given: [Kind, string][] = [];
  const others: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const kind = KINDS.get(words[index]);
    if (kind === undefined) others.push(words[index]);
    else if (++index < words.length) given.push([kind, words[index]]);
    else throw new Error(`After --ros-args, ${words[index - 1]} needs a value.`);
  }

  // Of several remappings the first counts, and of several values the last.
  const rules = given.flatMap(([kind, text]) => (kind === "remap" ? [ruleOf(text)] : []));
  const rulesFor = (name: string) => rules.filter(({ node = name }) => node === name);
  const name = rulesFor(ownName).find(({ from }) => from === "__node" || from === "__name")?.to ?? ownName;
  const namespace = rulesFor(name).find(({ from }) => from === "__ns")?.to ?? ownNamespace;
  const remappings = rulesFor(name).flatMap(({ from, to }) => (from.startsWith("__") ? [] : [`${from}:=${to}`]));

  const fullName = `${namespace ?? ""}/${name}`;
  const entries: [string, unknown][] = [];
  const idleFiles: string[] = [];
  for (const [kind, text] of given) {
    if (kind === "file") {
      const found = await readParameters(text, fullName);
      if (found === undefined) idleFiles.push(text);
      entries.push(...Object.entries(found ?? {}));
    } else if (kind === "parameter") {
      const { node = name, from, to } = ruleOf(text);
      if (node === name || isFor(node, fullName)) entries.push([from, (await parseYaml(to, `-p ${from}`)) ?? ""]);
    }
  }
  return { name, namespace, parameters: Object.fromEntries(entries), idleFiles, remappings, others };
}
