import { boolean, number, string } from "../blackboard/value-types.ts";
import type { Definition } from "../define/definition.ts";
import { didYouMean } from "../model/suggest.ts";
import type { Frame } from "./frame.ts";

/** Whoever owns an `outputs` object. Ports go by their index in the definition. */
export interface OutputOwner {
  writeOutput(index: number, value: unknown): void;
  readOutput(index: number): unknown;
}

type View = Record<string, unknown>;

/** Makes the `inputs` and `outputs` objects of one definition. They all share a shape, so accesses get inlined. */
export interface PortViews {
  inputs(frame: Frame): View;
  outputs(owner: OutputOwner): View;
}

function getter(index: number, type: unknown): (this: { _frame: Frame }) => unknown {
  // A function literal each, so that the compiler learns each one's kind of value apart from the others'.
  if (type === number) {
    return function () {
      const value = this._frame.numberInput(index);
      return Number.isNaN(value) ? this._frame.input(index) : value;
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
  return function () {
    return this._frame.input(index);
  };
}

/** Shared between blueprints, so that a callback meets one shape however many trees use it. */
const made = new WeakMap<Definition, PortViews>();

export function portViews(definition: Definition): PortViews {
  const views = made.get(definition) ?? makePortViews(definition);
  made.set(definition, views);
  return views;
}

function makePortViews({ id, ports }: Definition): PortViews {
  const outputNames = Object.keys(ports).filter((name) => ports[name].direction !== "input");
  const readers: [string, PropertyDescriptor][] = [];
  class Inputs {}
  class Outputs {
    readonly _owner: OutputOwner;
    constructor(owner: OutputOwner) {
      this._owner = owner;
    }
  }
  Object.entries(ports).forEach(([name, { direction, type }], index) => {
    if (direction !== "output") readers.push([name, { enumerable: true, get: getter(index, type) }]);
    if (direction === "input") return;
    Object.defineProperty(Outputs.prototype, name, {
      get(this: Outputs) {
        return this._owner.readOutput(index);
      },
      set(this: Outputs, value: unknown) {
        this._owner.writeOutput(index, value);
      },
    });
  });
  // A write to a name that is no output ends up here, rather than being lost.
  const misspelt: ProxyHandler<object> = {
    set(_, name) {
      throw new TypeError(`${id} has no output "${String(name)}".${didYouMean(String(name), outputNames)}`);
    },
  };
  Object.defineProperty(Outputs.prototype, "_owner", { writable: true });
  Object.setPrototypeOf(Outputs.prototype, new Proxy({}, misspelt));
  return {
    inputs(frame) {
      // Own properties, so that spreading and printing `inputs` show its values.
      const view = Object.defineProperty(new Inputs(), "_frame", { value: frame });
      for (const [name, descriptor] of readers) Object.defineProperty(view, name, descriptor);
      return view as View;
    },
    outputs: (owner) => new Outputs(owner) as unknown as View,
  };
}
