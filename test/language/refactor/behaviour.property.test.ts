import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { extract, inline, rename } from "../../../src/language/refactor/index.ts";
import { keysOf, mentionsIn } from "../../../src/language/symbols/index.ts";
import { contentsOf } from "../../../src/language/symbols/trees.ts";
import { OpenProject } from "../../../src/node/language/open-project.ts";
import { opened } from "../../node/language/support.ts";
import { hasShared, shared } from "../../support/shared.ts";
import { apply, behaviour, randomness, textOf } from "./behaviour.ts";
import { randomProject } from "./random-projects.ts";

/** `ROUNDS=50` makes a long run, which also prints what was refused. */
const ROUNDS = Number(process.env.ROUNDS ?? 1);

/** Makes refactorings at random, each on the project as it was, and counts how they ended. */
class Trials {
  counts = new Map();

  count(what) {
    this.counts.set(what, (this.counts.get(what) ?? 0) + 1);
  }

  /** The changes, unless they are refused. */
  attempt(kind, refactor) {
    try {
      const changes = refactor();
      this.count(kind);
      return changes;
    } catch (error) {
      if (error.name !== "EditRefused") throw error;
      this.count(
        `${kind} refused: ${error.message.replace(/^\S+ is |"[^"]*"|\{.*?\}|<.*?>|\S*\/\S+|(?<=ree |of |to |in )[A-Z]\w*/g, "…")}`,
      );
      return undefined;
    }
  }

  /** Each run must do after the changes what it did before. `next` may make more changes on top. */
  compare(project, runs, changes, next = () => undefined) {
    if (changes === undefined) return;
    const before = runs.map((run) => behaviour(project, run));
    const story = [];
    const undos = [];
    for (let step = changes; step; step = undos.length === 1 ? next() : undefined) {
      for (const { path, edits } of step)
        for (const { start, end, text } of edits)
          story.push(`${path} at ${start}: ${textOf(project, path).slice(start, end)} → ${text}`);
      undos.unshift(apply(project, step));
      for (const [index, run] of runs.entries()) {
        if (before[index].problem) continue;
        expect(behaviour(project, { ...run, ...run.after }), `${run.path} ${run.main}\n${story.join("\n")}`).toEqual(
          before[index],
        );
        this.count("runs compared");
      }
    }
    for (const undo of undos) undo();
  }

  /** Tries each refactoring once in a file. `runs` are the trees to run, each as its `path` and `main`. */
  inFile(project, path, runs, { pick }, newKeys) {
    const { sources } = project;
    const source = sources.at(path);
    const nodes = contentsOf(source).trees.flatMap((tree) => tree.nodes);
    if (nodes.length === 0) return;
    const text = textOf(project, path);
    // The program sets and reads every word that could be a key. An inlined tree may bring new keys, though.
    const mentions = mentionsIn(sources, path, 0, text.length);
    const inBraces = [...text.matchAll(/\{(\w+)\}/g)].map(([, word]) => word);
    const named = mentions.flatMap(({ kind, name }) => (kind === "key" ? name : []));
    const words = [...new Set([...inBraces, ...named])].filter((word) => /^[a-z]/i.test(word));
    const withKeys = (keysFor) => runs.map((run) => ({ ...run, keys: keysFor(run) }));
    const ownKeys = (run) => {
      const top = sources.findTree(run.main ?? project.workspace.describe(run.path).main, sources.at(run.path));
      return top ? keysOf(sources, top.source, top.tree).flatMap(({ name }) => (name[0] === "_" ? [] : name)) : [];
    };

    const { offset } = pick(nodes).element;
    const extracted = this.attempt("extract", () => extract(sources, path, offset, "Extracted"));
    const inlineAgain = () => {
      const [{ element }] = contentsOf(sources.at(path)).nodes.get("Extracted");
      return this.attempt("inline again", () => inline(sources, path, element.offset));
    };
    this.compare(
      project,
      withKeys(() => words),
      extracted,
      inlineAgain,
    );

    const subtree = pick(nodes.filter(({ isSubtree }) => isSubtree));
    const inlined = subtree && this.attempt("inline", () => inline(sources, path, subtree.element.offset));
    this.compare(project, withKeys(ownKeys), inlined);

    for (const kind of ["key", pick(["tree", "type", "port"])]) {
      const mention = pick(mentions.filter((each) => each.kind === kind));
      if (mention === undefined) continue;
      const name = kind === "key" ? pick(newKeys) : "renamed";
      const renamed = this.attempt(`rename ${kind}`, () => rename(sources, path, mention.start, name));
      const old = mention.name.replace("@", "");
      const original = (each) => (each === "renamed" ? old : each);
      const rerun = withKeys(() => words.filter((word) => word !== old && word !== name)).map((run) => {
        const isRenamed = kind === "tree" && run.main === old && renamed?.some((change) => change.path === run.path);
        return { ...run, after: { original, main: isRenamed ? name : run.main } };
      });
      this.compare(project, rerun, renamed);
    }
  }

  /** Refusing everything would keep any behaviour. */
  expectMostlyDone() {
    if (ROUNDS > 1)
      console.log(
        [...this.counts]
          .sort()
          .map(([what, count]) => `${count}\t${what}`)
          .join("\n"),
      );
    for (const kind of ["extract", "inline", "inline again", "rename key"]) {
      const refusals = [...this.counts].filter(([what]) => what.startsWith(`${kind} refused`));
      expect(this.counts.get(kind), kind).toBeGreaterThan(refusals.reduce((sum, [, count]) => sum + count, 0));
    }
    expect(this.counts.get("runs compared")).toBeGreaterThan(this.counts.get("extract") * 2);
  }
}

describe("extracting, inlining and renaming leave what the leaves do, read and answer as it was", () => {
  test("in generated projects", { timeout: 60_000 * ROUNDS }, async () => {
    const { project, at } = await opened(randomProject(randomness(0)));
    const trials = new Trials();
    const runs = [{ path: at("main.xml") }, { path: at("main.xml"), main: "Main" }, { path: at("other.xml") }];
    for (let seed = 0; seed < 50 * ROUNDS; seed++) {
      const random = randomness(seed);
      const texts = randomProject(random);
      for (const [name, text] of Object.entries(texts)) project.setText(at(name), text);
      try {
        for (const name of ["main.xml", "library.xml"])
          trials.inFile(project, at(name), runs, random, ["fresh", "fresh", "fresh", "fresh", "c", "_q"]);
      } catch (error) {
        throw new Error(`Seed ${seed}:\n${Object.values(texts).join("")}`, { cause: error });
      }
    }
    trials.expectMostlyDone();
  });

  test.skipIf(!hasShared)("in the files of real robots", { timeout: 60_000 * ROUNDS }, async () => {
    const trials = new Trials();
    const random = randomness(ROUNDS);
    for (const folder of readdirSync(shared("corpus"), { withFileTypes: true }).filter((each) => each.isDirectory())) {
      const project = await OpenProject.open(shared(`corpus/${folder.name}`), { project: false });
      const paths = project.treeFiles();
      for (const path of ROUNDS > 1 ? paths : [random.pick(paths)]) {
        const { trees } = contentsOf(project.sources.at(path));
        const isUser = (other) => trees.some(({ id }) => textOf(project, other).includes(`"${id}"`));
        for (let round = 0; round < ROUNDS; round++) {
          const runs = [
            { path },
            { path, main: random.pick(trees)?.id },
            { path: random.pick(paths.filter(isUser)) ?? path },
          ];
          trials.inFile(project, path, runs, random, ["fresh"]);
        }
      }
    }
    trials.expectMostlyDone();
  });
});
