// Module hooks with which Node.js imports TypeScript. They are an entry of the build, and run on Node's loader thread.

import { readFile } from "node:fs/promises";
import type { LoadHook, ResolveHook } from "node:module";
import { fileURLToPath } from "node:url";
import { transform } from "sucrase";
import { isTypeScript, typeScriptMeantBy } from "./typescript-paths.ts";

export const resolve: ResolveHook = (specifier, context, next) => {
  const { parentURL } = context;
  const isWithin = parentURL?.startsWith("file:") && isTypeScript(fileURLToPath(parentURL));
  return next((isWithin && typeScriptMeantBy(specifier, fileURLToPath(parentURL as string))) || specifier, context);
};

export const load: LoadHook = async (url, context, next) => {
  const path = url.startsWith("file:") ? fileURLToPath(url) : "";
  if (!isTypeScript(path)) return next(url, context);
  // Each line stays where it is, so errors need no source map.
  const options = { transforms: ["typescript" as const], disableESTransforms: true, filePath: path };
  return { format: "module", source: transform(await readFile(path, "utf8"), options).code, shortCircuit: true };
};
