import { bool, joined, type List, list, number, type Place, text, textOf, unknown, type Value } from "./values.ts";

/** The key of an entry in a map. */
function keyOf(entry: Value): string | undefined {
  if (entry.is === "port") return entry.name;
  return entry.is === "list" && entry.items.length === 2 ? textOf(entry.items[0]) : undefined;
}

/** `first` and `second`. A port stands for its pair, and for the second half of that too. */
export function partsOf(value: Value): readonly Value[] {
  if (value.is === "port") return [text(value.name), value];
  if (value.is === "object") return [...value.fields.values()];
  return value.is === "list" ? value.items : [];
}

export function itemAt({ items }: List, key: Value): Value | undefined {
  if (key.is === "number") return items[key.number];
  const entry = key.is === "text" ? items.find((item) => keyOf(item) === key.text) : undefined;
  return entry && partsOf(entry)[1];
}

/** `map[key] = value`. Of two entries with one key, the first counts. */
export function setItem(map: List, key: Value, value: Value): void {
  const index = key.is === "text" ? map.items.findIndex((item) => keyOf(item) === key.text) : -1;
  map.items.splice(index < 0 ? map.items.length : index, 0, list([key, value]));
}

/** Calls a method of a standard container. `begin()` stands for all the items, and `end()` for none. */
export function callOnList(target: List, method: string, args: Value[], at: Place, isSure: boolean): Value {
  const add = (items: readonly Value[]) => {
    target.items = joined([target, list([...items])], at).items;
  };
  switch (method) {
    case "begin":
    case "cbegin":
      return { ...target, isRange: true };
    case "end":
    case "cend":
      return list();
    case "insert":
    case "merge":
      add(
        args.flatMap((item) => (item.is === "list" && (item.isRange || keyOf(item) === undefined) ? item.items : item)),
      );
      break;
    case "push_back":
    case "emplace_back":
    case "emplace":
    case "try_emplace":
      add(args.length === 1 ? args : [list(args)]);
      break;
    case "insert_or_assign":
      if (args.length === 2) setItem(target, args[0], args[1]);
      break;
    case "erase":
    case "extract":
      if (isSure && args[0]?.is === "text") target.items = target.items.filter((it) => keyOf(it) !== textOf(args[0]));
      break;
    case "clear":
      if (isSure) target.items = [];
      break;
    case "at":
      return (args[0] && itemAt(target, args[0])) ?? unknown(at);
    case "size":
    case "empty":
      if (target.items.some(({ is }) => is === "unknown")) break;
      return method === "size" ? number(target.items.length) : bool(target.items.length === 0);
    case "find":
    case "count":
    case "contains":
    case "reserve":
    case "front":
    case "back":
      break;
    default:
      add([unknown(at)]);
  }
  return unknown(at);
}
