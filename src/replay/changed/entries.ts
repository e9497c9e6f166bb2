import type { Scope } from "../../blackboard/scope.ts";
import { referencedKey } from "../../blackboard/scope.ts";
import type { NodeRecord } from "../../engine/node-record.ts";
import { addTo, countLeading } from "../../model/collections.ts";
import { IDLE, RUNNING } from "../../model/status.ts";
import { type WriteEvent, writtenValue } from "../../observe/events.ts";
import type { OutlineNode } from "../../observe/outline.ts";
import { isStandIn } from "../../stand-ins/stand-ins.ts";
import type { Stage } from "./stage.ts";
import type { PlacedWrite } from "./tape.ts";

/** A recorded write. `owner` is the uid of the node that made it, or 0 for the program. */
export interface Write extends PlacedWrite {
  readonly value: unknown;
  readonly owner: number;
}

type Address = Pick<WriteEvent, "scope" | "key">;

const addressOf = ({ scope, key }: Address): string => `${scope}\n${key}`;
/** By a node's new status: the scripts that have run just before it. */
const SCRIPTS_BEFORE = [/^_onHalted$/, /^$/, /^(_onSuccess|_post|code)$/, /^(_onFailure|_post|code)$/, /^$/];
const NONE: readonly Write[] = [];
const ASSIGNED = /(\w+)\s*[:+\-*/]?=(?!=)/g;

/** The recorded blackboard in time. What scripts wrote is left to the replayed scripts, and the rest is written again. */
export class Entries {
  /** Whether the replay has left an entry unset because its value is not known. */
  hasUnknowns: boolean;
  private readonly stage: Stage;
  /** Version 2 says which node made a write. */
  private readonly namesWriters: boolean;
  private readonly histories = new Map<string, Write[]>();
  /** By owner. */
  private readonly outputs = new Map<number, Write[]>();
  /** By step: the writes that come before anything is ticked. */
  private readonly early = new Map<number, Write[]>();
  private readonly done = new Set<Write>();
  private readonly scopes = new Map<string, Scope>();
  /** By address: the nodes that have a port on it. */
  private readonly users = new Map<string, OutlineNode[]>();

  constructor(stage: Stage) {
    const { tape, pairs, records } = stage;
    this.stage = stage;
    this.hasUnknowns = stage.isBlind;
    this.namesWriters = tape.writes.some(({ event }) => event.by !== undefined);
    this.scopes.set("", records[0].scope);
    for (const node of tape.outline.nodes) {
      const scope = records[pairs.newOf[node.uid] - 1]?.scope;
      if (scope?.parent !== undefined && !this.scopes.has(node.scope)) this.scopes.set(node.scope, scope);
      if (node.category !== "SubTree")
        for (const entry of node.entries ?? []) addTo(this.users, addressOf(entry), node);
    }
    for (const [index, placed] of tape.writes.entries()) {
      const { event, at, step, isInitial } = placed;
      const owner = isInitial || this.isWrittenOver(index) ? 0 : this.ownerOf(placed);
      const write = { event, at, step, isInitial, value: writtenValue(event), owner };
      addTo(this.histories, addressOf(event), write);
      if (stage.isBlind || owner < 0) continue;
      if (owner > 0) addTo(this.outputs, owner, write);
      if (owner === 0 || this.isEarly(write)) addTo(this.early, isInitial ? -1 : step, write);
    }
  }

  historyOf(address: Address): readonly Write[] {
    return this.histories.get(addressOf(address)) ?? [];
  }

  /** Where a recorded entry is in the replayed tree. */
  slotOf({ scope, key }: Address): number | undefined {
    const { probe, records } = this.stage;
    const now = this.scopes.get(scope) ?? records[0].scope.layout.scopes.find(({ path }) => path === scope);
    return now && probe.store.slot(now, key);
  }

  /** Writes the entries that the recording begins with. A subtree's literals are left out: the replayed tree has its own. */
  begin(): void {
    const isMidRun = this.stage.tape.initial.size > 0;
    for (const write of this.early.get(-1) ?? []) {
      if (write.event.scope === "" || (isMidRun && !this.isPreset(write.event))) this.apply(write, undefined);
    }
  }

  /** Writes what the program wrote before a step, and the outputs that landed then for actions that keep their times. */
  beginStep(step: number, keepsTime: (owner: number) => NodeRecord | undefined): void {
    for (const write of this.early.get(step) ?? NONE) {
      const node = write.owner === 0 ? undefined : keepsTime(write.owner);
      if (write.owner === 0 || node !== undefined) this.apply(write, node);
      if (node !== undefined) this.done.add(write);
    }
  }

  /** Writes those outputs of the recorded node `old`, after the mark `after`, that are `due`. They come in order. */
  give(node: NodeRecord, old: number, after: number, isDue: (write: Write) => boolean, from?: number): number {
    const writes = this.outputs.get(old);
    if (writes === undefined) return 0;
    let index = from ?? countLeading(writes, ({ at }) => at <= after);
    for (; index < writes.length && isDue(writes[index]); index++) {
      if (!this.done.delete(writes[index])) this.apply(writes[index], node);
    }
    return index;
  }

