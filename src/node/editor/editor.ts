import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import { messageOf } from "../../model/text.ts";
import type { Call, FromPage, Hello, Outcome } from "../../viewer-link/editing/messages.ts";
import { EDITING_VERSION } from "../../viewer-link/editing/messages.ts";
import type { EditorMail } from "../../viewer-link/protocol.ts";
import type { OpenProject } from "../language/open-project.ts";
import type { ViewerServer } from "../viewer/server.ts";
import { DiskWatch } from "./disk-watch.ts";
import type { Document } from "./document.ts";
import { Documents } from "./documents.ts";
import { UNTOUCHED_MS } from "./drafts.ts";
import { type KnownChange, Page } from "./page.ts";
import { readEditorMessage } from "./page-messages.ts";
import { Questions } from "./questions.ts";
import type { Scope } from "./scope.ts";
import { Trials } from "./trials.ts";

const POLL_MS = 250;
const TOUCH_MS = 1000;

/** Serves the pages of one folder. */
export class Editor {
  private readonly id = randomUUID();
  private readonly server: ViewerServer;
  private readonly scope: Scope;
  private readonly project: OpenProject;
  private readonly documents: Documents;
  private readonly questions: Questions;
  private readonly watch: DiskWatch;
  private readonly timers: NodeJS.Timeout[];
  /** By the number of its socket. */
  private readonly guests = new Map<number, { readonly page: Page; readonly trials: Trials }>();
  /** The documents that pages may not be up to date with. */
  private readonly touched = new Set<Document>();
  /** What the project has been told, by absolute path. */
  private readonly texts = new Map<string, string | undefined>();
  private epochs = 0;

  constructor(server: ViewerServer, scope: Scope, project: OpenProject) {
    this.server = server;
    this.scope = scope;
    this.project = project;
    this.documents = new Documents(scope, (document) => this.touched.add(document));
    this.questions = new Questions(project, scope.folder, this.documents);
    this.watch = new DiskWatch(scope, this.documents, project);
    this.watch.poll();
    this.documents.takeDrafts();
    this.publish();
    this.timers = [
      setInterval(() => this.guests.size > 0 && this.poll(), POLL_MS),
      setInterval(() => {
        this.documents.touchDrafts();
        this.publish();
      }, TOUCH_MS),
      // The process ID of a server that has just ended may still be taken.
      setTimeout(() => {
        this.documents.takeDrafts();
        this.publish();
      }, UNTOUCHED_MS + TOUCH_MS),
    ];
  }

  get unsaved(): string[] {
    return this.documents.all.filter(({ isUnsaved }) => isUnsaved).map(({ path }) => path);
  }

  get notice(): string | undefined {
    const [path] = this.documents.waiting;
    const waiting =
      path && `Another editor left unsaved changes to ${path}. You will see them after you save or discard yours.`;
    return this.documents.drafts.trouble ?? waiting ?? this.watch.trouble;
  }

  hear({ page: socket, text }: EditorMail): void {
    if (text === undefined) {
      this.dismiss(socket);
      return;
    }
    try {
      const message = readEditorMessage(text);
      if (message === undefined) throw new TypeError("The message has a wrong form.");
      this.obey(socket, message);
    } catch {
      this.dismiss(socket);
    }
    this.publish();
  }

  close(): void {
    this.timers.forEach(clearInterval);
    for (const socket of this.guests.keys()) this.dismiss(socket);
  }

  private dismiss(socket: number): void {
    this.guests.get(socket)?.trials.stop();
    this.guests.delete(socket);
    this.server.post({ type: "editor", page: socket });
  }

