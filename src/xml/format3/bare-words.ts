import type { NodeDescription, TreeDescription } from "../../model/description.ts";
import { type Diagnostic, diagnostic } from "../../model/diagnostic.ts";
import { isPort } from "../../model/ports.ts";
import { descend } from "../../model/walk.ts";
import { DECLARE, isBareWord } from "../detect-format.ts";

/** A tree of a file that leaves open whether `<SubTree target="goal">` passes an entry or a text. */
export interface UnsureTree extends TreeDescription {
  readonly isUnsure?: boolean;
}

/** Tells whether a tree may use a key. Any word in any value may be one. */
export function keyTest(root: NodeDescription): (key: string) => boolean {
  const words = new Set<string>();
  for (const { name, value } of descend(root).flatMap(({ attributes }) => attributes)) {
    if (name === "_autoremap") return () => true;
    const text = /^\{?=\}?$/.test(`${value}`) ? name : `${value}`;
    if (name !== "name") for (const word of [...text.split(/[{}\s]/), ...text.split(/\P{XIDC}/u)]) words.add(word);
  }
  return (key) => words.has(key);
}

/** Makes it an error to use a tree whose bare words matter: those given to a subtree that may use them. */
export function refuseBareWords(trees: Map<string, UnsureTree>): void {
  const tests = new Map<string, (key: string) => boolean>();
  function mayUse(id: string, key: string): boolean {
    const root = trees.get(id)?.root;
    if (root && !tests.has(id)) tests.set(id, keyTest(root));
    return tests.get(id)?.(key) === true;
  }
  function firstThatMatters({ root, file }: TreeDescription): Diagnostic[] {
    for (const { id, category, attributes, format } of descend(root)) {
      for (const { name, value, offset } of category === "SubTree" ? attributes.filter(isPort) : []) {
        const word = format === 3 ? `${value}`.slice(1, -1) : `${value}`;
        if (!isBareWord(word) || !mayUse(id, name)) continue;
        const message = `The file declares no format, and ${name}="${word}" passes the entry {${word}} in format 3 but the text "${word}" in format 4. ${DECLARE}`;
        return [diagnostic("error", "ambiguous-format", { file, offset }, message)];
      }
    }
    return [];
  }
  for (const [id, tree] of trees) {
    if (!tree.isUnsure) continue;
    // Most trees of a library are never used.
    let found: Diagnostic[] | undefined;
    trees.set(id, {
      ...tree,
      get diagnostics() {
        found ??= firstThatMatters(tree).concat(tree.diagnostics ?? []);
        return found;
      },
    });
  }
}
