import { LoadError } from "tickwood";
import { expect } from "vitest";
import { thrownBy } from "./rig.ts";

/** The errors of a load that must fail. */
export function errorsOf(load) {
  const error = thrownBy(load);
  expect(error).toBeInstanceOf(LoadError);
  return error.diagnostics.filter(({ severity }) => severity === "error");
}

/** Each node of a blueprint as its type and attributes, which is all that a file says of it. */
export const outline = ({ nodes }) =>
  nodes.map(({ id, parent, description: { attributes } }) =>
    [`${parent?.uid ?? 0}:${id}`, ...attributes.map(({ name, value }) => `${name}=${value}`)].join(" "),
  );
