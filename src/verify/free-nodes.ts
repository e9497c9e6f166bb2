import { referencedKey } from "../blackboard/scope.ts";
import { knownType } from "../check/cpp-types.ts";
import type { Blueprint } from "../compile/blueprint.ts";
import { t } from "../define/t.ts";
import type { Binding, NodeRecord } from "../engine/node-record.ts";
import type { ModelKind, NodeModel } from "../model/description.ts";
import { builtinNodes, RunTree } from "../nodes/index.ts";
import { select } from "../stand-ins/select.ts";
import { isStandIn } from "../stand-ins/stand-ins.ts";
import { nodeModelsOf } from "../stand-ins/undefined-nodes.ts";
import type { Setting } from "./options.ts";

/**
 * An `async` action never finishes in its starting tick. An `unknown` leaf may be of any kind. A `parent` ticks any of
 * its children, and answers anything.
 */
export type FreeKind = "condition" | "sync" | "stateful" | "async" | "unknown" | "parent";

/** A port that names an entry. */
export type TypedPort = Pick<Binding, "name" | "key" | "slot" | "type">;

/** A node whose code is not run: the search tries all that a node of its kind could do. */
export interface FreeNode {
  readonly node: NodeRecord;
  readonly kind: FreeKind;
  /** It may fail without starting, whatever its inputs are. */
  readonly mayDecline: boolean;
  /** The slots that it may read, and those that it may write. */
  readonly reads: readonly number[];
  readonly writes: readonly number[];
  /** Those of its writes that are only guessed, as nothing says which way their ports go. */
  readonly guessedWrites: readonly number[];
  /** The ports whose types a definition or a model gives. */
  readonly typedInputs: readonly TypedPort[];
  readonly typedOutputs: readonly TypedPort[];
  /** The inputs without which it throws. An action fails instead. */
  readonly needs: readonly Binding[];
}

const KINDS_IN_CODE: Readonly<Record<ModelKind, FreeKind>> = {
  condition: "condition",
  sync: "sync",
  stateful: "stateful",
  threaded: "async",
  "ros-action": "stateful",
  "ros-service": "stateful",
  control: "unknown",
  decorator: "unknown",
};

function kindByDefinition(node: NodeRecord, model: NodeModel | undefined): FreeKind | undefined {
  const { definition } = node;
  if (node.children.length > 0) return isStandIn(definition) ? "parent" : undefined;
  return definition !== RunTree && builtinNodes.includes(definition as never) ? undefined : leafKind(node, model);
}

function leafKind({ definition, behavior, kind }: NodeRecord, model: NodeModel | undefined): FreeKind {
  if (isStandIn(definition) && model?.kind !== undefined) return KINDS_IN_CODE[model.kind];
  if (kind === "condition") return "condition";
  if (isStandIn(definition)) return "unknown";
  if (behavior.outlastsStart) return "async";
  return kind === "syncAction" ? "sync" : "stateful";
}

/** Whether no definition, model or tag says what kind of node this is. */
export function isGuessed(
  { definition, description, id }: NodeRecord,
  models: ReadonlyMap<string, NodeModel>,
): boolean {
  return isStandIn(definition) && description.category === undefined && !models.has(id);
}

/** Whether a halt may tick a node, at any point of a tick. */
export function isInCleanup({ parent }: NodeRecord): boolean {
  if (parent === undefined) return false;
  return (parent.behavior.lastTickChild ?? parent.behavior.cleanupChild) !== undefined || isInCleanup(parent);
}

/** The slots that a port names: its entry, or those in its text, as a script has. */
export function slotsOf({ scope, description }: NodeRecord, binding: Binding): number[] {
  if (binding.link === undefined) return binding.slot < 0 ? [] : [binding.slot];
  const slots: number[] = [];
  const slot = (key: string): number => slots[slots.push(scope.slot(key)) - 1];
  binding.port.type.link?.(textOf(description, binding), { enums: scope.enums, slot });
  return slots;
}

/** What a port was given, as text. */
export function textOf({ attributes }: NodeRecord["description"], { name, port }: Binding): string {
  return String(attributes.find((attribute) => attribute.name === name)?.value || port.default);
}

