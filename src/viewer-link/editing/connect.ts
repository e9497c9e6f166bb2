import type { Language } from "../../language/language.ts";
import type { FileEdit } from "../../model/text-edit.ts";
import { Line } from "../line.ts";
import { FileCopy } from "./file-copy.ts";
import type { News, Outcome, ToPage } from "./messages.ts";
import { type Call, EDITING_VERSION, type FileNews, type FromPage, fitsText } from "./messages.ts";
import type { EditedFile, ProjectFacts, ProjectLink, ProjectListener, PropertyVerdict } from "./project-link.ts";

const AWAY = "The editor's server does not answer. Your work stays in this page. Start tickwood edit again.";
const CHANGED = "The text changed before this was done. Try again.";
const OUTDATED = "The server now runs another version of Tickwood. Copy your last changes, and reload this page.";
/** The user waits for these. A page asks the others again by itself, at the next change. */
const AWAITED: readonly (keyof Language)[] = ["rename", "extract", "inline", "fixes"];
/** The epoch of a page that waits for its welcome. */
const UNWELCOMED = 0;

function failureOf(call: Call, message: string): Error {
  const isIgnorable = call.type === "ask" && !AWAITED.includes(call.question);
  return Object.assign(new Error(message), isIgnorable && { name: "AbortError" });
}

class Link implements ProjectLink {
  state: ProjectLink["state"] = "connecting";
  facts: ProjectFacts | undefined;
  notice: string | undefined;
  files: ReadonlyMap<string, EditedFile> = new Map();
  private readonly pageUrl: string;
  private readonly listener: ProjectListener;
  private readonly line: Line;
  private readonly page = crypto.getRandomValues(new Uint32Array(3)).join("-");
  private readonly copies = new Map<string, FileCopy>();
  private readonly calls = new Map<number, (outcome: Outcome | undefined) => void>();
  private server: string | undefined;
  private hadDrafts = true;
  private epoch = UNWELCOMED;
  private count = 0;

  constructor(pageUrl: string, listener: ProjectListener) {
    this.pageUrl = pageUrl;
    this.listener = listener;
    this.line = new Line({
      onOpen: () => this.greet(),
      onData: (data) => this.hear(JSON.parse(data as string)),
      onLost: () => this.lose(),
    });
    this.line.open("project", pageUrl);
  }

  change(changes: readonly FileEdit[]): void {
    this.edit(changes);
    this.listener.onChange();
  }

  create(path: string, text: string): Promise<void> {
    return this.call({ type: "create", path, text });
  }

  save(): Promise<void> {
    return this.call({ type: "save" });
  }

  resolve(path: string, keep: "mine" | "disk"): void {
    const copy = this.copies.get(path);
    if (copy === undefined) return;
    const before = copy.text;
    const change = { path, edits: copy.resolve(keep) };
    this.edit([change]);
    this.sendDecision(copy);
    if (change.edits.length > 0) this.listener.onOutsideEdit(change, before);
    this.listener.onChange();
  }

  ask<Question extends keyof Language>(
    question: Question,
    ...about: Parameters<Language[Question]>
  ): Promise<ReturnType<Language[Question]>> {
    return this.call({ type: "ask", question, about });
  }

  async run(path: string, tree: string): Promise<string> {
    return this.addressOf(await this.call({ type: "run", path, tree }));
  }

  async verify(path: string, tree: string): Promise<PropertyVerdict[]> {
    const verdicts = await this.call<(PropertyVerdict & { feed?: string })[]>({ type: "verify", path, tree });
    return verdicts.map(({ feed, ...verdict }) => (feed ? { ...verdict, url: this.addressOf(feed) } : verdict));
  }

  stop(): void {
    this.send({ type: "stop" });
  }

  close(): void {
    this.line.close();
    this.lose();
  }

  private send(message: FromPage): boolean {
    return this.line.send(message);
  }

  private addressOf(feed: string): string {
    const url = new URL("./", this.pageUrl);
    url.searchParams.set("token", new URL(this.pageUrl).searchParams.get("token") ?? "");
    url.searchParams.set("tree", feed);
    return url.href;
  }

  private edit(changes: readonly FileEdit[]): void {
    const misfit = changes.find(
      ({ path, edits }, index) =>
        !fitsText(edits, this.copies.get(path)?.text.length ?? -1) ||
        changes.findIndex((other) => other.path === path) < index,
    );
    if (misfit !== undefined) throw new RangeError(`The edits do not fit the text of ${misfit.path}.`);
    for (const { path, edits } of changes.filter(({ edits }) => edits.length > 0)) {
      const step = { serial: ++this.count, edits: edits.map(({ start, end, text }) => ({ start, end, text })) };
      this.copies.get(path)?.edit(step);
      if (this.epoch !== UNWELCOMED) this.send({ type: "edit", epoch: this.epoch, path, step });
    }
    this.show(changes);
  }

