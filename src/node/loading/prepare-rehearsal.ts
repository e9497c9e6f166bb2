import { keyOf } from "../../blackboard/scope.ts";
import { checkRead } from "../../check/check.ts";
import { type Description, nameOf } from "../../model/description.ts";
import { LoadError } from "../../model/diagnostic.ts";
import { descend, mainCandidates, treesRunBy } from "../../model/walk.ts";
import { optionsFor } from "../project/file-options.ts";
import type { Project } from "../project/project.ts";
import { prepareCheck } from "../setup/check-options.ts";
import { readingOptions } from "../setup/reading-options.ts";
import { printError } from "../terminal/print-error.ts";
import { sourcesOf } from "../viewer/file-watch.ts";
import type { RehearsalOptions } from "../viewer/rehearsal.ts";
import { load, openOnDisk } from "./load.ts";
import type { LoadingOptions, Pairs } from "./options.ts";
import { describe, sketchOf } from "./sketch-file.ts";

/** The plans, without those that are only for other trees of the file. */
function plansFor(tree: string, description: Description, plans: Pairs): Pairs {
  const wordsOf = (ids: Iterable<string>) =>
    new Set(
      treesRunBy(description, ids).flatMap(({ root }) => descend(root).flatMap((node) => [node.id, nameOf(node)])),
    );
  const candidates = mainCandidates(description);
  const [here, anywhere] = [wordsOf([tree]), wordsOf(candidates)];
  const isElsewhere = (selector: string) =>
    anywhere.has(selector)
      ? !here.has(selector)
      : candidates.some((id) => id !== tree && selector.startsWith(`${id}/`));
  return Object.fromEntries(Object.entries(plans).filter(([selector]) => !isElsewhere(selector)));
}

/**
 * How to show a tree file. One with mistakes is shown with them; wrong usage, or a file that cannot be drawn, throws.
 * `open` is called again for each reading.
 */
export async function prepareRehearsal(
  file: string,
  options: LoadingOptions,
  open = openOnDisk,
  project?: Project,
): Promise<Omit<RehearsalOptions, "periodMs">> {
  const choices = () => (options.tree === undefined ? mainCandidates(describe(file, options, open)) : []);
  const sketch = (chosen?: string) => sketchOf(describe(file, options, open), chosen ?? options.tree, options);
  let hasLoaded = false;
  async function loadTree(chosen: string | undefined) {
    const plans = options.mock ?? {};
    const mock = chosen === undefined ? plans : plansFor(chosen, describe(file, options, open), plans);
    const extras = { nav2: "known", open, dropsIdlePlans: hasLoaded } as const;
    const loaded = await load(file, { ...options, tree: chosen ?? options.tree, mock }, extras);
    hasLoaded = true;
    return loaded;
  }

  const [reading, { checking }] = await Promise.all([readingOptions(options), prepareCheck(options)]);
  const given = [...(checking.given ?? []), ...Object.keys(options.set ?? {}).map(keyOf)];
  const check = () =>
    checkRead(() => open(reading).describe(file), optionsFor(file, { ...checking, given }, project)).diagnostics;
  const sources = () => sourcesOf(file, open(reading));

  const isHarmless = options.nodes === undefined;
  const [firstTree] = choices();
  let first: ReturnType<typeof load> | undefined = loadTree(firstTree);
  await first.catch((error) => {
    if (!(error instanceof LoadError)) throw error;
    sketch(firstTree);
  });
  async function loadNext(chosen: string | undefined) {
    // A tree that is chosen later is read again, since its file may have changed by then.
    const loading = first !== undefined && (isHarmless || firstTree === undefined) ? first : loadTree(chosen);
    first = undefined;
    try {
      return await loading;
    } catch (error) {
      printError(error);
      throw error;
    }
  }
  return { sources, choices, load: loadNext, check, sketch, isHarmless };
}
