// The manual's tick-by-tick examples. To write their traces again: npx vitest run test/docs-traces.test.ts --update
import { readFileSync } from "node:fs";
import { builtinNodes } from "tickwood";
import { nav2Controls } from "tickwood/nav2";
import { expect, test } from "vitest";
import { inProject } from "./support/cli.ts";
import { treesIn } from "./support/markdown.ts";
import { tellRun } from "./support/told-runs.ts";

const PAGES = ["concepts", "stopping", "controls", "decorators"].map((name) => inProject(`docs/learn/${name}.md`));

/** A block of sentences, an empty line and ticks. It is about the last tree above it. */
const TRACE = /^```trace\n((?:(?!```).+\n)+)[\s\S]*?^```$/gm;

test.each(PAGES)("each trace in %s is what the engine does", async (page) => {
  const text = readFileSync(page, "utf8");
  const blocks = [];
  for (const { 1: given, index } of text.matchAll(TRACE)) {
    blocks.push(`\`\`\`trace\n${given}\n${await tellRun(treesIn(text.slice(0, index)).at(-1), given)}\n\`\`\``);
  }
  expect(blocks).not.toEqual([]);
  await expect(text.replace(TRACE, () => blocks.shift())).toMatchFileSnapshot(page);
});

test("each control and decorator has an example", () => {
  const trees = PAGES.flatMap((page) => treesIn(readFileSync(page, "utf8"))).join("");
  // The members of these two families differ only in a count or a type.
  const family = (id) => id.match(/^(Switch|Loop)/)?.[0] ?? `${id}\\b`;
  const parents = [...builtinNodes, ...nav2Controls].filter(({ kind }) => kind === "control" || kind === "decorator");
  expect(parents.map(({ id }) => id).filter((id) => !new RegExp(`<${family(id)}`).test(trees))).toEqual([]);
});
