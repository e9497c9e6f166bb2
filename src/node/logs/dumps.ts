import { messageOf } from "../../model/text.ts";
import { systemReason } from "../files/read-text.ts";
import type { Cut, Keeper, Mark, News } from "./keeper.ts";
import type { LogPlan } from "./log-formats.ts";
import { LogSeries } from "./log-series.ts";
import { type OnDisk, OpenLog } from "./open-log.ts";
import { Window } from "./window.ts";

/** A log that stays in memory, but for its dumps. */
export interface DumpsPlan {
  readonly kind: "dumps";
  readonly keepMs: number;
  readonly maxBytes: number;
  readonly keep: number;
}

interface Dump {
  readonly id: number;
  /** What has yet to be written. */
  readonly queue: (Cut | Uint8Array)[];
  hasEnded: boolean;
  /** That of the tree which ran when it was asked for. */
  readonly plan: LogPlan;
  /** Its files, one for each tree. The last is `log`. */
  readonly parts: Map<LogPlan, string>;
  log?: OpenLog;
}

const reasonOf = (error: unknown): string =>
  (error as NodeJS.ErrnoException).errno === undefined ? messageOf(error) : systemReason(error);

/** Keeps a window of what comes, and writes it when it is asked to, a piece at a time. */
export class Dumps implements Keeper {
  private plan: LogPlan;
  /** When its tree came, counted through all swaps. */
  private origin = 0;
  private readonly plans = new WeakMap<Cut, LogPlan>();
  private readonly window: Window;
  private readonly series: LogSeries;
  private readonly onDisk: OnDisk;
  private readonly tell: (news: News) => void;
  private readonly dumps = new Map<number, Dump>();

  constructor(plan: LogPlan, { keepMs, maxBytes, keep }: DumpsPlan, onDisk: OnDisk, tell: (news: News) => void) {
    this.plan = plan;
    this.window = new Window(keepMs, maxBytes);
    this.series = new LogSeries(plan.path, keep);
    this.onDisk = onDisk;
    this.tell = tell;
  }

  take(bytes: Uint8Array): void {
    this.window.take(bytes);
    for (const { queue, hasEnded } of this.dumps.values()) if (!hasEnded) queue.push(new Uint8Array(bytes));
  }

  mark(mark: Mark): void {
    const { window, dumps } = this;
    if (mark.kind === "swap") {
      this.plan = mark.plan;
      this.origin += mark.time;
    } else if (mark.kind === "cut") {
      this.plans.set(mark, this.plan);
      window.cut(mark, this.origin + mark.time);
      for (const { queue, hasEnded } of dumps.values()) if (!hasEnded) queue.push(mark);
    } else if (mark.kind === "dump") {
      const queue = window.contents(this.origin + mark.time);
      dumps.set(mark.id, { id: mark.id, queue, hasEnded: false, plan: this.plan, parts: new Map() });
      window.isShared = true;
    } else {
      const dump = dumps.get(mark.id);
      if (dump !== undefined) dump.hasEnded = true;
    }
  }

  work(): boolean {
    const dump = [...this.dumps.values()].find(({ queue, hasEnded }) => hasEnded || queue.length > 0);
    if (dump === undefined) return false;
    try {
      this.advance(dump);
    } catch (error) {
      this.leave(dump, reasonOf(error));
    }
    return true;
  }

  finish(): void {}

  close(): void {}

  private advance(dump: Dump): void {
    const next = dump.queue.shift();
    const plan = this.plans.get(next as Cut);
    if (plan !== undefined && !dump.parts.has(plan)) this.open(dump, next as Cut, plan);
    else if (next instanceof Uint8Array) dump.log?.take(next);
    else if (next !== undefined) dump.log?.passCut(next);
    dump.log?.flush();
    if (next !== undefined) return;
    dump.log?.finish();
    this.leave(dump);
  }

  private open(dump: Dump, cut: Cut, plan: LogPlan): void {
    const { onDisk } = this;
    dump.log?.finish();
    dump.log?.close();
    dump.log = undefined;
    dump.log = OpenLog.from(
      cut,
      plan,
      onDisk(() => this.series.create()),
      onDisk,
    );
    dump.parts.set(plan, dump.log.path);
  }

  private leave({ id, log, plan, parts }: Dump, problem?: string): void {
    this.dumps.delete(id);
    this.window.isShared = this.dumps.size > 0;
    try {
      log?.close(problem !== undefined);
      // A dump that has failed takes the place of no other.
      if (problem === undefined) this.onDisk(() => this.series.prune(parts.size));
    } catch (error) {
      this.tell({ kind: "trouble", message: `The files of ${this.plan.path} cannot be tidied: ${reasonOf(error)}.` });
    }
    this.tell({ kind: "dumped", id, path: parts.get(plan), parts: [...parts.values()], problem });
  }
}
