// Packs the extension with a copy of the built package, and prints the path of the .vsix. It needs no network.
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { createVSIX } from "@vscode/vsce";
import { build } from "tsdown";

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
const wanted = process.argv[2] && resolve(process.argv[2]);
process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const { version, dependencies } = readJson("package.json");
const packagePath = wanted || resolve(`tickwood-${version}.vsix`);
const stage = mkdtempSync(join(tmpdir(), "tickwood-vsix-"));
const copy = (from, to = from) =>
  cpSync(from, join(stage, to), { recursive: true, filter: (path) => !/\.(map|d\.[cm]?ts|built)$/.test(path) });

/** Each package that has code in the bundle brings its licence. */
const copyLicences = {
  name: "copy-licences",
  writeBundle(_, bundle) {
    const ids = Object.values(bundle).flatMap(({ moduleIds = [] }) => moduleIds);
    for (const folder of new Set(ids.flatMap((id) => /^.*node_modules[\\/][^\\/]+/.exec(id) ?? []))) {
      const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
      copy(join(folder, licence), `licences/${basename(folder)}.txt`);
    }
  },
};

try {
  await build({
    config: false,
    entry: "vscode/src/extension.ts",
    outDir: stage,
    format: "cjs",
    deps: { neverBundle: ["vscode"], onlyBundle: false },
    plugins: [copyLicences],
    minify: true,
    dts: false,
    logLevel: "error",
  });
  const packages = Object.keys(dependencies).map((name) => `node_modules/${name}`);
  for (const path of ["package.json", "dist", "docs/tickwood.schema.json", ...packages]) copy(path, `tickwood/${path}`);
  copy("LICENSE");
  copy("vscode/README.md", "README.md");
  writeFileSync(join(stage, "package.json"), JSON.stringify({ ...readJson("vscode/package.json"), version }, null, 2));
  writeFileSync(join(stage, ".vscodeignore"), "");
  await createVSIX({ cwd: stage, packagePath, dependencies: false, allowMissingRepository: true });
} finally {
  rmSync(stage, { recursive: true });
}
