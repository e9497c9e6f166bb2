import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inProject } from "./cli.ts";

/** The TypeScript blocks of a page. `line` is that of the opening fence. */
export function programsIn(page) {
  const text = readFileSync(inProject(page), "utf8");
  return [...text.matchAll(/^( *)```(?:ts|typescript)\b(.*)\r?\n([\s\S]*?)^\1```/gm)].map((match) => ({
    page,
    line: text.slice(0, match.index).split("\n").length,
    runs: !match[2].includes("no-run"),
    code: match[3].replace(new RegExp(`^${match[1]}`, "gm"), ""),
  }));
}

/** The XML blocks of a text. */
export const treesIn = (text) => [...text.matchAll(/^```xml\n([\s\S]*?)^```$/gm)].map(([, xml]) => xml);

/** The README, the changelog and all pages of the manual, by their paths in the project. */
export const PAGES = [
  ...readdirSync(inProject(".")),
  ...readdirSync(inProject("docs"), { recursive: true }).map((name) => join("docs", name)),
].filter((path) => path.endsWith(".md"));
