import { styleText } from "node:util";
import type { Diagnostic } from "../../model/diagnostic.ts";
import { formatPosition, type SourcePosition } from "../../model/source.ts";
import { printable } from "../../model/text.ts";

type Paint = (style: Parameters<typeof styleText>[0], text: string) => string;

const FRAME_WIDTH = 140;

/** The line of a problem, cut to a window around it, with a mark under the name at which it points. */
function codeFrame({ source, line, column }: Diagnostic, paint: Paint): string {
  if (source === undefined || line === undefined || column === undefined) return "";
  const text = source.line(line);
  const start = column > FRAME_WIDTH - 20 ? column - FRAME_WIDTH / 2 : 0;
  const shown = (from: number, to: number) => printable(text.slice(from, to).replaceAll("\t", "  "));
  const before = (start > 0 ? "…" : "") + shown(start, column - 1);
  const after = shown(column - 1, start + FRAME_WIDTH) + (text.length > start + FRAME_WIDTH ? "…" : "");
  const marked = /^(<\/?)?[^\s=/>]*/.exec(after)?.[0].length || 1;
  const gutter = (label: string) => paint("dim", `  ${label.padStart(`${line}`.length)} | `);
  return `${gutter(`${line}`)}${before}${after}\n${gutter("")}${" ".repeat(before.length)}${"^".repeat(marked)}\n`;
}

/** Prints each problem as `file:line:column: error code: message`, above its line of the file. */
export function printDiagnostics(
  diagnostics: readonly Diagnostic[],
  stream: NodeJS.WriteStream = process.stderr,
): void {
  const paint: Paint = (style, text) => (stream.isTTY && stream.hasColors() ? styleText(style, text) : text);
  const blocks = diagnostics.map((found) => {
    const where = found.file === undefined ? "" : `${printable(formatPosition(found as SourcePosition))}: `;
    const label = paint(found.severity === "error" ? "red" : "yellow", `${found.severity} ${found.code}`);
    return `${paint("bold", where)}${label}: ${printable(found.message)}\n${codeFrame(found, paint)}`;
  });
  stream.write(blocks.join(""));
}

/** Prints the text of a file: byte for byte into a pipe, and made harmless on a terminal. */
export function printFile(text: string): void {
  process.stdout.write(process.stdout.isTTY ? text.replace(/[^\t\r\n]+/g, printable) : text);
}

/** Prints a warning that has no place in a file. */
export function warn(message: string): void {
  process.stderr.write(`warning: ${printable(message)}\n`);
}
