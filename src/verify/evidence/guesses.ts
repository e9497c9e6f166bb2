import { listOf } from "../../model/suggest.ts";
import { isStandIn } from "../../stand-ins/stand-ins.ts";
import type { Question } from "../choices.ts";
import type { EntryPlan } from "../entries/entry-plan.ts";
import type { Simulation } from "../simulation.ts";
import { USUAL_PERIOD_MS } from "../time/timers.ts";

/** Notes where one run does what only a guess allows, and says which declaration would rule that out. */
export class Guesses {
  private readonly instant = new Set<string>();
  private readonly slow = new Set<string>();
  private readonly parents = new Set<string>();
  private readonly writers = new Set<string>();
  private readonly unset = new Set<string>();
  private readonly changing = new Set<string>();
  /** By slot: the value that the program last gave. */
  private readonly values = new Map<number, unknown>();

  hear(question: Question, answer: unknown, tick: number, simulation: Simulation): void {
    if ("entry" in question) {
      if (question.about === "value") this.hearValue(question.entry, answer, tick, simulation);
      return;
    }
    const { about, node } = question;
    const free = simulation.free[node.index];
    if (about === "change")
      for (const slot of free?.reads ?? []) this.noteWriters(simulation.entries[slot], simulation);
    if (free?.kind === "parent" && isStandIn(node.definition)) this.parents.add(node.id);
    if (free?.kind === "unknown" && about === "first") (answer === "RUNNING" ? this.slow : this.instant).add(node.id);
  }

  private hearValue(entry: EntryPlan, value: unknown, tick: number, simulation: Simulation): void {
    const { slot, name, external, use } = entry;
    const isNew = (use.written && tick > 0) || (this.values.has(slot) && this.values.get(slot) !== value);
    if (value === undefined) this.unset.add(name);
    else if (external && isNew) this.changing.add(name);
    this.values.set(slot, value);
    this.noteWriters(entry, simulation);
  }

  private noteWriters({ guessedWriters }: EntryPlan, { reached }: Simulation): void {
    for (const { id, index } of guessedWriters) if (reached[index]) this.writers.add(id);
  }

  /** `delayMs` is how late the run needs a tick to be. */
  advice(delayMs: number): string[] {
    const line = (names: Set<string>, does: string, mend: (list: string) => string): string[] =>
      names.size === 0 ? [] : [`${listOf([...names])} may ${does}. ${mend([...names].join())} rules that out.`];
    const late = `A tick may come or end ${Math.round(delayMs)} ms late. --period ${USUAL_PERIOD_MS} rules that out.`;
    return [
      ...line(this.instant, "finish in the first tick", (list) => `--async ${list}`),
      ...line(this.slow, "run for more than a tick", (list) => `--sync ${list} or --condition ${list}`),
      ...line(
        this.parents,
        "tick any child and give any result",
        (list) => `--sequence ${list} or a definition (--nodes)`,
      ),
      ...line(this.writers, "write to any port", () => "A model of the ports (--cpp or --with)"),
      ...line(this.unset, "be unset", (list) => `--given ${list}`),
      ...line(this.changing, "be changed by the program between ticks", (list) => `--fixed ${list}`),
      ...(delayMs > USUAL_PERIOD_MS ? [late] : []),
    ];
  }
}
