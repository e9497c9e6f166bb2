import type { Command } from "commander";
import type { Located, NodeModel } from "../model/description.ts";
import { counted } from "../model/suggest.ts";
import { readCppModels } from "../node/cpp/read-cpp.ts";
import { printDiagnostics, printFile } from "../node/terminal/diagnostics.ts";
import { writeModels } from "../xml/write-models.ts";
import { EXIT_FAULT, UsageError } from "./exit.ts";

interface ModelsOptions {
  readonly json?: boolean;
  readonly strict?: boolean;
}

export function define(command: Command): void {
  command
    .argument("[folders...]", "folders or files of C++", ["."])
    .option("--json", "print a line of JSON for each node, with its place in the C++")
    .option("--strict", "exit with 1 if there is a warning")
    .action(models);
}

function withPosition<Item extends Located>({ file, offset, ...rest }: Item): object {
  return { ...rest, ...file?.position(offset ?? 0) };
}

function jsonLine(model: NodeModel): string {
  return `${JSON.stringify(withPosition({ ...model, ports: model.ports.map(withPosition) }))}\n`;
}

async function models(folders: string[], { json, strict }: ModelsOptions): Promise<void> {
  const { models: found, diagnostics, files } = await readCppModels(folders);
  printDiagnostics(diagnostics);
  if (files === 0)
    throw new UsageError(`There is no C++ in ${folders.join(", ")}. Name the folder with your nodes' source code.`);
  printFile(json ? found.map(jsonLine).join("") : writeModels(found));
  process.stderr.write(
    `${counted(found.length, "node")} in ${counted(files, "file")}, ${counted(diagnostics.length, "warning")}.\n`,
  );
  if (found.length === 0)
    process.stderr.write("Add the folder with the code that calls registerNodeType or registerBuilder.\n");
  if (found.length === 0 || (strict && diagnostics.length > 0)) process.exitCode = EXIT_FAULT;
}
