import { systemReason } from "../files/read-text.ts";
import type { Cut, Keeper, Mark, News } from "./keeper.ts";
import type { LogPlan } from "./log-formats.ts";
import { LogSeries } from "./log-series.ts";
import { type OnDisk, OpenLog } from "./open-log.ts";

/** A log in one file, or in the files of a series. */
export interface PartsPlan {
  readonly kind: "parts";
  /** The first file, which is open unless it is a database. */
  readonly path: string;
  readonly file: number | undefined;
  readonly partBytes: number;
  readonly keep: number;
}

/** Writes all that comes, and goes on in a new file at the first cut after one is full. */
export class Parts implements Keeper {
  private plan: LogPlan;
  private readonly partBytes: number;
  private readonly series: LogSeries;
  private readonly onDisk: OnDisk;
  private readonly tell: (news: News) => void;
  private log: OpenLog;
  private hasTrouble = false;

  constructor(plan: LogPlan, { path, file, partBytes, keep }: PartsPlan, onDisk: OnDisk, tell: (news: News) => void) {
    this.plan = plan;
    this.partBytes = partBytes;
    this.series = new LogSeries(plan.path, keep);
    this.onDisk = onDisk;
    this.tell = tell;
    this.log = new OpenLog({ ...plan, path }, file, onDisk);
    this.attempt("Old parts cannot be deleted", () => this.series.prune());
  }

  take(bytes: Uint8Array): void {
    this.log.take(bytes);
  }

  mark(mark: Mark): void {
    if (mark.kind === "swap") this.goOnWith(mark.plan);
    if (mark.kind !== "cut") return;
    const { log } = this;
    log.flush();
    log.passCut(mark);
    // However large the tree is, at least half of a part is new.
    if (mark.isExact && log.size >= Math.max(this.partBytes, 2 * log.openingSize)) this.rotate(mark);
  }

  work(): boolean {
    return this.log.work();
  }

  finish(): void {
    this.log.finish();
  }

  close(): void {
    this.log.close();
  }

  private rotate(cut: Cut): void {
    const { log, series, onDisk } = this;
    this.attempt(`A new part cannot be begun, so ${log.path} goes on`, () => {
      this.log = OpenLog.from(cut, this.plan, series.create(), onDisk);
    });
    if (this.log !== log) this.leave(log);
  }

  /** The old file can take no more, so a failure is thrown, and the events wait. */
  private goOnWith(plan: LogPlan): void {
    const { log, series, onDisk } = this;
    while (log.work());
    this.log = OpenLog.create(
      plan,
      onDisk(() => series.create()),
      onDisk,
    );
    this.plan = plan;
    this.leave(log);
  }

  private leave(log: OpenLog): void {
    this.tell({ kind: "part", path: this.log.path });
    this.attempt(`${log.path} cannot be closed`, () => log.finish());
    this.attempt(`${log.path} cannot be closed`, () => log.close());
    this.attempt("Old parts cannot be deleted", () => this.series.prune());
  }

  /** For work that the log can go on without. */
  private attempt(problem: string, work: () => void): void {
    try {
      this.onDisk(work);
    } catch (error) {
      if (!this.hasTrouble) this.tell({ kind: "trouble", message: `${problem}: ${systemReason(error)}.` });
      this.hasTrouble = true;
    }
  }
}
