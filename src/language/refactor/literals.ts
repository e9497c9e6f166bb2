// What becomes of the literal that a SubTree gives a key, once the SubTree is gone.

import { spelledValue } from "../../blackboard/literals.ts";
import { nodeXml, type TextEdit } from "../../xml/edits/index.ts";
import { attributeOf, type XmlElement } from "../../xml/parse.ts";
import type { Call } from "../symbols/calls.ts";
import { type Key, mayWrite, usesBelow, usesOfKey } from "../symbols/entries.ts";
import type { Project } from "../symbols/project.ts";
import type { Tree } from "../symbols/trees.ts";
import type { Use } from "../symbols/uses.ts";
import { isPassable, refuse, shown } from "./refusals.ts";
import { respell, setPort } from "./rekey.ts";

/** A key of the tree that `call` runs, with the text that it starts as. */
export interface Literal extends Key {
  readonly call: Call;
  readonly text: string;
}

/** The literal as a script spells it, if one can. */
function inScript(text: string): string | undefined {
  const value = spelledValue(text);
  if (value !== undefined) return String(value) !== text ? undefined : text[0] === "-" ? `(${text})` : text;
  // BehaviorTree.CPP takes no other quotes.
  return text.includes("'") ? undefined : `'${text}'`;
}

function givenTo(project: Project, inner: Call, port: string, { call, text }: Literal): TextEdit[] | undefined {
  const callee = project.calleeOf(inner.node);
  const takesLiterals = !inner.takesBareKeys && !(inner.followsFormat3 && inner.sharesKeys);
  const isAlike = inner.followsFormat3 === call.followsFormat3 && text !== "";
  const fits = callee && !project.blindSpotIn(callee) && isPassable(port, inner.followsFormat3);
  return takesLiterals && isAlike && fits ? setPort(inner.node, port, text) : undefined;
}

function inPlaceOf(project: Project, use: Use, literal: Literal): TextEdit[] | undefined {
  const { call, text } = literal;
  if (use.role === "passes") return givenTo(project, project.callOf(use.node), use.port, literal);
  if (use.takesEntry || use.isIndirect || use.form === "bare") return undefined;
  if (use.form === "script") {
    const spelled = inScript(text);
    return spelled === undefined ? undefined : respell(use, spelled);
  }
  const port = project.portOf(use);
  // A port of any type reads its own literal as text, but a SubTree's as the value that it spells.
  const isTyped = !call.followsFormat3 && (spelledValue(text) !== undefined || text.startsWith("json:"));
  const differs = (isTyped && /\bAny/.test(port?.type ?? "")) || (text === "" && port?.default !== undefined);
  return differs ? undefined : setPort(use.node, use.port, text);
}

/** The edits that write a literal wherever its key is read, if nothing can write that key. */
export function substituted(project: Project, literal: Literal): TextEdit[] | undefined {
  if (usesBelow(project, literal).some(mayWrite)) return undefined;
  const sharers = project.sharersIn(literal.tree).get(literal.name) ?? [];
  const edits = [
    ...usesOfKey(project, literal).map((use) => inPlaceOf(project, use, literal)),
    ...sharers.map((call) => givenTo(project, call, literal.name, literal)),
  ];
  return edits.includes(undefined) ? undefined : (edits as TextEdit[][]).flat();
}

const SKIPPERS = ["RunOnce", "SkipUnlessUpdated"];
/** These are SKIPPED only if all their children are. */
const SERIES = /Sequence|Fallback|^Parallel/;

function mayBeSkipped(project: Project, tree: Tree, seen: ReadonlySet<Tree> = new Set()): boolean {
  const nodes = new Map(tree.nodes.map((node) => [node.element, node]));
  function may(element: XmlElement): boolean {
    const node = nodes.get(element);
    if (node === undefined) return false;
    if (attributeOf(element, "_skipIf") || attributeOf(element, "_while") || SKIPPERS.includes(node.id)) return true;
    if (/SKIPPED|\{/.test(attributeOf(element, "else") ?? attributeOf(element, "if_empty") ?? "")) return true;
    const callee = node.isSubtree && project.calleeOf(node);
    if (callee) return !seen.has(callee) && mayBeSkipped(project, callee, new Set([...seen, tree]));
    return element.children.length > 0 && element.children[SERIES.test(node.id) ? "every" : "some"](may);
  }
  return may(tree.element.children[0]);
}

function whyNeeded(project: Project, literal: Literal): string {
  const { name, text } = literal;
  const writer = usesBelow(project, literal).find(mayWrite);
  const start = `The SubTree gives {${name}} the first value "${text}"`;
  if (writer?.role !== "uses") return `${start}${writer ? `, and ${shown(writer.node)} writes that key` : ""}.`;
  return `${start}, and ${shown(writer.node)} may write that key: if it does not, declare "${writer.port}" as an input in a <TreeNodesModel>.`;
}

/** A node that gives the entry `key` a literal's value. A subtree's entries last from run to run, so it may do that only once. */
export function setterXml(project: Project, literal: Literal, key: string): string {
  const { call, text, tree } = literal;
  const { root, format } = call.node.tree.source;
  const isOnce = usesBelow(project, literal).some((use: Use) => mayWrite(use) || use.takesEntry);
  const cannot = (reason: string) =>
    refuse(`${whyNeeded(project, literal)} ${reason} You can also pass an entry in place of the value.`);
  if (mayBeSkipped(project, tree))
    cannot(`With a node that sets it, ${tree.id} would no longer be SKIPPED when it is now.`);
  if (isOnce && format === 3) cannot("Format 3 has no node that sets it just once: migrate the file.");
  if (text.startsWith("json:")) cannot("No node can set an entry to JSON.");
  const isTyped = !call.followsFormat3 && spelledValue(text) !== undefined && inScript(text) !== undefined;
  const xml = isTyped
    ? nodeXml(root, { id: "Script", category: "Action" }, [["code", `${key} := ${text}`]])
    : nodeXml(root, { id: "SetBlackboard", category: "Action" }, [
        ["output_key", key],
        ["value", text],
      ]);
  return isOnce ? `<RunOnce>\n${xml}\n</RunOnce>` : xml;
}
