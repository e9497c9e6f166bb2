import { resolve } from "node:path";
import type { CheckOptions } from "../../check/check.ts";
import type { Project } from "./project.ts";

/** A tree that has an entry is one that the program runs, and gives keys to. */
export function optionsFor(file: string, options: CheckOptions, project: Project | undefined): CheckOptions {
  const { verify = [], declare } = project?.fields ?? {};
  const entries = verify.filter((entry) => resolve(project?.resolve(entry.file) ?? "") === resolve(file));
  const given = [options.given, declare?.fixed, ...entries.flatMap((entry) => [entry.given, entry.fixed])];
  const mainTrees = entries.flatMap(({ tree }) => tree ?? []);
  return { ...options, given: given.flatMap((keys) => keys ?? []), mainTrees };
}
