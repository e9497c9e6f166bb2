import { ACTION, type NodeRecord, POLICY } from "../engine/node-record.ts";

/** The type of each field of a node's state and memory, by its path: `state.steps`. It is "" where there is no value. */
export type Shape = Record<string, string>;

const DEEPEST = 4;

export function shapeOf(parts: object, prefix = "", depth = 1, shape: Shape = {}): Shape {
  for (const [key, value] of Object.entries(parts).sort(([a], [b]) => (a < b ? -1 : 1))) {
    const type = value === undefined || value === null ? "" : Array.isArray(value) ? "array" : typeof value;
    if (type !== "" || depth > 1) shape[prefix + key] = type;
    if (type === "object" && depth < DEEPEST && Object.getPrototypeOf(value) === Object.prototype) {
      shapeOf(value, `${prefix}${key}.`, depth + 1, shape);
    }
  }
  return shape;
}

/** Of what a node's definition makes now, and a snapshot would hold. */
export function freshShape({ form, behavior }: NodeRecord): Shape {
  const isStored =
    form === POLICY || (form === ACTION && (behavior.restorable || behavior.onInterrupted === "continue"));
  try {
    return shapeOf({ state: isStored ? behavior.state?.() : undefined, memory: behavior.memory?.() });
  } catch {
    // The tick that starts the node will report it.
    return {};
  }
}

/**
 * Why stored values are not what a definition makes now, if so. A field that `before`, the definition of their time,
 * made just so is right whatever it holds. Where that is not known, only fields that start with a value are compared.
 */
export function whyUnfit(parts: object, now: Shape, before: Shape | undefined): string | undefined {
  const changed = Object.keys(now).filter((path) => path.split(".")[0] in parts && now[path] !== before?.[path]);
  const stored = changed.length > 0 ? shapeOf(parts) : {};
  for (const path of changed) {
    const part = path.split(".")[0];
    const former = Object.keys(before ?? {}).find((each) => each.startsWith(part) && !(each in now) && stored[each]);
    const isNull = stored[path.slice(0, path.lastIndexOf("."))] === "" || (before === undefined && stored[path] === "");
    if (now[path] === "" ? former && !(path in stored) : stored[path] !== now[path] && !isNull) {
      const held = stored[path] ? `${path} of type ${stored[path]}` : (former ?? `no ${path}`);
      return `its code now has ${path}${now[path] && ` of type ${now[path]}`}, but the snapshot has ${held}`;
    }
  }
  return undefined;
}

/** Whether a memory holds nothing: all in it is 0, false, empty or unset. */
export function isBlank(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return !value;
  const isPlain = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
  return isPlain && depth < DEEPEST && Object.values(value).every((each) => isBlank(each, depth + 1));
}
