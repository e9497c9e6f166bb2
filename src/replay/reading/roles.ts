import type { Behavior, NodeKind } from "../../define/definition.ts";
import { IDLE, RUNNING, SKIPPED } from "../../model/status.ts";
import { builtinNodes, RunTree } from "../../nodes/index.ts";
import type { OutlineNode, OutlinePort } from "../../observe/outline.ts";
import type { Tape } from "./tape.ts";

const BUILT_IN = new Map(builtinNodes.filter((node) => node !== RunTree).map((node) => [node.id, node]));

/** What the engine must know of a type of leaf. */
export interface LeafType {
  readonly kind: NodeKind;
  readonly flags?: Behavior;
  /** Whether its work may end between two ticks, if that is known. */
  readonly settles?: boolean;
}

/** What each node of a recording is, as far as the recording tells. */
export class Roles {
  /** By the ID of each of the program's own leaves. */
  readonly types = new Map<string, LeafType>();
  /** By uid: a leaf that acts in the world, or lets time pass. */
  readonly acts: boolean[];
  private readonly tape: Tape;
  private readonly ports: Map<string, readonly OutlinePort[]>;

  constructor(tape: Tape) {
    const { nodes, models } = tape.outline;
    this.tape = tape;
    this.ports = new Map(models.map(({ id, ports }) => [id, ports]));
    const lasting = this.lastingTypes();
    for (const { uid, id, category } of nodes) {
      if (!tape.isLeaf(uid) || this.isBuiltin(uid)) continue;
      this.types.set(id, { kind: category === "Condition" ? "condition" : lasting.has(id) ? "action" : "syncAction" });
    }
    for (const { id, kind, flags, callbacks } of tape.recording.source?.types ?? []) {
      const settles = flags.settles === true || callbacks.includes("settledAt");
      if (this.types.has(id) && (kind === "condition" || this.types.get(id)?.kind !== "condition"))
        this.types.set(id, { kind, flags, settles });
    }
    this.acts = [false, ...nodes.map((node) => this.isActor(node))];
  }

  isBuiltin(uid: number): boolean {
    const { id, category } = this.tape.outline.nodes[uid - 1];
    const recorded = this.tape.recording.source?.nodes[uid - 1];
    if (recorded !== undefined) return recorded.type === undefined;
    const kind = BUILT_IN.get(id)?.kind;
    const isParent = kind === "control" || kind === "decorator";
    return category === "SubTree" || (kind !== undefined && isParent !== this.tape.isLeaf(uid));
  }

  /** Whether a mark is something that the robot did. With ticks, a result that has no start is a refusal or a script's. */
  isDeed(mark: number): boolean {
    const { tape } = this;
    if (!this.acts[tape.uid(mark)] || tape.to(mark) === SKIPPED) return false;
    return !tape.hasTicks || tape.to(mark) === RUNNING || tape.from(mark) === RUNNING;
  }

  portOf(id: string, name: string): OutlinePort | undefined {
    return this.ports.get(id)?.find((port) => port.name === name);
  }

  private isActor({ uid, id }: OutlineNode): boolean {
    if (!this.tape.isLeaf(uid)) return false;
    return this.isBuiltin(uid) ? BUILT_IN.get(id)?.kind === "action" : this.types.get(id)?.kind !== "condition";
  }

  /** The types that have run beyond a tick, or have displaced a branch. */
  private lastingTypes(): Set<string> {
    const { tape } = this;
    const { nodes } = tape.outline;
    const lasting = new Set([...tape.initial.keys()].map((uid) => nodes[uid - 1].id));
    for (let mark = 0; mark < tape.length; mark++) {
      const cause = tape.hasTicks && tape.to(mark) === IDLE ? tape.detail(mark).halt : undefined;
      if (cause?.kind === "preempted" && cause.uid !== undefined) lasting.add(nodes[cause.uid - 1].id);
    }
    for (const { uid, id } of nodes) {
      const marks = tape.marksOf[uid];
      const lasts = (mark: number, index: number) =>
        tape.to(mark) === RUNNING && (!tape.hasTicks || marks[index + 1] !== mark + 1 || tape.to(mark + 1) === IDLE);
      if (!tape.isLeaf(uid) || lasting.has(id)) continue;
      if (marks.some(lasts)) lasting.add(id);
    }
    // A start and its result may be neighbours although a tick ends between them.
    for (const { first, end } of tape.steps) {
      if (end > first && tape.from(first) === RUNNING) lasting.add(nodes[tape.uid(first) - 1].id);
    }
    return lasting;
  }
}
