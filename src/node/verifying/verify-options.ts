import { leavesInUse } from "../../check/likely-models.ts";
import type { Blueprint } from "../../compile/blueprint.ts";
import type { Definition } from "../../define/definition.ts";
import { matches, type TreeNode } from "../../define/tree-node.ts";
import { isStandIn } from "../../stand-ins/stand-ins.ts";
import { nodeModelsOf } from "../../stand-ins/undefined-nodes.ts";
import { hasKey, slotOfKey } from "../../verify/entries/entry-plan.ts";
import type { Response, VerifyOptions } from "../../verify/options.ts";
import { firstValue } from "../loading/first-entries.ts";
import { noteNav2 } from "../loading/nav2-note.ts";
import type { LoadingOptions } from "../loading/options.ts";
import type { Said } from "../project/statements.ts";
import { nav2Of } from "../setup/nav2-nodes.ts";
import { UsageError } from "../setup/usage-error.ts";

type Texts = readonly string[];

/** What is to be proved of a tree, and what is known of its world, in the words of the command line. */
export type VerifyFlags = Said & Pick<LoadingOptions, "nav2" | "target">;

/** A name may hold the separator itself, as `nav::Drive` does, so a split with nodes on its sides comes first. */
function splitPair(text: string, isNode: (selector: string) => boolean, option: string): [string, string] {
  // A colon in brackets or quotes belongs to an expression.
  const colons = [...text.matchAll(/'[^']*'|"[^"]*"|\([^()]*\)|\{[^{}]*\}|:/g)].filter(([part]) => part === ":");
  const splits = colons
    .map(({ index }): [string, string] => [text.slice(0, index).trim(), text.slice(index + 1).trim()])
    .filter((sides) => !sides.includes(""));
  if (splits.length === 0) throw new UsageError(`--${option} takes two nodes, as in --${option} A:B, not "${text}".`);
  const names = (side: string): boolean => isNode(side) || isNode(side.replace(/^!\s*/, ""));
  return splits.find((sides) => sides.every(names)) ?? splits.find((sides) => sides.some(names)) ?? splits[0];
}

function responseOf(text: string, isNode: (selector: string) => boolean): Response {
  const [, pair, amount, unit = ""] = /^(.+:.+):\s*(\d+(?:\.\d+)?)\s*([a-z]*)\s*$/s.exec(text) ?? [];
  if (pair === undefined) return splitPair(text, isNode, "responds");
  const sides = splitPair(pair, isNode, "responds");
  if (unit === "ms" || unit === "s") return [...sides, { ms: Number(amount) * (unit === "s" ? 1000 : 1) }];
  if (/^(ticks?)?$/.test(unit) && !amount.includes(".")) return [...sides, { ticks: Number(amount) }];
  throw new UsageError(`--responds takes a limit in ticks, as in A:B:3, or in time, as in A:B:500ms; not "${text}".`);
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

/** The leaves that seem to be Nav2's, by kind, where neither the file nor a `declared` selector gives one. */
function nav2Kinds({ records, description }: Blueprint<never>, options: VerifyFlags, declared: Texts) {
  const known = leavesInUse(description.trees.values(), nav2Of(options).others);
  const models = nodeModelsOf(description);
  /** Nav2's own model file gives no kinds. One with other ports is of the team's own node. */
  function isNav2s({ id, children, definition }: TreeNode): boolean {
    const [nav2, model] = [known.get(id), models.get(id)];
    if (nav2 === undefined || children.length > 0 || !isStandIn(definition)) return false;
    if (model === undefined) return true;
    const strange = model.ports.filter(({ name }) => !Object.hasOwn(nav2.ports, name));
    return model.kind === undefined && strange.length * 2 <= model.ports.length;
  }
  const guessed = records.filter(isNav2s);
  const open = guessed.filter((node) => !declared.some((selector) => matches(selector, node)));
  const paths = (isOfKind: (definition: Definition) => unknown): string[] =>
    open.filter(({ id }) => isOfKind(known.get(id) as Definition)).map(({ path }) => path);
  // In C++, Nav2's actions may have an answer from their server within their first tick.
  const isOurs = (options.target ?? "tickwood") === "tickwood";
  const kinds = {
    conditions: paths(({ kind }) => kind === "condition"),
    sync: paths(({ kind }) => kind === "syncAction"),
    async: paths(({ behavior }) => isOurs && behavior.outlastsStart),
    declining: paths(({ behavior }) => isOurs && behavior.outlastsStart && behavior.canStart),
  };
  const taken = new Set(Object.values(kinds).flat());
  const ids = open.filter(({ path }) => taken.has(path)).map(({ id }) => id);
  noteNav2([...new Set(ids)], "declare its kind, as with --stateful");
  return kinds;
}

export function verifyOptionsOf(
  blueprint: Blueprint<never>,
  options: VerifyFlags,
  likelyKeys: Texts = [],
): VerifyOptions {
  const { preemption, target, finishes, alwaysEnds, once, reachable, never, period } = options;
  const isNode = (selector: string): boolean => blueprint.nodes.some((node) => matches(selector, node));
  const split = (text: string): string[] => text.split(",").map((name) => name.trim());
  const names = (text: string): string[] => (isNode(text) ? [text] : split(text));
  const [conditions, sync, stateful, async] = [options.condition, options.sync, options.stateful, options.async].map(
    (texts = []) => texts.flatMap(names),
  );
  const nav2 = nav2Kinds(blueprint, options, [...conditions, ...sync, ...stateful, ...async]);
  const listed = (...lists: Texts[]): string[] | undefined => (lists.flat().length > 0 ? lists.flat() : undefined);
  const used = (keys: Texts = []) => listed(keys.filter((key) => hasKey(blueprint, key)));
  return {
    guard: options.guard?.map((text) => splitPair(text, isNode, "guard")),
    exclusive: options.exclusive?.map(names),
    before: options.before?.map((text) => splitPair(text, isNode, "before")),
    responds: options.responds?.map((text) => responseOf(text, isNode)),
    conditions: listed(conditions, nav2.conditions),
    sync: listed(sync, nav2.sync),
    stateful: listed(stateful),
    async: listed(async, nav2.async),
    declining: listed(nav2.declining),
    sequences: options.sequence?.flatMap(names),
    free: options.free?.flatMap(names),
    set: options.set && valuesOf(blueprint, options.set),
    given: used(options.given?.flatMap(split)),
    likelyGiven: used(likelyKeys),
    fixed: options.fixed?.flatMap(split),
    periodMs: period,
    ...{ never, alwaysEnds, reachable, finishes, preemption, target, once },
  };
}
