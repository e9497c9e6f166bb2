import type { Command } from "commander";
import { attempt, type Diagnostic } from "../model/diagnostic.ts";
import { printable } from "../model/text.ts";
import { Migration } from "../node/files/migrate-file.ts";
import type { LoadingOptions } from "../node/loading/options.ts";
import { readingOptions } from "../node/setup/reading-options.ts";
import { printDiagnostics, printFile } from "../node/terminal/diagnostics.ts";
import { EXIT_FAULT, UsageError } from "./exit.ts";
import { addLoadingOptions } from "./options/loading.ts";
import { inProject } from "./options/project.ts";

export function define(command: Command): void {
  addLoadingOptions(command.argument("<files...>", "tree files of format 3, or folders of them"), [
    "project",
    "nodes",
    "with",
    "packagePath",
  ])
    .option("--write", "replace each file, once the result has loaded")
    .action(migrate);
}

async function migrate(files: readonly string[], flags: LoadingOptions & { readonly write?: boolean }): Promise<void> {
  const { options } = await inProject(flags);
  const onWarning = (warning: Diagnostic) => printDiagnostics([warning]);
  // The project's target is the engine that runs the files now, and it may not read format 4.
  const migration = new Migration(files, { ...(await readingOptions({ ...options, target: undefined })), onWarning });
  if (migration.paths.length === 0) throw new UsageError(`There is no tree file in ${files.join(", ")}.`);
  if (!options.write && migration.paths.length > 1)
    throw new UsageError("Only one file can be printed. Add --write to migrate several.");
  for (const file of migration.paths) {
    const problems: Diagnostic[] = [];
    const say = (outcome: string) => process.stderr.write(`${printable(file)} ${outcome}.\n`);
    attempt(problems, () => {
      if (options.write) say(migration.write(file) ? "is now in format 4" : "was in format 4 already");
      else printFile(migration.textOf(file));
    });
    if (problems.length === 0) continue;
    printDiagnostics(problems);
    if (options.write) say("is unchanged");
    process.exitCode = EXIT_FAULT;
  }
  if (options.write && options.target === "btcpp-3.8")
    process.stderr.write(
      'BehaviorTree.CPP 3.8 does not read format 4. Set "target" in tickwood.json to your new release.\n',
    );
}
