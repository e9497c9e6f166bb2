import { once } from "node:events";
import type { Command } from "commander";
import { printable } from "../model/text.ts";
import { type EditorOptions, serveEditor } from "../node/editor/serve-editor.ts";
import { warn } from "../node/terminal/diagnostics.ts";
import { openSecretUrl } from "../node/viewer/open-browser.ts";
import { endAsInterrupted, watchInterruptions } from "./interruption.ts";
import { addLoadingOptions, FOR_CHECKING } from "./options/loading.ts";
import { wholeNumber } from "./options/numbers.ts";

export function define(command: Command): void {
  command.argument("[path]", "a tree file, which need not exist, or a folder (default: the project's, or this one)");
  addLoadingOptions(command, FOR_CHECKING)
    .option("--port <port>", "the port, or 0 for any (default: the folder's last one, or 7420, if free)", wholeNumber)
    .option("--host <address>", "the address to listen on (default: 127.0.0.1)")
    .option("--no-open", "do not open a browser")
    .addOption(command.createOption("--frame-ancestors <sources>", "the sites that may frame the page").hideHelp())
    .action(edit);
}

const say = (line: string) => process.stderr.write(`${printable(line)}\n`);

async function edit(path: string | undefined, { open, ...options }: EditorOptions & { open: boolean }): Promise<void> {
  const { url, folder, editor, warning, visited, close } = await serveEditor(path, options);
  const sayUnsaved = (what: string) => editor.unsaved.length > 0 && say(`${what}: ${editor.unsaved.join(", ")}`);
  try {
    const signal = watchInterruptions();
    process.stdout.write(`${url}\n`);
    say(`Editing the trees in ${folder}. Press Ctrl-C to stop.`);
    sayUnsaved("Unsaved from last time");
    if (warning !== undefined) warn(warning);
    if (open && process.stdout.isTTY) openSecretUrl(url, visited);
    await once(signal, "abort");
    sayUnsaved("Still unsaved");
    endAsInterrupted(signal);
  } finally {
    await close();
  }
}
