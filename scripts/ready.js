// Installs and builds whatever is missing or stale, so that every npm script works on a fresh clone.
// It prints to stderr only: the command that follows owns stdout.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const BUILT = "dist/.built";

function run(command) {
  const { status } = spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] });
  return status === 0;
}

function must(command) {
  if (!run(command)) process.exit(1);
}

function modifiedAt(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.mtimeMs ?? 0;
  return Math.max(stats.mtimeMs, ...readdirSync(path).map((name) => modifiedAt(`${path}/${name}`)));
}

// Install scripts are left out: SQLite's may compile for minutes, and only its own tests need it.
if (!existsSync("node_modules/tsdown")) must("npm ci --ignore-scripts --include=dev");

const sqliteIsBuilt = existsSync("node_modules/better-sqlite3/build/Release/better_sqlite3.node");
if (process.argv.includes("--native") && !sqliteIsBuilt && !run("npm rebuild better-sqlite3")) {
  console.error("better-sqlite3 could not be built, so the SQLite tests will be skipped.");
}

const inputs = ["src", "viewer", "tsdown.config.ts", "package.json"];
if (process.argv.includes("--force") || inputs.some((path) => modifiedAt(path) > modifiedAt(BUILT))) {
  must("npx tsdown");
  writeFileSync(BUILT, "");
}
