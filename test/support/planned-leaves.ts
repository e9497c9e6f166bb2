import { condition, input, output, statefulAction, syncAction, t } from "tickwood";

// Leaves that follow a plan such as "RRS": at step n of `env`, letter n. X throws. They log their calls to `env.calls`.
const STATUSES = { S: "SUCCESS", F: "FAILURE", R: "RUNNING" };
const ports = { plan: input(t.string) };

function follow({ name, inputs: { plan } }, env, suffix = "") {
  env.calls.push(name + suffix);
  const letter = plan[env.step % plan.length];
  if (letter === "X") throw new Error(`${name} broke`);
  return STATUSES[letter];
}

export const Cond = condition("Cond", { ports, tick: follow });
export const Sync = syncAction("Sync", { ports, tick: follow });
export const Act = statefulAction("Act", {
  ports,
  restorable: true,
  onStart: (context, env) => follow(context, env, ":start"),
  onRunning: (context, env) => follow(context, env, ":running"),
  onHalted: ({ name }, env) => void env.calls.push(`${name}:halt`),
});
export const Read = syncAction("Read", {
  ports: { from: input(t.number, { optional: true }) },
  tick: ({ name, inputs }, env) => void env.calls.push(`${name}=${inputs.from ?? "none"}`),
});
export const Write = syncAction("Write", {
  ports: { value: input(t.number), to: output(t.number) },
  tick({ inputs, outputs }) {
    outputs.to = inputs.value;
  },
});

export const plannedLeaves = [Cond, Sync, Act, Read, Write];
