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

/** The type of each node in format 4, and its place. */
const skeleton = ({ nodes }) =>
  nodes.map(({ id, parent, description: { counterpart } }) => {
    const type = id.startsWith("BlackboardCheck") ? "Precondition" : (counterpart?.id ?? id);
    return `${parent?.uid ?? 0}:${type}`;
  });

/** What writing a blueprint as format 4 must keep. A node of format 3 may get another name and other ports. */
export const essenceFor = ({ nodes }) =>
  nodes.some(({ description }) => description.format === 3) ? skeleton : outline;
