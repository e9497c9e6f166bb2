import { type KeyResolver, referencedKey } from "../blackboard/scope.ts";
import { t } from "../define/t.ts";
import type { Binding, Guards, NodeRecord } from "../engine/node-record.ts";
import type { Attribute } from "../model/description.ts";

export function attributeNamed({ description }: NodeRecord, name: string): Attribute | undefined {
  return description.attributes.findLast((attribute) => attribute.name === name);
}

/** Links a node's scripts once more, and those of `bindings` that name entries in text, so that a spy hears their keys. */
export function linkAgain(node: NodeRecord, bindings: readonly Binding[], spyOn: (name: string) => KeyResolver): void {
  for (const { name, value } of node.guards === undefined ? [] : node.description.attributes) {
    if (name[0] === "_" && Object.hasOwn(node.guards as Guards, name) && node.guards?.[name as keyof Guards]) {
      t.script.link?.(String(value), spyOn(name));
    }
  }
  for (const { name, port, type, link } of bindings) {
    if (link === undefined) continue;
    const text = String(attributeNamed(node, name)?.value || (port.default ?? ""));
    const key = referencedKey(text, name);
    type.link?.(key === undefined ? text : `{${key}}`, spyOn(name));
  }
}
