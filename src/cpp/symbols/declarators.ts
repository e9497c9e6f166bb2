import type { Node } from "../text/units.ts";

/** What a declarator such as `*&name[3] = value` says. */
export interface Declarator {
  readonly name: string;
  readonly isReference: boolean;
  /** Set for a function. */
  readonly parameters?: Node;
  readonly value?: Node;
  /** The names of `[key, value]`. */
  readonly parts?: readonly string[];
}

export function field(node: Node | undefined, name: string): Node | undefined {
  return node?.childForFieldName(name) ?? undefined;
}

export function childOfType(node: Node | undefined, type: string): Node | undefined {
  return node?.namedChildren.find((child) => child.type === type);
}

export function readDeclarator(outermost: Node | undefined): Declarator {
  let node = outermost;
  let isReference = false;
  let parameters: Node | undefined;
  const value = field(node, "value");
  while (node?.type.endsWith("declarator")) {
    if (node.type === "structured_binding_declarator") {
      return { name: "", isReference, value, parts: node.namedChildren.map(({ text }) => text) };
    }
    isReference ||= /reference|pointer/.test(node.type);
    parameters ??= field(node, "parameters");
    node = field(node, "declarator") ?? (node.type.startsWith("abstract") ? undefined : node.namedChildren[0]);
  }
  return { name: node?.text ?? "", isReference, parameters, value };
}
