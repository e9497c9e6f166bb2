import type { CppTarget } from "./release.ts";
import { isAtLeast } from "./target.ts";

/** A C++ type's name without the allocators and blanks that compilers add. */
export function plainTypeName(name: string): string {
  return name
    .replace(/\s+/g, " ")
    .replace(/_<std::allocator<void> ?>/g, "")
    .replace(/, ?std::allocator<.{1,500}> ?>$/, ">")
    .trim();
}

/** One name for each type that has several, as on a 64-bit Linux. */
const SPELLINGS: readonly [RegExp, string][] = [
  [/\b(std|BT|__cxx11)::|\bconst\b/g, ""],
  [/basic_string<char(, ?char_traits<char>)?(, ?allocator<char>)? ?>/g, "string"],
  [/\bunsigned long long( int)?\b/g, "ulonglong"],
  [/\blong long( int)?\b/g, "longlong"],
  [/\b(unsigned long( int)?|size_t)\b/g, "uint64_t"],
  [/\b(unsigned short( int)?|ushort)\b/g, "uint16_t"],
  [/\bunsigned char\b/g, "uint8_t"],
  [/\b(unsigned( int)?|uint)\b/g, "uint32_t"],
  [/\blong( int)?\b(?! double)/g, "int64_t"],
  [/\bshort( int)?\b/g, "int16_t"],
  [/\bu?int\d+\b/g, "$&_t"],
  [/\bint32_t\b/g, "int"],
  [/ /g, ""],
  [/^SharedQueue<(.+)>$/, "shared_ptr<deque<$1>>"],
];

/** The name by which the functions below know a type. A port that takes any value has none. */
export function cppType(written = ""): string | undefined {
  const type = SPELLINGS.reduce((name, [other, usual]) => name.replace(other, usual), plainTypeName(written));
  return /^(|void|Any(TypeAllowed)?)$/.test(type) ? undefined : type;
}

const STANDARD = /^(bool|int|u?int\d+_t|float|double|string|vector|deque|shared_ptr|chrono::(milli)?seconds)$/;

/** A type by the last part of each name in it, unless one of those may be another name for anything. */
function essence(type: string): string | undefined {
  let isFirm = true;
  const short = type.replace(/[\w:]+/g, (path) => {
    if (STANDARD.test(path)) return path;
    const last = path.slice(path.lastIndexOf(":") + 1);
    isFirm &&= /^[A-Z]\w*[a-z]\w*$/.test(last) && !/(Ptr|Type|[a-z]T|_t)$/.test(last);
    return last;
  });
  return isFirm ? short : undefined;
}

/** Whether two types are surely not the same. One class may be written with or without its namespace. */
export function areOtherTypes(a: string, b: string): boolean {
  if (a === b) return false;
  const [first, second] = [essence(a), essence(b)];
  return first !== undefined && second !== undefined && first !== second;
}

function isInteger(target: CppTarget, type: string, text: string): boolean {
  // Every release reads the first digits, and passes over the rest.
  if (target === "btcpp-3.8") return /^\s*[+-]?\d/.test(text);
  const digits = /^-?\d+/.exec(text)?.[0];
  if (digits === undefined || digits.length > 100) return false;
  const bits = Number(/\d+/.exec(type)?.[0] ?? 32);
  const value = BigInt(digits);
  return value === (type[0] === "u" ? BigInt.asUintN(bits, value) : BigInt.asIntN(bits, value));
}

/** The items of a list, which may end with its `;`. */
const itemsOf = (text: string) => (text === "" ? [] : text.replace(/;$/, "").split(";"));

/** What the first item that does not convert must be, if there is one. */
export function wantedOfList(target: CppTarget, item: string, text: string): string | undefined {
  const wanted = itemsOf(text).map((part) => wantedOf(target, item, part));
  const first = wanted.find(Boolean);
  return first && `a list with ; between its items, each ${first}`;
}

/** What a text must be for a release to convert it to a type, if it is not that. The program converts its own types. */
export function wantedOf(target: CppTarget, type: string, text: string): string | undefined {
  const since = (release: CppTarget) => isAtLeast(target, release);
  const unless = (fits: boolean, wanted: string) => (fits ? undefined : wanted);
  if (type === "bool") return unless(/^([01]|[Tt]rue|TRUE|[Ff]alse|FALSE)$/.test(text), "true or false");
  if (type === "NodeStatus") {
    const isStatus = /^(IDLE|RUNNING|SUCCESS|FAILURE)$/.test(text) || (text === "SKIPPED" && since("btcpp-4.5"));
    return unless(isStatus, "a status, such as SUCCESS or FAILURE");
  }
  if (type === "double" || type === "float") {
    const number = since("btcpp-4.9") ? /^-?(\.?\d|inf|nan)/i : /^\s*[+-]?(\.?\d|inf|nan)/i;
    return unless(number.test(text), "a number, such as 0.5");
  }
  if (/^(int|u?int64_t|uint32_t)$/.test(type) || (/^u?int(8|16)_t$/.test(type) && since("btcpp-4.6")))
    return unless(
      isInteger(target, type, text),
      `a whole number${type[0] === "u" ? " of 0 or more" : ""} that fits it`,
    );
  const item = /^vector<(int|double|bool)>$/.exec(type)?.[1];
  if (item === undefined || !since(item === "bool" ? "btcpp-4.7" : "btcpp-4.5")) return undefined;
  return text.startsWith("json:") && since("btcpp-4.9") ? undefined : wantedOfList(target, item, text);
}

/** The type of an entry that a SubTree is given as a literal, in a release that `typesSubtreeLiterals`. Text has none. */
export function literalType(text: string): "int" | "int64_t" | "double" | undefined {
  const integers = /^-?\d+$/.test(text) ? (["int", "int64_t"] as const) : [];
  const isReal = /^-?((\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?|inf|infinity|nan)$/i.test(text);
  return integers.find((type) => isInteger("btcpp-4.10", type, text)) ?? (isReal ? "double" : undefined);
}
