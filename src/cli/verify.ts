import type { Command } from "commander";
import { isFolder } from "../node/files/folders.ts";
import { prepareCheck } from "../node/setup/check-options.ts";
import { addLoadingOptions, FOR_CHECKING } from "./options/loading.ts";
import { positive } from "./options/numbers.ts";
import { inProject } from "./options/project.ts";
import { addReportOptions, Report } from "./reports/report.ts";
import type { Context, VerifyCommandOptions } from "./verifying/context.ts";
import { recordingPath } from "./verifying/evidence.ts";
import { addVerifyFlags } from "./verifying/flags.ts";
import { verifyMany } from "./verifying/many-trees.ts";
import { verifyOne } from "./verifying/one-tree.ts";

export function define(command: Command): void {
  const what = "a tree file, a Groot2 project, or a folder of trees (default: all the trees of tickwood.json)";
  addVerifyFlags(command.argument("[path]", what));
  addLoadingOptions(command, [...FOR_CHECKING, "tree", "preemption"])
    .optionsGroup("The search and its evidence:")
    .option("--max-seconds <n>", "the limit on the time for a tree (default: 30)", positive)
    .option("--max-megabytes <n>", "the limit on the memory that states take (default: 512)", positive)
    .option("--record <file>", "write the first counterexample as a .twlog, for tickwood view", recordingPath)
    .option("--test <file>", "write the counterexamples as a test file");
  addReportOptions(command, "print one JSON line a tree").action(run);
}

async function run(path: string | undefined, flags: VerifyCommandOptions): Promise<void> {
  const { options, project } = await inProject(flags);
  const report = await Report.open("verify", options, project);
  // Here `set` has the values that a key can have, not its first one.
  const loading = { ...options, set: undefined };
  const context: Context = { project, options, loading, report, ...(await prepareCheck(loading)) };
  await (path === undefined || isFolder(path) ? verifyMany(path, context) : verifyOne(path, context));
}
