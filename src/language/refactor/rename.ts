import type { FileEdit } from "../../model/text-edit.ts";
import { findAttribute } from "../../xml/parse.ts";
import type { NodeType } from "../language.ts";
import type { Source, Sources } from "../sources.ts";
import { type Meaning, nameAt } from "../symbols/mentions.ts";
import { type Project, projectOf } from "../symbols/project.ts";
import { referencesTo } from "../symbols/references.ts";
import { portsOf } from "../symbols/trees.ts";
import { FileEdits } from "./file-edits.ts";
import {
  checkFilesWith,
  checkId,
  checkOneMeaning,
  checkTreeId,
  isPassable,
  possibleCallers,
  refuse,
  shown,
} from "./refusals.ts";
import { setPort } from "./rekey.ts";
import { renameKey } from "./rename-key.ts";

type Of<Kind> = Extract<Meaning, { is: Kind }>;

const isFromCode = (type: NodeType | undefined) => type?.origin === "code" || type?.origin === "defined";

function respellAll(project: Project, meaning: Of<"tree" | "type">, text: string): FileEdits {
  checkFilesWith(project, [meaning.id]);
  const edits = new FileEdits();
  for (const { path, start, end } of referencesTo(project, meaning))
    edits.add(project.sources.at(path) as Source, [{ start, end, text }]);
  return edits;
}

function renameTree(project: Project, meaning: Of<"tree">, name: string): FileEdit[] {
  const { id, tree } = meaning;
  if (tree === undefined) refuse(`The project has no tree "${id}". Add it, or change this ID by hand.`);
  if (!findAttribute(tree.element, "ID")?.value) refuse(`That tree has no ID of its own. Give it ID="${id}" first.`);
  checkOneMeaning(project, possibleCallers(project, tree));
  const reaching = project.sources.all().filter((source) => project.findTree(id, source) === tree);
  checkTreeId(project, name, [tree.source, ...reaching]);
  return respellAll(project, meaning, name).finish();
}

/** Refuses a type or a port whose name is fixed outside the tree files. */
function checkOwner(type: NodeType | undefined, port?: string): void {
  // A model holds no description of a node. So a model with one is a copy of Nav2's node.
  const isNav2 = type?.origin === "nav2" || (type?.origin === "model" && type.description !== undefined);
  if (type && (isNav2 || type.origin === "built-in")) {
    const owner = isNav2 ? "one of Nav2's nodes" : "a built-in node";
    refuse(
      `${type.id} is ${owner}, so ${port ? "its ports keep their names" : "it keeps its name"}. Use a node of your own.`,
    );
  }
  if (type && isFromCode(type) && (port === undefined || type.ports.some(({ name }) => name === port)))
    refuse(`"${port ?? type.id}" is declared in ${type.path ?? "your code"}. Rename it there first, and then here.`);
}

function renameType(project: Project, meaning: Of<"type">, name: string, files: readonly Source[]): FileEdit[] {
  const { sources } = project;
  for (const file of files) checkOwner(sources.findType(meaning.id, file));
  checkId(name, files[0]);
  // The code may have the new name already. Then only the trees are left to change.
  const isKnown = files.some((file) => sources.findType(name, file) && !isFromCode(sources.findType(name, file)));
  if (
    isKnown ||
    project.nodesCalled(name).length + project.modelsCalled(name).length + project.treesCalled(name).length > 0
  )
    refuse(`The project already has a node or a tree called "${name}". Choose another name.`);
  return respellAll(project, meaning, name).finish();
}

function renamePort(project: Project, meaning: Of<"type">, name: string, files: readonly Source[]): FileEdit[] {
  const { id, port } = meaning;
  for (const file of files) checkOwner(project.sources.findType(id, file), port);
  if (!isPassable(name, false))
    refuse(
      `"${name}" cannot be a port. Use letters, digits and _, and start with a letter. "name" and "ID" are taken.`,
    );
  const nodes = project.nodesCalled(id).filter(({ isSubtree }) => !isSubtree);
  const holder = nodes.find(({ element }) => findAttribute(element, name));
  const models = project.modelsCalled(id).filter(({ isSubtree }) => !isSubtree);
  if (holder || models.flatMap(portsOf).some((each) => each.name.value === name))
    refuse(
      `There is already a port "${name}" in ${holder ? shown(holder) : `the model of ${id}`}. Choose another name.`,
    );
  const edits = respellAll(project, meaning, name);
  // `{=}` must go on meaning the key of the old name.
  for (const use of nodes.flatMap((node) => project.usesAt(node))) {
    const { node, key, form } = use;
    if (use.port !== port || key !== port || (form !== "same" && form !== "default")) continue;
    if (form === "default" && project.portOf(use)?.default?.includes(key)) continue;
    edits.add(node.tree.source, setPort(node, findAttribute(node.element, port) ? port : name, `{${key}}`));
  }
  return edits.finish();
}

/** Renames the key, tree, type of node or port at `offset`, in all the files that have it. */
export function rename(sources: Sources, path: string, offset: number, wanted: string): FileEdit[] {
  const project = projectOf(sources);
  const found = nameAt(project, path, offset) ?? refuse("Choose a key, a tree, a type of node or a port to rename.");
  const name = wanted.trim();
  if (name === found.name) return [];
  const meaning = found.meaning();
  if (meaning.is === "tree") return renameTree(project, meaning, name);
  if (meaning.is === "type") {
    const users = project.nodesCalled(meaning.id).flatMap(({ isSubtree, tree }) => (isSubtree ? [] : tree.source));
    const files = [...new Set([sources.at(path) as Source, ...users])];
    return (meaning.port === undefined ? renameType : renamePort)(project, meaning, name, files);
  }
  if (meaning.defaultOf?.isSubtree === false)
    refuse(`This default belongs to the code of ${meaning.defaultOf.id}. Rename the key where a tree names it.`);
  if (meaning.keys.length === 0) refuse(`No tree of the project has this key. Change "${found.name}" by hand.`);
  return renameKey(project, meaning.keys, name);
}
