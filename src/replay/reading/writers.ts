import { addTo, countPassing } from "../../model/collections.ts";
import { RUNNING, SKIPPED } from "../../model/status.ts";
import { type WriteEvent, writtenValue } from "../../observe/events.ts";
import type { OutlineNode } from "../../observe/outline.ts";
import type { Roles } from "./roles.ts";
import type { PlacedWrite, Step, Tape } from "./tape.ts";

/** A recorded write. `owner` is the uid of the node that made it, 0 for the program, or -1 for a script or a built-in node. */
export interface Write extends PlacedWrite {
  readonly value: unknown;
  readonly owner: number;
}

export type Address = Pick<WriteEvent, "scope" | "key">;

export const addressOf = ({ scope, key }: Address): string => `${scope}\n${key}`;
/** By a node's new status: the scripts that have run just before it. */
const SCRIPTS_BEFORE = [/^_onHalted$/, /^$/, /^(_onSuccess|_post|code)$/, /^(_onFailure|_post|code)$/, /^$/];
const SCRIPT = /^(_|code$)/;
const ASSIGNED = /(\w+)\s*[:+\-*/]?=(?!=)/g;

type Place = Pick<Write, "at" | "owner">;

/** Works out who made each write of a recording, and when. */
export class Writers {
  /** The log has an entry only at the end of each tick that wrote it, as those of release 0.1 do. */
  readonly areLate: boolean;
  private readonly tape: Tape;
  private readonly roles: Roles;
  private readonly isStoodIn: (uid: number) => boolean;
  /** Version 2 says which node made a write. */
  private readonly namesWriters: boolean;
  private readonly scripted: readonly OutlineNode[];
  /** By address: the nodes that have a port on it, and those with a script that assigns to it. */
  private readonly users = new Map<string, OutlineNode[]>();
  private readonly assigners = new Map<string, OutlineNode[]>();

  constructor(tape: Tape, roles: Roles, isStoodIn: (uid: number) => boolean) {
    this.tape = tape;
    this.roles = roles;
    this.isStoodIn = isStoodIn;
    this.namesWriters = tape.writes.some(({ event }) => event.by !== undefined);
    this.scripted = tape.outline.nodes.filter(({ attributes }) => attributes.some(([name]) => SCRIPT.test(name)));
    const within = tape.writes.filter((write) => this.stepAround(write));
    this.areLate =
      tape.recording.source === undefined &&
      !this.namesWriters &&
      within.length > 0 &&
      within.every(({ at, step }) => at === tape.steps[step].end);
    for (const node of tape.outline.nodes) {
      if (node.category === "SubTree") continue;
      for (const entry of node.entries ?? []) addTo(this.users, addressOf(entry), node);
    }
  }

  /** All the writes, in the order in which they were made. */
  attribute(): Write[] {
    const writes = this.tape.writes.map((write, index) => {
      const { event, step, isInitial } = write;
      const around = this.areLate ? this.stepAround(write) : undefined;
      const { at, owner } = around
        ? this.placeIn(around, event)
        : { at: write.at, owner: isInitial || this.isWrittenOver(index) ? 0 : this.ownerOf(write) };
      return { event, at, step, isInitial, value: writtenValue(event), owner };
    });
    return this.areLate ? writes.sort((a, b) => a.step - b.step || a.at - b.at) : writes;
  }

  /** The step within which a write was logged, unless that was before it. */
  private stepAround({ event, step, isInitial }: PlacedWrite): Step | undefined {
    const around = this.tape.steps[step];
    return !isInitial && around?.tick === event.tick ? around : undefined;
  }

  /** A late write is put down to the last in its step that may have made it, or else to the program before that step. */
  private placeIn(step: Step, address: Address): Place {
    const { tape } = this;
    let place: Place = { at: step.first, owner: 0 };
    for (const node of this.users.get(addressOf(address)) ?? []) {
      const at = this.mayWrite(node, address) ? this.lastCallIn(step, node.uid) : -1;
      if (at >= place.at) place = { at, owner: this.isStoodIn(node.uid) ? node.uid : -1 };
    }
    for (const { uid } of this.assignersOf(address)) {
      const at = tape.lastOf(uid, step.end);
      if (at >= place.at && this.assigns(uid, address, SCRIPTS_BEFORE[tape.to(at)])) place = { at, owner: -1 };
    }
    return place;
  }

