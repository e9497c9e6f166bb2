import type { PortType } from "../blackboard/port-type.ts";
import { boolean, number, string } from "../blackboard/value-types.ts";
import type { Definition } from "../define/definition.ts";
import { didYouMean } from "../model/suggest.ts";
import type { Frame } from "./frame.ts";
import type { NodeRecord } from "./node-record.ts";

/** Whoever owns an `outputs` object. Ports go by their index in the definition. */
export interface OutputOwner {
  readonly node: NodeRecord;
  writeOutput(index: number, value: unknown): void;
  readOutput(index: number): unknown;
}

type View = Record<string, unknown>;

/** What the `inputs` and `outputs` objects of one definition share. */
export interface PortViews {
  /** They all have one shape, so accesses get inlined. */
  inputs(frame: Frame): View;
  /** By the number of an output's name: the index of that port. */
  readonly outputIndexes: readonly number[];
}

/**
 * Each start of an action gets its own, and one class for all definitions lets the compiler make it in place. That class
 * has an accessor for every name that any output has.
 */
export class Outputs {
  declare readonly _owner: OutputOwner;
  [name: string]: unknown;

  constructor(owner: OutputOwner) {
    this._owner = owner;
  }
}

function refuseOutput({ _owner: { node } }: Outputs, name: PropertyKey): never {
  const names = node.bindings.flatMap((binding) => (binding.port.direction === "input" ? [] : binding.name));
  throw new TypeError(`${node.id} has no output "${String(name)}".${didYouMean(String(name), names)}`);
}

const outputNumbers = new Map<string, number>();

function numberOutput(name: string): number {
  if (outputNumbers.size === 0) {
    // A write to a name that no output has ends up here, rather than being lost.
    Object.defineProperty(Outputs.prototype, "_owner", { writable: true });
    Object.setPrototypeOf(Outputs.prototype, new Proxy({}, { set: (_, key, __, view) => refuseOutput(view, key) }));
  }
  const number = outputNumbers.get(name) ?? outputNumbers.size;
  if (outputNumbers.has(name)) return number;
  outputNumbers.set(name, number);
  Object.defineProperty(Outputs.prototype, name, {
    get(this: Outputs) {
      const index = this._owner.node.views?.outputIndexes[number];
      return index === undefined ? undefined : this._owner.readOutput(index);
    },
    set(this: Outputs, value: unknown) {
      const index = (this._owner.node.views as PortViews).outputIndexes[number];
      this._owner.writeOutput(index === undefined ? refuseOutput(this, name) : index, value);
    },
  });
  return number;
}

function getter(index: number, type: PortType): (this: { _frame: Frame }) => unknown {
  // A function literal each, so that the compiler learns each one's kind of value apart from the others'.
  if (type === number) {
    return function () {
      const value = this._frame.numberInput(index);
      return Number.isNaN(value) ? this._frame.convertInput(index, this._frame.rawInput(index)) : value;
    };
  }
  if (type === boolean) {
    return function () {
      const value = this._frame.rawInput(index);
      return typeof value === "boolean" ? value : this._frame.convertInput(index, value);
    };
  }
  if (type === string) {
    return function () {
      const value = this._frame.rawInput(index);
      return typeof value === "string" ? value : this._frame.convertInput(index, value);
    };
  }
  if (type.link !== undefined) {
    return function () {
      return this._frame.convertInput(index, this._frame.rawInput(index));
    };
  }
  return function () {
    return this._frame.convertInput(index, this._frame.rawInput(index));
  };
}

/** Shared between blueprints, so that a callback meets one shape however many trees use it. */
const made = new WeakMap<Definition, PortViews>();

export function portViews(definition: Definition): PortViews {
  const views = made.get(definition) ?? makePortViews(definition);
  made.set(definition, views);
  return views;
}

function makePortViews({ ports }: Definition): PortViews {
  const readers: [string, PropertyDescriptor][] = [];
  const outputIndexes: number[] = [];
  class Inputs {}
  Object.entries(ports).forEach(([name, { direction, type }], index) => {
    if (direction !== "output") readers.push([name, { enumerable: true, get: getter(index, type) }]);
    if (direction !== "input") outputIndexes[numberOutput(name)] = index;
  });
  return {
    inputs(frame) {
      // Own properties, so that spreading and printing `inputs` show its values.
      const view = Object.defineProperty(new Inputs(), "_frame", { value: frame });
      for (const [name, descriptor] of readers) Object.defineProperty(view, name, descriptor);
      return view as View;
    },
    outputIndexes,
  };
}
