import { isUtf8 } from "node:buffer";
import { SourceFile } from "../../model/source.ts";

/** How a file's text is written as bytes. */
export interface Encoding {
  readonly name: "UTF-8" | "UTF-16LE" | "UTF-16BE" | "Latin-1";
  readonly hasMark: boolean;
}

export interface Content {
  /** Without the byte-order mark. */
  readonly text: string;
  readonly encoding: Encoding;
}

export const PLAIN: Encoding = { name: "UTF-8", hasMark: false };

const MARK = "\uFEFF";
const CODECS = { "UTF-8": "utf8", "UTF-16LE": "utf16le", "UTF-16BE": "utf16le", "Latin-1": "latin1" } as const;

/** In Latin-1 each byte is a character, so it keeps the bytes of every other 8-bit encoding too. */
function nameOf(bytes: Buffer): Encoding["name"] {
  const mark = bytes.length % 2 === 0 && bytes.toString("hex", 0, 2);
  if (mark === "fffe") return "UTF-16LE";
  if (mark === "feff") return "UTF-16BE";
  return isUtf8(bytes) ? "UTF-8" : "Latin-1";
}

/** `encode` gives the same bytes back. */
export function decode(bytes: Buffer): Content {
  const name = nameOf(bytes);
  const text = (name === "UTF-16BE" ? Buffer.from(bytes).swap16() : bytes).toString(CODECS[name]);
  const hasMark = text.startsWith(MARK);
  return { text: hasMark ? text.slice(1) : text, encoding: { name, hasMark } };
}

/** Throws if the encoding lacks a character. */
export function encode(path: string, { text, encoding: { name, hasMark } }: Content): Buffer {
  const misfit = (name === "Latin-1" ? /[^\0-\xFF]/u : /\p{Surrogate}/u).exec(text);
  if (misfit !== null) {
    const { line } = new SourceFile(path, text).position(misfit.index);
    throw new Error(`Cannot save ${path}: it is in ${name}, which has no "${misfit[0]}". Remove it from line ${line}.`);
  }
  const bytes = Buffer.from(hasMark ? MARK + text : text, CODECS[name]);
  return name === "UTF-16BE" ? bytes.swap16() : bytes;
}