  private show(changed: readonly { readonly path: string }[]): void {
    const files = new Map(this.files);
    for (const { path } of changed) {
      const [was, now] = [files.get(path), this.copies.get(path)?.shown];
      const isAlike = was?.text === now?.text && was?.isUnsaved === now?.isUnsaved && !was?.conflict && !now?.conflict;
      if (now === undefined) files.delete(path);
      else if (!isAlike) files.set(path, now);
    }
    this.files = files;
  }

  private async call<Value>(call: Call): Promise<Value> {
    const id = ++this.count;
    if (!this.send({ type: "call", epoch: this.epoch, id, call })) throw failureOf(call, AWAY);
    const outcome = await new Promise<Outcome | undefined>((resolve) => this.calls.set(id, resolve));
    this.calls.delete(id);
    if (outcome === undefined) throw failureOf(call, AWAY);
    if ("error" in outcome) throw Object.assign(new Error(outcome.error), { name: outcome.name ?? "Error" });
    if (!("isStale" in outcome)) return outcome.value as Value;
    if (call.type === "ask") throw failureOf(call, CHANGED);
    return this.call(call);
  }

  private greet(): void {
    const { page, server, hadDrafts } = this;
    const work = [...this.copies.values()].flatMap((copy) => copy.work ?? []);
    this.epoch = UNWELCOMED;
    this.send({ type: "hello", version: EDITING_VERSION, page, server, hadDrafts, work });
  }

  private lose(): void {
    const wasLost = this.state === "lost";
    this.state = "lost";
    this.epoch = UNWELCOMED;
    for (const settle of this.calls.values()) settle(undefined);
    if (!wasLost) this.listener.onChange();
  }

  private hear(message: ToPage): void {
    if (message.type === "answer") this.calls.get(message.id)?.(message.outcome);
    else if (message.type === "applied") this.copies.get(message.path)?.confirm(message.serial);
    else if (message.type === "outdated") {
      this.notice = OUTDATED;
      this.close();
      this.listener.onChange();
    } else if (message.isWelcome || this.epoch !== UNWELCOMED) this.hearNews(message);
  }

  /** The server took a change from the disk, and did not know of the page's edits. It has to judge both. */
  private readonly crossesEdits = ({ path, text, base }: FileNews): boolean =>
    Boolean(this.copies.get(path)?.pending.length) && (text === null || (text.length > 0 && base !== undefined));

  private hearNews({ isWelcome, server, facts, epoch, files: told, hasDrafts, notice }: News): void {
    const paths = new Set(told.map(({ path }) => path));
    const gone = isWelcome ? [...this.copies.keys()].filter((path) => !paths.has(path)) : [];
    const files = [...told, ...gone.map((path): FileNews => ({ path, applied: 0, text: null }))];
    if (files.slice(isWelcome ? told.length : 0).some(this.crossesEdits)) {
      this.greet();
      return;
    }
    const outside = files.flatMap((news) => this.hearFile(news, isWelcome));
    if (JSON.stringify(facts) !== JSON.stringify(this.facts)) this.facts = facts;
    Object.assign(this, { state: "open", server, hadDrafts: hasDrafts, notice });
    if (this.epoch !== epoch) this.sendAgain(epoch);
    this.show(files);
    for (const { before, ...change } of outside) this.listener.onOutsideEdit(change, before);
    this.listener.onChange();
  }

  private hearFile(news: FileNews, isWhole: boolean): (FileEdit & { readonly before: string })[] {
    const { path } = news;
    if (news.text === null) {
      this.copies.delete(path);
      return [];
    }
    const known = this.copies.get(path);
    const copy = known ?? new FileCopy(path);
    const before = copy.text;
    const edits = copy.hear(news, isWhole && known !== undefined);
    this.copies.set(path, copy);
    return known === undefined || edits.length === 0 ? [] : [{ path, edits, before }];
  }

  private sendAgain(epoch: number): void {
    this.epoch = epoch;
    for (const copy of this.copies.values()) {
      for (const step of copy.pending) this.send({ type: "edit", epoch, path: copy.path, step });
      this.sendDecision(copy);
    }
  }

  private sendDecision({ path, overruled }: FileCopy): void {
    if (overruled !== undefined) this.send({ type: "overrule", epoch: this.epoch, path, id: overruled });
  }
}

/** Connects to the server that gave `pageUrl`, and again whenever the connection is lost. */
export function connectProject(pageUrl: string, listener: ProjectListener): ProjectLink {
  return new Link(pageUrl, listener);
}
