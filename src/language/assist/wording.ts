import type { NodeType, PortType } from "../language.ts";

const ORIGINS: Record<NodeType["origin"], string> = {
  "built-in": "built in",
  nav2: "of Nav2",
  model: "from a model",
  code: "from C++",
  defined: "from a module",
  tree: "tree",
  used: "not described",
};

export const fileNameOf = (path: string): string => path.slice(path.search(/[^/\\]*$/));

/** `Action, from C++` */
export function kindOf({ category, origin, path }: NodeType): string {
  return origin === "tree" ? `Tree in ${fileNameOf(path ?? "")}` : `${category}, ${ORIGINS[origin]}`;
}

/** `input int = 5` */
export function signatureOf({ direction, type, default: value, isScript, namesKey, isRequired }: PortType): string {
  const words = [direction, isScript ? "script" : namesKey ? "key" : type, value !== undefined && `= ${value || '""'}`];
  return words.filter(Boolean).join(" ") + (isRequired ? ", required" : "");
}
