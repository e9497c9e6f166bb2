// What each key of an inlined tree is called in the tree that takes its nodes.

import type { TextEdit } from "../../model/text-edit.ts";
import type { Call } from "../symbols/calls.ts";
import { type Key, mayWrite, namesOf, spread, stepsOut, usesBelow, usesOfKey } from "../symbols/entries.ts";
import type { Project } from "../symbols/project.ts";
import { portsOf, type Tree } from "../symbols/trees.ts";
import type { Use } from "../symbols/uses.ts";
import { setterXml, substituted } from "./literals.ts";
import { blindness, refuse, shown } from "./refusals.ts";
import { freshName, isFixedByNav2, plainName, rekey, rekeyShared } from "./rekey.ts";

/** Whether no tree and no program that would reach a new key of this name has it already. */
function isFree(project: Project, tree: Tree, name: string): boolean {
  return [...spread([{ tree, name }], (key) => stepsOut(project, key))].every((key) => {
    const keys = project.keysIn(key.tree);
    const isOfProgram = keys.has(`@${name}`) || project.sources.given.includes(name);
    return (
      !keys.has(name) &&
      !(isOfProgram && project.isTop(key.tree)) &&
      !project.callsTo(key.tree).some((call) => call.arguments.has(name)) &&
      !project.modelsOf(key.tree).some((model) => portsOf(model).some((port) => port.name.value === name))
    );
  });
}

/** A SubTree through which a second use of a tree would reach the same entry of this name. */
function secondSharer(project: Project, tree: Tree, name: string): Call | undefined {
  const reached = new Set([tree]);
  for (const each of reached) {
    for (const call of project.callsTo(each).filter((call) => call.wouldShare(name))) {
      if (reached.has(call.node.tree)) return call;
      reached.add(call.node.tree);
    }
  }
  return undefined;
}

/** A name under which a key stays as private as it was. It is the old one if that will do. */
function privateName(project: Project, call: Call, callee: Tree, old: string, taken: Set<string>): string {
  const { tree } = call.node;
  const isShared = (name: string) => project.callsTo(tree).some((each) => each.wouldShare(name));
  const prefix = isShared("k") && !isShared("_") ? "_" : "";
  const sharer = secondSharer(project, tree, prefix || old);
  if (sharer) {
    refuse(
      `Each use of ${callee.id} has its own {${old}}, but ${tree.id} runs twice on one blackboard, as through ${shown(sharer.node)}. Make that SubTree pass its keys one by one.`,
    );
  }
  const isUsable = (name: string) => !taken.has(name) && isFree(project, tree, name);
  // The program may set a key that nothing here writes, and the subtree never saw that.
  const isSet = call.arguments.has(old) || usesBelow(project, { tree: callee, name: old }).some(mayWrite);
  const alike = old.startsWith(prefix) ? old : prefix + old;
  const isPlain = !call.arguments.has(old) || plainName(old) === old;
  const isOpen = prefix === "" && project.isTop(tree);
  const name =
    isUsable(alike) && isPlain && (isSet || !isOpen)
      ? alike
      : freshName(
          `${prefix || (old[0] === "_" ? "_" : "")}${plainName(callee.id)}_${plainName(old)}`,
          (each) => isUsable(each) && !project.keysIn(callee).has(each),
        );
  taken.add(name);
  return name;
}

/** In format 3, a literal after `__autoremap` sets the outer tree's entry when the file is loaded. */
function checkWrittenThrough(project: Project, call: Call, name: string): void {
  const { tree } = call.node;
  const isAlone =
    !project.usesOf(tree).has(name) &&
    project.sharersIn(tree).get(name)?.length === 1 &&
    stepsOut(project, { tree, name }).length === 0 &&
    !project.callsTo(tree).some((each) => each.arguments.has(name)) &&
    !project.isTop(tree);
  if (isAlone) return;
  refuse(
    `The value of "${name}" stands after __autoremap, so it also sets {${name}} in ${tree.id}. Put it before __autoremap, or set the entry with a SetBlackboard.`,
  );
}

/** Whether a key is only the count that Nav2's recoveries keep, which no node here acts on. */
function isMereCount(project: Project, key: Key, into: Tree): boolean {
  const counts = (use: Use) => use.role === "updates" && isFixedByNav2(project, use);
  if (!usesOfKey(project, key).some(counts)) return false;
  const { all } = namesOf(project, [key, { ...key, tree: into }]);
  return [...all].every((each) => usesOfKey(project, each).every((use) => use.role === "passes" || counts(use)));
}

/** The edits of the inlined tree's nodes, and the nodes that must run before them to set the SubTree's literals. */
export function inlineKeys(project: Project, call: Call, callee: Tree): { edits: TextEdit[]; setters: string[] } {
  const blind = project.blindSpotIn(callee);
  const keys = [...project.keysIn(callee)];
  const keepsNames = call.sharesKeys && [...call.arguments.values()].every(({ port, use }) => use?.key === port);
  if (blind && !keepsNames) refuse(`The keys of ${callee.id} cannot all be found: ${blindness(blind)}`);
  for (const { port, literal } of call.arguments.values())
    if (literal !== undefined && call.shares(port)) checkWrittenThrough(project, call, port);

  const taken = new Set<string>();
  const setters: string[] = [];
  const edits = keys.flatMap((name) => {
    const key = { tree: callee, name };
    if (isMereCount(project, key, call.node.tree)) return [];
    const text = call.arguments.get(name)?.literal;
    const literal = text === undefined ? undefined : { ...key, call, text };
    const inPlace = literal && substituted(project, literal);
    if (inPlace) return inPlace;
    const outer = call.outerKey(name) ?? privateName(project, call, callee, name, taken);
    if (literal) setters.push(setterXml(project, literal, outer));
    return [
      ...usesOfKey(project, key).flatMap((use) => rekey(project, use, outer)),
      ...(project.sharersIn(callee).get(name) ?? []).flatMap((sharer) => rekeyShared(sharer, name, outer)),
    ];
  });
  return { edits, setters };
}
