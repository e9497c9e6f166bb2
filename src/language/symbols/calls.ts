import { Layout, Scope } from "../../blackboard/scope.ts";
import { openScope } from "../../compile/open-scope.ts";
import { Problems } from "../../compile/problems.ts";
import { SUBTREE } from "../../define/subtree.ts";
import { NodeRecord } from "../../engine/node-record.ts";
import { isMarkedAsFormat3 } from "../../model/description.ts";
import type { Span } from "../../model/text-edit.ts";
import { isRemapping } from "../../xml/format3/subtrees.ts";
import { attributeOf, findAttribute, type XmlAttribute, type XmlElement } from "../../xml/parse.ts";
import { nameSpan, valueSpan } from "./spans.ts";
import { type Model, type Node, portsOf } from "./trees.ts";
import { defaultSpan, keyIn, type Use } from "./uses.ts";

/** What a SubTree gives one key of its tree: an entry of its own tree, or a literal. */
export interface Argument {
  readonly port: string;
  /** Where the SubTree names the port. Missing if it leaves it to the model's default. */
  readonly span?: Span;
  readonly use?: Use;
  readonly literal?: string;
}

/** A key that no file can have, to ask what becomes of those that a SubTree does not name. */
const ANY_KEY = "\0";

/** The attribute that holds a port's value, and the place of its name. The first editor wrote a `<remap>` for each. */
function written(
  element: XmlElement,
  port: string,
): { holder: XmlElement; value: XmlAttribute; span: Span } | undefined {
  const value = findAttribute(element, port);
  if (value) return { holder: element, value, span: nameSpan(value) };
  for (const holder of element.children) {
    const [name, external] = [findAttribute(holder, "internal"), findAttribute(holder, "external")];
    if (name?.value === port && external) return { holder, value: external, span: valueSpan(holder, name) };
  }
  return undefined;
}

/** A SubTree node with the blackboard that the engine opens for it. */
export class Call {
  readonly node: Node;
  readonly model: Model | undefined;
  readonly arguments = new Map<string, Argument>();
  /** Whether the keys that it does not name are those of its own tree. */
  readonly sharesKeys: boolean;
  private readonly outer: Scope;
  private readonly inner: Scope;

  constructor(node: Node, model: Model | undefined) {
    this.node = node;
    this.model = model;
    const layout = new Layout();
    this.outer = new Scope(layout, layout.root, "", false);
    const { id, meant } = node;
    const description = { ...meant, id, attributes: meant.attributes.filter(({ name }) => name !== "ID") };
    const ports = (model?.source.format === 4 ? portsOf(model) : []).map(({ port, name }) => ({
      name: name.value,
      direction: "inout" as const,
      type: attributeOf(port, "type"),
      default: attributeOf(port, "default"),
    }));
    const record = new NodeRecord(0, SUBTREE, description, undefined, this.outer, node.tree.id);
    this.inner = openScope(record, { id, category: "SubTree", ports }, new Problems());
    this.sharesKeys = this.wouldShare(ANY_KEY);
    for (const { name } of description.attributes.filter(isRemapping)) this.note(name);
    if (!this.sharesKeys) for (const { name } of ports) this.note(name);
  }

  /** Whether it is format 3's own SubTree, whose values are keys without braces. */
  get takesBareKeys(): boolean {
    return this.node.tree.source.format === 3 && this.node.element.tag !== "SubTreePlus";
  }

  get followsFormat3(): boolean {
    return this.node.tree.source.format === 3 || isMarkedAsFormat3(this.node.meant);
  }

  /** Whether it would share a key of this name, if it did not name it. */
  wouldShare(key: string): boolean {
    return this.outerKey(key.slice(0, 1) + ANY_KEY) !== undefined;
  }

  /** Whether a key is the same entry on both sides, although no port passes it. */
  shares(key: string): boolean {
    return !this.arguments.get(key)?.use && this.outerKey(key) === key;
  }

  /** What a key of the tree that it runs is called in its own tree, unless the key is private. */
  outerKey(key: string): string | undefined {
    const address = this.inner.locate(key);
    if (address.scope === this.outer) return address.key;
    return address.scope === this.outer.layout.root ? `@${address.key}` : undefined;
  }

  private note(port: string): void {
    const { node } = this;
    const given = written(node.element, port);
    const address = this.inner.locate(port);
    const slot = address.scope.slots.get(address.key);
    const key = this.outerKey(port);
    const { initial, spellings } = this.outer.layout;
    if (slot !== undefined && address.key === port && (key === undefined || !given?.value.value.includes("{"))) {
      this.arguments.set(port, { port, span: given?.span, literal: spellings.get(slot) ?? String(initial[slot]) });
    } else if (key !== undefined) {
      const place = given?.value.value
        ? { ...keyIn(given.holder, given.value, key), attribute: given.value }
        : { ...defaultSpan(node.element, port), form: "default" as const };
      this.arguments.set(port, { port, span: given?.span, use: { ...place, node, key, role: "passes", port } });
    }
  }
}
