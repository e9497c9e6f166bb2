import { mismatch, type PortType } from "../blackboard/port-type.ts";
import { type KeyResolver, referencedKey } from "../blackboard/scope.ts";
import type { Store } from "../blackboard/store.ts";
import {
  any,
  array,
  boolean,
  custom,
  integer,
  NO_TEXT,
  number,
  oneOf,
  string,
  unsigned,
} from "../blackboard/value-types.ts";
import type { ScriptAst } from "../script/ast.ts";
import { compileScript, compileTest, type Script } from "../script/compile.ts";
import { parseScript } from "../script/parser.ts";

/** One blackboard entry, as a `t.entry` port gives it. */
export interface Entry {
  /** `undefined` while the entry is unset; assign `undefined` to unset it. */
  value: unknown;
  /** Grows with every write. */
  readonly version: number;
}

class StoreEntry implements Entry {
  private readonly store: Store;
  private readonly slot: number;

  constructor(store: Store, slot: number) {
    this.store = store;
    this.slot = slot;
  }

  get value(): unknown {
    return this.store.read(this.slot);
  }

  set value(value: unknown) {
    this.store.write(this.slot, value);
  }

  get version(): number {
    return this.store.versions[this.slot];
  }
}

function linked<T>(expected: string, link: PortType<T>["link"], linksReferences = false): PortType<T> {
  const refuse = (value: unknown): never => mismatch(expected, value);
  return {
    name: "std::string",
    parse: refuse,
    accept: refuse,
    format: String,
    holdsText: NO_TEXT,
    link,
    linksReferences,
  };
}

function scriptType<T>(compile: (ast: ScriptAst, keys: KeyResolver) => Script<T>): PortType<() => T> {
  const type = linked<() => T>("the text of a script", (text, keys) => {
    const script = compile(parseScript(text), keys);
    return (store) => () => script(store);
  });
  return { ...type, textual: true };
}

function linkEntry(text: string, keys: KeyResolver): (store: Store) => Entry {
  const slot = keys.slot(referencedKey(text, text) ?? text.trim());
  return (store) => new StoreEntry(store, slot);
}

/** The types of ports. Any Standard Schema, such as zod's or valibot's, is a type too. */
export const t = {
  number,
  /** A whole number. */
  integer,
  /** A whole number, 0 or more. */
  unsigned,
  boolean,
  string,
  /** Any value. A literal stays text. */
  any,
  /** SUCCESS, FAILURE, RUNNING or SKIPPED. */
  status: oneOf(["SUCCESS", "FAILURE", "RUNNING", "SKIPPED"], "BT::NodeStatus"),
  /** One of some words. */
  oneOf,
  /** An array; as a literal, `1;2;3`. */
  array,
  /** A type of your own, such as a pose. */
  custom,
  /** A script. The input is a function that runs it and gives its value. */
  script: scriptType(compileScript),
  /** A script that answers yes or no. The input is a function that runs it. */
  test: scriptType(compileTest),
  /** An entry itself, named with or without braces. */
  entry: linked("the name of an entry", linkEntry, true),
  /** The entry that the port's text names: `key` is that entry, and `{key}` is the one whose name `key` holds. */
  namedEntry: { ...linked("the name of an entry", linkEntry), namesEntry: true } as PortType<Entry>,
};
