import type { TreeNode } from "../define/tree-node.ts";
import { printable } from "../model/text.ts";
import type { EntryView, Transition } from "../run/observers.ts";
import type { Tree } from "../run/tree.ts";
import { acrossSwaps } from "./across-swaps.ts";
import { JSON_LINES_VERSION, roundTime, type TreeEvent, transitionEvent, writeEvent } from "./events.ts";
import { watchNews } from "./news.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { previewText } from "./preview.ts";
import { abridged, pathFinder, scopedName } from "./scoped-names.ts";

/** What the console and JSON-lines loggers take. */
export interface LoggerOptions {
  /** Gets each line, without a line ending; `console.log` unless given. */
  readonly write?: (line: string) => void;
  /** Logs every transition: resets too, and results that only repeat those of the tick before. */
  readonly all?: boolean;
  /** Logs each entry that changes, too. */
  readonly blackboard?: boolean;
}

/** What `consoleLogger` takes. */
export interface ConsoleLoggerOptions extends LoggerOptions {
  /** Colours the statuses for a terminal. */
  readonly color?: boolean;
}

const COLORS = { IDLE: 2, RUNNING: 36, SUCCESS: 32, FAILURE: 31, SKIPPED: 2, HALTED: 33, SET: 35 };
const LONGEST_VALUE = 200;

const toConsole = (line: string) => console.log("%s", line);

function watch(
  tree: Tree,
  { all, blackboard }: LoggerOptions,
  onTransition: (transition: Transition, time: number) => void,
  onChange: (entry: EntryView, time: number) => void,
): () => void {
  const origin = tree.now;
  const listener = (transition: Transition) => onTransition(transition, Math.max(transition.time - origin, 0));
  const stop = all ? tree.observe(listener) : watchNews(tree, listener);
  if (!blackboard) return stop;

  const shown = new Map<string, string | undefined>();
  const stopWrites = tree.observe(() => {}, {
    onWrite(entry) {
      const address = JSON.stringify([entry.scope, entry.key]);
      const text = entry.value === undefined ? undefined : previewText(entry.value);
      if (all || shown.get(address) !== text) onChange(entry, tree.now - origin);
      shown.set(address, text);
    },
  });
  return () => {
    stop();
    stopWrites();
  };
}

/** Logs what a tree does, for people: starts, results with their reasons, and halts with their causes. Returns what stops it. */
export function consoleLogger(tree: Tree, options: ConsoleLoggerOptions = {}): () => void {
  const { write = toConsole, color } = options;
  function print(tick: number, time: number, label: keyof typeof COLORS, text: string): void {
    const word = color ? `\u001b[${COLORS[label]}m${label.padEnd(7)}\u001b[0m` : label.padEnd(7);
    write(`${(time / 1000).toFixed(3).padStart(8)}s  tick ${String(tick).padEnd(4)} ${word}  ${printable(text)}`);
  }
  return watch(
    tree,
    options,
    ({ node, from, to, tick, halt, reason }, time) => {
      const why = halt?.message ?? reason;
      const label = from === "RUNNING" && to === "IDLE" ? "HALTED" : to;
      print(tick, time, label, why === undefined ? node.path : `${node.path}: ${why}`);
    },
    ({ scope, key, value }, time) => {
      const change = value === undefined ? "is unset" : `= ${previewText(value, LONGEST_VALUE)}`;
      print(tree.ticks, time, "SET", `${scopedName(scope, key)} ${change}`);
    },
  );
}

/** Makes the function that gives an event as JSON that is complete in itself: a transition names its node. */
export function jsonLineEncoder(outline: Outline): (event: TreeEvent) => string {
  const pathOf = pathFinder(outline);
  const endings = new Map<number, string>();
  // JSON leaves some control characters raw, and these lines go to terminals too.
  const fieldsOf = (data: object) => printable(JSON.stringify(data)).slice(1, -1);
  return (event) => {
    const shown = event.type === "write" ? { ...event, scope: abridged(event.scope) } : event;
    const start = `{"version":${JSON_LINES_VERSION},${fieldsOf(shown)}`;
    if (event.type !== "transition") return `${start}}`;
    const { uid } = event;
    const node = outline.nodes[uid - 1];
    if (!endings.has(uid)) endings.set(uid, `,${fieldsOf({ id: node.id, name: node.name, path: pathOf(uid) })}}`);
    return start + endings.get(uid);
  };
}

/** Logs what a tree does as one JSON object a line. Returns what stops it. */
export function jsonLinesLogger(tree: Tree, options: LoggerOptions = {}): () => void {
  const { write = toConsole } = options;
  // A cleanup may finish in a tree that a swap has replaced, so each tree's encoder is found by its nodes.
  const encoders = new WeakMap<TreeNode, (event: TreeEvent) => string>();
  const stopEncoding = acrossSwaps(tree, () => {
    const encoder = jsonLineEncoder(outlineOf(tree.blueprint));
    for (const node of tree.blueprint.nodes) encoders.set(node, encoder);
  });
  function log(node: TreeNode, event: TreeEvent): void {
    const encode = encoders.get(node);
    if (encode !== undefined) write(encode(event));
  }
  const stop = watch(
    tree,
    options,
    (transition, time) => log(transition.node, transitionEvent(transition, roundTime(time))),
    (entry, time) => log(tree.blueprint.root, writeEvent(entry, tree.ticks, roundTime(time))),
  );
  return () => {
    stop();
    stopEncoding();
  };
}
