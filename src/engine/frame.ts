import type { Context } from "../define/context.ts";
import { LogicError, messageOf } from "../define/errors.ts";
import { freeze } from "../model/plain-data.ts";
import { BaseContext, NO_PORTS, usedTooLate } from "./base-context.ts";
import { ACTION, type Binding, type NodeRecord, SYNC_ACTION } from "./node-record.ts";
import type { OutputOwner } from "./port-views.ts";
import type { TreeState } from "./tree-state.ts";

/** Whether an entry's value leaves this port without one. */
function isUnset({ port }: Binding, value: unknown): boolean {
  return value === undefined || (typeof value === "string" && value === "" && port.type.textual !== true);
}

/** Whether a required input may be missing. Only the port's type can say whether empty text is a value. */
export const lacksInput = (tree: TreeState, { requiredSlots }: NodeRecord): boolean => {
  for (let index = 0; index < requiredSlots.length; index++) {
    if (requiredSlots[index] < 0 || tree.isBlank(requiredSlots[index])) return true;
  }
  return false;
};

export function describeMissing({ name, key }: Binding): string {
  return `its input "${name}" is missing: ${key === undefined ? "the node is not given that port" : `the entry {${key}} is not set`}`;
}

/** What one tree keeps for a node with ports, state or memory. For an instant node it is also the context. */
export class Frame extends BaseContext implements OutputOwner {
  readonly node: NodeRecord;
  readonly bindings: readonly Binding[];
  private readonly slots: readonly number[];
  /** The index that `tree.current` must have for ports to be used, or -1 if they may be at any time. */
  private readonly caller: number;
  /** By port: its literal or default, linked to this tree. */
  private readonly constants: readonly unknown[];
  readonly inputs: Context["inputs"];
  readonly outputs: Context["outputs"];
  state: unknown = undefined;
  memory: unknown;
  /** By port: what a required input's entry held at the start. */
  held: unknown[] | undefined = undefined;
  /** By port: the text that was last read from an entry, and what it was converted to. */
  private parsed: { text: string; value: unknown }[] | undefined = undefined;

  constructor(tree: TreeState, node: NodeRecord) {
    super(tree);
    const { views } = node;
    this.node = node;
    this.slots = node.portSlots;
    this.bindings = node.bindings;
    this.caller = node.form === ACTION ? -1 : node.index;
    this.constants = node.bindings.map(({ link, constant }) => (link === undefined ? constant : link(tree)));
    this.inputs = views?.inputs(this) ?? NO_PORTS;
    this.outputs = views?.outputs(this) ?? NO_PORTS;
    this.memory = node.behavior.memory?.();
  }

  owner(): NodeRecord {
    if (this.tree.current !== this.caller && this.caller >= 0) throw usedTooLate(this.node.path);
    return this.node;
  }

  /** The first required input that has no value. */
  missingInput(): Binding | undefined {
    return lacksInput(this.tree, this.node) ? this.findMissing() : undefined;
  }

  private findMissing(): Binding | undefined {
    return this.node.required.find((binding) => binding.slot < 0 || isUnset(binding, this.tree.read(binding.slot)));
  }

  /** For a node other than an action, a missing input is an error: FAILURE could be inverted. */
  requireInputs(): void {
    const missing = this.missingInput();
    if (missing !== undefined) throw new LogicError(this.node, `cannot run, since ${describeMissing(missing)}.`);
  }

  renew(): void {
    const { makeState } = this.node;
    if (makeState !== undefined) this.state = makeState();
  }

  /** Keeps the values of the required inputs, to read if their entries are unset later. */
  holdInputs(): void {
    if (this.node.required.length === 0) return;
    this.held ??= this.bindings.map(() => undefined);
    for (let index = 0; index < this.bindings.length; index++) {
      const { slot, port } = this.bindings[index];
      const value = slot >= 0 && port.need === "required" ? this.tree.read(slot) : undefined;
      if (value !== undefined) this.held[index] = value;
    }
  }

  input(index: number): unknown {
    const raw = this.rawInput(index);
    return this.slots[index] < 0 ? raw : this.convertInput(index, raw);
  }

  /** The port's value if that is a number already, or else NaN. */
  numberInput(index: number): number {
    this.owner();
    const slot = this.slots[index];
    return slot < 0 ? this.node.portNumbers[index] : this.tree.numbers[slot];
  }

  rawInput(index: number): unknown {
    this.owner();
    const slot = this.slots[index];
    return slot < 0 ? this.constants[index] : this.tree.read(slot);
  }

  /** Converts what `rawInput` gave for the port's type. */
  convertInput(index: number, raw: unknown): unknown {
    const binding = this.bindings[index];
    const { type } = binding.port;
    if (binding.slot < 0) return raw;
    const value = isUnset(binding, raw) ? this.held?.[index] : (this.tree.spelling(binding.slot, type) ?? raw);
    if (value === undefined) return this.constants[index];
    try {
      return typeof value === "string" ? this.parse(index, value) : type.accept(value);
    } catch (cause) {
      const problem = `cannot read its input "${binding.name}" from {${binding.key}}: ${messageOf(cause)}`;
      throw new LogicError(this.node, problem, { cause });
    }
  }

  private parse(index: number, text: string): unknown {
    this.parsed ??= [];
    if (this.parsed[index]?.text !== text) {
      const { tree, node } = this;
      const { type } = this.bindings[index].port;
      const value = type.link ? type.link(text, tree.resolver(node.scope))(tree) : type.parse(text, node.scope.enums);
      this.parsed[index] = { text, value: freeze(value) };
    }
    return this.parsed[index].value;
  }

  writeOutput(index: number, value: unknown): void {
    this.owner();
    const target = this.slots[index];
    // An instant node holds no inputs at its start, since only its own write can unset one.
    if (value === undefined && this.node.form <= SYNC_ACTION) this.holdInputs();
    if (target >= 0) this.tree.write(target, value);
  }

  readOutput(index: number): unknown {
    return this.rawInput(index);
  }
}

/** The frame of a leaf that has one, made when it is first needed. */
export const frameOf = (tree: TreeState, node: NodeRecord): Frame => {
  return (tree.frames[node.frameSlot] as Frame | undefined) ?? makeFrame(tree, node);
};

function makeFrame(tree: TreeState, node: NodeRecord): Frame {
  const frame = new Frame(tree, node);
  tree.frames[node.frameSlot] = frame;
  return frame;
}
