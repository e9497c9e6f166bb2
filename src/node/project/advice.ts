import { respellFlags } from "../../check/advice.ts";
import { PROJECT_SCHEMA, PROPERTIES } from "./schema.ts";

type Fields = Readonly<Record<string, { readonly type: string }>>;

const FIELD_OF_FLAG: Readonly<Record<string, string>> = { with: "models", packagePath: "packagePaths" };
const PARTS: readonly (readonly [string, Fields])[] = [
  ["", PROJECT_SCHEMA.properties],
  [' under "declare"', PROJECT_SCHEMA.properties.declare.properties],
  [' under "verify"', PROPERTIES],
];

/** A message for an editor, where there are no flags to give: it advises the fields of `tickwood.json`. */
export function advisedForProject(message: string): string {
  return respellFlags(message, (flag, value) => {
    if (flag === "tree") return "tickwood check --tree";
    const field = FIELD_OF_FLAG[flag] ?? flag;
    const [under, fields] = PARTS.find(([, each]) => Object.hasOwn(each, field)) ?? [];
    if (fields === undefined) return undefined;
    const items = value?.split(",").map((item) => JSON.stringify(item));
    const shown = items && (fields[field].type === "array" ? `: [${items.join(", ")}]` : `: ${value}`);
    return `"${field}"${shown ?? ""}${under} in tickwood.json`;
  }).replace(/ in tickwood\.json(?= or "\w+"[^.]* in tickwood\.json)/g, "");
}
