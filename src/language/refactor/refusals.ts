import { isPortName } from "../../model/release.ts";
import { formatPosition } from "../../model/source.ts";
import { builtinOf } from "../../xml/builtins.ts";
import { isBuiltin } from "../../xml/edits/style.ts";
import { EditRefused } from "../../xml/edits/text-edit.ts";
import { isRemapping } from "../../xml/format3/subtrees.ts";
import { isXmlName } from "../../xml/markup.ts";
import { fitsTag } from "../../xml/to-format4.ts";
import type { Source } from "../sources.ts";
import type { Project } from "../symbols/project.ts";
import { type Node, nodeAt } from "../symbols/trees.ts";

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
    if (!isWellFormed) refuse(`${path} is not well-formed XML, so a part of it could be missed. Mend it first.`);
}

/** What could not be parsed may hold any name that its text does. */
export function checkFilesWith({ sources }: Project, words: readonly string[]): void {
  const hasWord = ({ root }: Source) => words.some((word) => root.file.text.includes(word));
  checkWellFormed(sources.all().filter((source) => !source.isWellFormed && hasWord(source)));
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
    ? `${shown(node)} shares every key with a tree that the project lacks. Add that tree first.`
    : `${shown(node)} takes a script or the name of an entry from the blackboard, so it may use any key. Write the script or the name in its port, without braces.`;
}

const SECTIONS = ["BehaviorTree", "TreeNodesModel", "include", "remap", "SubTreePlus"];

/** Trees and types of nodes share one set of names. */
export function checkId(id: string, { root }: Source): void {
  if (isBuiltin(id) || SECTIONS.includes(id) || builtinOf(id, root))
    refuse(`"${id}" is a built-in name. Choose another.`);
  if (!fitsTag(id)) refuse(`"${id}" cannot be an ID. Start with a letter, and go on with letters, digits, _ or -.`);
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
