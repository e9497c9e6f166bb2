import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { folderWith, inProject } from "../support/cli.ts";

/** A user's project outside the checkout, with the built package, its dependencies and these other packages. */
export function projectWith(...packages) {
  const folder = folderWith({ "package.json": '{ "type": "module" }' });
  for (const name of ["package.json", "dist"]) {
    cpSync(inProject(name), join(folder, "node_modules/tickwood", name), { recursive: true });
  }
  const tops = [...Object.keys(manifest.dependencies), ...packages].map((name) => name.split("/")[0]);
  for (const name of new Set(tops)) symlinkSync(inProject(`node_modules/${name}`), join(folder, "node_modules", name));
  return folder;
}
