import type { Expression } from "../script/ast.ts";

/** Each expression in a script or in another expression, outer ones first. */
export function partsOf(syntax: unknown): Expression[] {
  if (typeof syntax !== "object" || syntax === null) return [];
  const inner = Object.values(syntax).flatMap(partsOf);
  return Array.isArray(syntax) ? inner : [syntax as Expression, ...inner];
}

export function assigns(syntax: unknown): boolean {
  return partsOf(syntax).some(({ kind }) => kind === "assignment");
}
