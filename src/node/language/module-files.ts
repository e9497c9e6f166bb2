// Where the nodes of a module are written. This goes by the text, so it runs nothing.

import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Located } from "../../model/description.ts";
import { attempt } from "../../model/diagnostic.ts";
import { SourceFile } from "../../model/source.ts";
import { entriesIn, isFile, isPassedOver } from "../files/folders.ts";
import { readText } from "../files/read-text.ts";
import { folderHolding } from "../project/paths.ts";
import { isTypeScript, typeScriptMeantBy } from "../setup/typescript-paths.ts";

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.\.?\/[^"'\n]*)["']/g;
const ENDINGS = ["", ".js", "/index.js"];
const SCRIPT_FILE = /\.[cm]?[jt]sx?$/;

function read(path: string): SourceFile[] {
  return attempt([], () => [new SourceFile(path, readText(path))]) ?? [];
}

/** These modules, and all that they import by a relative path. */
export function moduleFiles(modules: readonly string[]): SourceFile[] {
  const paths = new Set(modules);
  const files: SourceFile[] = [];
  // The loop also visits what is added to the set.
  for (const path of paths) {
    for (const file of read(path)) {
      files.push(file);
      for (const [, written] of file.text.matchAll(RELATIVE_IMPORT)) {
        const meant = (isTypeScript(path) && typeScriptMeantBy(written, path)) || written;
        const found = ENDINGS.map((ending) => resolve(dirname(path), meant + ending)).find(isFile);
        if (found !== undefined) paths.add(found);
      }
    }
  }
  return files;
}

function mappedSources({ name, text }: SourceFile): string[] | undefined {
  const url = /^\/\/# sourceMappingURL=(\S+)\s*$/m.exec(text)?.[1];
  if (url === undefined) return undefined;
  const inline = /^data:.*?;base64,(.*)/.exec(url)?.[1];
  const mapPath = inline ? name : resolve(dirname(name), url);
  try {
    const { sources, sourceRoot } = JSON.parse(inline ? Buffer.from(inline, "base64").toString() : readText(mapPath));
    return sources.map((source: string) => resolve(dirname(mapPath), sourceRoot ?? "", source));
  } catch {
    return undefined;
  }
}

function typeScriptIn(folder: string): string[] {
  return entriesIn(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (isPassedOver(entry.name)) return [];
    return entry.isDirectory() ? typeScriptIn(path) : /(?<!\.d|\.test|\.spec)\.[cm]?tsx?$/.test(entry.name) ? path : [];
  });
}

/** What a file may have been compiled from: its source map says so, or else its name, or that it lies among builds. */
function originalsOf(file: SourceFile, home: string): string[] {
  if (!/\.[cm]?js$/.test(file.name)) return [];
  const mapped = mappedSources(file)?.filter((path) => existsSync(path));
  if (mapped?.length) return mapped;
  const top = folderHolding("package.json", dirname(file.name)) ?? home;
  const stemOf = (path: string) => basename(path).replace(SCRIPT_FILE, "");
  const all = typeScriptIn(top);
  const isBuilt = /[/\\](dist|build|out|lib)[/\\]/.test(file.name.slice(top.length));
  return [...all.filter((path) => stemOf(path) === stemOf(file.name)), ...(isBuilt ? all : [])];
}

const literally = (text: string) => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");

/** The first match of the first pattern that has one. Each ends where the name starts. */
function search(files: readonly SourceFile[], patterns: readonly RegExp[]): Required<Located> | undefined {
  for (const pattern of patterns) {
    for (const file of files) {
      const match = pattern.exec(file.text);
      if (match) return { file, offset: match.index + match[0].length };
    }
  }
  return undefined;
}

/** Where a node of these modules gets its ID, or where one of its ports is declared. `home` is the project's folder. */
export function findDefinition(modules: readonly string[], home: string, id: string, port?: string): Located {
  const files = moduleFiles(modules);
  const quoted = `["'\`](?=${literally(id)}["'\`])`;
  const patterns = [
    new RegExp(`(?:[aA]ction|[cC]ondition|[cC]ontrol|[dD]ecorator)\\w*\\)?(?:<[^()]*>)?\\(\\s*${quoted}`),
    new RegExp(`\\(\\s*${quoted}`),
    new RegExp(quoted),
    new RegExp(`(?<![\\w$])(?=${literally(id)}(?![\\w$]))`),
  ];
  const loaded = search(files, patterns);
  if (loaded === undefined) return {};
  const node = search(originalsOf(loaded.file, home).flatMap(read), patterns) ?? loaded;
  if (port === undefined) return node;
  const declared = new RegExp(`(?<![\\w$.])${literally(port)}["']?\\s*:`, "g");
  const offsets = [...node.file.text.matchAll(declared)].map(({ index }) => index);
  return { file: node.file, offset: offsets.find((offset) => offset > node.offset) ?? offsets.at(-1) ?? node.offset };
}
