import { closeSync, rmSync } from "node:fs";
import { EventEncoder } from "../../observe/event-encoder.ts";
import { roundTime } from "../../observe/events.ts";
import type { Entry } from "../../observe/exact/entries.ts";
import { restoreOutline, type ScopeTable } from "../../observe/scope-table.ts";
import { WireReader } from "./event-wire.ts";
import { FileSink, type LogSink } from "./file-sink.ts";
import type { Cut } from "./keeper.ts";
import { type LogPlan, openFormat } from "./log-formats.ts";
import type { NewFile } from "./log-series.ts";
import { SqliteSink } from "./sqlite-sink.ts";

/** Does work that waits for the disk, so that the tree's thread can tell a slow disk from slow encoding. */
export type OnDisk = <T>(work: () => T) => T;

/** Hands entries on to an encoder, with times that count from `start`. */
class Rebased extends EventEncoder {
  private readonly inner: EventEncoder;
  private readonly start: number;

  constructor(inner: EventEncoder, start: number) {
    super(() => "");
    this.inner = inner;
    this.start = start;
  }

  override step(step: number, tick: number, time: number): void {
    this.inner.step(step, tick, roundTime(time - this.start));
  }

  override repeat(earlier: Entry, number: number, tick: number, time: number): void {
    this.inner.repeat(earlier, number, tick, roundTime(time - this.start));
  }

  override event(entry: Entry): void {
    const moved = entry.type === "setup" && { setup: { ...entry.setup, origin: entry.setup.origin + this.start } };
    this.inner.event({ ...entry, ...moved, time: roundTime(entry.time - this.start) });
  }

  override catchUp(): void {
    this.inner.catchUp();
  }
}

/** One file that is being written. */
export class OpenLog {
  readonly path: string;
  /** How many bytes it has been given, and how many of those come before its first event of the wire. */
  size: number;
  openingSize: number;
  private readonly sink: LogSink;
  private readonly encoder: EventEncoder;
  /** What the wire is read into. */
  private readonly inlet: EventEncoder;
  private readonly scopes: ScopeTable;
  private readonly onDisk: OnDisk;
  private wire: WireReader;
  private written = 0;
  private hasFooter = false;
  /** It began within a tick. */
  private lacksSetup = false;

  /** `file` is open, unless the log is a database. Its times count from `start`. */
  constructor(plan: LogPlan, file: number | undefined, onDisk: OnDisk, start = 0) {
    const [outline, scopes] = restoreOutline(plan.outline);
    const format = openFormat(plan, outline, scopes);
    this.path = plan.path;
    this.sink = file === undefined ? new SqliteSink(plan.path, outline, plan.startedAt) : new FileSink(file, format);
    this.encoder = format.encoder;
    this.inlet = start === 0 ? this.encoder : new Rebased(this.encoder, start);
    this.scopes = scopes;
    this.onDisk = onDisk;
    this.wire = new WireReader(this.inlet, scopes);
    this.size = this.openingSize = Buffer.byteLength(format.header);
  }

  /** A log in a file that has just been made. If not even its header can be written, no file is left. */
  static create(plan: LogPlan, { path, file }: NewFile, onDisk: OnDisk, start = 0): OpenLog {
    const own = plan.format === "sqlite" ? void closeSync(file) : file;
    try {
      return onDisk(() => new OpenLog({ ...plan, path }, own, onDisk, start));
    } catch (error) {
      if (own !== undefined) closeSync(own);
      rmSync(path, { force: true });
      throw error;
    }
  }

  /** As `create`, for a log that begins at a cut. */
  static from(cut: Cut, plan: LogPlan, file: NewFile, onDisk: OnDisk): OpenLog {
    const log = OpenLog.create({ ...plan, startedAt: cut.startedAt }, file, onDisk, cut.time);
    log.restate(cut.opening);
    log.lacksSetup = !cut.isExact;
    log.openingSize += log.encoder.length;
    return log;
  }

  take(bytes: Uint8Array): void {
    this.flush();
    this.wire.take(bytes);
  }

  /** Goes on in the same file. */
  passCut({ opening, isExact }: Cut): void {
    if (this.lacksSetup && isExact) this.restate(opening.slice(-1));
    this.lacksSetup &&= !isExact;
    this.wire = new WireReader(this.inlet, this.scopes);
  }

  flush(): void {
    const { encoder } = this;
    while (this.written < encoder.length)
      this.written += this.onDisk(() => this.sink.write(encoder.bytes.subarray(this.written, encoder.length)));
    this.size += this.written;
    this.written = 0;
    encoder.clear();
  }

  work(): boolean {
    this.flush();
    return this.sink.work !== undefined && this.onDisk(() => this.sink.work?.() === true);
  }

  finish(): void {
    if (!this.hasFooter) this.encoder.text(this.encoder.footer());
    this.hasFooter = true;
    this.flush();
    this.sink.seal();
  }

  close(isAbandoned = false): void {
    try {
      if (isAbandoned) this.sink.abandon?.();
    } finally {
      this.sink.close();
    }
  }

  private restate(entries: readonly string[]): void {
    for (const json of entries) this.inlet.event(this.scopes.expandIn(JSON.parse(json)));
    this.encoder.catchUp();
  }
}
