import { decorator, type Inputs, input, t } from "../../index.ts";
import { sameValue } from "../../ros/same-value.ts";
import { lengthOf } from "../geometry.ts";
import { type Path, pathType } from "../poses.ts";

const ports = {
  path: input(pathType, { optional: true }),
  prox_len: input(t.number, { default: 3, description: "Metres of path within which the goal is near" }),
  length_factor: input(t.number, { default: 2 }),
};

function isDetour(old: Path | undefined, { path, prox_len, length_factor }: Inputs<typeof ports>): boolean {
  if (old === undefined || path === undefined || old === path || old.poses.length === path.poses.length) return false;
  if (!sameValue(old.poses.at(-1)?.pose, path.poses.at(-1)?.pose)) return false;
  const oldLength = lengthOf(old.poses);
  return oldLength < prox_len && lengthOf(path.poses) > length_factor * oldLength;
}

/** SUCCESS, unless the path to a near goal has just grown much longer. For as long as it is that long, it runs its child. */
export const PathLongerOnApproach = decorator("PathLongerOnApproach", {
  description: "Runs its child if the path to a near goal grows much longer.",
  ports,
  memory: (): { path?: Path } => ({}),
  tick({ children, inputs, memory }) {
    const status = isDetour(memory.path, inputs) ? children.tick() : "SUCCESS";
    if (status !== "RUNNING" && status !== "SKIPPED") memory.path = inputs.path;
    return status;
  },
});
