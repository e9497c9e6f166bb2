import { printable } from "../../model/text.ts";
import { type Claims, RUN_OPTIONS, type Setting } from "../options.ts";
import type { ReplayedTick } from "./narrator.ts";

/** A value as JavaScript. */
export function toSource(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toSource).join(", ")}]`;
  if (typeof value === "string") return printable(JSON.stringify(value));
  if (typeof value !== "object" || value === null) return typeof value === "bigint" ? `${value}n` : String(value);
  const name = (key: string): string =>
    key === "__proto__" ? '["__proto__"]' : /^[A-Za-z_]\w*$/.test(key) ? key : toSource(key);
  const fields = Object.entries(value).flatMap(([key, item]) =>
    item === undefined ? [] : `${name(key)}: ${toSource(item)}`,
  );
  return fields.length === 0 ? "{}" : `{ ${fields.join(", ")} }`;
}

/** A test that replays a run, and fails as long as the run violates a property. It needs a `blueprint` in scope. */
export function writeTest(title: string, options: Claims & Setting, ticks: readonly ReplayedTick[]): string {
  const claims = Object.fromEntries(RUN_OPTIONS.map((name) => [name, options[name]]));
  return [
    `test(${toSource(title)}, () => {`,
    `  const options = ${toSource(claims)};`,
    "  const { violations } = replay(blueprint, options, [",
    ...ticks.map(({ answers }) => `    ${toSource(answers)},`),
    "  ]);",
    "  assert.deepEqual(violations, []);",
    "});",
  ].join("\n");
}
