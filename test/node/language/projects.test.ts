import { readdirSync, readFileSync } from "node:fs";
import { resolve, sep } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { applyEdits, EditRefused } from "../../../src/model/text-edit.ts";
import { checkIn } from "../../../src/node/files/check-files.ts";
import { isFolder } from "../../../src/node/files/folders.ts";
import { OpenProject } from "../../../src/node/language/open-project.ts";
import { advisedForProject } from "../../../src/node/project/advice.ts";
import { distinctFindings } from "../../../src/node/project/distinct-findings.ts";
import { optionsFor } from "../../../src/node/project/file-options.ts";
import { prepareCheck } from "../../../src/node/setup/check-options.ts";
import { tickwood } from "../../support/cli.ts";
import { randomTree } from "../../support/random-trees.ts";
import { hasShared, shared } from "../../support/shared.ts";
import { file, models, opened, tree } from "./support.ts";

/** Makes a function that gives whole numbers below a limit. */
function dice(seed) {
  const rolls = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 5000 });
  return (limit) => rolls.pop() % limit;
}

const LEAVES = ['Drive goal="{goal}"', 'Find pose="{goal}"', 'Drive gaol="1"', "Drvie", "Beep", "Wave", "Grip", "Lift"];
const RUNS = [0, 1, 2, 3, 4, 5].map((index) => `SubTree ID="T${index}" goal="{goal}"`);
const MODELS = models(
  '<Action ID="Drive"><input_port name="goal" type="int"/></Action>',
  '<Action ID="Find"><output_port name="pose" type="int"/></Action>',
);

/** Files that run each other's trees, include each other, and disagree about a model. */
function generated(seed) {
  const files = { "models.xml": file(MODELS) };
  for (let index = 0; index < 6; index++) {
    const leaves = fc.constantFrom(...LEAVES, ...RUNS.slice(index + 1, index + 3));
    const [body] = fc.sample(randomTree(leaves), { seed: seed + index, numRuns: 1 });
    const steps = `<Sequence>${body.length < 1500 ? body : ""}<${RUNS[index + 1] ?? 'Drive goal="{far}"'}/></Sequence>`;
    files[`${"ab"[index % 2]}/t${index}.xml`] = file(
      index === 0 ? '  <include path="../b/t3.xml"/>\n' : "",
      tree(`T${index}`, steps.replaceAll("><", ">\n    <")),
      index % 3 === 1 ? tree("Spare", "<Beep/>") + MODELS.replace('"goal"', '"aim"') : "",
    );
  }
  return files;
}

const SCRAPS = [
  "<",
  "</",
  "<Dri",
  ' a="',
  '"',
  "{",
  ">",
  "/>",
  "<!--",
  "&",
  " _while='",
  "=",
  "\r\n",
  "😀",
  '<SubTree ID="T0"/>',
];

