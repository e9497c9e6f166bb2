import type { Command } from "commander";
import { listOf } from "../model/suggest.ts";
import { printable } from "../model/text.ts";
import { createProject, newProjectPath, projectText } from "../node/project/init/create-project.ts";
import { type Draft, guessProject } from "../node/project/init/guess-project.ts";
import { withCode } from "../node/project/init/with-code.ts";
import { PROJECT_SCHEMA, type ProjectFile } from "../node/project/schema.ts";
import { printFile } from "../node/terminal/diagnostics.ts";
import { addLoadingOptions } from "./options/loading.ts";

interface InitOptions extends Pick<ProjectFile, "target" | "nav2"> {
  readonly print?: boolean;
  readonly schema?: boolean;
}

export function define(command: Command): void {
  addLoadingOptions(command.argument("[folder]", "the top folder of the project", "."), ["target", "nav2"])
    .option("--print", "print the file, and write nothing")
    .option("--schema", "print the JSON Schema of the file, and write nothing")
    .action(init);
}

function guessesIn({ fields, reasons }: Draft): string[] {
  return Object.entries(reasons).flatMap(([field, why]) => {
    const value = fields[field as keyof ProjectFile];
    const shown = value === undefined ? "not set" : Array.isArray(value) ? listOf(value) : value;
    return why === undefined ? [] : [`${field}: ${shown}`, `  ${why}`];
  });
}

async function init(folder: string, options: InitOptions): Promise<void> {
  if (options.schema) return printFile(`${JSON.stringify(PROJECT_SCHEMA, undefined, 2)}\n`);
  const path = options.print ? undefined : newProjectPath(folder);
  const draft = await withCode(folder, guessProject(folder, options));
  const lines = guessesIn(draft);
  if (path === undefined) {
    printFile(projectText(draft.fields));
  } else {
    createProject(path, draft.fields);
    lines.push("", `Wrote ${path}. Correct any wrong guess in it. Then run "tickwood check" and "tickwood verify".`);
  }
  (path === undefined ? process.stderr : process.stdout).write(`${lines.map(printable).join("\n")}\n`);
}
