import type { Definition } from "../define/definition.ts";
import { memo } from "../model/collections.ts";
import type { Description, TreeDescription } from "../model/description.ts";
import { diagnostic, LoadError } from "../model/diagnostic.ts";
import { nearest } from "../model/suggest.ts";
import { descend } from "../model/walk.ts";
import { builtinNodes } from "../nodes/index.ts";
import { nodeModelsOf } from "../stand-ins/undefined-nodes.ts";
import { builtinOf } from "../xml/builtins.ts";

/** Teams call their variants `MySequence` or `Sequence2`. */
function isVariant(id: string, meant: string): boolean {
  const withoutDigits = (text: string) => text.replace(/\d/g, "");
  return withoutDigits(id) === withoutDigits(meant) || (id.endsWith(meant) && id[0] !== meant[0]);
}

/**
 * Throws a `LoadError` for each unknown control or decorator that is a slip away from a known one. A stand-in would
 * run its children as a Sequence, which looks right and is not.
 */
export function refuseMisspelt(
  trees: readonly TreeDescription[],
  description: Description,
  definitions: readonly Definition[],
): void {
  const models = nodeModelsOf(description);
  const known = new Set([...definitions.map(({ id }) => id), ...models.keys()]);
  const parents = [
    ...[...builtinNodes, ...definitions].filter(({ kind }) => kind === "control" || kind === "decorator"),
    ...[...models.values()].filter(({ category }) => category === "Control" || category === "Decorator"),
  ].map(({ id }) => id);
  const meantBy = memo((id: string) => nearest(id, parents, id.length < 10 ? 1 : 2));
  const found = trees
    .flatMap(({ root }) => descend(root))
    .flatMap((node) => {
      const { id, children, category } = node;
      if (children.length === 0 || category === "SubTree" || known.has(id) || builtinOf(id, node)) return [];
      const meant = meantBy(id);
      if (meant === undefined || isVariant(id, meant)) return [];
      const fix = "If it is your own node, give its model in <TreeNodesModel> or with --with.";
      return diagnostic("error", "misspelt-node", node, `<${id}> is not known. Did you mean "${meant}"? ${fix}`);
    });
  if (found.length > 0) throw new LoadError(found);
}