  private obey(socket: number, message: FromPage): void {
    if (message.type === "hello") {
      this.welcome(socket, message);
      return;
    }
    const guest = this.guests.get(socket);
    if (guest === undefined) throw new Error("A page begins with a hello.");
    const { page, trials } = guest;
    if (message.type === "stop") trials.stop();
    else if (message.type === "call") {
      const reply = (outcome: Outcome) => page.send({ type: "answer", id: message.id, outcome });
      if (message.epoch !== page.epoch) reply({ isStale: true });
      else if (message.call.type === "ask") this.questions.ask(message.call, reply);
      else {
        this.carryOut(message.call, trials).then(
          (value) => reply({ value }),
          (error) => reply({ error: messageOf(error), name: error?.name }),
        );
      }
    } else if (message.epoch !== page.epoch) return;
    else if (message.type === "edit") this.edit(page, message);
    else this.documents.overrule(message.path, message.id);
  }

  private edit(page: Page, { path, step }: FromPage & { type: "edit" }): void {
    const before = this.documents.textAt(path) ?? "";
    page.noteEdit(path, this.documents.edit(path, { page: page.id, step }));
    page.send({ type: "applied", path, serial: step.serial });
    this.publish({ before, edits: step.edits });
  }

  private async carryOut(call: Exclude<Call, { type: "ask" }>, trials: Trials): Promise<unknown> {
    if (call.type === "save") return this.documents.save();
    if (call.type === "create") return this.documents.create(call.path, call.text);
    if (this.documents.textAt(call.path) === undefined)
      throw new Error(`${call.path} is not a tree file of this folder.`);
    return trials[call.type](this.scope.folder.absolute(call.path), call.tree, this.texts);
  }

  private welcome(socket: number, hello: Hello): void {
    const send: Page["send"] = (message) =>
      this.server.post({ type: "editor", page: socket, text: JSON.stringify(message) });
    if (hello.version !== EDITING_VERSION) {
      send({ type: "outdated" });
      return;
    }
    const trials = this.guests.get(socket)?.trials ?? new Trials(this.server, this.project);
    this.guests.delete(socket);
    // The page's last socket may not have been seen to close.
    for (const [other, { page }] of this.guests) if (page.id === hello.page) this.dismiss(other);
    this.documents.takeDrafts();
    this.poll(true);
    const author = { page: hello.page, knewThisServer: hello.server === this.id, hadDrafts: hello.hadDrafts };
    for (const work of hello.work) this.documents.rejoin(work, author);
    this.publish();
    const page = new Page(hello.page, send);
    this.guests.set(socket, { page, trials });
    this.tell(page, this.documents.all, { isNews: true });
  }

  private poll(isThorough = false): void {
    const others = this.watch.poll(isThorough);
    if (others.length > 0) this.refresh(others);
    this.publish();
  }

  private refresh(files: readonly string[]): void {
    void this.project.refresh(files).then(() => {
      for (const { page } of this.guests.values()) this.tell(page, [], { isNews: true });
    });
  }

  /** Passes each change on to the project, the runs and the pages. */
  private publish(change?: KnownChange): void {
    const documents = [...this.touched];
    this.touched.clear();
    const gone: string[] = [];
    for (const { path, text } of documents) {
      const file = this.scope.folder.absolute(path);
      if (this.texts.get(file) === text) continue;
      this.texts.set(file, text);
      this.project.setText(file, text);
      this.questions.dropAll();
      for (const { trials } of this.guests.values()) trials.noteText(file, text);
      if (text === undefined) gone.push(file);
    }
    if (gone.length > 0) this.refresh(gone);
    for (const { page } of this.guests.values()) this.tell(page, documents, { change });
  }

  private tell(page: Page, documents: Document[], { change, isNews }: { change?: KnownChange; isNews?: true }): void {
    const { notice, scope } = this;
    const files = documents.flatMap((document) => page.newsOf(document, change) ?? []);
    if (files.length === 0 && notice === page.notice && !isNews) return;
    const isWelcome = page.epoch === 0;
    if (isWelcome || files.some(({ text }) => text?.length !== 0)) page.epoch = ++this.epochs;
    page.notice = notice;
    const facts = { name: basename(scope.folder.root), target: this.project.target, wanted: scope.wanted };
    const hasDrafts = this.documents.drafts.trouble === undefined;
    page.send({ type: "news", server: this.id, isWelcome, epoch: page.epoch, facts, files, hasDrafts, notice });
  }
}
