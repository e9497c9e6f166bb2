import type { Description, NodeDescription } from "../../model/description.ts";
import type { CppTarget } from "../../model/release.ts";
import { builtinModels } from "../../model/release-nodes.ts";
import { didYouMean } from "../../model/suggest.ts";
import { targets } from "../../model/target.ts";
import { builtinOf, isNamesake } from "../../xml/builtins.ts";
import { NEW_TYPES } from "../../xml/format3/old-names.ts";
import type { Refusals, WrittenNode } from "./refusals.ts";

const RELEASES = targets.filter((target): target is CppTarget => target !== "tickwood");

/** Where a built-in node of another engine comes from, and what to write in its place. */
function adviceOnForeign(node: NodeDescription, { registry }: Refusals): string | undefined {
  const { id } = node;
  const spellings = [NEW_TYPES.get(id), ...[...NEW_TYPES].flatMap(([old, modern]) => (modern === id ? old : []))];
  const renamed = spellings.find((other) => other === "SubTree" || (other && registry.builtins.has(other)));
  if (renamed) return `Write <${renamed}>.`;
  const first = RELEASES.find((target) => builtinModels(target).has(id));
  const builtin = builtinOf(id, { ...node, format: first === "btcpp-3.8" ? 3 : undefined });
  // A node with other ports is the team's own, under a name that their engine left free.
  if (builtin === undefined || isNamesake(node, builtin, undefined)) return undefined;
  const own = registry.isComplete ? "" : " If your program registers one, give its model.";
  if (first === "btcpp-3.8") return 'That is a node of format 3: write <Precondition if="…">.';
  const home =
    first === undefined
      ? "Tickwood"
      : first === "btcpp-4.5"
        ? "format 4"
        : `a release from ${first.slice("btcpp-".length)} on`;
  return `Only ${home} has it built in, so write this with other nodes.${own}`;
}

function adviceOnUnknown({ id }: NodeDescription, { trees }: Description, { registry }: Refusals): string | undefined {
  // A library may register a node that is one letter away from a built-in one, but hardly the same word.
  if (!registry.isComplete) {
    const meant = [...registry.builtins.keys()].find((other) => other.toLowerCase() === id.toLowerCase());
    return registry.hasCode && meant ? `Did you mean "${meant}"?` : undefined;
  }
  if (trees.has(id)) return `There is a tree of that ID: write <SubTree ID="${id}"/>.`;
  const others = registry.ids.filter((other) => registry.mayHave(other));
  return (
    didYouMean(id, others.concat("SubTree")).trim() ||
    "If a library registers it, give that one's C++ or its models too."
  );
}

/** Reports a node that the program surely lacks. A type that only needs registering is reported once. */
export function checkPresence(node: WrittenNode, description: Description, refusals: Refusals): void {
  const { registry, problems, absent } = refusals;
  if (node.isSubtree || registry.mayHave(node.id) || problems.isFull("unknown-node")) return;
  const fix =
    adviceOnForeign(node.description, refusals) ??
    (absent.has(node.id) ? undefined : adviceOnUnknown(node.description, description, refusals));
  if (fix === undefined) return;
  absent.add(node.id);
  refusals.atLoad("unknown-node", node, undefined, () => ["is not a registered node", fix]);
}
