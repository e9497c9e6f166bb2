import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import ts from "typescript";
import manifest from "../../package.json" with { type: "json" };
import { inProject } from "../support/cli.ts";
import { programsIn } from "../support/markdown.ts";

/** What the README's example prints last, once it has run to its end. */
export const END_MARK = "The example has ended.";

/** The entry points that need Temporal's SDK. */
export const FOR_TEMPORAL = ["tickwood/temporal", "tickwood/temporal/worker"];

/** Those that a plain install can import. */
export const ENTRY_POINTS = Object.keys(manifest.exports)
  .filter((subpath) => !subpath.endsWith(".json"))
  .map((subpath) => `tickwood${subpath.slice(1)}`)
  .filter((name) => !FOR_TEMPORAL.includes(name));

export const NODE_TYPES = { lib: ["es2022"], types: ["node"], typeRoots: [inProject("node_modules/@types")] };

/** A user's shell: without the settings and the PATH that `npm run` hands down from this checkout. */
export const userEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_local)/.test(name)),
  ),
  PATH: process.env.PATH.replace(/[^:]*node_modules\/\.bin:/g, ""),
  // Bun and Deno are not to report to their makers.
  DO_NOT_TRACK: "1",
  DENO_NO_UPDATE_CHECK: "1",
};

/** A user's project outside the checkout. It holds the README's example, as TypeScript and compiled, and a tree file. */
export class Consumer {
  readonly folder = mkdtempSync(join(tmpdir(), "tickwood-consumer-"));

  constructor() {
    const example = `${programsIn("README.md")[0].code}\nconsole.log("${END_MARK}");\n`;
    this.write("package.json", '{ "private": true, "type": "module" }');
    this.write("example.ts", example);
    this.write("example.js", ts.transpile(example, { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.ES2022 }));
    cpSync(inProject("examples/patrol/mission.xml"), this.path("mission.xml"));
  }

  path(name) {
    return join(this.folder, name);
  }

  write(name, text) {
    writeFileSync(this.path(name), text);
  }

  /** Gives what a command prints, and throws if it fails. */
  run(command, ...words) {
    try {
      return execFileSync(command, words, {
        cwd: this.folder,
        env: userEnv,
        encoding: "utf8",
        stdio: "pipe",
        timeout: 900_000,
      });
    } catch (cause) {
      throw new Error(`${cause.message}\n${cause.stdout}`, { cause });
    }
  }

  install(...packages) {
    this.run("npm", "install", "--no-audit", "--no-fund", ...packages);
  }

  /** Whether `require()` and `import` give the same exports of a module. */
  loadsOnce(name) {
    this.write(
      "both.cjs",
      `const required = require("${name}"); import("${name}").then((imported) => {
      console.log(Object.keys(imported).every((key) => imported[key] === required[key]));
    });`,
    );
    return this.run("node", "both.cjs") === "true\n";
  }

  /** Checks the types of `files`, and the declarations that they import. Gives what TypeScript prints. */
  checkTypes(files, options) {
    // As `tsc --init` has them.
    const checks = { strict: true, exactOptionalPropertyTypes: true, declaration: true };
    const compilerOptions = { ...checks, noEmit: true, target: "es2022", skipLibCheck: false, ...options };
    this.write("checked.json", JSON.stringify({ compilerOptions, files }));
    return this.run(inProject("node_modules/.bin/tsc"), "--project", "checked.json");
  }

  /** Packs the checkout into this project, and gives the tarball's path. */
  pack() {
    return this.path(this.run("npm", "pack", "--silent", inProject("")).trim());
  }

  /** Commits the checkout's files, as they are now, to a repository in this project, and gives its URL. */
  commit() {
    const repository = this.path("tickwood.git");
    const settings = ["user.name=Package check", "user.email=check@localhost", "commit.gpgsign=false"];
    const git = [
      ...settings.flatMap((each) => ["-c", each]),
      `--git-dir=${repository}`,
      `--work-tree=${inProject("")}`,
    ];
    this.run("git", "init", "--bare", repository);
    this.run("git", ...git, "add", "--all");
    this.run("git", ...git, "commit", "--message", "The checkout");
    return `git+${pathToFileURL(repository)}`;
  }

  remove() {
    rmSync(this.folder, { recursive: true });
  }
}
