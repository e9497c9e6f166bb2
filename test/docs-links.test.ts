import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { inProject } from "./support/cli.ts";
import { PAGES } from "./support/markdown.ts";

const proseOf = (page) => readFileSync(inProject(page), "utf8").replace(/^( *)```[\s\S]*?^\1```/gm, "");

/** As GitHub makes them from the headings. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

const linksOf = (page) =>
  [...proseOf(page).matchAll(/\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]+))?\)/g)].map(([, path, anchor]) => ({
    target: path === "" ? page : join(dirname(page), path),
    anchor,
  }));

test.each(PAGES)("each link in %s leads to a file, and to a heading if it names one", (page) => {
  const broken = linksOf(page).filter(
    ({ target, anchor }) => !existsSync(inProject(target)) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test("the manual's contents list every page", () => {
  const contents = join("docs", "README.md");
  const listed = [contents, ...linksOf(contents).map(({ target }) => target)];
  expect(PAGES.filter((page) => page.startsWith("docs") && !listed.includes(page))).toEqual([]);
});
