import { number, text, textOf, type Value } from "./values.ts";

/** Calls a method of `std::string` that leaves the text as it is. A search that fails gives -1, as `npos` wraps to. */
export function callOnText(target: string, method: string, args: readonly Value[]): Value | undefined {
  const wanted = args.length === 1 ? textOf(args[0]) : undefined;
  const numbers = args.flatMap((argument) => (argument.is === "number" ? argument.number : []));
  switch (method) {
    case "c_str":
    case "data":
      return text(target);
    case "size":
    case "length":
      return number(target.length);
    case "find":
      return wanted === undefined ? undefined : number(target.indexOf(wanted));
    case "rfind":
      return wanted === undefined ? undefined : number(target.lastIndexOf(wanted));
    case "find_last_of":
      return wanted === undefined ? undefined : number(target.split("").findLastIndex((it) => wanted.includes(it)));
    case "substr": {
      const [start = 0, length = -1] = numbers;
      return numbers.length < args.length
        ? undefined
        : text(target.slice(start, length < 0 ? undefined : start + length));
    }
    default:
      return undefined;
  }
}
