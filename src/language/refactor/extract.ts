import { isBareWord } from "../../xml/detect-format.ts";
import { addTree, type FileEdit, nodeXml, replaceNode, type TextEdit } from "../../xml/edits/index.ts";
import { spanOf } from "../../xml/edits/tokens.ts";
import type { Sources } from "../sources.ts";
import { mayWrite, stepsOut, usesBelow } from "../symbols/entries.ts";
import { type Project, projectOf } from "../symbols/project.ts";
import { contentsOf, isWithin, type Node, type Tree } from "../symbols/trees.ts";
import type { Use } from "../symbols/uses.ts";
import { checkSubtreeCount, editedPart, FileEdits, verbatim } from "./file-edits.ts";
import { keepMain } from "./main-tree.ts";
import { checkTreeId, chosenNode, isPassable, refuse } from "./refusals.ts";
import { freshName, plainName, rekey, rekeyShared } from "./rekey.ts";
import { parentThatTells } from "./resets.ts";

/** The attributes of the new SubTree, and the edits that its branch needs. */
interface Remapping {
  readonly ports: readonly (readonly [string, string])[];
  readonly edits: readonly TextEdit[];
}

/** The keys that some nodes need of their tree, in the order in which they come. `@` keys are the same everywhere. */
function keysAt(project: Project, nodes: readonly Node[]): string[] {
  const keys = nodes.flatMap((node) => [
    ...project.usesAt(node).map(({ key }) => key),
    ...(node.isSubtree ? project.sharedBy(project.callOf(node)) : []),
  ]);
  return keys.filter((key) => key[0] !== "@");
}

/** Where users' nodes take a key by its bare name, any of their texts may hold that name. */
function guessedKeysAt(project: Project, { tree, element }: Node): string[] {
  const words = new Set(element.file.text.slice(element.offset, element.end).split(/[^\p{XIDC}]/u));
  const isGuessed = (uses: readonly Use[]) => uses.some(({ form, isDoubtful }) => form === "guess" && !isDoubtful);
  return [...project.usesOf(tree)].flatMap(([key, uses]) => (words.has(key) && isGuessed(uses) ? key : []));
}

const sharesWithSeveral = (project: Project, node: Node) =>
  node.isSubtree && project.callOf(node).sharesKeys && project.possibleCallees(node).length > 1;

function inFormat3(keys: readonly string[], isBlind: boolean): Remapping {
  const canName = !isBlind && keys.every((key) => isPassable(key, true) && isBareWord(key));
  return { ports: canName ? keys.map((key) => [key, key]) : [["__shared_blackboard", "true"]], edits: [] };
}

/** Whether a key that starts with `_` is the branch's alone. Any other may be one that the program sets or reads. */
function staysPrivate(project: Project, branch: Node, name: string): boolean {
  const { tree, element } = branch;
  const holders = [...(project.usesOf(tree).get(name) ?? []), ...(project.sharersIn(tree).get(name) ?? [])].map(
    ({ node }) => node,
  );
  return (
    holders.every((node) => isWithin(node, element)) &&
    usesBelow(project, { tree, name }).some(mayWrite) &&
    stepsOut(project, { tree, name }).length === 0 &&
    !project.callsTo(tree).some((call) => call.arguments.has(name)) &&
    !project.keysIn(tree).has(`@${name}`) &&
    !project.sources.given.includes(name)
  );
}

function inFormat4(project: Project, branch: Node, keys: readonly string[], isBlind: boolean): Remapping {
  const { tree, element } = branch;
  const open = keys.filter((key) => key[0] !== "_");
  const canName = !isBlind && open.every((key) => isPassable(key, false));
  const ports = canName ? open.map((key): [string, string] => [key, `{${key}}`]) : [];
  const taken = new Set(project.keysIn(tree));
  const isInside = ({ node }: { node: Node }) => isWithin(node, element);
  // No SubTree can pass a key that starts with `_` under that name.
  const edits = keys
    .filter((key) => key[0] === "_" && !staysPrivate(project, branch, key))
    .flatMap((key) => {
      const isFree = (name: string) =>
        !taken.has(name) &&
        isPassable(name, false) &&
        !/^(true|false)$/i.test(name) &&
        !project.sources.enums.includes(name);
      const alias = freshName(plainName(key), isFree);
      taken.add(alias);
      ports.push([alias, `{${key}}`]);
      return [
        ...(project.usesOf(tree).get(key) ?? []).filter(isInside).flatMap((use) => rekey(project, use, alias)),
        ...(project.sharersIn(tree).get(key) ?? []).filter(isInside).flatMap((call) => rekeyShared(call, key, alias)),
      ];
    });
  return { ports: canName ? ports : [...ports, ["_autoremap", "true"]], edits };
}

function newTree(project: Project, { source, element }: Tree, id: string, body: string): TextEdit[] {
  // `addTree` would name a main tree even where that changes the one of a project.
  const added = addTree(source.root, id, verbatim(body), element).edits.filter(({ start }) => start >= element.end);
  // BehaviorTree.CPP does not choose among several.
  return contentsOf(source).trees.length === 1 ? [...added, ...keepMain(project, source)] : added;
}

/** Makes the branch whose `<` is at `offset` a tree of its own, which is passed every key that the branch uses. */
export function extract(sources: Sources, path: string, offset: number, wanted: string): FileEdit[] {
  const project = projectOf(sources);
  const branch = chosenNode(project, path, offset);
  const { tree, element } = branch;
  const { source } = tree;
  const id = wanted.trim();
  const reaching = project.callsTo(tree).map(({ node }) => node.tree.source);
  checkTreeId(project, id, [...new Set([source, ...reaching])]);
  const parent = parentThatTells(project, branch, branch);
  if (parent) {
    refuse(
      `A SubTree resets <${branch.id}> after each result, and <${parent.id}> may not do that. So it could run more often in a subtree. Extract its child instead.`,
    );
  }

  const nodes = tree.nodes.filter((node) => isWithin(node, element));
  const keys = [...new Set([...keysAt(project, nodes), ...guessedKeysAt(project, branch)])];
  const isBlind = nodes.some((node) => project.blindSpotAt(node) || sharesWithSeveral(project, node));
  const remapping = source.format === 3 ? inFormat3(keys, isBlind) : inFormat4(project, branch, keys, isBlind);
  const subtree = nodeXml(source.root, { id, category: "SubTree" }, remapping.ports);
  const edits = [
    ...replaceNode(source.root, element, verbatim(subtree)).edits,
    ...newTree(project, tree, id, editedPart(source, spanOf(element), remapping.edits)),
  ];
  checkSubtreeCount(source, edits, 1);
  return new FileEdits().add(source, edits).finish();
}