  /** Unsets the outputs of a node that the recording does not hold. `old` is 0 if it holds none. */
  forgetOutputs(node: NodeRecord, old: number): void {
    const { roles, tape, isBlind, records, original } = this.stage;
    const recorded = old === 0 || isBlind ? undefined : (tape.outline.nodes[old - 1].entries ?? []);
    for (const { name, slot, port } of records[node.index].bindings) {
      if (slot < 0 || recorded?.some((entry) => entry.port === name)) continue;
      const isGuess = isStandIn(original.records[node.index].definition) && port.direction === "input";
      const direction = (isGuess ? roles.portOf(node.id, name) : port)?.direction;
      if (direction === undefined ? isBlind && node.kind !== "condition" : direction !== "input") this.forget(slot);
    }
  }

  forget(slot: number): void {
    const { store } = this.stage.probe;
    if (this.stage.given.has(slot)) return;
    this.hasUnknowns = true;
    if (store.read(slot) !== undefined) store.write(slot, undefined);
  }

  private isPreset(address: Address): boolean {
    return this.stage.records[0].scope.layout.initial[this.slotOf(address) ?? -1] !== undefined;
  }

  /** An output goes through its port, which the replayed tree may have given another entry. */
  private apply(write: Write, node: NodeRecord | undefined): void {
    const { event, owner, value } = write;
    const entries = node && this.stage.tape.outline.nodes[owner - 1].entries;
    const ports = entries?.filter(({ scope, key }) => scope === event.scope && key === event.key) ?? [];
    const port = ports.find((each) => this.stage.roles.portOf(node?.id ?? "", each.port)?.direction !== "input")?.port;
    const name = port ?? ports[0]?.port;
    const slot = node === undefined || name === undefined ? this.slotOf(event) : this.slotOfPort(node, name);
    if (slot !== undefined && !this.stage.given.has(slot)) this.stage.probe.store.write(slot, value);
  }

  private slotOfPort(node: NodeRecord, name: string): number | undefined {
    const key = referencedKey(this.stage.textOf(node, name) ?? "", name);
    return key === undefined ? undefined : this.stage.probe.store.slot(node.scope, key);
  }

  /** Whether an output stands first in its tick, and before a node that is ticked sooner than its owner. */
  private isEarly({ at, step, owner }: Write): boolean {
    const { tape } = this.stage;
    const { first, end } = tape.steps[step] ?? {};
    if (at !== first || at === end) return false;
    return tape.to(at) === IDLE || (tape.uid(at) < owner && !tape.holds(tape.uid(at), owner));
  }

  /** In version 1, the program's write may stand at the start of a step just before a script's to the same entry. */
  private isWrittenOver(index: number): boolean {
    const { writes, steps } = this.stage.tape;
    const { event, at, step } = writes[index];
    if (this.namesWriters || at !== steps[step]?.first) return false;
    for (let later = index + 1; writes[later]?.at === at && writes[later].step === step; later++) {
      if (writes[later].event.key === event.key && writes[later].event.scope === event.scope) return true;
    }
    return false;
  }

  /** Who made a write: one of the program's nodes, or 0 for the program, or -1 for a script or a built-in node. */
  private ownerOf({ event, at, step }: PlacedWrite): number {
    const { tape, roles } = this.stage;
    const { first = at, end = at } = tape.steps[step] ?? {};
    const [before, after] = [at > first ? tape.uid(at - 1) : 0, at < end ? tape.uid(at) : 0];
    const users = this.users.get(addressOf(event)) ?? [];
    const mayWrite = ({ id, entries }: OutlineNode) =>
      entries?.some(({ port, key }) => key === event.key && roles.portOf(id, port)?.direction !== "input");
    if (this.namesWriters) {
      if (event.by === undefined) return 0;
      const hasPort = users.some((node) => node.uid === event.by && mayWrite(node));
      const isScript = !hasPort && this.assigns(event.by, event, /^_/);
      return isScript || !this.stage.isStoodIn(event.by) ? -1 : event.by;
    }
    const isInside = before > 0 && before === after && tape.to(at - 1) === RUNNING;
    if (isInside && tape.isLeaf(before) && roles.isBuiltin(before)) return -1;
    const writers = users.filter((node) => mayWrite(node) && (node.uid === after || tape.wasRunning(node.uid, at)));
    const writer = writers.find(({ uid }) => uid === after) ?? writers.at(-1);
    if (writer !== undefined) return this.stage.isStoodIn(writer.uid) ? writer.uid : -1;
    if (after > 0 && this.assigns(after, event, SCRIPTS_BEFORE[tape.to(at)])) return -1;
    for (let uid = after; uid > 0; uid = tape.outline.nodes[uid - 1].parent) {
      if (this.assigns(uid, event, /^(_\w+If|_while|if)$/)) return -1;
    }
    return at > first && tape.isLeaf(after) && this.stage.isStoodIn(after) ? after : 0;
  }

  /** Whether a script on a recorded node assigns to an entry, under any name that it may have there. */
  private assigns(uid: number, { key }: Address, attributes: RegExp): boolean {
    const { nodes } = this.stage.tape.outline;
    const scripts = nodes[uid - 1].attributes.filter(([name]) => attributes.test(name));
    if (scripts.length === 0) return false;
    const names = new Set([key]);
    for (let above = nodes[uid - 1].parent; above > 0; above = nodes[above - 1].parent) {
      for (const entry of nodes[above - 1].entries ?? []) if (entry.key === key) names.add(entry.port);
    }
    return scripts.some(([, text]) => [...text.matchAll(ASSIGNED)].some(([, name]) => names.has(name)));
  }
}
