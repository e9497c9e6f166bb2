import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { OpenProject } from "../../src/node/language/open-project.ts";
import { applyEdits } from "../../src/xml/edits/index.ts";
import { hasShared, shared } from "../support/shared.ts";

const RUNS = 10;
const slip = (word) => word.slice(0, -2) + word.at(-1) + word.at(-2);

/** What a hand may do to a file: a pattern, and what takes the place of one match. */
const SLIPS = [
  [/(?<=<)[A-Z]\w{4,}(?=[^<>]*\/>)/g, slip],
  [/(?<=ID=")\w{4,}/g, slip],
  [/(?<=\s)\w{4,}(?==")/g, slip],
  [/(?<="\{)\w{4,}(?=\}")/g, slip],
  [/(?<=")\{\w+\}(?=")/g, (key) => key.slice(1, -1)],
  [/(?<=")(true|false|SUCCESS|FAILURE)(?=")/g, slip],
  [/\s\w+="[^"]*"/g, () => ""],
  [/<[A-Z]\w+[^<>]*\/>/g, () => ""],
  [/<[A-Z]\w+[^<>]*\/>/g, (node) => node + node],
  [/(?<=<(BehaviorTree|Inverter|Repeat|Retry)[^<>]*[^/])>/g, () => "><AlwaysSuccess/>"],
  [/"(?=\s|\/?>)|\/?>|\/(?=>)|<\/\w+>/g, () => ""],
];

const textOf = (path) => readFileSync(path, "utf8").replace(/^\uFEFF/, "");
const folders = hasShared ? readdirSync(shared("corpus")).filter((name) => name.includes("+")) : [];

/** Nodes move and change their names, so errors are told apart by their codes alone. */
function errorsBeyond(findings, ...earlier) {
  const count = (all, code) => all.filter((each) => each.severity === "error" && each.code === code).length;
  return findings.filter(({ code }) => earlier.every((all) => count(findings, code) > count(all, code)));
}

test.skipIf(!hasShared)("in real files with a slip, a fix removes its finding and adds no error", async () => {
  const faults = [];
  let applied = 0;
  for (const [index, name] of folders.entries()) {
    const target = ["tickwood", "btcpp-4.6"][index % 2];
    const project = await OpenProject.open(shared(`corpus/${name}`), { target, project: false });
    const paths = project.treeFiles();
    const draws = fc.sample(fc.array(fc.nat(), { minLength: 3, maxLength: 3 }), {
      seed: index,
      numRuns: RUNS,
      unbiased: true,
    });
    for (const [file, kind, place] of draws) {
      const path = paths[file % paths.length];
      const [pattern, mistype] = SLIPS[kind % SLIPS.length];
      const original = textOf(path);
      const matches = [...original.matchAll(pattern)];
      const match = matches[place % matches.length];
      if (match === undefined) continue;
      const text = applyEdits(original, [
        { start: match.index, end: match.index + match[0].length, text: mistype(match[0]) },
      ]);
      const sound = project.findings(path);
      project.setText(path, text);
      const found = project.findings(path);
      const fixes = found
        .filter(({ message }) => !sound.some((each) => each.message === message))
        .slice(0, 3)
        .flatMap((finding) => project.fixes(path, finding).map((fix) => ({ finding, ...fix })));

      for (const { finding, title, changes } of fixes) {
        for (const { path: each, edits } of changes)
          project.setText(each, applyEdits(each === path ? text : textOf(each), edits));
        const left = project.findings(path);
        const countIn = (all) => all.filter(({ message }) => message === finding.message).length;
        // A file that could not be read has hidden its other errors.
        const added = finding.code === "bad-xml" ? [] : errorsBeyond(left, found, sound);
        const wrong = countIn(left) < countIn(found) ? added : [finding];
        if (wrong.length > 0)
          faults.push(`${target} ${path}: ${match[0]} | ${finding.message} | ${title} | ${wrong[0].message}`);
        for (const { path: each } of changes) project.setText(each, each === path ? text : undefined);
        applied++;
      }
      project.setText(path, undefined);
    }
  }
  expect(faults).toEqual([]);
  expect(applied).toBeGreaterThan(RUNS * 5);
});
