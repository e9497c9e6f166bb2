import { closeSync, fstatSync, ftruncateSync, writeSync, writevSync } from "node:fs";
import type { OpenFormat } from "./log-formats.ts";

/** Where a log's bytes go. A method that throws is called again later: a full disk may get room. */
export interface LogSink {
  /** Returns how many bytes it took. */
  write(bytes: Uint8Array): number;
  /** Does a short piece of any work that writing has left. Returns whether there is more. */
  work?(): boolean;
  /** Marks the log as whole, once all is written. */
  seal(): void;
  /** Marks the log as cut off, on a disk that had no room even for that. */
  abandon?(): void;
  close(): void;
}

/** Writes a log to an open file, starting with its header. */
export class FileSink implements LogSink {
  private readonly file: number;
  /** Each write puts it after its bytes, and the next overwrites it. A pipe cannot do that, and so has none. */
  private readonly stub: Buffer | undefined;
  private length = 0;

  constructor(file: number, { header, stub }: OpenFormat) {
    this.file = file;
    this.stub = stub !== undefined && fstatSync(file).isFile() ? Buffer.from(stub) : undefined;
    const bytes = Buffer.from(header);
    while (this.length < bytes.length) this.write(bytes.subarray(this.length));
  }

  write(bytes: Uint8Array): number {
    const { file, stub } = this;
    const written = stub === undefined ? writeSync(file, bytes) : writevSync(file, [bytes, stub], this.length);
    const taken = Math.min(written, bytes.length);
    this.length += taken;
    return taken;
  }

  seal(): void {
    if (this.stub !== undefined) ftruncateSync(this.file, this.length);
  }

  /** The stub takes the place of the last byte. */
  abandon(): void {
    if (this.stub !== undefined) writevSync(this.file, [this.stub], fstatSync(this.file).size - 1);
  }

  close(): void {
    closeSync(this.file);
  }
}
