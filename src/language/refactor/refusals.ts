import { isPortName } from "../../model/release.ts";
import { formatPosition } from "../../model/source.ts";
import { EditRefused } from "../../model/text-edit.ts";
import { builtinOf } from "../../xml/builtins.ts";
import { isBuiltin } from "../../xml/edits/style.ts";
import { isRemapping } from "../../xml/format3/subtrees.ts";
import { isXmlName } from "../../xml/markup.ts";
import { fitsTag } from "../../xml/to-format4.ts";
import type { Source } from "../sources.ts";
import type { Project } from "../symbols/project.ts";
import { type Node, nodeAt, type Tree } from "../symbols/trees.ts";

export function refuse(reason: string): never {
  throw new EditRefused(reason);
}

/** A node and its place, for a message. */
export function shown({ element, id, isSubtree, tree }: Node): string {
  const place = formatPosition({ ...element.file.position(element.offset), file: tree.source.path });
  return `${isSubtree ? `the SubTree ${id}` : `<${id}>`} at ${place}`;
}

export function checkWellFormed(sources: Iterable<Source>): void {
  for (const { path, isWellFormed } of sources)
    if (!isWellFormed) refuse(`${path} has a mistake in its XML, so a part of it could be missed. Fix it first.`);
}

/** What could not be parsed may hold any name that its text does. */
export function checkFilesWith({ sources }: Project, words: readonly string[]): void {
  const hasWord = ({ root }: Source) => words.some((word) => root.file.text.includes(word));
  checkWellFormed(sources.all().filter((source) => !source.isWellFormed && hasWord(source)));
}

/** Refuses SubTrees that run one tree under one main file, and another under the next. */
export function checkOneMeaning(project: Project, subtrees: Iterable<Node>): void {
  for (const node of subtrees) {
    const paths = project.possibleCallees(node).map(({ source }) => source.path);
    if (paths.length < 2) continue;
    refuse(
      `The tree that ${shown(node)} runs is in ${paths.join(" or in ")}, depending on the file that is loaded. Give those trees different IDs by hand first.`,
    );
  }
}

/** The SubTrees that run a tree under some main file. */
export function possibleCallers(project: Project, tree: Tree): Node[] {
  return project.nodesCalled(tree.id).filter((node) => node.isSubtree && project.possibleCallees(node).includes(tree));
}

export function chosenNode({ sources }: Project, path: string, offset: number): Node {
  const source = sources.at(path) ?? refuse(`${path} is not a tree file of this project.`);
  checkWellFormed([source]);
  return nodeAt(source, offset) ?? refuse("No node starts here. Select a node of a tree.");
}

/** Whether a SubTree can have a port of this name. */
export function isPassable(name: string, inFormat3: boolean): boolean {
  return isXmlName(name) && isPortName(name) && (name[0] !== "_" || (inFormat3 && isRemapping({ name })));
}

/** Why the keys that a node reaches are not all known, and what to do about that. */
export function blindness(node: Node): string {
  return node.isSubtree
    ? `${shown(node)} shares every key with a tree that is not in the project. Add that tree first.`
    : `${shown(node)} reads a script or the name of an entry from the blackboard. So it may use any key. Write the script or the name in its port, without braces.`;
}

const SECTIONS = ["BehaviorTree", "TreeNodesModel", "include", "remap", "SubTreePlus"];

/** Trees and types of nodes share one set of names. */
export function checkId(id: string, { root }: Source): void {
  if (isBuiltin(id) || SECTIONS.includes(id) || builtinOf(id, root))
    refuse(`"${id}" is a built-in name. Choose another.`);
  if (!fitsTag(id)) refuse(`"${id}" cannot be an ID. Use letters, digits, _ and -, and start with a letter.`);
}

/** Refuses an ID for a tree that these files can reach, if it means something in them already. */
export function checkTreeId(project: Project, id: string, files: readonly Source[]): void {
  checkId(id, files[0]);
  for (const file of files) {
    const rival = project.findTree(id, file);
    if (rival) refuse(`${rival.source.path} already has a tree "${id}". Choose another ID.`);
  }
  const isPlaced = project.nodesCalled(id).some(({ isSubtree, tree }) => !isSubtree && files.includes(tree.source));
  if (isPlaced || project.sources.findType(id, files[0])) refuse(`"${id}" is a type of node. Choose another ID.`);
}
