import { referencedKey } from "../blackboard/scope.ts";
import type { Blueprint } from "../compile/blueprint.ts";
import type { Binding, NodeRecord } from "../engine/node-record.ts";
import type { NodeModel } from "../model/description.ts";
import { builtinNodes } from "../nodes/index.ts";
import { RunTree } from "../nodes/run-tree.ts";
import { select } from "../stand-ins/select.ts";
import { isStandIn } from "../stand-ins/stand-ins.ts";
import { nodeModelsOf } from "../stand-ins/undefined-nodes.ts";
import type { Claims, Setting } from "./options.ts";

/** An `async` action never finishes in its starting tick. A `parent` ticks any of its children, and answers anything. */
export type FreeKind = "condition" | "sync" | "stateful" | "async" | "parent";

/** A node whose code is not run: the search tries all that a node of its kind could do. */
export interface FreeNode {
  readonly node: NodeRecord;
  readonly kind: FreeKind;
  /** The slots that it may read, and those that it may write. */
  readonly reads: readonly number[];
  readonly writes: readonly number[];
}

function kindByDefinition(node: NodeRecord): FreeKind | undefined {
  const { definition, kind } = node;
  if (node.children.length > 0) return isStandIn(definition) ? "parent" : undefined;
  return definition !== RunTree && builtinNodes.includes(definition as never) ? undefined : leafKind(node, kind);
}

function leafKind({ definition, behavior }: NodeRecord, kind: NodeRecord["kind"]): FreeKind {
  if (kind === "condition") return "condition";
  if (isStandIn(definition) || behavior.outlastsStart) return "async";
  return kind === "syncAction" ? "sync" : "stateful";
}

/** Whether no definition, model or tag says what kind of node this is. */
export function isGuessed(
  { definition, description, id }: NodeRecord,
  models: ReadonlyMap<string, NodeModel>,
): boolean {
  return isStandIn(definition) && description.category === undefined && !models.has(id);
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

function describeFree(node: NodeRecord, kind: FreeKind, model: NodeModel | undefined): FreeNode {
  const reads: number[] = [];
  const writes: number[] = [];
  const isUnknown = isStandIn(node.definition);
  for (const binding of node.bindings) {
    const { name, port, link } = binding;
    // Where nothing says which way a port goes, only a condition is trusted not to write.
    const isVague = link !== undefined || (isUnknown && !model?.ports.some((known) => known.name === name));
    const slots = slotsOf(node, binding);
    if (port.direction !== "output") reads.push(...slots);
    if (port.direction !== "input" || (isVague && kind !== "condition")) writes.push(...slots);
  }
  // A stand-in has only the ports that the file gives it, while the real node also writes to its model's defaults.
  for (const { name, direction, default: text = "" } of isUnknown ? (model?.ports ?? []) : []) {
    const key =
      direction === "input" || Object.hasOwn(node.definition.ports, name) ? undefined : referencedKey(text, name);
    const address = key === undefined ? undefined : node.scope.locate(key);
    const slot = address?.scope.slots.get(address.key);
    if (slot !== undefined) writes.push(slot);
  }
  return { node, kind, reads, writes };
}

/** By the index of each node: what it is, if it is free. */
export function findFreeNodes(blueprint: Blueprint<never>, options: Claims & Setting): (FreeNode | undefined)[] {
  const { records, description } = blueprint;
  const models = nodeModelsOf(description);
  const kinds = records.map(kindByDefinition);

  for (const node of (options.free ?? []).flatMap((selector) => select(blueprint, selector))) {
    kinds[node.index] = node.children.length > 0 ? "parent" : leafKind(node, node.kind);
  }
  for (const selector of options.sequences ?? []) {
    const parents = select(blueprint, selector).filter(
      ({ children, definition }) => children.length > 0 && isStandIn(definition),
    );
    if (parents.length === 0) throw new RangeError(`"${selector}" is no control or decorator without a definition.`);
    for (const { index } of parents) kinds[index] = undefined;
  }
  // To name a leaf as a guard's condition says what its type is, unless something else does.
  const guarding = new Set(options.guard?.flatMap(([condition]) => select(blueprint, condition).map(({ id }) => id)));
  for (const node of records) {
    if (isGuessed(node, models) && kinds[node.index] === "async" && guarding.has(node.id))
      kinds[node.index] = "condition";
  }
  const declared = new Map<NodeRecord, FreeKind>();
  const declarations = [
    ["condition", options.conditions],
    ["sync", options.sync],
    ["stateful", options.stateful],
  ] as const;
  for (const [kind, selectors = []] of declarations) {
    for (const selector of selectors) {
      const leaves = select(blueprint, selector).filter(({ index }) => (kinds[index] ?? "parent") !== "parent");
      if (leaves.length === 0) throw new RangeError(`"${selector}" is built in or is no leaf, so its kind is fixed.`);
      for (const leaf of leaves) {
        const other = declared.get(leaf) ?? kind;
        if (other !== kind) throw new RangeError(`${leaf.path} is declared both ${other} and ${kind}. Choose one.`);
        declared.set(leaf, kind);
        kinds[leaf.index] = kind;
      }
    }
  }
  return kinds.map((kind, index) => kind && describeFree(records[index], kind, models.get(records[index].id)));
}