  /** The mark before which a node was last called in a step, or a number below the step's first. */
  private lastCallIn({ first, end }: Step, uid: number): number {
    const { tape } = this;
    const last = tape.lastOf(uid, end);
    if (last >= first) return tape.to(last) === SKIPPED ? -1 : tape.to(last) === RUNNING ? last + 1 : last;
    if (!tape.wasRunning(uid, first)) return -1;
    // It has only run on, so its turn came after the nodes that stand before it.
    const isBefore = (mark: number) => tape.uid(mark) < uid && !tape.holds(tape.uid(mark), uid);
    return first + countPassing(end - first, (offset) => isBefore(first + offset));
  }

  private assignersOf(address: Address): readonly OutlineNode[] {
    const { assigners } = this;
    const name = addressOf(address);
    const isAssigner = ({ uid }: OutlineNode) => this.assigns(uid, address, SCRIPT);
    if (!assigners.has(name)) assigners.set(name, this.scripted.filter(isAssigner));
    return assigners.get(name) as OutlineNode[];
  }

  /** Without names, the program's write may stand at the start of a step just before a script's to the same entry. */
  private isWrittenOver(index: number): boolean {
    const { writes, steps } = this.tape;
    const { event, at, step } = writes[index];
    if (this.namesWriters || at !== steps[step]?.first) return false;
    for (let later = index + 1; writes[later]?.at === at && writes[later].step === step; later++) {
      if (writes[later].event.key === event.key && writes[later].event.scope === event.scope) return true;
    }
    return false;
  }

  /** Who made a write: one of the program's nodes, or 0 for the program, or -1 for a script or a built-in node. */
  private ownerOf({ event, at, step }: PlacedWrite): number {
    const { tape, roles } = this;
    const { first = at, end = at } = tape.steps[step] ?? {};
    const [before, after] = [at > first ? tape.uid(at - 1) : 0, at < end ? tape.uid(at) : 0];
    const users = this.users.get(addressOf(event)) ?? [];
    const mayWrite = (node: OutlineNode) => this.mayWrite(node, event);
    if (this.namesWriters) {
      if (event.by === undefined) return 0;
      const hasPort = users.some((node) => node.uid === event.by && mayWrite(node));
      const isScript = !hasPort && this.assigns(event.by, event, /^_/);
      return isScript || !this.isStoodIn(event.by) ? -1 : event.by;
    }
    const isInside = before > 0 && before === after && tape.to(at - 1) === RUNNING;
    if (isInside && tape.isLeaf(before) && roles.isBuiltin(before)) return -1;
    const writers = users.filter((node) => mayWrite(node) && (node.uid === after || tape.wasRunning(node.uid, at)));
    const writer = writers.find(({ uid }) => uid === after) ?? writers.at(-1);
    if (writer !== undefined) return this.isStoodIn(writer.uid) ? writer.uid : -1;
    if (after > 0 && this.assigns(after, event, SCRIPTS_BEFORE[tape.to(at)])) return -1;
    for (let uid = after; uid > 0; uid = tape.outline.nodes[uid - 1].parent) {
      if (this.assigns(uid, event, /^(_\w+If|_while|if)$/)) return -1;
    }
    return at > first && tape.isLeaf(after) && this.isStoodIn(after) ? after : 0;
  }

  private mayWrite({ id, entries = [] }: OutlineNode, address: Address): boolean {
    return entries.some(({ port, key }) => key === address.key && this.roles.portOf(id, port)?.direction !== "input");
  }

  /** Whether a script on a recorded node assigns to an entry, under any name that it may have there. */
  private assigns(uid: number, { key }: Address, attributes: RegExp): boolean {
    const { nodes } = this.tape.outline;
    const scripts = nodes[uid - 1].attributes.filter(([name]) => attributes.test(name));
    if (scripts.length === 0) return false;
    const names = new Set([key]);
    for (let above = nodes[uid - 1].parent; above > 0; above = nodes[above - 1].parent) {
      for (const entry of nodes[above - 1].entries ?? []) if (entry.key === key) names.add(entry.port);
    }
    return scripts.some(([, text]) => [...text.matchAll(ASSIGNED)].some(([, name]) => names.has(name)));
  }
}
