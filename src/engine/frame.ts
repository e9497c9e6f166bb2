import { any } from "../blackboard/value-types.ts";
import type { Context } from "../define/context.ts";
import { LogicError } from "../define/errors.ts";
import { freeze } from "../model/plain-data.ts";
import { messageOf } from "../model/text.ts";
import { BaseContext, NO_PORTS, usedTooLate } from "./base-context.ts";
import { ACTION, type Binding, type NodeRecord, SYNC_ACTION } from "./node-record.ts";
import { type OutputOwner, Outputs } from "./port-views.ts";
import type { TreeState } from "./tree-state.ts";

/** Whether an entry's value leaves this port without one. */
const isUnset = (binding: Binding, value: unknown): boolean =>
  value === undefined || (typeof value === "string" && value.length === 0 && binding.type.textual !== true);

/** What one tree keeps for a node with ports, state or memory. For an instant node it is also the context. */
export class Frame extends BaseContext implements OutputOwner {
  readonly engine: TreeState;
  readonly node: NodeRecord;
  readonly bindings: readonly Binding[];
  private readonly slots: readonly number[];
  /** The node's `portNumbers` and the tree's `numbers`, which each read of a number would otherwise go through. */
  private readonly literals: readonly number[];
  private readonly numbers: readonly number[];
  /** The index that `tree.current` must have for ports to be used, or -1 if they may be at any time. */
  private readonly caller: number;
  /** By port: its literal or default, linked to this tree. */
  private readonly constants: readonly unknown[];
  readonly inputs: Context["inputs"];
  readonly outputs: Context["outputs"];
  reason: BaseContext["reason"] = undefined;
  cleanups: BaseContext["cleanups"] = undefined;
  /** The store's `blankings` when an instant node was last found ready for its call. */
  checkedAt = -1;
  state: unknown = undefined;
  memory: unknown;
  /** For each of the node's `required` inputs: what its entry held at the start. */
  readonly held: unknown[];
  /** By port: the text that was last read from an entry, and what it was converted to. */
  private parsed: { text: string; value: unknown }[] | undefined = undefined;

  constructor(tree: TreeState, node: NodeRecord) {
    super();
    const { views } = node;
    this.engine = tree;
    this.node = node;
    this.slots = node.portSlots;
    this.literals = node.portNumbers;
    this.numbers = tree.numbers.length > 0 ? tree.numbers : node.portNumbers;
    this.bindings = node.bindings;
    this.caller = node.form === ACTION ? -1 : node.index;
    this.constants = this.linkConstants();
    this.held = node.required.map(() => undefined);
    this.inputs = views?.inputs(this) ?? NO_PORTS;
    this.outputs = views === undefined ? NO_PORTS : new Outputs(this);
    this.memory = node.behavior.memory?.();
  }

  /** Serves `node` of `tree` from now on. What its node's code has kept of it stays valid, if the ports are the same. */
  moveTo(tree: TreeState, node: NodeRecord): void {
    const { bindings, portSlots: slots, portNumbers: literals, views } = node;
    const hasSamePorts = String(bindings.map(({ name }) => name)) === String(this.bindings.map(({ name }) => name));
    const numbers = tree.numbers.length > 0 ? tree.numbers : literals;
    const held = node === this.node ? this.held : node.required.map(() => undefined);
    const caller = node.form === ACTION ? -1 : node.index;
    Object.assign(this, { engine: tree, node, slots, literals, numbers, bindings, caller, held, parsed: undefined });
    Object.assign(this, { constants: this.linkConstants() });
    if (!hasSamePorts) Object.assign(this, { inputs: views?.inputs(this) ?? NO_PORTS, outputs: new Outputs(this) });
  }

  private linkConstants(): unknown[] {
    return this.bindings.map(({ link, constant }, index) =>
      link === undefined ? constant : this.link(() => this.bindings[index].link?.(this.engine)),
    );
  }

  /** A script or an entry is tied to slots. An action may keep one, which must then follow it through a swap. */
  private link(make: () => unknown): unknown {
    let { constants } = this;
    let value = make() as object;
    if (this.node.form !== ACTION) return value;
    const present = (): object => {
      if (constants !== this.constants) [constants, value] = [this.constants, make() as object];
      return value;
    };
    if (typeof value === "function") return () => (present() as () => unknown)();
    return new Proxy(value, {
      get: (_, key) => Reflect.get(present(), key),
      set: (_, key, to) => Reflect.set(present(), key, to),
    });
  }

