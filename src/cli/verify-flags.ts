import type { Command } from "commander";
import type { Blueprint } from "../compile/blueprint.ts";
import type { Definition } from "../define/definition.ts";
import { matches } from "../define/tree-node.ts";
import { nodeModelsOf } from "../stand-ins/undefined-nodes.ts";
import { slotOfKey } from "../verify/entries/entry-plan.ts";
import { isGuessed } from "../verify/free-nodes.ts";
import type { VerifyOptions } from "../verify/options.ts";
import { UsageError } from "./exit.ts";
import { firstValue } from "./first-entries.ts";
import { collect, type LoadingOptions } from "./loading-options.ts";
import { nav2Of } from "./nav2-nodes.ts";

type Texts = readonly string[];

/** What is to be proved of a tree, and what is known of its world, as commander gives it. */
export interface VerifyFlags extends Pick<LoadingOptions, "nav2" | "preemption" | "target" | "given"> {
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
}

export function addVerifyFlags(command: Command): Command {
  return command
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

export function verifyOptionsOf(blueprint: Blueprint<never>, options: VerifyFlags): VerifyOptions {
  const { preemption, target, finishes, once, reachable } = options;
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
  return {
    guard: options.guard?.map((text) => splitPair(text, isNode, "guard")),
    exclusive: options.exclusive?.map(names),
    before: options.before?.map((text) => splitPair(text, isNode, "before")),
    conditions: conditions.length > 0 ? conditions : undefined,
    sequences: options.sequence?.flatMap(names),
    free: options.free?.flatMap(names),
    set: options.set && valuesOf(blueprint, options.set),
    sync: sync.length > 0 ? sync : undefined,
    ...{ stateful, reachable, finishes, preemption, target, once },
  };
}
