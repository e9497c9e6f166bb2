import type { Blueprint } from "../../compile/blueprint.ts";
import type { Definition } from "../../define/definition.ts";
import { SCRIPT_ATTRIBUTES } from "../../define/definition.ts";
import type { NodeRecord } from "../../engine/node-record.ts";
import type { Attribute } from "../../model/description.ts";
import { type Release, releaseFor } from "../../model/release.ts";
import { builtinModels } from "../../model/release-nodes.ts";
import { rebuild } from "../../stand-ins/rebuild.ts";
import { select } from "../../stand-ins/select.ts";
import { StandIns } from "../../stand-ins/stand-ins.ts";
import { givenPorts, nodeModelsOf } from "../../stand-ins/undefined-nodes.ts";
import { builtinOf } from "../../xml/builtins.ts";
import type { Setting } from "../options.ts";
import { type Gap, isBuiltIn, type Rules } from "./rules.ts";

// A release reads every file in its own format, and has only its own nodes.

const SETTINGS: readonly string[] = [...SCRIPT_ATTRIBUTES, "_autoremap"];

/** The built-in node that a release runs for a node, if it has one with those ports. */
function counterpart({ id, description }: NodeRecord, { target, format }: Release): Definition | undefined {
  const ports = builtinModels(target).get(id)?.ports;
  if (!ports || givenPorts(description).some((port) => !ports.some(({ name }) => name === port))) return undefined;
  return builtinOf(id, { id, attributes: [], children: [], format: format === 3 ? 3 : undefined });
}

/**
 * The tree with the target's built-in nodes, in the same places. Where the target lacks one, and it has a model or was
 * made free, it is the team's own.
 */
export function readAs(blueprint: Blueprint<never>, { target, free = [] }: Setting): Blueprint<never> {
  const release = releaseFor(target);
  if (release === undefined) return blueprint;
  const { records, description } = blueprint;
  const models = nodeModelsOf(description);
  const freed = new Set(free.flatMap((selector) => select(blueprint, selector)));
  const { standIn } = new StandIns();
  const definitions = records.map((node) => {
    if (!isBuiltIn(node)) return node.definition;
    const isOwn = !builtinModels(release.target).has(node.id) && (models.has(node.id) || freed.has(node));
    return isOwn ? standIn(node.description, description) : (counterpart(node, release) ?? node.definition);
  });
  const isSame = records.every(({ definition, index }) => definition === definitions[index]);
  return isSame ? blueprint : rebuild(blueprint, ({ index }) => definitions[index]);
}

/** The start of an attribute's value in its file. Loading a file of format 3 puts some values in other words. */
function written({ description }: NodeRecord, { offset, value }: Attribute): string {
  const text = offset === undefined ? undefined : description.file?.text.slice(offset, offset + 200);
  return /^[^=]*=\s*["']\s*(.*)/.exec(text ?? "")?.[1] ?? String(value);
}

function isOtherIn4(node: NodeRecord, attribute: Attribute): boolean {
  const text = written(node, attribute);
  const isReworded = String(attribute.value).startsWith("{") && !/^(\{|=["'])/.test(text);
  return isReworded || (node.isSubtree && (attribute.name === "_autoremap" || attribute.key !== undefined));
}

function isOtherIn3(node: NodeRecord, { name, value }: Attribute): boolean {
  return SETTINGS.includes(name) || (node.isSubtree && name !== "name") || value === "{=}";
}

/** What keeps the target from reading a node as the blueprint has it, and how to mend that. */
export function misreading(node: NodeRecord, rules: Rules): Gap | undefined {
  const { release } = rules;
  const { id, description } = node;
  const { attributes, format = 4, writtenTag = "SubTree" } = description;
  if (isBuiltIn(node) && !rules.isFree(node) && counterpart(node, release) === undefined) {
    return builtinModels(release.target).has(id)
      ? ["has a port that the target's node does not have", "Remove it."]
      : ["is a node that the target does not have", "If it is your own, give its model or make it free (--free)."];
  }
  if (format !== release.format) {
    const other = attributes.find((attribute) => (format === 3 ? isOtherIn4 : isOtherIn3)(node, attribute));
    const mend = format === 3 ? "Migrate the file." : "Choose a later target.";
    if (other !== undefined) return [`has "${other.name}" in a form that only format ${format} has`, mend];
    if (writtenTag !== "SubTree") return ["calls a tree in a form that only format 3 has", mend];
  }
  const key = format === 3 && id === "SetBlackboard" && attributes.find(({ name }) => name === "output_key");
  if (key && /^\$?\{/.test(written(node, key)))
    return ["takes the name of its entry from another entry", "Write output_key without braces."];
  if (!rules.since("btcpp-4.6") && attributes.some(({ value }) => /^\s*\{@/.test(String(value))))
    return ["has an @ key, which the target takes for a plain name", "Pass the entry to each subtree."];
  if (rules.models.get(id)?.kind === "threaded" && rules.isFree(node) && node.guards !== undefined)
    return ["has scripts, which a ThreadedAction ignores", "Put them on a parent."];
  return undefined;
}
