import { styleText } from "node:util";
import { type Command, Option } from "commander";
import { diffXml, type TreeDiff } from "../diff/diff.ts";
import type { Paint } from "../diff/text.ts";
import { LoadError } from "../model/diagnostic.ts";
import { printable } from "../model/text.ts";
import { gitRequestOf, isUnderGit, plainDiff, type Version } from "../node/files/git-diff.ts";
import { readStream } from "../node/files/read-stream.ts";
import type { Direction } from "../observe/render/layout.ts";
import { EXIT_FAULT, EXIT_USAGE, UsageError } from "./exit.ts";

interface DiffFlags {
  readonly format: "text" | "json" | "svg";
  readonly direction: Direction;
  readonly color?: boolean;
}

const COLOURS = {
  added: "green",
  wrapped: "green",
  removed: "red",
  unwrapped: "red",
  changed: "yellow",
  renamed: "yellow",
  moved: "cyan",
  extracted: "cyan",
  inlined: "cyan",
  heading: "bold",
  lines: "dim",
} as const;

export function define(command: Command): void {
  command
    .usage("[options] <old> <new>")
    .argument(
      "<files...>",
      "two versions of a tree file, of which one may be - for the standard input; or git's arguments to a diff driver",
    )
    .addOption(new Option("--format <format>", "what to write").choices(["text", "json", "svg"]).default("text"))
    .addOption(new Option("--json", "print one JSON line a change").implies({ format: "json" }))
    .addOption(
      new Option("--direction <direction>", "where children go in a picture")
        .choices(["right", "down"])
        .default("right"),
    )
    .option("--color", "use colours, as on a terminal and in git's pager")
    .option("--no-color", "use no colours")
    .action(diff);
}

/** Writes the diff of one pair of files. */
class Printer {
  private readonly flags: DiffFlags;
  private readonly old: Version;
  private readonly now: Version;
  private readonly header: readonly string[];
  private readonly isColoured: boolean;

  constructor(flags: DiffFlags, old: Version, now: Version, header: readonly string[] = []) {
    const { env, stdout } = process;
    this.flags = flags;
    this.old = old;
    this.now = now;
    this.header = [...header, `--- ${old.name}`, `+++ ${now.name}`];
    this.isColoured =
      flags.color ?? (stdout.isTTY ? stdout.hasColors() : env.GIT_PAGER_IN_USE === "true" && !env.NO_COLOR);
  }

  /** Returns the exit code that `diff` would. */
  async print(isForGit: boolean): Promise<number> {
    const { old, now } = this;
    let found: TreeDiff;
    try {
      const oldText = await readStream(old.path, old.name);
      const newText = old.path === now.path ? oldText : await readStream(now.path, now.name);
      found = diffXml(oldText, newText, { oldFile: old.name, newFile: now.name });
    } catch (error) {
      if (!isForGit || !(error instanceof LoadError)) throw error;
      return this.printLines(error);
    }
    const { format, direction } = this.flags;
    const differs = found.changes.length > 0;
    if (format === "svg") process.stdout.write(found.toSvg({ direction }));
    else if (format === "json") this.printJson(found.changes);
    else if (differs) this.printText(found.toText(this.paint));
    else if (isForGit) this.printText(`${found.toText(this.paint)}No change to the trees.\n`);
    else if (found.remarks.length > 0) {
      const subjects = new Set(found.remarks.map(({ subject }) => (subject === "comment" ? "comments" : "format")));
      process.stderr.write(`The files mean the same. They differ in their ${[...subjects].join(" and ")}.\n`);
    }
    return differs ? EXIT_FAULT : 0;
  }

  private readonly paint: Paint = (style, text) =>
    this.isColoured ? styleText(COLOURS[style], text, { validateStream: false }) : text;

  private printText(body: string): void {
    process.stdout.write(this.header.map((line) => `${this.paint("heading", printable(line))}\n`).join("") + body);
  }

  private printJson(records: readonly object[]): void {
    const files = { oldFile: this.old.name, newFile: this.now.name };
    process.stdout.write(records.map((record) => `${printable(JSON.stringify({ ...record, ...files }))}\n`).join(""));
  }

  /** Git shows nothing but what its driver prints, so other XML and broken trees get a diff of their lines. */
  private printLines(error: LoadError): number {
    const { format } = this.flags;
    if (format === "svg") throw error;
    const hunks = plainDiff(this.old, this.now, this.isColoured && format === "text");
    const isOtherXml = error.diagnostics[0].code === "bad-root";
    if (format === "json") this.printJson([{ kind: "unreadable", message: error.message, patch: hunks.toString() }]);
    else {
      this.printText(isOtherXml ? "" : `Compared by lines, because of ${printable(error.message)}\n`);
      process.stdout.write(hunks);
    }
    return !isOtherXml ? EXIT_USAGE : hunks.length > 0 ? EXIT_FAULT : 0;
  }
}

async function diff(words: readonly string[], flags: DiffFlags): Promise<void> {
  const request = gitRequestOf(words);
  if (request !== undefined) {
    // Git stops at any exit code but 0.
    await new Printer(flags, request.old, request.now, request.header).print(true);
  } else if (words.length === 1 && isUnderGit()) {
    const unmerged =
      flags.format === "json" ? JSON.stringify({ kind: "unmerged", newFile: words[0] }) : `* Unmerged path ${words[0]}`;
    process.stdout.write(`${printable(unmerged)}\n`);
  } else if (words.length === 2) {
    // `git difftool` gives temporary files, and the path that they stand for in BASE.
    const base = isUnderGit() ? process.env.BASE : undefined;
    const [old, now] = words.map((path, index) => ({
      path,
      name: base && path !== "/dev/null" ? `${"ab"[index]}/${base}` : path,
    }));
    process.exitCode = await new Printer(flags, old, now).print(isUnderGit());
  } else throw new UsageError(`Give two files, the old one and the new one, and not ${words.length}.`);
}
