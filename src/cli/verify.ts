import type { Command } from "commander";
import type { Blueprint } from "../compile/blueprint.ts";
import type { Definition } from "../define/definition.ts";
import { matches } from "../define/tree-node.ts";
import { StandIns } from "../stand-ins/stand-ins.ts";
import { nodeModelsOf } from "../stand-ins/undefined-nodes.ts";
import { slotOfKey } from "../verify/entry-plan.ts";
import { isGuessed } from "../verify/free-nodes.ts";
import type { SearchProgress } from "../verify/options.ts";
import { verify } from "../verify/verify.ts";
import { printDiagnostics } from "./diagnostics.ts";
import { EXIT_FAULT, UsageError } from "./exit.ts";
import { firstValue } from "./first-entries.ts";
import { loadBlueprint } from "./loading.ts";
import { addLoadingOptions, collect } from "./loading-options.ts";
import { nav2Of } from "./nav2-nodes.ts";
import { positive } from "./number-options.ts";
import { type EvidenceOptions, recordingPath, testPreamble, writeEvidence } from "./verify-evidence.ts";
import { inJson, inWords } from "./verify-report.ts";

type Texts = readonly string[];

interface CommandOptions extends EvidenceOptions {
  readonly guard?: Texts;
  readonly exclusive?: Texts;
  readonly before?: Texts;
  readonly reachable?: Texts;
  readonly finishes?: boolean;
  readonly condition?: Texts;
  readonly sync?: Texts;
  readonly stateful?: Texts;
  readonly sequence?: Texts;
  readonly free?: Texts;
  readonly set?: Texts;
  readonly once?: boolean;
  readonly maxSeconds: number;
  readonly maxMegabytes: number;
  readonly json?: boolean;
}

export function define(command: Command): void {
  command
    .argument("<file>", "a tree file of format 4 or 3, or a Groot2 project")
    .optionsGroup("Properties (repeatable; a node goes by its type, name or path):")
    .option("--guard <condition:action>", "the action never runs in a tick in which the condition is false", collect)
    .option("--exclusive <a,b>", "these are never running together, not even within a tick", collect)
    .option("--before <a:b>", "b never starts unless a has succeeded", collect)
    .option("--reachable <node>", "this node can run", collect)
    .option("--finishes", "the tree can finish from every state")
    .optionsGroup("The tree and its world:")
    .option("--condition <a,b>", "leaves that are conditions", collect)
    .option("--sync <a,b>", "actions that answer within their call", collect)
    .option("--stateful <a,b>", "actions that may also finish in their starting tick", collect)
    .option("--sequence <a,b>", "unknown parents that act as a Sequence of their children", collect)
    .option("--free <a,b>", "nodes to treat as unknown, although they have a definition", collect)
    .option("--set <key=a,b,c>", "the values that a key can have", collect)
    .option("--once", "the tree is not ticked again after its result");
  addLoadingOptions(command, ["nodes", "tree", "with", "packagePath", "nav2", "preemption"])
    .optionsGroup("The search and its output:")
    .option("--max-seconds <n>", "the cap on time", positive, 30)
    .option("--max-megabytes <n>", "the cap on the memory that states take", positive, 512)
    .option("--record <file>", "write the first counterexample as a .twlog, for tickwood view", recordingPath)
    .option("--test <file>", "write the counterexamples as a test file")
    .option("--json", "print the result as one line of JSON")
    .action(run);
}

/** A name may hold the separator itself, as `nav::Drive` does, so a split at which both sides name nodes comes first. */
function splitPair(text: string, isNode: (selector: string) => boolean, option: string): [string, string] {
  const splits = Array.from(text.matchAll(/:/g), ({ index }): [string, string] => [
    text.slice(0, index).trim(),
    text.slice(index + 1).trim(),
  ]).filter((sides) => !sides.includes(""));
  if (splits.length === 0) throw new UsageError(`--${option} takes two nodes, as in --${option} A:B, not "${text}".`);
  return splits.find((sides) => sides.every(isNode)) ?? splits[0];
}

function valuesOf(blueprint: Blueprint<never>, texts: Texts = []): Record<string, unknown[]> {
  const values = new Map<string, unknown[]>();
  for (const text of texts) {
    const [, key, list] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
    if (key === undefined) throw new UsageError(`--set takes a key and its values, as in mode=a,b; not "${text}".`);
    const items = list.startsWith("json:") ? [list] : list.split(",").map((item) => item.trim());
    const slot = slotOfKey(blueprint, key);
    const parsed = items.map((item) => firstValue(blueprint, key, slot, item));
    values.set(key, [...(values.get(key) ?? []), ...parsed]);
  }
  return Object.fromEntries(values);
}

/** The paths of the leaves that are among `nodes`, where neither the file nor a `declared` selector gives a kind. */
function guessedAmong(
  nodes: readonly Definition[],
  { records, description }: Blueprint<never>,
  declared: readonly string[],
): string[] {
  const known = new Set(nodes.map(({ id }) => id));
  const models = nodeModelsOf(description);
  return records
    .filter((node) => known.has(node.id) && node.children.length === 0 && isGuessed(node, models))
    .filter((node) => !declared.some((selector) => matches(selector, node)))
    .map(({ path }) => path);
}

function showProgress({ states, ticks, seconds }: SearchProgress): void {
  process.stderr.write(`\r\u001b[K${states.toLocaleString("en")} states, tick ${ticks}, ${Math.round(seconds)} s`);
}

async function run(file: string, options: CommandOptions): Promise<void> {
  const { preemption, finishes, once, reachable, maxSeconds, maxMegabytes } = options;
  const { blueprint } = await loadBlueprint(file, { ...options, set: undefined }, new StandIns());
  printDiagnostics(blueprint.warnings);
  const isNode = (selector: string): boolean => blueprint.nodes.some((node) => matches(selector, node));
  const names = (text: string): string[] => (isNode(text) ? [text] : text.split(",").map((name) => name.trim()));
  const [sync, stateful] = [options.sync?.flatMap(names) ?? [], options.stateful?.flatMap(names)];
  const conditions = options.condition?.flatMap(names) ?? [];
  const declared = [...conditions, ...sync, ...(stateful ?? [])];
  const nav2Paths = (kind: Definition["kind"]) =>
    guessedAmong(
      nav2Of(options).others.filter((node) => node.kind === kind),
      blueprint,
      declared,
    );
  conditions.push(...nav2Paths("condition"));
  sync.push(...nav2Paths("syncAction"));
  const isWatched = process.stderr.isTTY;
  const result = verify(blueprint, {
    guard: options.guard?.map((text) => splitPair(text, isNode, "guard")),
    exclusive: options.exclusive?.map(names),
    before: options.before?.map((text) => splitPair(text, isNode, "before")),
    conditions: conditions.length > 0 ? conditions : undefined,
    sequences: options.sequence?.flatMap(names),
    free: options.free?.flatMap(names),
    set: options.set && valuesOf(blueprint, options.set),
    onProgress: isWatched ? showProgress : undefined,
    sync: sync.length > 0 ? sync : undefined,
    ...{ stateful, reachable, finishes, preemption, once, maxSeconds, maxMegabytes },
  });
  if (isWatched) process.stderr.write("\r\u001b[K");
  const preamble = testPreamble(file, options);
  process.stdout.write(`${options.json ? inJson(result) : inWords(result, options.test ? undefined : preamble)}\n`);
  if (result.verdict !== "holds") process.exitCode = EXIT_FAULT;
  writeEvidence(result, preamble, options);
}
