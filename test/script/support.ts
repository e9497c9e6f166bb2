import { Layout } from "../../src/blackboard/scope.ts";
import { Store } from "../../src/blackboard/store.ts";
import { compileScript } from "../../src/script/compile.ts";
import { parseScript } from "../../src/script/parser.ts";

export const ENUMS = new Map([
  ["RED", 1],
  ["GREEN", 200],
]);

/** Runs a script on a new blackboard. Gives its value or its error, and the entries that are set afterwards. */
export function play(text, entries = {}, compile = compileScript) {
  const layout = new Layout(ENUMS);
  for (const [key, value] of Object.entries(entries)) layout.root.define(key, value);
  const script = compile(parseScript(text), layout.root);
  const store = new Store(layout);
  let outcome: object;
  try {
    outcome = { value: script(store) };
  } catch (error) {
    outcome = { error };
  }
  const after = [...layout.root.slots].map(([key, slot]) => [key, store.read(slot)]);
  return { ...outcome, store, entries: Object.fromEntries(after.filter(([, value]) => value !== undefined)) };
}

/** The value of a script, or its error thrown. */
export function evaluate(text, entries, compile) {
  const { value, error } = play(text, entries, compile);
  if (error) throw error;
  return value;
}