/** A text with one slip of the kind that typing makes, and where that is. */
function mutate(text, roll) {
  const at = roll(text.length + 1);
  const words = [...text.matchAll(/(?<=["{<])\w+/g)];
  const word = words[roll(words.length || 1)];
  const kind = roll(5);
  if (kind < 2 && word) {
    const [other] = words[roll(words.length)];
    return [text.slice(0, word.index) + other + text.slice(word.index + word[0].length), word.index + 1];
  }
  const scrap = kind === 2 ? SCRAPS[roll(SCRAPS.length)] : "";
  return [text.slice(0, at) + scrap + (kind === 3 ? "" : text.slice(at + roll(20))), at + scrap.length];
}

const said = ({ severity, code, message }) => `${severity} ${code} ${message}`;

/** Holds the findings of each file against those of one fresh run of the check. */
async function expectAsCheck(project, folder, texts = new Map()) {
  const { workspace, checking } = await prepareCheck(project.setup);
  for (const [path, text] of texts) workspace.setText(path, text);
  const results = checkIn(workspace, [folder], (path) => optionsFor(path, checking, project.project));
  const all = distinctFindings(results);
  for (const { file: path } of results) {
    const expected = all.filter(({ owner }) => resolve(owner) === path).map(({ diagnostic }) => said(diagnostic));
    expect(project.findings(path).map(said), path).toEqual(
      expected.map((line) => advisedForProject(line.replaceAll(folder + sep, ""))),
    );
  }
}

function askEverything(project, path, offset) {
  const { length } = project.sources.at(path).root.file.text;
  const findings = project.findings(path);
  const completions = project.completions(path, offset);
  const spans = [
    ...findings,
    ...project.outline(path),
    ...project.mentionsIn(path, offset, offset + 80),
    ...[completions, project.hover(path, offset), project.mentionAt(path, offset)].filter(Boolean),
  ];
  expect(spans.filter(({ start, end }) => !(start >= 0 && start <= end && end <= length))).toEqual([]);
  if (completions) expect(completions.start <= offset && offset <= completions.end).toBe(true);
  JSON.stringify([project.nodeTypes(path), project.definitions(path, offset), project.references(path, offset)]);
  const node = project.sources.at(path).root.file.text.lastIndexOf("<", offset);
  const changes = [
    () => findings.slice(0, 3).flatMap((finding) => project.fixes(path, finding).flatMap((fix) => fix.changes)),
    () => project.rename(path, offset, "other"),
    () => project.extract(path, node, "Other"),
    () => project.inline(path, node),
  ];
  for (const change of changes) {
    try {
      for (const { path, edits } of change()) applyEdits(project.sources.at(path).root.file.text, edits);
    } catch (error) {
      if (!(error instanceof EditRefused)) throw error;
    }
  }
}

const SCALE = Number(process.env.TICKWOOD_ROUNDS ?? 1);

describe.each(["tickwood", "btcpp-4.6", "btcpp-3.8"])("for %s", (target) => {
  test("the findings are those that the command prints", async () => {
    const { project, folder, at } = await opened({ ...generated(1), "tickwood.json": { target, given: ["g"] } });
    const { stdout } = await tickwood(["check", "--format", "json"], folder);
    const printed = stdout
      .trimEnd()
      .split("\n")
      .flatMap((line) => JSON.parse(line).diagnostics);
    const told = project.treeFiles().flatMap((path) =>
      project.findings(path).map((found) => {
        const { line } = project.sources.at(path).root.file.position(found.start);
        return `${path}:${line} ${found.code}`;
      }),
    );
    expect(told.length).toBeGreaterThan(3);
    expect(new Set(told)).toEqual(new Set(printed.map(({ file, line, code }) => `${at(file)}:${line} ${code}`)));
  });

  test("they stay those of a fresh check through edits", { timeout: 600_000 }, async () => {
    const files = generated(2);
    const { project, folder, at } = await opened({ ...files, "tickwood.json": { target } });
    const roll = dice(target.length);
    const names = Object.keys(files);
    const texts = new Map();

    for (let round = 0; round < 30 * SCALE; round++) {
      const name = names[roll(names.length)];

      const [text, offset] = roll(3) === 0 ? [undefined, 0] : mutate(files[name], roll);
      project.setText(at(name), text);
      texts.set(at(name), text);
      askEverything(project, at(name), offset);

      await expectAsCheck(project, folder, texts);
    }
  });
});

const folders = hasShared ? readdirSync(shared("corpus")).map((name) => shared(`corpus/${name}`)) : [];

describe.each(folders.filter(isFolder).map((folder, index) => [folder.split(sep).at(-1), folder, index]))(
  "in %s",
  (_, folder, index) => {
    test("the findings are the check's, and half-typed files answer every question", { timeout: 600_000 }, async () => {
      const target = ["tickwood", "btcpp-4.9", "btcpp-3.8"][(index + SCALE) % 3];
      const project = await OpenProject.open(folder, { project: false, target });
      await expectAsCheck(project, folder);
      const roll = dice(index);
      const paths = project.treeFiles().filter((path) => project.sources.at(path));
      for (let round = 0; round < 3 * SCALE; round++) {
        const path = paths[roll(paths.length)];
        const [text, offset] = mutate(readFileSync(path, "utf8").replace(/^\uFEFF/, ""), roll);
        project.setText(path, text);
        askEverything(project, path, offset);
        if (round % 3 === 2) await expectAsCheck(project, folder, new Map([[path, text]]));
        project.setText(path, undefined);
      }
    });
  },
);
