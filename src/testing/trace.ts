import type { TreeNode } from "../define/tree-node.ts";
import type { Status } from "../model/status.ts";
import { verbOf } from "../observe/news.ts";
import type { Transition } from "../run/observers.ts";
import type { Tree } from "../run/tree.ts";
import { shortLabels } from "../stand-ins/short-labels.ts";

/** Ticks in a row that did the same. */
interface Line {
  readonly first: number;
  last: number;
  readonly text: string;
}

/** What a tree's leaves do, as text for a snapshot test. It has no times, and ticks that repeat share a line. */
export class Trace {
  /** Stops tracing. */
  readonly stop: () => void;
  private readonly lines: (Line | string)[] = [];
  private events: string[] = [];

  constructor(tree: Tree) {
    const labels = new WeakMap<TreeNode, string>();
    const label = ({ blueprint }: Tree): void => {
      for (const [index, text] of shortLabels(blueprint).entries()) labels.set(blueprint.nodes[index], text);
    };
    label(tree);
    let lastTick = tree.ticks;
    const listener = (transition: Transition): void => {
      const { node, tick, halt, reason } = transition;
      const verb = verbOf(transition);
      if (verb === undefined) return;
      const why = verb === "throws" ? undefined : (halt?.message ?? reason);
      const event = `${labels.get(node) ?? node.name} ${verb}${why === undefined ? "" : ` (${why})`}`;
      // Between two ticks, a transition has the number of the last one.
      (tick === lastTick ? this.lines : this.events).push(event);
    };
    const onTick = (tick: number, status: Status): void => {
      lastTick = tick;
      this.endTick(tick, status);
    };
    this.stop = tree.observe(listener, { onTick, onSwap: () => label(tree) });
  }

  private endTick(tick: number, status: Status): void {
    const text = this.events.length === 0 ? status : `${this.events.join(", ")} -> ${status}`;
    const previous = this.lines.at(-1);
    this.events = [];
    if (typeof previous === "object" && previous.text === text) previous.last = tick;
    else this.lines.push({ first: tick, last: tick, text });
  }

  toString(): string {
    const show = ({ first, last, text }: Line): string =>
      `${first === last ? `tick ${first}` : `ticks ${first}-${last}`}: ${text}`;
    return this.lines.map((line) => (typeof line === "string" ? `then: ${line}` : show(line))).join("\n");
  }
}
