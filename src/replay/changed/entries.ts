import type { Scope } from "../../blackboard/scope.ts";
import { referencedKey } from "../../blackboard/scope.ts";
import type { NodeRecord } from "../../engine/node-record.ts";
import { addTo, countLeading } from "../../model/collections.ts";
import { IDLE } from "../../model/status.ts";
import { isStandIn } from "../../stand-ins/stand-ins.ts";
import { type Address, addressOf, type Write, Writers } from "../reading/writers.ts";
import type { Stage } from "./stage.ts";

const NONE: readonly Write[] = [];

/** The recorded blackboard in time. What scripts wrote is left to the replayed scripts, and the rest is written again. */
export class Entries {
  /** Whether the replay has left an entry unset because its value is not known. */
  hasUnknowns: boolean;
  /**
   * The log has only each tick's last values, and this is its own tree. So inputs are not compared, and after each tick
   * the entries are put right, in case a script had begun with a value that is lost.
   */
  readonly isLenient: boolean;
  private readonly stage: Stage;
  private readonly histories = new Map<string, Write[]>();
  /** By owner. */
  private readonly outputs = new Map<number, Write[]>();
  /** By step: the writes that come before anything is ticked. */
  private readonly early = new Map<number, Write[]>();
  private readonly done = new Set<Write>();
  private readonly scopes = new Map<string, Scope>();

  constructor(stage: Stage, isOwn: boolean) {
    const { tape, pairs, records } = stage;
    this.stage = stage;
    this.hasUnknowns = stage.isBlind;
    this.scopes.set("", records[0].scope);
    for (const node of tape.outline.nodes) {
      const scope = records[pairs.newOf[node.uid] - 1]?.scope;
      if (scope?.parent !== undefined && !this.scopes.has(node.scope)) this.scopes.set(node.scope, scope);
    }
    const writers = new Writers(tape, stage.roles, (uid) => stage.isStoodIn(uid));
    this.isLenient = isOwn && writers.areLate;
    if (writers.areLate)
      stage.infer("The log has only the last value of an entry in each tick, so its place in the tick was worked out.");
    for (const write of writers.attribute()) {
      const { event, step, isInitial, owner } = write;
      addTo(this.histories, addressOf(event), write);
      if (this.isLenient && owner < 0) addTo(this.early, step + 1, { ...write, owner: 0 });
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
}
