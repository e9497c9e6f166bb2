// What a file holds is checked here once, so that whatever reads a recording can trust it.

import type { NodeCategory, PortDirection } from "../model/description.ts";
import { MAX_DEPTH, MAX_NODES } from "../model/limits.ts";
import { STATUSES } from "../model/status.ts";
import { type Entry, isCueStep } from "./exact/entries.ts";
import type { Outline, OutlineNode } from "./outline.ts";

type Check = (value: unknown) => boolean;

/** Far more than Tickwood writes, and far less than would overflow the stack of whatever walks the data. */
const DEEPEST_JSON = 64;
const CATEGORIES: readonly NodeCategory[] = ["Action", "Condition", "Control", "Decorator", "SubTree"];
const DIRECTIONS: readonly PortDirection[] = ["input", "output", "inout"];

const text: Check = (value) => typeof value === "string";
const count: Check = (value) => Number.isSafeInteger(value) && (value as number) >= 0;

function oneOf(values: readonly unknown[]): Check {
  return (value) => values.includes(value);
}

function optional(check: Check): Check {
  return (value) => value === undefined || check(value);
}

function listOf(check: Check): Check {
  return (value) => Array.isArray(value) && value.every(check);
}

/** Makes the function that names the first field of an object that fails its check. */
function faultIn(fields: Record<string, Check>): (value: unknown) => string | undefined {
  const checks = Object.entries(fields);
  return (value) => checks.find(([name, check]) => !check((value as Record<string, unknown> | null)?.[name]))?.[0];
}

function objectOf(fields: Record<string, Check>): Check {
  const fault = faultIn(fields);
  return (value) => fault(value) === undefined;
}

export function isShallow(value: unknown, levels = DEEPEST_JSON): boolean {
  if (typeof value !== "object" || value === null) return true;
  return levels > 0 && Object.values(value).every((inner) => isShallow(inner, levels - 1));
}

const port = objectOf({
  name: text,
  direction: oneOf(DIRECTIONS),
  type: optional(text),
  takes: optional(oneOf(["script", "entry", "name"])),
  default: optional(text),
  description: optional(text),
});
const faultInOutline = faultIn({
  id: text,
  nodes: (nodes) => Array.isArray(nodes) && nodes.length > 0 && nodes.length <= MAX_NODES,
  models: listOf(objectOf({ id: text, ports: listOf(port) })),
});
const faultInNode = faultIn({
  id: text,
  name: text,
  category: oneOf(CATEGORIES),
  attributes: listOf((pair) => listOf(text)(pair) && (pair as string[]).length === 2),
  scope: text,
  entries: optional(listOf(objectOf({ port: text, scope: text, key: text }))),
  source: optional(objectOf({ file: text, line: count, column: count, text })),
});

const setup = objectOf({
  origin: Number.isFinite,
  wall: Number.isFinite,
  ticks: count,
  seed: count,
  preemption: oneOf(["halt-first", "start-first"]),
  written: listOf(objectOf({ scope: count, key: text, version: count })),
});

/** The rest of a source is checked when a tree is built from it. */
export const isSource = objectOf({
  main: text,
  files: listOf(objectOf({ name: text, text })),
  nodes: listOf(objectOf({ id: text, children: count, attributes: listOf(objectOf({ name: text })) })),
  types: listOf(objectOf({ id: text, callbacks: listOf(text), ports: listOf(objectOf({ name: text, type: text })) })),
});

/** What is wrong with an outline, in words, if anything is. */
export function flawOfOutline(outline: Outline): string | undefined {
  const field = faultInOutline(outline);
  if (field !== undefined) return `its "${field}" is missing or wrong`;
  /** The uids from the root down to the latest node, one of which is the next node's parent. */
  const line: number[] = [];
  function faultInPlace({ uid, parent }: OutlineNode, index: number): string | undefined {
    if (uid !== index + 1) return "uid";
    while (line.length > 0 && line.at(-1) !== parent) line.pop();
    return (index === 0 ? parent === 0 : line.length > 0) ? undefined : "parent";
  }
  for (const [index, node] of outline.nodes.entries()) {
    const field = faultInNode(node) ?? faultInPlace(node, index);
    if (field !== undefined) return `the "${field}" of node ${index + 1} is missing or wrong`;
    if (line.push(node.uid) > MAX_DEPTH) return `it is nested more than ${MAX_DEPTH} deep, which is the limit`;
  }
  return undefined;
}

/** Whether an event is one that a tree of `nodeCount` nodes could have had. */
export function isSound(event: Entry, nodeCount: number): boolean {
  if (!count(event.tick) || !(Number.isFinite(event.time) && Math.abs(event.time) <= Number.MAX_SAFE_INTEGER))
    return false;
  switch (event.type) {
    case "transition": {
      // The cause of a halt may be a node of a tree that RunTree runs.
      const { uid, halt, reason } = event;
      return (
        isUid(uid, nodeCount) &&
        STATUSES.includes(event.from) &&
        STATUSES.includes(event.to) &&
        (halt === undefined ||
          (text(halt?.kind) && text(halt.message) && (halt.uid === undefined || isUid(halt.uid, MAX_NODES)))) &&
        (reason === undefined || text(reason))
      );
    }
    case "tick":
      return STATUSES.includes(event.status);
    case "write":
      return text(event.scope) && text(event.key) && (event.by === undefined || isUid(event.by, nodeCount));
    case "cue":
      return event.step === (event.step & 0x7fffffff) && isCueStep(event.step);
    case "setup":
      return setup(event.setup);
    case "error":
      return isUid(event.uid, nodeCount) && text(event.message);
    default:
      return event.type === "loss" && count(event.count);
  }
}

function isUid(uid: number, nodeCount: number): boolean {
  return Number.isInteger(uid) && uid >= 1 && uid <= nodeCount;
}
