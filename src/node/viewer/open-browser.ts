import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { atExit } from "../workers/at-exit.ts";

/** Where there is no browser, the printed URL is all that is needed. */
export function openBrowser(urlOrFile: string): void {
  const opener = process.platform === "darwin" ? "open" : process.platform === "win32" ? "explorer" : "xdg-open";
  spawn(opener, [urlOrFile], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}

/**
 * Other users can read a command line, so this opens a private file that leads to the URL, and removes it once the
 * page is `visited`. It lies in plain sight, since a browser in a snap can read neither /tmp nor a hidden folder.
 */
export function openSecretUrl(url: string, visited: Promise<void>): void {
  const file = join(homedir(), `tickwood-${randomUUID()}.html`);
  const page = `<!doctype html><meta http-equiv="refresh" content="0; url=${url}">\n`;
  try {
    writeFileSync(file, page, { mode: 0o600, flag: "wx" });
  } catch {
    return;
  }
  const remove = () => rmSync(file, { force: true });
  atExit(remove);
  void visited.then(remove);
  openBrowser(file);
}
