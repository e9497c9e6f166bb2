import type { Finding, Fix } from "../../language/language.ts";
import { attempt, type Diagnostic } from "../../model/diagnostic.ts";
import { messageOf } from "../../model/text.ts";
import { EditRefused, type FileEdit } from "../../model/text-edit.ts";
import type { Outcome, Question } from "../../viewer-link/editing/messages.ts";
import { readText } from "../files/read-text.ts";
import type { OpenProject } from "../language/open-project.ts";
import type { Documents } from "./documents.ts";
import { isWellAsked } from "./page-messages.ts";
import type { TreeFolder } from "./tree-folder.ts";

/** Answers pages' questions, one at each turn of the event loop, so that the edits behind them go first. */
export class Questions {
  private readonly project: OpenProject;
  private readonly folder: TreeFolder;
  private readonly documents: Documents;
  private readonly queue: { readonly question: Question; reply(outcome: Outcome): void }[] = [];
  private turn: NodeJS.Immediate | undefined;

  constructor(project: OpenProject, folder: TreeFolder, documents: Documents) {
    this.project = project;
    this.folder = folder;
    this.documents = documents;
  }

  ask(question: Question, reply: (outcome: Outcome) => void): void {
    this.queue.push({ question, reply });
    this.turn ??= setImmediate(this.answerNext);
  }

  /** A text has changed, so no question that waits is about the texts as they are. */
  dropAll(): void {
    for (const { reply } of this.queue.splice(0)) reply({ isStale: true });
  }

  private readonly answerNext = (): void => {
    const next = this.queue.shift();
    this.turn = this.queue.length === 0 ? undefined : setImmediate(this.answerNext);
    try {
      next?.reply({ value: this.answer(next.question) });
    } catch (error) {
      next?.reply({ error: messageOf(error) });
    }
  };

  private answer({ question, about }: Question): unknown {
    if (!isWellAsked(question, about)) throw new TypeError(`The question "${question}" is malformed.`);
    const [path, ...rest] = about as [string, ...unknown[]];
    if (this.documents.textAt(path) === undefined) throw new Error(`${path} is not a tree file of this folder.`);
    const found = Reflect.apply(this.project[question], this.project, [this.folder.absolute(path), ...rest]);
    const answer = this.withOwnPaths(found);
    if (question === "findings") return [...this.encodingFindings(path), ...(answer as Finding[])];
    if (question === "fixes") return (answer as Fix[]).filter(({ changes }) => !this.outsider(changes));
    const isChange = question === "rename" || question === "extract" || question === "inline";
    const outsider = isChange && this.outsider(answer as FileEdit[]);
    if (!outsider) return answer;
    const mend = "Start tickwood edit on a folder that holds it too.";
    throw new EditRefused(`That would also change ${outsider.path}, which this editor may not write. ${mend}`);
  }

  /** The editor reads encodings that the target does not, and the project sees only the editor's text. */
  private encodingFindings(path: string): Finding[] {
    if (this.folder.isUtf8(path)) return [];
    const problems: Diagnostic[] = [];
    attempt(problems, () => readText(this.folder.absolute(path), {}, this.project.target !== "tickwood"));
    return problems.map(({ severity, code, message }) => ({ severity, code, message, start: 0, end: 0 }));
  }

  private outsider(changes: readonly FileEdit[]): FileEdit | undefined {
    return changes.find(({ path }) => this.documents.textAt(path) === undefined);
  }

  /** Each answer is a list or nothing, or has no paths. */
  private withOwnPaths(answer: unknown): unknown {
    const paths = new Map<string, string>();
    const own = (path: string) => paths.get(path) ?? paths.set(path, this.folder.pathOf(path)).get(path);
    const translate = (item: { path?: string; changes?: readonly FileEdit[] }): object => ({
      ...item,
      ...(item.path !== undefined && { path: own(item.path) }),
      ...(item.changes !== undefined && { changes: item.changes.map(translate) }),
    });
    return Array.isArray(answer) ? answer.map(translate) : answer;
  }
}
