// The elements and attributes that are no node's own.

import { SCRIPT_ATTRIBUTES } from "../../define/definition.ts";
import { CATEGORIES, isSubtreeTag, MAIN_TREE } from "../../xml/elements.ts";
import type { XmlElement } from "../../xml/parse.ts";
import type { PortType } from "../language.ts";
import { SCRIPTS_AFTER, SCRIPTS_BEFORE } from "../script-meanings.ts";

/** Where an element stands, which decides what it may be. */
export type Level = "file" | "section" | "node" | "model" | "port";

export interface Structure {
  readonly tag: string;
  readonly description: string;
  readonly holdsElements: boolean;
  readonly attributes: readonly PortType[];
}

function attribute(name: string, description: string, more?: Partial<PortType>): PortType {
  return { name, direction: "input", description, ...more };
}

const needed = (name: string, description: string, choices?: string[]) =>
  attribute(name, description, { isRequired: true, choices });

function structure(tag: string, description: string, holdsElements: boolean, ...attributes: PortType[]): Structure {
  return { tag, description, holdsElements, attributes };
}

const SCRIPT_MEANINGS = { ...SCRIPTS_BEFORE, ...SCRIPTS_AFTER };

const PORT_TAGS = { input_port: "reads", output_port: "writes", inout_port: "reads and writes" };
const KINDS = [...CATEGORIES].filter((tag) => !isSubtreeTag(tag));
const TYPE_ID = needed("ID", "The type of node");
const TREE_ID = needed("ID", "The tree to run");
const RUNS_TREE = "Runs another tree on a blackboard of its own.";

const STRUCTURES: Record<Level, readonly Structure[]> = {
  file: [
    structure(
      "root",
      "Holds the trees, models and includes of a file.",
      true,
      needed("BTCPP_format", "The major version of BehaviorTree.CPP that the file is written for", ["4", "3"]),
      attribute(MAIN_TREE, "The tree to run, unless the program names another"),
    ),
  ],
  section: [
    structure("BehaviorTree", "A tree. It holds exactly one node.", true, needed("ID", "The tree's name")),
    structure(
      "include",
      "Adds the trees and models of another file.",
      false,
      needed("path", "The path of the file, from this file's folder or from the package's folder"),
      attribute("ros_pkg", "The ROS package that holds the file"),
    ),
    structure("TreeNodesModel", "Describes types of node and their ports, for editors and checks.", true),
  ],
  node: [
    structure("SubTree", RUNS_TREE, false, TREE_ID),
    structure("SubTreePlus", RUNS_TREE, false, TREE_ID),
    ...KINDS.map((tag) =>
      structure(tag, "A node whose type is in its ID.", tag === "Control" || tag === "Decorator", TYPE_ID),
    ),
  ],
  model: [
    ...KINDS.map((tag) => structure(tag, `Describes a type of ${tag.toLowerCase()}.`, true, TYPE_ID)),
    structure("SubTree", "Describes the ports of a tree.", true, needed("ID", "The tree")),
  ],
  port: Object.entries(PORT_TAGS).map(([tag, verb]) =>
    structure(
      tag,
      `A port that the node ${verb}. Its text describes it.`,
      false,
      needed("name", "The port's name"),
      attribute("type", "Its type, as C++ spells it"),
      attribute("default", "Its value or {key}, if a node does not set the port"),
    ),
  ),
};

/** The level of what stands within these elements, outermost first. */
export function levelWithin(parents: readonly XmlElement[]): Level | undefined {
  if (parents.length < 2) return parents.length === 0 ? "file" : "section";
  if (parents[1].tag === "BehaviorTree") return "node";
  return parents[1].tag === "TreeNodesModel" ? (["model", "port"] as const)[parents.length - 2] : undefined;
}

export function structuresAt(level: Level | undefined, format: 3 | 4): Structure[] {
  return level ? STRUCTURES[level].filter(({ tag }) => tag !== "SubTreePlus" || format === 3) : [];
}

/** The attributes that any node with this tag may have. */
export function commonAttributes(tag: string, format: 3 | 4): PortType[] {
  const sharing = format === 4 ? "_autoremap" : tag === "SubTreePlus" ? "__autoremap" : "__shared_blackboard";
  const shares = attribute(sharing, "Whether the tree shares the keys of this one", { choices: ["true", "false"] });
  const scripts = SCRIPT_ATTRIBUTES.map((name) => attribute(name, SCRIPT_MEANINGS[name], { isScript: true }));
  return [
    ...(isSubtreeTag(tag) ? [shares] : []),
    attribute("name", "What logs and pictures call this node"),
    ...(format === 4 ? scripts : []),
  ];
}
