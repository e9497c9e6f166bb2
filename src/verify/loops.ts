import type { Debt } from "./properties/obligations.ts";

/** A part of a tick, from one state to the next. */
interface Step {
  readonly from: number;
  readonly to: number;
  readonly choices: readonly number[];
}

const BYTES_A_STEP = 140;

/** The ways between the states of a search, kept to find a run that repeats for ever while something is owed. */
export class Loops {
  bytes = 0;
  /** By state. */
  private readonly steps: Step[][] = [];
  /** By state, for those between ticks. */
  private readonly debts: Debt[] = [];

  addStep(from: number, to: number, choices: readonly number[]): void {
    const steps = this.steps[from] ?? [];
    this.steps[from] = steps;
    if (steps.some((step) => step.to === to)) return;
    steps.push({ from, to, choices });
    this.bytes += BYTES_A_STEP + choices.length * 8;
  }

  addStop(state: number, debt: Debt): void {
    this.debts[state] = debt;
  }

  private stepsFrom(state: number): readonly Step[] {
    return this.debts[state] === "none" ? [] : (this.steps[state] ?? []);
  }

  /** By state: a number that it shares with the states that it can both reach and be reached from. This is Tarjan's way. */
  private findComponents(size: number): Int32Array {
    const [components, order, lowest, tried] = [0, 0, 0, 0].map(() => new Int32Array(size + 1));
    const open: number[] = [];
    let count = 0;
    for (let root = 1; root <= size; root++) {
      for (const path = order[root] === 0 ? [root] : []; path.length > 0; ) {
        const state = path[path.length - 1];
        if (order[state] === 0) {
          order[state] = lowest[state] = ++count;
          open.push(state);
        }
        const to = this.stepsFrom(state)[tried[state]]?.to;
        if (to === undefined) {
          path.pop();
          while (lowest[state] === order[state] && components[state] === 0) components[open.pop() as number] = state;
        } else if (order[to] === 0) path.push(to);
        else {
          if (components[to] === 0) lowest[state] = Math.min(lowest[state], lowest[to]);
          tried[state]++;
        }
      }
    }
    return components;
  }

  /** The first overdue state that a run can come back to, and the choices of each tick on a short way back. */
  find(size: number): { readonly state: number; readonly ticks: number[][] } | undefined {
    const components = this.findComponents(size);
    const stays = ({ from, to }: Step): boolean => components[from] === components[to];
    const state = this.debts.findIndex((debt, each) => debt === "overdue" && this.stepsFrom(each).some(stays));
    if (state < 0) return undefined;
    const arrivals = new Map<number, Step>();
    const waiting = [state];
    // An array's iterator also visits what is added on the way.
    for (const from of waiting) {
      for (const step of this.stepsFrom(from)) {
        if (!stays(step) || arrivals.has(step.to)) continue;
        arrivals.set(step.to, step);
        waiting.push(step.to);
      }
    }
    const way: Step[] = [];
    do way.push(arrivals.get(way.at(-1)?.from ?? state) as Step);
    while (way[way.length - 1].from !== state);
    const ticks: number[][] = [];
    for (const { from, choices } of way.reverse()) {
      if (this.debts[from] !== undefined) ticks.push([]);
      for (const choice of choices) ticks[ticks.length - 1].push(choice);
    }
    return { state, ticks };
  }
}
