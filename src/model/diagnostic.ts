import type { Located } from "./description.ts";
import { formatPosition, type SourceFile, type SourcePosition } from "./source.ts";

/** One problem in a tree. It has a position unless the tree came from code. */
export interface Diagnostic extends Partial<SourcePosition> {
  readonly severity: "error" | "warning";
  /** Stable, for tools to match on: `unknown-port`, `bad-literal`… */
  readonly code: string;
  /** In a tree from code, the path of the node. */
  readonly path?: string;
  /** What is wrong, then how to mend it. */
  readonly message: string;
  /** The text that `line` and `column` point into. Not enumerable, so JSON leaves it out. */
  readonly source?: SourceFile;
}

export function diagnostic(severity: Diagnostic["severity"], code: string, at: Located, message: string): Diagnostic {
  const found = { severity, code, ...at.file?.position(at.offset ?? 0), message };
  return Object.defineProperty(found, "source", { value: at.file });
}

/** The same problem, as a warning. */
export function demote(found: Diagnostic): Diagnostic {
  return Object.defineProperty({ ...found, severity: "warning" as const }, "source", { value: found.source });
}

/** The same problem, in other words. */
export function reworded(found: Diagnostic, message: string): Diagnostic {
  return Object.defineProperty({ ...found, message }, "source", { value: found.source });
}

/** A diagnostic as `file:line:column: message`. */
export function formatDiagnostic(found: Diagnostic): string {
  return found.file === undefined ? found.message : `${formatPosition(found as SourcePosition)}: ${found.message}`;
}

const MOST_IN_MESSAGE = 20;

/** A tree that cannot be loaded. `diagnostics` has every problem that was found. */
export class LoadError extends Error {
  override readonly name = "LoadError";
  readonly diagnostics: readonly Diagnostic[];

  constructor(diagnostics: readonly Diagnostic[]) {
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    const lines = errors.slice(0, MOST_IN_MESSAGE).map(formatDiagnostic);
    if (errors.length > lines.length) lines.push(`…and ${errors.length - lines.length} more.`);
    super(lines.join("\n"));
    this.diagnostics = [...errors, ...diagnostics.filter(({ severity }) => severity !== "error")];
  }
}

/** Throws a `LoadError` for a problem after which nothing more can be checked. */
export function refuse(code: string, at: Located, message: string): never {
  throw new LoadError([diagnostic("error", code, at, message)]);
}

/** The result of `step`, or nothing if it throws a `LoadError`, whose diagnostics then go to `problems`. */
export function attempt<T>(problems: Diagnostic[], step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof LoadError)) throw error;
    for (const found of error.diagnostics) problems.push(found);
    return undefined;
  }
}
