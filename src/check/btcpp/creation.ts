import { parseBoolean } from "../../blackboard/literals.ts";
import { bracedKey, keyOfPort, readsAsPort } from "../../model/release.ts";
import { literalType } from "../../model/release-types.ts";
import { listOf } from "../../model/suggest.ts";
import { attributeOf, findAttribute, type XmlAttribute } from "../../xml/parse.ts";
import { Blackboard, type Origin } from "./blackboards.ts";
import { modelPortsOf, subtreeModelsIn } from "./file-rules.ts";
import { sharingOf } from "./port-rules.ts";
import type { Refusals, WrittenNode } from "./refusals.ts";
import type { Loaded } from "./written-files.ts";

/** One use of a tree. */
interface Instance {
  readonly blackboard: Blackboard;
  readonly subtreeNames: Set<string>;
}

const isPointer = ({ type }: Origin) => type?.startsWith("shared_ptr<") === true;

function explainClash(key: string, use: Origin, first: Origin): [string, string] {
  const problem = `uses {${key}} as ${use.typeName} (port "${use.port}")`;
  if (first.literal === undefined)
    return [
      `${problem} after ${first.node.path} used it as ${first.typeName} (port "${first.port}")`,
      "Use two keys, or one type.",
    ];
  const fix =
    use.type === "double"
      ? `Write ${first.port}="${first.literal}.0".`
      : "Write the value with a SetBlackboard, and pass its entry.";
  return [`${problem} after ${first.node.path} made it ${first.typeName} with ${first.port}="${first.literal}"`, fix];
}

/** Follows a release as it creates a tree with all its subtrees, for the faults that depend on where a node stands. */
export class Creation {
  private readonly refusals: Refusals;
  /** By tree and port. An empty default is none. */
  private readonly defaults = new Map<string, Map<string, string>>();

  constructor({ files }: Loaded, refusals: Refusals) {
    this.refusals = refusals;
    const roots = refusals.release.readsSubtreeModels ? files.map(({ root }) => root) : [];
    for (const model of roots.toReversed().flatMap(subtreeModelsIn)) {
      const id = attributeOf(model, "ID") ?? "";
      const ports = this.defaults.get(id) ?? new Map<string, string>();
      for (const port of modelPortsOf(model))
        ports.set(attributeOf(port, "name") ?? "", attributeOf(port, "default") ?? "");
      this.defaults.set(id, ports);
    }
  }

  /** `top` has its subtrees below it. */
  check(top: WrittenNode): void {
    // The main tree's own path is empty.
    this.visit(top, { blackboard: new Blackboard(this.refusals.release), subtreeNames: new Set([""]) });
  }

  private visit(node: WrittenNode, instance: Instance): void {
    let inner = instance;
    if (node.isSubtree) {
      this.checkName(node, instance.subtreeNames);
      inner = { blackboard: this.open(node, instance.blackboard), subtreeNames: new Set() };
    } else for (const attribute of node.description.attributes) this.declare(node, attribute, instance.blackboard);
    for (const child of node.children) this.visit(child as WrittenNode, inner);
  }

  private checkName(node: WrittenNode, names: Set<string>): void {
    const name = this.refusals.release.namesSubtreesApart && findAttribute(node.description, "name");
    if (!name || names.size < names.add(name.value).size) return;
    const problem =
      name.value === "" ? "has an empty name" : `is the second SubTree called "${name.value}" in its tree`;
    this.refusals.atLoad("duplicate-name", node, name, () => [problem, "Give it another name, or none."]);
  }

  private declare(node: WrittenNode, attribute: XmlAttribute, blackboard: Blackboard): void {
    const { release, registry } = this.refusals;
    const { name, value } = attribute;
    const key = keyOfPort(release, name, value);
    if (key === undefined || !readsAsPort(release, name)) return;
    const port = registry.find(node.id)?.ports.get(name);
    const use = { node, port: name, type: port?.cppType, typeName: port?.type };
    const first = blackboard.declare(key, use);
    const mayBeCast =
      release.castsPointers && port?.direction === "input" && first && isPointer(use) && isPointer(first);
    if (first && !mayBeCast)
      this.refusals.atLoad("type-conflict", node, attribute, () => explainClash(key, use, first));
    if (
      port?.holds === "script" &&
      blackboard.find(key)?.literal === undefined &&
      !this.refusals.given.has(blackboard.locate(key)[1])
    ) {
      const fix = "Write the script here, without braces. If the program sets that entry first, say so with --given.";
      this.refusals.atLoad("bad-script", node, attribute, () => [
        `takes its script from {${key}} before that is set`,
        fix,
      ]);
    }
  }

  private open(node: WrittenNode, outer: Blackboard): Blackboard {
    const { release } = this.refusals;
    const { tag, attributes } = node.description;
    const sharing = sharingOf(node, this.refusals);
    const isSharing = parseBoolean(sharing?.value ?? "") === true;
    const passesOnlyKeys = release.format === 3 && tag !== "SubTreePlus";
    if (passesOnlyKeys && isSharing) return outer;
    const inner = new Blackboard(release, outer);
    const ports = attributes.filter((port) => port === sharing || readsAsPort(release, port.name));
    for (const port of [
      ...ports,
      ...(isSharing
        ? []
        : this.omitted(
            node,
            ports.filter((port) => port !== sharing),
          )),
    ]) {
      const { name, value } = port;
      const key =
        value === "{=}" && release.seesOuterEntries ? name : passesOnlyKeys ? value : bracedKey(release, value);
      // In format 3, a literal that stands after the sharing is written through it.
      if (port === sharing) inner.isSharing = isSharing && release.format === 3;
      else if (key !== undefined) inner.remapped.set(name, key);
      else {
        const type = release.typesSubtreeLiterals ? literalType(value) : undefined;
        inner.declare(name, { node, port: name, type, typeName: type, literal: value });
      }
    }
    inner.isSharing = isSharing;
    return inner;
  }

  /** The ports of its model that a SubTree leaves out, with their defaults. */
  private omitted(node: WrittenNode, ports: readonly XmlAttribute[]): { name: string; value: string }[] {
    const defaults = this.defaults.get(node.id);
    if (defaults === undefined) return [];
    const passed = new Set(ports.map(({ name }) => name));
    const omitted = [...defaults].flatMap(([name, value]) => (passed.has(name) ? [] : { name, value }));
    const needed = omitted.flatMap(({ name, value }) => (value === "" ? `"${name}"` : []));
    if (needed.length > 0) {
      this.refusals.atLoad("missing-input", node, undefined, () => [
        `leaves out ${listOf(needed)} of its model`,
        "Pass each port that has no default in the model, or give it one there.",
      ]);
    }
    return omitted.filter(({ value }) => value !== "");
  }
}
