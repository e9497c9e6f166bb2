import { type Command, Option } from "commander";
import { toTypeScript } from "../check/typescript.ts";
import { toXsd } from "../check/xsd.ts";
import { LoadError } from "../model/diagnostic.ts";
import { describeFile } from "../node/files/load-file.ts";
import type { LoadingOptions } from "../node/loading/options.ts";
import { importNodes } from "../node/setup/node-modules.ts";
import { readingOptions } from "../node/setup/reading-options.ts";
import { printFile } from "../node/terminal/diagnostics.ts";
import { toModelXml } from "../xml/write-models.ts";
import { UsageError } from "./exit.ts";
import { addLoadingOptions } from "./options/loading.ts";

interface TypesOptions extends LoadingOptions {
  readonly format?: "ts" | "model" | "xsd";
}

export function define(command: Command): void {
  const format = new Option(
    "--format <format>",
    "TypeScript from a file, or a TreeNodesModel or an XML Schema from --nodes",
  );
  addLoadingOptions(command.argument("[file]", "a file or project with a TreeNodesModel"), [
    "nodes",
    "with",
    "packagePath",
  ])
    .addOption(format.choices(["ts", "model", "xsd"]))
    .action(types);
}

async function fromModels(file: string, options: TypesOptions): Promise<string> {
  const reading = await readingOptions(options);
  const description = describeFile(file, reading);
  if (description.diagnostics?.some(({ severity }) => severity === "error"))
    throw new LoadError(description.diagnostics);
  if (description.models.every(({ category }) => category === "SubTree")) {
    throw new UsageError(
      `${file} has no nodes in a <TreeNodesModel>. Name the file that has them, or add it with --with.`,
    );
  }
  return toTypeScript(description, reading);
}

async function types(file: string | undefined, options: TypesOptions): Promise<void> {
  const format = options.format ?? (file === undefined ? "model" : "ts");
  if (format === "ts" ? file === undefined : file !== undefined || (format === "model" && !options.nodes)) {
    throw new UsageError("Give a file to get TypeScript, or only --nodes MODULE to get a model or a schema.");
  }
  if (file !== undefined) printFile(await fromModels(file, options));
  else if (format === "xsd") printFile(toXsd((await readingOptions(options)).nodes));
  else printFile(toModelXml((await importNodes(options.nodes)).nodes));
}
