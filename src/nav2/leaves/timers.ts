import { type Context, condition, input, t } from "../../index.ts";
import { samePath } from "../geometry.ts";
import { type Path, pathType } from "../poses.ts";
import { goesOn, type Streak } from "../streak.ts";

const seconds = input(t.number, { default: 1 });

interface Timer {
  since: number;
}

/** Whether a period is over. The next one then begins. */
function expires(context: Context<{ seconds: typeof seconds }, unknown, Timer>, restarts: boolean): boolean {
  const { memory } = context;
  if (restarts) memory.since = context.now;
  if (!context.reached(memory.since + 1000 * context.inputs.seconds) || restarts) return false;
  memory.since = context.now;
  return true;
}

/** SUCCESS once in each period, counted from when its branch began. */
export const TimeExpired = condition("TimeExpired", {
  description: "Succeeds once in each period.",
  ports: { seconds },
  memory: (): Timer & Streak => ({ since: 0 }),
  tick: (context) => expires(context, !goesOn(context.memory, context.tree)),
});

/** SUCCESS once in each period for which the path has stayed the same. */
export const PathExpiringTimer = condition("PathExpiringTimer", {
  description: "Succeeds if the path has not changed for a time.",
  ports: { seconds, path: input(pathType, { optional: true }) },
  memory: (): Timer & { hasBegun?: boolean; path?: Path } => ({ since: 0 }),
  tick(context) {
    const { memory } = context;
    const { path } = context.inputs;
    const restarts = !memory.hasBegun || !samePath(path, memory.path);
    Object.assign(memory, { hasBegun: true, path });
    return expires(context, restarts);
  },
});
