import { closeSync, existsSync, openSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "../compile/build.ts";
import { messageOf } from "../model/text.ts";
import { systemReason } from "../node/files/read-text.ts";
import { WireWriter } from "../node/logs/event-wire.ts";
import { type LogPlan, planLog } from "../node/logs/log-formats.ts";
import { LogSeries, type NewFile } from "../node/logs/log-series.ts";
import { LogThread } from "../node/logs/log-thread.ts";
import { atExit } from "../node/workers/at-exit.ts";
import { AlwaysSuccess } from "../nodes/always.ts";
import type { TreeEvent } from "../observe/events.ts";
import type { Outline } from "../observe/outline.ts";
import { storeOutline } from "../observe/scope-table.ts";

const BUFFER_BYTES = 64 * 2 ** 20;

export interface RecorderOptions {
  readonly overwrite?: boolean;
  /** A file has been begun. */
  readonly onPart: (path: string) => void;
  /** Something could not be written. Recording goes on if it can. */
  readonly onTrouble: (message: string) => void;
}

/** The file of one run of the program. */
class Part {
  private readonly path: string;
  private readonly thread: LogThread;
  private readonly wire: WireWriter;
  private readonly onTrouble: RecorderOptions["onTrouble"];
  private readonly cancelAtExit = atExit(() => this.thread.finishNow());
  /** The events that were dropped since the last that was written. */
  private gap: { readonly time: number; count: number } | undefined;

  constructor(
    { path, file }: NewFile,
    format: LogPlan["format"],
    whole: Outline,
    startedAt: number,
    onTrouble: RecorderOptions["onTrouble"],
  ) {
    const [outline, scopes] = storeOutline(whole);
    // With no source, a `.twlog` does not claim to be exact.
    const plan = { format, path: resolve(path), outline, startedAt };
    const open = format === "sqlite" ? void closeSync(file) : file;
    const keeping = { kind: "parts", path: plan.path, file: open, partBytes: Infinity, keep: Infinity } as const;
    this.path = path;
    this.onTrouble = onTrouble;
    this.thread = new LogThread(plan, keeping, BUFFER_BYTES, (news) => {
      if (news.kind === "stall") onTrouble(`Cannot write ${path}: ${news.message}. Events wait in memory meanwhile.`);
      if (news.kind === "failure") onTrouble(`Cannot record to ${path}: ${news.message}.`);
    });
    this.thread.awaitStart();
    this.wire = new WireWriter(this.thread.ring, scopes);
  }

  write(event: TreeEvent): void {
    if (this.thread.ring.isMostlyEmpty) this.closeGap();
    if (this.gap === undefined && this.thread.ring.hasRoom() && this.wire.event(event)) return;
    if (this.gap === undefined) this.onTrouble(`The disk does not keep up with ${this.path}, so events are dropped.`);
    this.gap ??= { time: event.time, count: 0 };
    this.gap.count++;
  }

  /** Resolves to whether its end was written. */
  async close(): Promise<boolean> {
    this.thread.ring.openReserve();
    this.closeGap();
    await this.thread.finish();
    this.cancelAtExit();
    return this.thread.failure === undefined;
  }

  private closeGap(): void {
    if (this.gap !== undefined) this.wire.event({ type: "loss", tick: 0, ...this.gap });
    this.gap = undefined;
  }
}

/** Saves what a Groot2 client sees: the first run of the program to `run.twlog`, then others to `run-1.twlog` and so on. */
export class RemoteRecorder {
  private readonly path: string;
  private readonly options: RecorderOptions;
  private readonly format: LogPlan["format"];
  private readonly series: LogSeries;
  private part: Part | undefined;
  /** For each run that is over, whether it is whole in a file. */
  private readonly outcomes: (boolean | Promise<boolean>)[] = [];

  /** Throws what would keep it from working. It touches no file until there is a tree. */
  constructor(path: string, options: RecorderOptions) {
    this.path = path;
    this.options = options;
    this.format = planLog(path, build(AlwaysSuccess()))[0].format;
    this.series = new LogSeries(path);
    this.series.checkFolder();
    if (!options.overwrite && existsSync(path)) {
      throw new Error(`Cannot record to ${path}: it exists. Choose another name, or give --overwrite.`);
    }
  }

  readonly onTree = (outline: Outline, startedAt: number): void => {
    const { path, options } = this;
    this.endPart();
    try {
      const isFirst = this.outcomes.length === 0 && (options.overwrite || !existsSync(path));
      const next = isFirst ? { path, file: openSync(path, options.overwrite ? "w" : "wx") } : this.series.create();
      this.part = new Part(next, this.format, outline, startedAt, options.onTrouble);
      options.onPart(next.path);
    } catch (error) {
      const reason = (error as NodeJS.ErrnoException).errno === undefined ? messageOf(error) : systemReason(error);
      options.onTrouble(`Cannot record to ${path}: ${reason}.`);
      this.outcomes.push(false);
    }
  };

  readonly onEvents = (events: readonly TreeEvent[]): void => {
    for (const event of events) this.part?.write(event);
  };

  /** Resolves when all is written, and rejects if some of it could not be. */
  async close(): Promise<void> {
    this.endPart();
    if (this.outcomes.length === 0) this.options.onTrouble("The program never answered, so nothing was recorded.");
    if ((await Promise.all(this.outcomes)).includes(false)) throw new Error(`The recording ${this.path} is not whole.`);
  }

  private endPart(): void {
    if (this.part !== undefined) this.outcomes.push(this.part.close());
    this.part = undefined;
  }
}
