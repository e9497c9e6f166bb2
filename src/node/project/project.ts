import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { type Diagnostic, diagnostic, LoadError } from "../../model/diagnostic.ts";
import { didYouMean } from "../../model/suggest.ts";
import { isFolder } from "../files/folders.ts";
import { type JsonFile, readJsonFile } from "./json-file.ts";
import type { JsonPath } from "./json-schema.ts";
import { PROJECT_FILE } from "./paths.ts";
import { PROJECT_SCHEMA, type ProjectFile } from "./schema.ts";

/** The code of every problem in the project file. */
export const BAD_PROJECT = "bad-project";

/** A `tickwood.json` that fits its schema. */
export class Project {
  readonly path: string;
  readonly fields: ProjectFile;
  private readonly locate: JsonFile<ProjectFile>["locate"];

  constructor(path: string, { value, locate }: JsonFile<ProjectFile>) {
    this.path = path;
    this.fields = value;
    this.locate = locate;
  }

  get folder(): string {
    return dirname(this.path);
  }

  /** A path that the file has, as one from the working folder. */
  resolve(written: string): string {
    const path = written.replaceAll("\\", "/");
    return isAbsolute(path) ? path : relative(".", resolve(this.folder, path)) || ".";
  }

  problem(at: JsonPath, message: string, severity: Diagnostic["severity"] = "error"): Diagnostic {
    return diagnostic(severity, BAD_PROJECT, this.locate(at), message);
  }

  /** The problem with a path that the file has at `at`, if nothing is there. */
  missing(written: string, at: JsonPath): Diagnostic | undefined {
    const path = this.resolve(written);
    if (existsSync(path)) return undefined;
    const hint = isFolder(dirname(path)) ? didYouMean(basename(path), readdirSync(dirname(path))) : "";
    const fix = hint || ` Paths start at the folder of ${basename(this.path)}, and only "exclude" takes patterns.`;
    return this.problem(at, `There is no file or folder "${written}".${fix}`);
  }
}

/** Reads a project file, or that of a folder. Throws a `LoadError` with every problem. */
export async function readProject(fileOrFolder: string): Promise<Project> {
  const path = isFolder(fileOrFolder) ? join(fileOrFolder, PROJECT_FILE) : fileOrFolder;
  const project = new Project(path, await readJsonFile(path, PROJECT_SCHEMA, BAD_PROJECT));
  // Package paths are left out: which of them exist depends on the machine.
  const problems = (["trees", "cpp", "models", "nodes"] as const).flatMap((field) =>
    (project.fields[field] ?? []).flatMap((written, index) => project.missing(written, [field, index]) ?? []),
  );
  if (problems.length > 0) throw new LoadError(problems);
  return project;
}
