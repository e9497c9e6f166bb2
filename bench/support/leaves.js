import { condition, input, output, statefulAction, syncAction, t } from "tickwood";

// Each leaf is a function literal of its own. Closures of one literal are inlined as one, which real programs do not get.
// biome-ignore format: one leaf a line
const instantLeaves = [
  condition("Yes0", { tick(_, agent) { agent.calls++; return true; } }),
  condition("Yes1", { tick(_, agent) { agent.calls++; return true; } }),
  condition("Yes2", { tick(_, agent) { agent.calls++; return true; } }),
  condition("Yes3", { tick(_, agent) { agent.calls++; return true; } }),
  condition("Yes4", { tick(_, agent) { agent.calls++; return true; } }),
  condition("Yes5", { tick(_, agent) { agent.calls++; return true; } }),
  condition("Yes6", { tick(_, agent) { agent.calls++; return true; } }),
  condition("Yes7", { tick(_, agent) { agent.calls++; return true; } }),
  condition("No0", { tick(_, agent) { agent.calls++; return false; } }),
  condition("No1", { tick(_, agent) { agent.calls++; return false; } }),
  condition("No2", { tick(_, agent) { agent.calls++; return false; } }),
  condition("No3", { tick(_, agent) { agent.calls++; return false; } }),
  condition("No4", { tick(_, agent) { agent.calls++; return false; } }),
  condition("No5", { tick(_, agent) { agent.calls++; return false; } }),
  condition("No6", { tick(_, agent) { agent.calls++; return false; } }),
  condition("No7", { tick(_, agent) { agent.calls++; return false; } }),
  condition("Bit0", { tick(_, agent) { agent.calls++; return (agent.time & 1) !== 0; } }),
  condition("Bit1", { tick(_, agent) { agent.calls++; return (agent.time & 2) !== 0; } }),
  condition("Bit2", { tick(_, agent) { agent.calls++; return (agent.time & 4) !== 0; } }),
  condition("Bit3", { tick(_, agent) { agent.calls++; return (agent.time & 8) !== 0; } }),
  condition("Bit4", { tick(_, agent) { agent.calls++; return (agent.time & 16) !== 0; } }),
  condition("Bit5", { tick(_, agent) { agent.calls++; return (agent.time & 32) !== 0; } }),
  condition("Bit6", { tick(_, agent) { agent.calls++; return (agent.time & 64) !== 0; } }),
  condition("Bit7", { tick(_, agent) { agent.calls++; return (agent.time & 128) !== 0; } }),
  syncAction("Do0", { tick(_, agent) { agent.calls++; } }),
  syncAction("Do1", { tick(_, agent) { agent.calls++; } }),
  syncAction("Do2", { tick(_, agent) { agent.calls++; } }),
  syncAction("Do3", { tick(_, agent) { agent.calls++; } }),
  syncAction("Do4", { tick(_, agent) { agent.calls++; } }),
  syncAction("Do5", { tick(_, agent) { agent.calls++; } }),
  syncAction("Do6", { tick(_, agent) { agent.calls++; } }),
  syncAction("Do7", { tick(_, agent) { agent.calls++; } }),
];

const Add = syncAction("Add", {
  ports: { a: input(t.number), b: input(t.number), sum: output(t.number) },
  tick({ inputs, outputs }, agent) {
    agent.calls++;
    outputs.sum = inputs.a + inputs.b;
  },
});

const Work = statefulAction("Work", {
  state: () => ({ left: 3 }),
  onStart(_, agent) {
    agent.calls++;
    return "RUNNING";
  },
  onRunning({ state }, agent) {
    agent.calls++;
    return --state.left === 0 ? "SUCCESS" : "RUNNING";
  },
  onHalted(_, agent) {
    agent.halts++;
  },
});

const Forever = statefulAction("Forever", {
  onStart(_, agent) {
    agent.calls++;
    return "RUNNING";
  },
  onRunning(_, agent) {
    agent.calls++;
    return "RUNNING";
  },
  onHalted(_, agent) {
    agent.halts++;
  },
});

export const leaves = [...instantLeaves, Add, Work, Forever];
