import { type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { addTo } from "../../model/collections.ts";
import type { Tier } from "../../xml/combine.ts";
import type { TreeFile } from "../../xml/tree-file.ts";
import { onDisk, quietly } from "./read-text.ts";

/** Whether a path is the folder, or below it. Links are not followed. */
export const isWithin = (path: string, folder: string): boolean =>
  join(resolve(path), sep).startsWith(join(resolve(folder), sep));

export const isFolder = (path: string): boolean => quietly(() => statSync(path))?.isDirectory() === true;

export const isFile = (path: string): boolean => quietly(() => statSync(path))?.isFile() === true;

/** No project looks into a file or a folder with such a name. */
export const isPassedOver = (name: string): boolean => name.startsWith(".") || name === "node_modules";

/** What a folder holds, or nothing if it cannot be read. */
export const entriesIn = (folder: string): Dirent[] =>
  quietly(() => readdirSync(folder, { withFileTypes: true })) ?? [];

/** A path with its links followed, as far as it exists. */
export function realPathOf(path: string): string {
  const real = quietly(() => realpathSync.native(path));
  if (real !== undefined) return real;
  const whole = resolve(path);
  return dirname(whole) === whole ? whole : join(realPathOf(dirname(whole)), basename(whole));
}

export const isCppFile = (path: string): boolean =>
  /\.(cpp|cc|cxx|c\+\+|h|hh|hpp|hxx|h\+\+|ipp|tpp|inl|tcc)$/i.test(path);

/** A `.yaml.in` is a template that CMake fills in. */
export const isYamlFile = (path: string): boolean => /\.ya?ml(\.in)?$/i.test(path);

export const isXmlFile = (path: string): boolean => /\.(xml|btproj)$/i.test(path);

/** The `.xml` and `.btproj` files in and below a folder, in a fixed order. Links are followed, but never in circles. */
export function xmlFilesIn(folder: string, seen = new Set<string>()): string[] {
  const real = onDisk(folder, {}, () => realpathSync.native(folder));
  if (seen.has(real)) return [];
  seen.add(real);
  const entries = onDisk(folder, {}, () => readdirSync(folder, { withFileTypes: true }));
  return entries
    .filter(({ name }) => !isPassedOver(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory() || (entry.isSymbolicLink() && isFolder(path))) return xmlFilesIn(path, seen);
      return isXmlFile(entry.name) ? path : [];
    });
}

/** More steps down than any path has. */
const STEP_UP = 4096;

/** A folder is nearer if it takes fewer steps up to reach it, and then if it takes fewer steps down. */
function distance(from: string, to: string): number {
  const steps = relative(from, to).split(sep).filter(Boolean);
  return steps.reduce((sum, step) => sum + (step === ".." ? STEP_UP : 1), 0);
}

/** Groups files by how far their folders are from `home`, nearest first. */
export function byNearness(home: string, files: readonly TreeFile[]): Tier[] {
  const distances = new Map<string, number>();
  const tiers = new Map<number, TreeFile[]>();
  for (const file of files) {
    const folder = dirname(file.source.name);
    const far = distances.get(folder) ?? distance(home, folder);
    distances.set(folder, far);
    addTo(tiers, far, file);
  }
  return [...tiers].sort(([a], [b]) => a - b).map(([, tier]) => tier);
}
