import type { Command } from "commander";
import { attempt, type Diagnostic } from "../model/diagnostic.ts";
import { printable } from "../model/text.ts";
import { describeFile } from "../node/files/load-file.ts";
import { migrateFile } from "../node/files/migrate-file.ts";
import { readText } from "../node/files/read-text.ts";
import { migrateXml } from "../xml/migrate.ts";
import { printDiagnostics, printFile } from "./diagnostics.ts";
import { EXIT_FAULT, UsageError } from "./exit.ts";
import { readingOptions } from "./loading.ts";
import { addLoadingOptions, type LoadingOptions } from "./loading-options.ts";

export function define(command: Command): void {
  addLoadingOptions(command.argument("<files...>", "tree files of format 3"), ["nodes", "with", "packagePath"])
    .option("--write", "replace each file, once the result has loaded")
    .action(migrate);
}

async function migrate(
  files: readonly string[],
  options: LoadingOptions & { readonly write?: boolean },
): Promise<void> {
  if (!options.write && files.length > 1)
    throw new UsageError("Only one file can be printed. Add --write to migrate several.");
  const reading = await readingOptions(options);
  // A file includes more files than any of those does, so this puts it after them.
  const includes = (file: string) =>
    attempt([], () => describeFile(file, { ...reading, with: [] }).included?.length) ?? 0;
  const ranks = new Map(files.map((file) => [file, files.length > 1 ? includes(file) : 0]));
  for (const [file] of [...ranks].sort(([, a], [, b]) => a - b)) {
    const problems: Diagnostic[] = [];
    const say = (outcome: string) => process.stderr.write(`${printable(file)} ${outcome}.\n`);
    attempt(problems, () => {
      if (options.write) say(migrateFile(file, reading) ? "is now in format 4" : "was in format 4 already");
      else printFile(migrateXml(readText(file), { ...reading, file }));
    });
    if (problems.length === 0) continue;
    printDiagnostics(problems);
    if (options.write) say("is unchanged");
    process.exitCode = EXIT_FAULT;
  }
}
