import type { Diagnostic } from "../model/diagnostic.ts";
import { Absences } from "./absences.ts";
import { CheckRun, isOnFormat } from "./check-run.ts";

type Note = Parameters<Absences["note"]>;

class NotedAbsences extends Absences {
  readonly notes: Note[] = [];

  override note(...note: Note): void {
    this.notes.push(note);
  }
}

/** Records what the check of one file asks of its run and tells it. A later run can then skip that check. */
export class KeptRun extends CheckRun {
  override readonly absences = new NotedAbsences();
  /** For each topic that the check asked about: whether it was new. */
  private readonly topics = new Map<string, boolean>();
  private readonly earlier: ReadonlySet<string>;

  constructor(run: CheckRun) {
    const needed = run.needed();
    super(() => needed);
    this.earlier = run.said;
  }

  override isNew(topic: string): boolean {
    if (this.topics.has(topic)) return false;
    this.topics.set(topic, !this.earlier.has(topic));
    return !this.earlier.has(topic);
  }

  /** Whether the other files of a run can change the findings of this check. */
  dependsOnOthers(findings: readonly Diagnostic[]): boolean {
    return this.topics.size + this.absences.notes.length > 0 || findings.some(isOnFormat);
  }

  /** Whether the check would get the same answers from `run`. */
  fits(run: CheckRun): boolean {
    return [...this.topics].every(([topic, wasNew]) => run.said.has(topic) !== wasNew);
  }

  /** Tells `run` all that the check would tell it. */
  addTo(run: CheckRun): void {
    for (const topic of this.topics.keys()) run.said.add(topic);
    for (const note of this.absences.notes) run.absences.note(...note);
  }
}
