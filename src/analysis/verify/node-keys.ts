import type { Definition } from "../../core/definition.ts";
import type { NodeRecord } from "../../core/node.ts";
import type { NodeProgress, Progress } from "../../core/progress.ts";
import type { Call, Calls } from "./calls.ts";
import type { ValueKeys } from "./data.ts";
import type { Lessons } from "./lessons.ts";

const isSeries = (node: NodeRecord | undefined): boolean => node?.behavior.proceedOn !== undefined;

/** A series never looks at a child that has finished. It only resets it, before it ticks it again. */
export function statusMatters(node: NodeRecord, { status }: NodeProgress): boolean {
  return status === "RUNNING" || (status !== undefined && !isSeries(node.parent));
}

/** Puts the progress of a tree's nodes into a text that leaves out all which cannot change what the tree does next. */
export class NodeKeys {
  private readonly nodes: readonly NodeRecord[];
  private readonly calls: Calls;
  private readonly keys: ValueKeys;
  private readonly memoryKey: (node: NodeRecord, memory: unknown) => string;
  /** By node: whether it can have one child displace another; and its nearest ancestor, or itself, that may so displace. */
  private readonly displacing: readonly boolean[];
  private readonly contenders: (NodeRecord | undefined)[] = [];

  constructor(
    nodes: readonly NodeRecord[],
    displaces: (node: NodeRecord) => boolean,
    calls: Calls,
    keys: ValueKeys,
    memoryKey: NodeKeys["memoryKey"],
  ) {
    this.nodes = nodes;
    this.calls = calls;
    this.keys = keys;
    this.memoryKey = memoryKey;
    this.displacing = nodes.map(displaces);
    for (const node of nodes) {
      const { parent } = node;
      this.contenders.push(parent && (this.displacing[parent.index] ? node : this.contenders[parent.index]));
    }
  }

  /** `isWithin` says that a tick is under way. */
  of({ nodes, ticks }: Progress, isWithin: boolean): string {
    const controls = new Map<number, NodeProgress>();
    let text = "";
    for (const progress of nodes) {
      const { uid, status, memory, stamp } = progress;
      const node = this.nodes[uid - 1];
      if (this.displacing[node.index]) controls.set(uid, progress);
      let part = statusMatters(node, progress) ? (status as string)[0] : "";
      if (status === "RUNNING") part += this.runningKey(node, progress, this.calls.of(node));
      if (memory !== undefined) part += `m${this.memoryKey(node, memory)}`;
      if (stamp !== undefined && node.children.length === 0 && this.contenders[node.index] !== undefined) {
        part += this.turnsKey(node, stamp, controls) + (isWithin && stamp === ticks ? "n" : "");
      }
      if (part !== "") text += `${uid}${part} `;
    }
    return text;
  }

  private runningKey(node: NodeRecord, progress: NodeProgress, call: Call | undefined): string {
    const { branch = 0, answered, state, repeated, held } = progress;
    if (!isSeries(node)) {
      let text = this.keys.of(state);
      if (repeated) text += "r";
      if (held !== undefined) text += `h${this.keys.of(held)}`;
      if (this.displacing[node.index]) text += `b${branch}`;
      return call?.context === undefined ? text : `${text}(${call.skipped},${call.heard})`;
    }
    // The running child says where a series is, and within a tick so does the node that the tick has come to.
    const hasAnswered = (call !== undefined && call.turns - 1 > call.skipped) || (answered && !node.behavior.reactive);
    const isAhead = call !== undefined && node.behavior.reactive && call.wasRunning && call.child <= branch;
    return (hasAnswered ? "a" : "") + (isAhead ? `b${branch}` : "");
  }

  /** For which of the controls above it an action has already started in the present turn. Tick numbers are left out. */
  private turnsKey(action: NodeRecord, stamp: number, controls: ReadonlyMap<number, NodeProgress>): string {
    let text = "";
    for (let contender = this.contenders[action.index]; contender !== undefined; ) {
      const parent = contender.parent as NodeRecord;
      const control = controls.get(parent.uid);
      const matters = !isSeries(parent) || (control?.status === "RUNNING" && contender.branch < (control.branch ?? 0));
      if (matters && stamp >= (control?.stamp ?? 0)) text += `t${parent.uid}`;
      contender = this.contenders[parent.index];
    }
    return text;
  }
}

export function displaces(node: NodeRecord, definition: Definition, lessons: Lessons): boolean {
  return node.behavior.reactive === true || lessons.displacing.has(definition);
}
