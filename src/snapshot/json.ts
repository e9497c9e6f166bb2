import { SnapshotError } from "../define/errors.ts";

/** Deeper values would overflow the stack of whoever stringifies them. */
const MAX_NESTING = 1000;

function describeLoss(value: unknown): string | undefined {
  if (value === null || typeof value === "string" || typeof value === "boolean" || Array.isArray(value))
    return undefined;
  if (typeof value === "number") return Number.isFinite(value) ? undefined : String(value);
  if (typeof value !== "object") return value === undefined ? "undefined" : `a ${typeof value}`;
  const prototype = Object.getPrototypeOf(value);
  const isPlain = prototype === null || Object.getPrototypeOf(prototype) === null;
  return isPlain ? undefined : `an instance of ${prototype.constructor?.name || "a class"}`;
}

/** A deep copy that JSON holds exactly. Throws, naming `owner` and the way to the value, if there is none. */
export function copyAsJson<T>(root: T, owner: () => string): T {
  const keys: (string | number)[] = [];
  const ancestors = new Set<unknown>();
  function inside(key: string | number, value: unknown): unknown {
    keys.push(key);
    const copied = copy(value);
    keys.pop();
    return copied;
  }
  function copy(value: unknown): unknown {
    const tooDeep = keys.length > MAX_NESTING ? `more than ${MAX_NESTING} levels` : undefined;
    const loss = ancestors.has(value) ? "a cycle" : (tooDeep ?? describeLoss(value));
    if (loss !== undefined) {
      const where = keys.length === 0 || tooDeep ? "" : ` at ${keys.join(".")}`;
      const mend = "Keep it in env, or as plain data.";
      throw new SnapshotError(
        `Cannot take a snapshot: ${owner()} holds ${loss}${where}, which JSON would lose. ${mend}`,
      );
    }
    if (typeof value !== "object" || value === null) return value;
    ancestors.add(value);
    const copied = Array.isArray(value)
      ? Array.from(value, (item, index) => inside(index, item))
      : Object.fromEntries(
          Object.entries(value)
            .filter(([, item]) => item !== undefined)
            .map(([key, item]) => [key, inside(key, item)]),
        );
    ancestors.delete(value);
    return copied;
  }
  return copy(root) as T;
}

/** FNV-1a over a JSON value. The order of an object's keys does not count, since databases change it. */
export function hashJson(root: unknown): string {
  let hash = 0x811c9dc5;
  function mix(text: string): void {
    for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
    hash = Math.imul(hash ^ 0xffff, 0x01000193);
  }
  function visit(value: unknown, depth: number): void {
    // No snapshot is taken of more, and its own fields add a few levels.
    if (depth > MAX_NESTING + 10) {
      throw new SnapshotError(
        `Cannot restore the snapshot: it is damaged, since it has more than ${MAX_NESTING} levels.`,
      );
    }
    mix(Array.isArray(value) ? "array" : typeof value);
    if (typeof value !== "object" || value === null) mix(String(value));
    else if (Array.isArray(value)) for (const item of value) visit(item, depth + 1);
    else {
      for (const key of Object.keys(value).sort()) {
        mix(key);
        visit((value as Record<string, unknown>)[key], depth + 1);
      }
    }
    mix("");
  }
  visit(root, 0);
  return (hash >>> 0).toString(16).padStart(8, "0");
}
