import { referencedKey } from "../../blackboard/scope.ts";
import { isPort } from "../../model/ports.ts";
import { parseMismatch, READERS } from "../../nodes/format3/readers.ts";
import { removeAttributes, setAttribute, setType, typeOf } from "../elements.ts";
import { attributeOf, findAttribute, type XmlElement } from "../parse.ts";
import { markAsFormat3, rename } from "./old-names.ts";

type Kind = keyof typeof READERS;

/** What a BlackboardCheck compares, if the type is one. */
export const checkKindOf = (type: string) =>
  /^BlackboardCheck(Int|Double|String|Bool)$/.exec(type)?.[1] as Kind | undefined;

/** One side of a BlackboardCheck in the script language, if that can say it. */
function operand(element: XmlElement, port: string, kind: Kind): string | undefined {
  const text = attributeOf(element, port);
  if (text === undefined) return undefined;
  const key = referencedKey(text, port);
  if (key !== undefined) return /^(?!true$|false$)[_\p{L}]\p{XIDC}*$/u.test(key) ? key : undefined;
  const value = READERS[kind].parse(text, new Map());
  if (typeof value !== "string") return Number.isFinite(Number(value)) ? String(value) : undefined;
  const quote = text.includes("'") ? '"' : "'";
  return text.includes(quote) ? undefined : quote + text + quote;
}

function toPrecondition(element: XmlElement, kind: Kind): void {
  const sides = ["value_A", "value_B"].map((port) => operand(element, port, kind));
  if (sides.includes(undefined)) return;
  const mismatch = attributeOf(element, "return_on_mismatch") ?? "";
  removeAttributes(element, isPort);
  setType(element, "Precondition");
  setAttribute(element, "if", sides.join(" == "));
  setAttribute(element, "else", referencedKey(mismatch, "") ? mismatch : (parseMismatch(mismatch) ?? "FAILURE"));
}

const HAS_COUNTERPART = /^((Sequence|Fallback)Star|Repeat|RetryUntilSuccess?ful|Parallel|BlackboardCheck.*)$/;

/** How format 4 spells a built-in node of format 3, for the types that it may spell differently. */
export function counterpartOf(written: XmlElement, type: string): XmlElement["counterpart"] {
  if (!HAS_COUNTERPART.test(type)) return undefined;
  const element = { ...written, attributes: written.attributes.map((attribute) => ({ ...attribute })) };
  const kind = checkKindOf(type);
  const threshold = findAttribute(element, "threshold");
  const rounds = attributeOf(element, type === "Repeat" ? "num_cycles" : "num_attempts");
  rename(element);
  if (kind) toPrecondition(element, kind);
  else if (type === "Parallel" && threshold) {
    removeAttributes(element, ({ name }) => name === "success_count");
    threshold.name = "success_count";
    setAttribute(element, "failure_count", "-1");
  }
  if (kind || type === "SequenceStar" || (type.startsWith("Re") && !(Number(rounds) <= 1))) markAsFormat3(element);
  return { id: typeOf(element), attributes: element.attributes.filter(({ name }) => name !== "ID") };
}
