import { posix } from "node:path";
import { portablePath } from "./paths.ts";

/** Whether a file or folder is to be passed over. */
export type Exclusion = (path: string) => boolean;

/** It matches a path with a slash at its end, and so all that is below that path too. */
function toRegExp(pattern: string): RegExp {
  const steps = posix.normalize(pattern.replaceAll("\\", "/")).split("/").filter(Boolean);
  const literal = (part: string) => part.replace(/[$()+.?[\]^{|}]/g, "\\$&");
  const parts = steps.map((step) =>
    step === "**" ? "(?:[^/]+/)*" : `${step.split(/\*+/).map(literal).join("[^/]*")}/`,
  );
  return new RegExp(`^${parts.join("")}`);
}

/** The patterns are paths from `folder`, in which `*` is any part of a name and `**` is any number of folders. */
export function exclusionOf(folder: string, patterns: readonly string[]): Exclusion {
  const expressions = patterns.map(toRegExp);
  return (path) => expressions.some((expression) => expression.test(`${portablePath(folder, path)}/`));
}
