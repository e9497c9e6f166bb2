// An MCAP file is a row of records, each an opcode, a length and a body. A chunk is a record that holds others. This
// file chooses which records to read, and the library parses them.

import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import {
  type Channel,
  MCAP_MAGIC,
  McapIndexedReader,
  McapRecordBuilder,
  McapStreamReader,
  Opcode,
  type Schema,
} from "@mcap/core";
import { decompress as unzstd } from "fzstd";
import { decompress as unlz4 } from "lz4js";
import { type MessageSink, unpacked } from "./message-sink.ts";

const HEAD_BYTES = 9;
/** Where a chunk has the length of its compression's name; and its records, if that name is empty. */
const COMPRESSION_AT = HEAD_BYTES + 28;
const PLAIN_RECORDS_AT = COMPRESSION_AT + 12;
/** A size beyond this is taken as damage, so that a wrong bit cannot ask for all the memory. */
const MOST_BYTES = 2 ** 30;
const PARSED: readonly number[] = [Opcode.SCHEMA, Opcode.CHANNEL, Opcode.CHUNK];

function checked(size: bigint): number {
  if (size > MOST_BYTES) throw new RangeError(`a record has ${size} bytes`);
  return Number(size);
}

const decompressHandlers = {
  zstd: (bytes: Uint8Array, size: bigint) => unzstd(bytes, new Uint8Array(checked(size))),
  lz4: (bytes: Uint8Array, size: bigint) => unlz4(bytes, checked(size)),
};

class McapFile {
  private readonly file: number;
  private readonly size: number;
  private readonly sink: MessageSink;
  private schemas = new Map<number, Schema>();
  private channels = new Map<number, Channel>();
  private parser: McapStreamReader | undefined;

  constructor(file: number, sink: MessageSink) {
    this.file = file;
    this.size = fstatSync(file).size;
    this.sink = sink;
  }

  async read(): Promise<void> {
    const index = await this.readIndex();
    if (index === undefined) this.scan();
    else this.follow(index);
  }

  /** A file has none if its recorder was killed, or was told to write none. */
  private async readIndex(): Promise<McapIndexedReader | undefined> {
    const readable = {
      size: async () => BigInt(this.size),
      read: async (offset: bigint, length: bigint) => this.bytes(Number(offset), checked(length)),
    };
    const index = await McapIndexedReader.Initialize({ readable }).catch(() => undefined);
    return index?.chunkIndexes.length && index.channelsById.size && index.schemasById.size ? index : undefined;
  }

  private follow({ schemasById, channelsById, chunkIndexes }: McapIndexedReader): void {
    this.schemas = new Map(schemasById);
    this.channels = new Map(channelsById);
    const wanted = [...channelsById.keys()].filter((id) => this.wants(id));
    if (wanted.length === 0) return;
    // In the order of writing, since the times of messages go back when a simulation restarts.
    const chunks = [...chunkIndexes].sort((a, b) => Number(a.chunkStartOffset - b.chunkStartOffset));
    for (const { messageIndexOffsets: held, chunkStartOffset, chunkLength } of chunks) {
      if (held.size === 0 || wanted.some((id) => held.has(id))) this.parse(Number(chunkStartOffset), chunkLength);
    }
  }

  private scan(): void {
    let offset = MCAP_MAGIC.length;
    while (offset + HEAD_BYTES <= this.size) {
      const head = this.bytes(offset, PLAIN_RECORDS_AT);
      const [opcode, length] = [head[0], BigInt(HEAD_BYTES) + head.readBigUInt64LE(1)];
      if (opcode === Opcode.DATA_END) return;
      // A power cut can leave zeros at the end of a file.
      if (opcode === 0) break;
      if (length > this.size - offset) {
        const isPlainChunk = head.length === PLAIN_RECORDS_AT && head.readUInt32LE(COMPRESSION_AT) === 0;
        if (opcode !== Opcode.CHUNK || !isPlainChunk) break;
        offset += PLAIN_RECORDS_AT;
        continue;
      }
      const isWanted =
        opcode === Opcode.MESSAGE && length > HEAD_BYTES + 2 && this.wants(head.readUInt16LE(HEAD_BYTES));
      if (isWanted || PARSED.includes(opcode)) this.parse(offset, length);
      offset += Number(length);
    }
    this.sink.trouble(`is cut off at byte ${Math.min(offset, this.size)}`, "end");
  }

  private parse(offset: number, length: bigint): void {
    try {
      this.parser ??= this.newParser();
      this.parser.append(this.bytes(offset, checked(length)));
      for (let record = this.parser.nextRecord(); record !== undefined; record = this.parser.nextRecord()) {
        if (record.type === "Schema") this.schemas.set(record.id, record);
        else if (record.type === "Channel") this.channels.set(record.id, record);
        else if (record.type === "Message" && this.wants(record.channelId)) {
          const channel = this.channels.get(record.channelId) as Channel;
          const { encoding, data } = this.schemas.get(channel.schemaId) as Schema;
          const definition = () => (encoding === "ros2msg" ? new TextDecoder().decode(data) : "");
          this.sink.message(unpacked(record.data), channel.topic, definition);
        }
      }
      if (this.parser.bytesRemaining() > 0) throw new Error("a record is not whole");
    } catch (error) {
      if ((error as NodeJS.ErrnoException).errno !== undefined) throw error;
      this.parser = undefined;
      this.sink.trouble(`is damaged in the record at byte ${offset} (${(error as Error).message})`, "gap");
    }
  }

  /** It refuses a message whose channel it has not seen, so it is first given those that are known. */
  private newParser(): McapStreamReader {
    const parser = new McapStreamReader({ decompressHandlers, noMagicPrefix: true });
    const known = new McapRecordBuilder();
    for (const channel of this.channels.values()) known.writeChannel(channel);
    parser.append(known.buffer);
    return parser;
  }

  private wants(channelId: number): boolean {
    return this.schemas.get(this.channels.get(channelId)?.schemaId ?? 0)?.name === this.sink.type;
  }

  private bytes(offset: number, length: number): Buffer {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(this.file, buffer, 0, length, offset));
  }
}

/** Reads one chunk at a time and, if the file has an index, only those with the sink's type. */
export async function readMcap(path: string, sink: MessageSink): Promise<void> {
  const file = openSync(path, "r");
  try {
    await new McapFile(file, sink).read();
  } finally {
    closeSync(file);
  }
}
