// Makes one use of a key speak of another key.

import { referencedKey } from "../../blackboard/scope.ts";
import type { TextEdit } from "../../model/text-edit.ts";
import { isName } from "../../script/parser.ts";
import { setAttributes } from "../../xml/edits/attributes.ts";
import { escapeAttribute } from "../../xml/escape.ts";
import type { Call } from "../symbols/calls.ts";
import { NAV2_ENTRIES } from "../symbols/nav2-entries.ts";
import type { Project } from "../symbols/project.ts";
import type { Node } from "../symbols/trees.ts";
import type { Use } from "../symbols/uses.ts";
import { isPassable, refuse, shown } from "./refusals.ts";

export const setPort = ({ tree, element }: Node, port: string, value: string): TextEdit[] =>
  setAttributes(tree.source.root, element, [[port, value]]);

/** Puts text in the place of a use's own span. */
export function respell({ start, end, attribute, node }: Use, text: string): TextEdit[] {
  return [{ start, end, text: escapeAttribute(text, attribute && node.element.file.text[attribute.end - 1]) }];
}

export const passedAs = (call: Call, key: string) => (call.takesBareKeys ? key : `{${key}}`);

/** Nav2's nodes go straight to these entries. In most of its releases no port could send them elsewhere. */
export const isFixedByNav2 = (project: Project, { form, node }: Use) =>
  form === "default" && (project.typeOf(node)?.origin === "nav2" || NAV2_ENTRIES.has(node.id));

export function rekey(project: Project, use: Use, key: string): TextEdit[] {
  const { node, form, port } = use;
  if (key === use.key) return [];
  if (isFixedByNav2(project, use))
    refuse(`Nav2's ${shown(node)} finds {${use.key}} by that name, so it cannot become {${key}}. Keep that name.`);
  if (form === "guess") {
    const fix = use.isDoubtful
      ? "If it is a text, declare the port as an input in a <TreeNodesModel>. Otherwise, make this change by hand."
      : "Make this change by hand.";
    refuse(
      `In ${shown(node)}, ${port}="${use.key}" may be the key or just a text. Only the code of that node shows which. ${fix}`,
    );
  }
  if (form === "script" && (!isName(key) || project.sources.enums.includes(key))) {
    const problem = isName(key) ? "would take it for an enum" : "can only have keys of letters, digits and _";
    refuse(`The script of ${shown(node)} cannot name the key "${key}": it ${problem}. Give the key another name.`);
  }
  if (form !== "bare" && referencedKey(`{${key}}`, port) !== key)
    refuse(`The key "${key}" cannot be written in braces, but ${shown(node)} needs that. Give it another name.`);
  if (form !== "same" && form !== "default") return respell(use, key);
  return setPort(node, port, node.isSubtree ? passedAs(project.callOf(node), key) : `{${key}}`);
}

/** Makes a SubTree that shares the key `inner` pass the entry `outer` in its place. */
export function rekeyShared(call: Call, inner: string, outer: string): TextEdit[] {
  if (inner === outer) return [];
  if (call.takesBareKeys || call.arguments.has(inner) || !isPassable(inner, call.followsFormat3)) {
    refuse(
      `The key {${inner}} would have to become {${outer}}, but ${shown(call.node)} shares it and cannot pass it under another name. Make that SubTree pass its keys one by one.`,
    );
  }
  return setPort(call.node, inner, `{${outer}}`);
}

/** The first of `wanted`, `wanted_2`, `wanted_3`… that is free. */
export function freshName(wanted: string, isFree: (name: string) => boolean): string {
  let name = wanted;
  for (let count = 2; !isFree(name); count++) name = `${wanted}_${count}`;
  return name;
}

/** A name like this one that ports, scripts and SubTrees can all have. */
export const plainName = (name: string) => name.replace(/\W/g, "_").replace(/^[\d_]+/, "") || "key";