  owner(): NodeRecord {
    if (this.caller >= 0 && this.engine.current !== this.caller) throw usedTooLate(this.node.path);
    return this.node;
  }

  /** Which required input has no value, in words, if any. */
  missingInput(): string | undefined {
    const missing = this.node.required.find((each) => each.slot < 0 || isUnset(each, this.engine.read(each.slot)));
    if (missing === undefined) return undefined;
    const { name, key } = missing;
    return `its input "${name}" is missing: ${key === undefined ? "the node is not given that port" : `the entry {${key}} is not set`}`;
  }

  /** For a node other than an action, a missing input is an error: FAILURE could be inverted. */
  requireInputs(): void {
    const missing = this.missingInput();
    if (missing !== undefined) throw new LogicError(this.node, `cannot run, since ${missing}.`);
  }

  /** Keeps the values of the required inputs, to read if their entries are unset later. Says whether all surely have one. */
  holdInputs(): boolean {
    const { requiredSlots } = this.node;
    let hasAll = true;
    for (let index = 0; index < requiredSlots.length; index++) {
      const value = requiredSlots[index] < 0 ? undefined : this.engine.read(requiredSlots[index]);
      if (value !== undefined) this.held[index] = value;
      if (value === undefined || (typeof value === "string" && value.length === 0)) hasAll = false;
    }
    return hasAll;
  }

  presentInputs(): Record<string, unknown> {
    const pairs = this.bindings.map(({ name, slot, port }, index) => {
      if (port.direction === "output") return [];
      return [[name, slot < 0 ? this.constants[index] : this.convertInput(index, this.engine.read(slot))]];
    });
    return Object.fromEntries(pairs.flat());
  }

  /** The port's value if that is a number already, or else NaN. */
  numberInput(index: number): number {
    this.owner();
    const slot = this.slots[index];
    return slot < 0 ? this.literals[index] : this.numbers[slot];
  }

  rawInput(index: number): unknown {
    this.owner();
    const slot = this.slots[index];
    return slot < 0 ? this.constants[index] : this.engine.read(slot);
  }

  /** Converts what `rawInput` gave for the port's type. */
  convertInput(index: number, raw: unknown): unknown {
    const slot = this.slots[index];
    if (slot < 0) return raw;
    const { type } = this.bindings[index];
    let value = raw;
    if (isUnset(this.bindings[index], raw)) value = this.heldInput(index);
    else if (this.engine.versions[slot] === 1) value = this.engine.spelling(slot, type) ?? raw;
    if (value === undefined) return this.constants[index];
    try {
      const needsParsing = typeof value === "string" && (type !== any || this.engine.holdsJson(slot));
      return needsParsing ? this.parse(index, value as string) : type.accept(value);
    } catch (cause) {
      throw this.unreadable(index, cause);
    }
  }

  private heldInput(index: number): unknown {
    const at = this.node.required.indexOf(this.bindings[index]);
    return at < 0 ? undefined : this.held[at];
  }

  private unreadable(index: number, cause: unknown): Error {
    const { name, key } = this.bindings[index];
    return new LogicError(this.node, `cannot read its input "${name}" from {${key}}: ${messageOf(cause)}`, { cause });
  }

  private parse(index: number, text: string): unknown {
    this.parsed ??= [];
    if (this.parsed[index]?.text !== text) {
      const { type } = this.bindings[index];
      const make = (): unknown => type.link?.(text, this.engine.resolver(this.node.scope))(this.engine);
      const value = type.link ? this.link(make) : type.parse(text, this.node.scope.enums);
      this.parsed[index] = { text, value: freeze(value) };
    }
    return this.parsed[index].value;
  }

  writeOutput(index: number, value: unknown): void {
    this.owner();
    const target = this.slots[index];
    // An instant node holds no inputs at its start, since only its own write can unset one.
    if (value === undefined && this.node.form <= SYNC_ACTION) this.holdInputs();
    if (target >= 0) this.engine.write(target, value);
  }

  readOutput(index: number): unknown {
    return this.rawInput(index);
  }
}

/** The frame of a node that has one, made when it is first needed. */
export const frameOf = (tree: TreeState, node: NodeRecord): Frame => {
  return (tree.frames[node.frameSlot] as Frame | undefined) ?? makeFrame(tree, node);
};

function makeFrame(tree: TreeState, node: NodeRecord): Frame {
  const frame = tree.program.makeFrame(tree, node);
  tree.frames[node.frameSlot] = frame;
  return frame;
}
