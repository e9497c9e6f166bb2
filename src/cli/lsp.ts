import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Duplex } from "node:stream";
import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { EXIT_FAULT } from "./exit.ts";
import { wholeNumber } from "./options/numbers.ts";

export function define(command: Command): void {
  command
    .option("--stdio", "speak the Language Server Protocol on stdin and stdout (the default, and the only way)")
    .option("--clientProcessId <id>", "end when this process has ended", wholeNumber)
    .action(lsp);
}

/**
 * The server runs the project's modules, and those may print in ways that nothing in their process can catch. So it is
 * a process of its own, whose stdout is stderr, and the protocol passes through a further pipe.
 */
async function lsp({ clientProcessId }: { clientProcessId?: number }): Promise<void> {
  if (process.stdin.isTTY) process.stderr.write("This command is for an editor to start. Press Ctrl-C to stop.\n");
  const entry = fileURLToPath(import.meta.resolve("#language-server"));
  const words = clientProcessId === undefined ? [] : [`--clientProcessId=${clientProcessId}`];
  const server = spawn(process.execPath, [...process.execArgv, entry, ...words], {
    stdio: ["ignore", 2, 2, "overlapped"],
    windowsHide: true,
  });
  const pipe = server.stdio[3] as Duplex;
  // The server may end while a message is on its way there.
  pipe.on("error", () => {});
  process.stdin.pipe(pipe).pipe(process.stdout, { end: false });
  const [code] = await once(server, "close");
  process.exitCode = code ?? EXIT_FAULT;
}
