import type { Meaning } from "../symbols/symbols.ts";
import { numeral } from "./literals.ts";
import { bool, copy, list, number, type Place, text, textOf, unknown, type Value } from "./values.ts";

const CONTAINER = /^std::(vector|array|list|deque|initializer_list|pair|tuple|(unordered_)?(map|set))\b/;
const INTEGER = /^((un)?signed )?(char|short|int|long|long long)$/;

/** A value of a standard type, made from the arguments of its constructor. Nothing if the type is another. */
export function constructStandard({ name }: Meaning, args: readonly Value[], at: Place): Value | undefined {
  const [first] = args;
  if (CONTAINER.test(name)) {
    if (/^std::(pair|tuple)/.test(name) && args.length > 1) return list([...args]);
    return list(args.flatMap((item) => (item.is === "list" ? (copy(item) as typeof item).items : item)));
  }
  const only = first?.is === "list" && first.items.length < 2 ? first.items[0] : first;
  if (/^(std::string(_view)?|char( const)?\*)$/.test(name)) return args.length > 1 ? unknown(at) : (only ?? text(""));
  if (name !== "bool" && !INTEGER.test(name) && !/^(float|(long )?double)$/.test(name)) return undefined;
  const amount = only ?? number(0);
  if (amount.is !== "number") return amount;
  if (name === "bool") return bool(amount.number !== 0);
  return INTEGER.test(name) ? number(Math.trunc(amount.number)) : number(amount.number, "real");
}

/** The result of a function of the standard library, or of a cast. Nothing if it is not one that we follow. */
export function callStandard(name: string, types: readonly Meaning[], args: Value[], at: Place): Value | undefined {
  const [first] = args;
  switch (name) {
    case "static_cast":
      return (types[0] && constructStandard(types[0], args, at)) ?? first;
    case "typeid":
    case "move":
    case "forward":
    case "ref":
    case "cref":
    case "bind":
    case "begin":
    case "make_move_iterator":
      return first;
    case "end":
      return list();
    case "make_pair":
    case "make_tuple":
      return list(args);
    case "make_unique":
    case "make_shared":
      return types[0] && { is: "object", type: types[0], fields: new Map(), at };
    case "to_string":
      return first?.is === "number" ? text(numeral(first.number, first.form === "real")) : undefined;
    case "demangle":
      return first?.is === "name" && !first.meaning.isVague ? text(first.meaning.name) : undefined;
    case "StrCat":
      return args.every(({ is }) => is === "text") ? text(args.map(textOf).join("")) : undefined;
    default:
      return undefined;
  }
}

const CONSTANTS: ReadonlyMap<string, Value> = new Map([
  ["std::string::npos", number(-1)],
  ["M_PI", number(Math.PI, "real")],
  ["M_PI_2", number(Math.PI / 2, "real")],
  ["M_PI_4", number(Math.PI / 4, "real")],
  ["std::numeric_limits<double>::infinity", number(Infinity, "real")],
  ["std::numeric_limits<float>::infinity", number(Infinity, "real")],
  ["std::numeric_limits<int>::max", number(2 ** 31 - 1)],
  ["std::numeric_limits<unsigned int>::max", number(2 ** 32 - 1)],
]);

/** Those that turn up in names and defaults. */
export function standardConstant(name: string): Value | undefined {
  return CONSTANTS.get(name);
}
