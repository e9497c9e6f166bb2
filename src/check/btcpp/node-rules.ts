import type { NodeCategory } from "../../model/description.ts";
import { isTypeName } from "../../model/release.ts";
import { counted } from "../../model/suggest.ts";
import { CATEGORIES, categoryByChildren } from "../../xml/elements.ts";
import { findAttribute } from "../../xml/parse.ts";
import { CHILDREN, categoryOf, type Range } from "../check-models.ts";
import { NAME_RULE } from "./file-rules.ts";
import type { Refusals, WrittenNode } from "./refusals.ts";

/** The children with which a release loads a node, if it asks for any number. */
function childrenToLoad({ description: { tag, id, category } }: WrittenNode, refusals: Refusals): Range | undefined {
  const { release, registry } = refusals;
  const registered = registry.find(id);
  const type = registered && categoryOf(registered.model);
  if (tag === "SubTree") return CHILDREN.SubTree;
  if (registered?.isBuiltin && id === "TryCatch") return [2, Infinity];
  if (release.countsChildrenBy === "type") return type && CHILDREN[type];
  if (category) return CHILDREN[tag as NodeCategory];
  const isCounted = type === "Decorator" || (type === "Control" && (release.neverEmpty?.includes(id) ?? true));
  return isCounted ? CHILDREN[type] : undefined;
}

function explainCount({ description: { children } }: WrittenNode, [min, max]: Range): [string, string] {
  const count = children.length;
  const wanted = max === 0 ? "none" : min === max ? min : max === Infinity ? `at least ${min}` : `${min} or ${max}`;
  const fix = count < min ? "Add the missing nodes." : max === 0 ? "Move them out." : "Group them in a Sequence.";
  return [`has ${counted(count, "child", "children")} but takes ${wanted}`, fix];
}

function misfits({ description: { children } }: WrittenNode, range: Range | undefined): range is Range {
  return range !== undefined && (children.length < range[0] || children.length > range[1]);
}

function checkChildren(node: WrittenNode, isCreated: boolean, refusals: Refusals): void {
  const toLoad = childrenToLoad(node, refusals);
  const toTick = isCreated ? refusals.registry.find(node.id)?.model.children : undefined;
  if (misfits(node, toLoad)) refusals.atLoad("child-count", node, undefined, () => explainCount(node, toLoad));
  else if (!node.isSubtree && misfits(node, toTick)) refusals.atTick(node, undefined, () => explainCount(node, toTick));
}

/** It looks the children of a ReactiveSequence up by their tags. */
function checkReactiveChildren({ children }: WrittenNode, refusals: Refusals): void {
  let hasAsync = false;
  for (const child of children as WrittenNode[]) {
    const { tag, id, category } = child.description;
    if (category !== undefined && category !== "SubTree") {
      const fix = isTypeName(id) ? `Write it as <${id}>.` : "Put it in a Sequence.";
      refusals.atLoad("reactive-child", child, undefined, () => [
        `is written as <${tag} ID> under a ReactiveSequence`,
        fix,
      ]);
    } else if (tag === "AsyncSequence") {
      const problem = "is the second AsyncSequence of its ReactiveSequence";
      if (hasAsync) refusals.atLoad("reactive-child", child, undefined, () => [problem, "Make it a Sequence."]);
      hasAsync = true;
    }
  }
}

function checkNames(node: WrittenNode, isCreated: boolean, refusals: Refusals): void {
  const { release, registry } = refusals;
  const { description } = node;
  const { tag, id, category } = description;
  if (release.checksNames && (category === undefined || node.isSubtree) && !isTypeName(id)) {
    const long = registry.find(id)?.model.category ?? categoryByChildren(node.children.length);
    const fix = node.isSubtree ? NAME_RULE : `Write it as <${long} ID="${id}">.`;
    refusals.atLoad("bad-name", node, undefined, () => [`has "${id}" for its ${node.isSubtree ? "ID" : "tag"}`, fix]);
  }
  if (node.isSubtree && release.checksTreeIds && registry.find(id))
    refusals.atLoad("bad-name", node, undefined, () => ["has the ID of a node", `To place that node, write <${id}>.`]);
  const needless =
    isCreated && !category && release.format === 4 && !id.startsWith("SubTree") && findAttribute(description, "ID");
  if (needless)
    refusals.atLoad("unknown-port", node, needless, () => [`has an ID beside its tag <${tag}>`, "Remove it."]);
}

/** What a release asks of a node's form. Some of that it only asks of a tree that `isCreated`. */
export function checkNode(node: WrittenNode, isCreated: boolean, refusals: Refusals): void {
  const { tag, category } = node.description;
  if (category === undefined && (CATEGORIES.has(tag) || (tag === "SubTreePlus" && refusals.release.format === 3))) {
    refusals.atLoad("missing-id", node, undefined, () => ["has no ID", `Add one, as in <${tag} ID="Name">.`]);
    return;
  }
  checkNames(node, isCreated, refusals);
  checkChildren(node, isCreated, refusals);
  if (node.id === "ReactiveSequence" && refusals.release.checksReactiveSequence) checkReactiveChildren(node, refusals);
}
