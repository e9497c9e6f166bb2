import { input } from "../blackboard/ports.ts";
import { syncAction } from "../define/leaves.ts";
import { decorator } from "../define/parents.ts";
import { type Entry, t } from "../define/t.ts";

const ports = { entry: input(t.entry, { description: "The entry to watch" }) };
const memory = () => ({ seenVersion: 0 });

function takeUpdate({ value, version }: Entry, seen: ReturnType<typeof memory>): boolean {
  if (value === undefined || version === seen.seenVersion) return false;
  seen.seenVersion = version;
  return true;
}

function onUpdate(id: string, otherwise: "SKIPPED" | "RUNNING") {
  return decorator(id, {
    description: `Runs its child if an entry was written since it last looked, and else is ${otherwise}.`,
    ports,
    memory,
    waits: true,
    tick: ({ children, inputs, memory: seen }) =>
      children.status() === "RUNNING" || takeUpdate(inputs.entry, seen) ? children.tick() : otherwise,
  });
}

/** Runs its child if `entry` was written since this node last looked, and else is SKIPPED. */
export const SkipUnlessUpdated = onUpdate("SkipUnlessUpdated", "SKIPPED");

/** Runs its child if `entry` was written since this node last looked, and until then is RUNNING. */
export const WaitValueUpdate = onUpdate("WaitValueUpdate", "RUNNING");

/** SUCCESS if `entry` was written since this node last looked, else FAILURE. */
export const WasEntryUpdated = syncAction("WasEntryUpdated", {
  description: "Succeeds if an entry was written since it last looked.",
  ports,
  memory,
  tick: (context) => takeUpdate(context.inputs.entry, context.memory),
});
