// Installs and builds whatever is missing or stale, so that every npm script works on a fresh clone.
// It prints to stderr only: the command that follows owns stdout.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

const callersFolder = process.env.INIT_CWD ?? process.cwd();
process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const BUILT = "dist/.built";

/** Says what it is doing, and shows the command's own output only if that fails. */
function run(doing, command) {
  console.error(`${doing}…`);
  const { status, stdout, stderr } = spawnSync(command, { shell: true, encoding: "utf8", maxBuffer: Infinity });
  if (status !== 0) console.error(`${stdout}${stderr}"${command}" failed.`);
  return status === 0;
}

function must(doing, command) {
  if (!run(doing, command)) process.exit(1);
}

function modifiedAt(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.mtimeMs ?? 0;
  return Math.max(stats.mtimeMs, ...readdirSync(path).map((name) => modifiedAt(`${path}/${name}`)));
}

/** A `.db3` file, or the folder of a rosbag that holds one. */
function needsSqlite(word) {
  const path = resolve(callersFolder, word);
  const names = existsSync(path) && statSync(path).isDirectory() ? readdirSync(path) : [word];
  return names.some((name) => /\.db3$/i.test(name));
}

// Install scripts are left out: SQLite's may compile for minutes, so it waits until something needs it.
// The other flags undo those of the npm that called this script, as in `npm install --global` or `npm run -s`.
const HERE = "--prefix . --no-global --no-dry-run --loglevel warn";
if (!existsSync("node_modules/tsdown")) must("Installing", `npm ci --ignore-scripts --include=dev --no-audit ${HERE}`);

const sqliteIsBuilt = existsSync("node_modules/better-sqlite3/build/Release/better_sqlite3.node");
if (
  process.argv.some((word) => word === "--native" || needsSqlite(word)) &&
  !sqliteIsBuilt &&
  !run("Setting up SQLite, which may take minutes", `npm rebuild better-sqlite3 ${HERE}`)
) {
  console.error("better-sqlite3 could not be built, so .db3 files will not open, and their tests will be skipped.");
}

const inputs = ["src", "viewer", "scripts", "tsdown.config.ts", "package.json"];
if (process.argv[2] === "--force" || inputs.some((path) => modifiedAt(path) > modifiedAt(BUILT))) {
  must("Building", "npx tsdown");
  must("Building the viewer", "npx vite build viewer");
  must("Building the viewer for web pages", "npx vite build viewer --mode guest");
  writeFileSync(BUILT, "");
}
