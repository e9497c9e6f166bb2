import { LoadError } from "../../model/diagnostic.ts";
import { messageOf, printable } from "../../model/text.ts";
import { printDiagnostics } from "./diagnostics.ts";

const OWN_FOLDER = new URL(".", import.meta.url).href;

/** The innermost line of the user's own code in an error's stack: all of a stack trace that they need. */
function placeInUserCode(error: unknown): string | undefined {
  const frames = String((error as Error | undefined)?.stack).matchAll(/^\s+at .*?((?:file:)?\/.*:\d+:\d+)\)?$/gm);
  return [...frames].find(([frame]) => !frame.includes(OWN_FOLDER) && !/node:|node_modules/.test(frame))?.[1];
}

/** Says on stderr what went wrong, without a stack trace. */
export function printError(error: unknown): void {
  if (error instanceof LoadError) {
    printDiagnostics(error.diagnostics);
    if (error.diagnostics.some(({ code }) => code === "unknown-node")) {
      process.stderr.write("Give definitions with --nodes MODULE, or stand in for unknown nodes with --mock.\n");
      process.stderr.write(
        "For Nav2's actions and conditions, use run --ros ws://HOST:PORT with a release that has them.\n",
      );
    }
    return;
  }
  const { cause, suppressed } = Object(error);
  const place = placeInUserCode(cause ?? error);
  const lines = [
    ...`error: ${messageOf(error)}`.split("\n"),
    ...(place === undefined ? [] : [`It was thrown at ${place}`]),
  ];
  process.stderr.write(`${lines.map(printable).join("\n")}\n`);
  if (Array.isArray(suppressed)) suppressed.forEach(printError);
}
