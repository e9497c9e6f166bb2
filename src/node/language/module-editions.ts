// Node.js loads a module once for each URL. So that a changed one is loaded again, its URL gets a query.

import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import { createRequire, register } from "node:module";
import type { SourceFile } from "../../model/source.ts";

/** Hands the query on to all that a module imports by a relative path. */
const HOOK = `export async function resolve(specifier, context, next) {
  const found = await next(specifier, context);
  const query = /[?]tickwood-edition=\\w+$/.exec(context.parentURL);
  return query && specifier.startsWith(".") && !found.url.includes("?") ? { ...found, url: found.url + query[0] } : found;
}`;

let isHooked = false;

/** CommonJS has a cache of its own, which ignores queries. */
function reloadCommonJs(paths: readonly string[]): void {
  const require = createRequire(import.meta.url);
  const loaded = paths.filter((path) => path in require.cache);
  for (const path of loaded) delete require.cache[path];
  // If `import` met them first, it would take what one of them exports from another for a cycle, and leave that empty.
  for (const path of loaded) {
    try {
      require(path);
    } catch {
      // The import meets the same fault, and tells it.
    }
  }
}

/** The query under which modules are loaded as these files, which are all of theirs, have them now. */
export function editionOf(files: readonly SourceFile[]): string {
  if (!isHooked) register(`data:text/javascript,${encodeURIComponent(HOOK)}`);
  isHooked = true;
  const hash = createHash("sha256");
  for (const { name, text } of files) hash.update(`${name}\0${text}\0`);
  reloadCommonJs(files.map(({ name }) => realpathSync.native(name)));
  return `?tickwood-edition=${hash.digest("hex").slice(0, 16)}`;
}
