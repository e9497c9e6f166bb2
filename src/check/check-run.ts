import { Absences } from "./absences.ts";

/** What the checks of several files share. */
export class CheckRun {
  readonly absences = new Absences();
  private readonly said = new Set<string>();
  private readonly survey: () => ReadonlySet<string>;
  private surveyed: ReadonlySet<string> | undefined;

  constructor(survey: () => ReadonlySet<string> = () => new Set()) {
    this.survey = survey;
  }

  /** The trees that any of the files takes from another. That costs a pass over them all. */
  needed(): ReadonlySet<string> {
    this.surveyed ??= this.survey();
    return this.surveyed;
  }

  /** True the first time that it is asked of a topic. */
  isNew(topic: string): boolean {
    return this.said.size < this.said.add(topic).size;
  }
}
