import type { PortType } from "../blackboard/port-type.ts";
import { t } from "../define/t.ts";
import { plainTypeName } from "../model/release-types.ts";

/** The port type for a C++ type, and how code spells it. */
export interface KnownType {
  readonly type: PortType;
  readonly code: string;
}

const SCALARS: readonly [RegExp, "boolean" | "integer" | "unsigned" | "number" | "string" | "status" | "any"][] = [
  [/^bool$/, "boolean"],
  [/^(int(8|16|32|64)?(_t)?|short|long( long)?( int)?|chrono::(milli)?seconds)$/, "integer"],
  [/^(uint(8|16|32|64)?(_t)?|size_t|unsigned( int| short| char| long( long)?)?)$/, "unsigned"],
  [/^(float(32|64)?|(long )?double)$/, "number"],
  [/^(string|(__cxx11::)?basic_string<char\b.*>)$/, "string"],
  [/^(BT::)?NodeStatus$/, "status"],
  [/^(|void|(BT::)?Any(TypeAllowed)?)$/, "any"],
];

/** The type of an array's items, if `name` is a vector. */
export function itemTypeName(name: string): string | undefined {
  return /^(?:std::)?vector<(.+)>$/.exec(plainTypeName(name))?.[1].trim();
}

function scalarType(name: string): KnownType | undefined {
  const bare = plainTypeName(name).replace(/^std::/, "");
  const match = SCALARS.find(([pattern]) => pattern.test(bare))?.[1];
  return match && { type: t[match], code: `t.${match}` };
}

/** What stands for a C++ type that a `TreeNodesModel` names, unless that is a class. */
export function knownType(name = ""): KnownType | undefined {
  const itemName = itemTypeName(name);
  if (itemName === undefined) return scalarType(name);
  const item = scalarType(itemName);
  return item && { type: t.array(item.type), code: `t.array(${item.code})` };
}