function describeFree(node: NodeRecord, kind: FreeKind, mayDecline: boolean, model: NodeModel | undefined): FreeNode {
  const [reads, writes, guessedWrites]: number[][] = [[], [], []];
  const [typedInputs, typedOutputs]: TypedPort[][] = [[], []];
  const isUnknown = isStandIn(node.definition);
  for (const binding of node.bindings) {
    const { name, key, slot, port, link } = binding;
    const modelled = isUnknown ? model?.ports.find((known) => known.name === name) : undefined;
    // Where nothing says which way a port goes, only a condition is trusted not to write.
    const mayWrite = kind !== "condition" && (link !== undefined || (isUnknown && modelled === undefined));
    const slots = slotsOf(node, binding);
    if (port.direction !== "output") reads.push(...slots);
    if (port.direction !== "input" || mayWrite) writes.push(...slots);
    if (isUnknown && mayWrite) guessedWrites.push(...slots);
    const type = isUnknown ? modelled && knownType(modelled.type)?.type : port.type;
    if (type === undefined || type === t.any || type.link !== undefined || slot < 0) continue;
    if (port.direction !== "output") typedInputs.push({ name, key, slot, type });
    if (port.direction !== "input") typedOutputs.push({ name, key, slot, type });
  }
  // A stand-in has only the ports that the file gives it, while the real node also writes to its model's defaults.
  for (const { name, direction, default: text = "" } of isUnknown ? (model?.ports ?? []) : []) {
    const key =
      direction === "input" || Object.hasOwn(node.definition.ports, name) ? undefined : referencedKey(text, name);
    const address = key === undefined ? undefined : node.scope.locate(key);
    const slot = address?.scope.slots.get(address.key);
    if (slot !== undefined) writes.push(slot);
  }
  const needs = node.kind === "action" || node.kind === "syncAction" ? [] : node.required;
  return { node, kind, mayDecline, reads, writes, guessedWrites, typedInputs, typedOutputs, needs };
}

/** By the index of each node: what it is, if it is free. `asked` names the nodes that properties take for conditions. */
export function findFreeNodes(
  blueprint: Blueprint<never>,
  options: Setting,
  asked: readonly string[],
): (FreeNode | undefined)[] {
  const { records, description } = blueprint;
  const models = nodeModelsOf(description);
  const kinds = records.map((node) => kindByDefinition(node, models.get(node.id)));

  for (const node of (options.free ?? []).flatMap((selector) => select(blueprint, selector))) {
    kinds[node.index] = node.children.length > 0 ? "parent" : leafKind(node, models.get(node.id));
  }
  for (const selector of options.sequences ?? []) {
    const parents = select(blueprint, selector).filter(
      ({ children, definition }) => children.length > 0 && isStandIn(definition),
    );
    if (parents.length === 0)
      throw new RangeError(`"${selector}" is not an unknown control or decorator. Name one that has no definition.`);
    for (const { index } of parents) kinds[index] = undefined;
  }
  // A leaf of an unknown kind is a condition if a property asks whether it is true.
  const conditions = new Set(asked.flatMap((selector) => select(blueprint, selector).map(({ id }) => id)));
  for (const node of records) {
    if (kinds[node.index] === "unknown" && conditions.has(node.id) && isGuessed(node, models))
      kinds[node.index] = "condition";
  }
  const declared = new Map<NodeRecord, FreeKind>();
  const declarations = [
    ["condition", options.conditions],
    ["sync", options.sync],
    ["stateful", options.stateful],
    ["async", options.async],
  ] as const;
  for (const [kind, selectors = []] of declarations) {
    for (const selector of selectors) {
      const leaves = select(blueprint, selector).filter(({ index }) => (kinds[index] ?? "parent") !== "parent");
      if (leaves.length === 0)
        throw new RangeError(
          `"${selector}" is built in or has children, so its kind is fixed. Name a leaf of your own.`,
        );
      for (const leaf of leaves) {
        const other = declared.get(leaf) ?? kind;
        if (other !== kind) throw new RangeError(`${leaf.path} is declared both ${other} and ${kind}. Choose one.`);
        declared.set(leaf, kind);
        kinds[leaf.index] = kind;
      }
    }
  }
  const declining = new Set(options.declining?.flatMap((selector) => select(blueprint, selector)));
  return records.map((node) => {
    const kind = kinds[node.index];
    return kind && describeFree(node, kind, declining.has(node) || !!node.behavior.canStart, models.get(node.id));
  });
}
