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
  log?: OpenLog;
}

const reasonOf = (error: unknown): string =>
  (error as NodeJS.ErrnoException).errno === undefined ? messageOf(error) : systemReason(error);

/** Keeps a window of what comes, and writes it when it is asked to, a piece at a time. */
export class Dumps implements Keeper {
  private readonly plan: LogPlan;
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
    if (mark.kind === "cut") {
      window.cut(mark);
      for (const { queue, hasEnded } of dumps.values()) if (!hasEnded) queue.push(mark);
    } else if (mark.kind === "dump") {
      dumps.set(mark.id, { id: mark.id, queue: window.contents(mark.time), hasEnded: false });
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
    const { onDisk } = this;
    const next = dump.queue.shift();
    const create = () => onDisk(() => this.series.create());
    if (dump.log === undefined) dump.log = OpenLog.from(next as Cut, this.plan, create(), onDisk);
    else if (next instanceof Uint8Array) dump.log.take(next);
    else if (next !== undefined) dump.log.passCut(next);
    dump.log.flush();
    if (next !== undefined) return;
    dump.log.finish();
    this.leave(dump);
  }

  private leave({ id, log }: Dump, problem?: string): void {
    this.dumps.delete(id);
    this.window.isShared = this.dumps.size > 0;
    try {
      log?.close(problem !== undefined);
      // A dump that has failed takes the place of no other.
      if (problem === undefined) this.onDisk(() => this.series.prune());
    } catch (error) {
      this.tell({ kind: "trouble", message: `The files of ${this.plan.path} cannot be tidied: ${reasonOf(error)}.` });
    }
    this.tell({ kind: "dumped", id, path: log?.path, problem });
  }
}
