import { type Diagnostic, demote } from "../model/diagnostic.ts";
import { Absences } from "./absences.ts";

interface Checked {
  readonly diagnostics: readonly Diagnostic[];
}

/** More files than this that declare another format have one cause, such as a wrong target. They get one warning. */
const FEW_FILES = 3;

/** Findings of this kind are joined across files. */
export const isOnFormat = ({ code }: Diagnostic): boolean => code === "other-format";

function foldFormats<Result extends Checked>(results: Result[]): Result[] {
  const all = results.flatMap(({ diagnostics }) => diagnostics.filter(isOnFormat));
  const files = new Set(all.map(({ file }) => file)).size;
  if (files <= FEW_FILES) return results;
  const [first] = all;
  const message = `${first.message} Another ${files - 1} files do not fit the target either.`;
  const replace = (found: Diagnostic) => (found === first ? Object.assign(demote(first), { message }) : []);
  return results.map((result) => ({
    ...result,
    diagnostics: result.diagnostics.flatMap((found) => (isOnFormat(found) ? replace(found) : found)),
  }));
}

/** What the checks of several files share. */
export class CheckRun {
  readonly absences = new Absences();
  /** The topics that are no longer new. */
  readonly said = new Set<string>();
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

  /** Makes one warning of the findings that have one cause, once all files are checked. */
  fold<Result extends Checked>(results: Result[]): Result[] {
    return foldFormats(this.absences.fold(results));
  }

  /** True the first time that it is asked of a topic. */
  isNew(topic: string): boolean {
    return this.said.size < this.said.add(topic).size;
  }
}
