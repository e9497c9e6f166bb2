import type { NodeRecord } from "../../engine/node-record.ts";
import { listOf } from "../../model/suggest.ts";
import { isStandIn } from "../../stand-ins/stand-ins.ts";
import type { Question } from "../choices.ts";
import type { EntryPlan } from "../entries/entry-plan.ts";
import type { Setting } from "../options.ts";
import type { Simulation } from "../simulation.ts";
import { USUAL_PERIOD_MS } from "../time/timers.ts";

/** What a run may rest on, by the option that declares otherwise. No option gives the way of a port. */
const WORDS = {
  async: ["finish in the first tick", "--async #"],
  sync: ["run for more than a tick", "--sync # or --condition #"],
  sequences: ["tick any child and give any result", "--sequence # or a definition (--nodes)"],
  ports: ["write to any port", "a model of the ports (--cpp or --with)"],
  given: ["be unset", "--given #"],
  fixed: ["be changed by the program between ticks", "--fixed #"],
} as const;

type Kind = keyof typeof WORDS;

/** Whether a run still shows its fault with a further declaration. */
export type Retry = (declared: Setting) => boolean;

/** Notes where one run does what only a guess allows, and says which declaration would rule that out. */
export class Guesses {
  /** How late the run needs a tick to be. */
  delayMs = 0;
  /** By kind and by type or key: the nodes' paths, or the key. */
  private readonly found = new Map(Object.keys(WORDS).map((kind) => [kind as Kind, new Map<string, Set<string>>()]));
  /** By slot: the value that the program last gave. */
  private readonly values = new Map<number, unknown>();
  private readonly simulation: Simulation;

  constructor(simulation: Simulation) {
    this.simulation = simulation;
  }

  private note(kind: Kind, { id, path }: Pick<NodeRecord, "id" | "path">): void {
    const names = this.found.get(kind) as Map<string, Set<string>>;
    names.set(id, (names.get(id) ?? new Set<string>()).add(path));
  }

  hear(question: Question, answer: unknown, tick: number): void {
    if ("entry" in question) {
      if (question.about === "value") this.hearValue(question.entry, answer, tick);
      return;
    }
    const { about } = question;
    const free = this.simulation.free[question.node.index];
    if (free === undefined) return;
    const { node, kind, reads } = free;
    if (about === "change") for (const slot of reads) this.noteWriters(this.simulation.entries[slot]);
    if (kind === "parent" && isStandIn(node.definition)) this.note("sequences", node);
    if (kind === "unknown" && about === "first") this.note(answer === "RUNNING" ? "sync" : "async", node);
  }

  private hearValue(entry: EntryPlan, value: unknown, tick: number): void {
    const { slot, name, external, use } = entry;
    const isNew = (use.written && tick > 0) || (this.values.has(slot) && this.values.get(slot) !== value);
    if (value === undefined) this.note("given", { id: name, path: name });
    else if (external && isNew) this.note("fixed", { id: name, path: name });
    this.values.set(slot, value);
    this.noteWriters(entry);
  }

  private noteWriters({ guessedWriters }: EntryPlan): void {
    for (const node of guessedWriters) if (this.simulation.reached[node.index]) this.note("ports", node);
  }

  /** Leaves out the guesses without which the run would show its fault all the same. */
  advice(setting: Setting, retry: Retry): string[] {
    const lines = [...this.found].flatMap(([kind, names]) => {
      const matters = (selectors: Set<string>): boolean =>
        kind === "ports" || !retry({ [kind]: [...(setting[kind] ?? []), ...selectors] });
      const needed = [...names].filter(([, selectors]) => matters(selectors)).map(([name]) => name);
      const [deed, mend] = WORDS[kind];
      return needed.length === 0
        ? []
        : `${listOf(needed)} may ${deed}. If that cannot happen, add ${mend.split("#").join(needed.join())}.`;
    });
    const isLate =
      setting.periodMs === undefined && this.delayMs > USUAL_PERIOD_MS && !retry({ periodMs: USUAL_PERIOD_MS });
    const late = `A tick may come or end ${Math.round(this.delayMs)} ms late. If that cannot happen, add --period ${USUAL_PERIOD_MS}.`;
    return isLate ? [...lines, late] : lines;
  }
}
