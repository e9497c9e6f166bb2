/** Past this depth a value is taken to hold a cycle. */
export const DEEPEST = 100;

export function isPlain(value: object): boolean {
  return Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
}

/** A copy that shares nothing which could change. `refuse` hears of a part that cannot be copied. */
export function copyData<T>(value: T, refuse?: () => void, depth = 0): T {
  if ((typeof value !== "object" || value === null) && typeof value !== "function") return value;
  if (!isPlain(value) || depth > DEEPEST) {
    if (!Object.isFrozen(value) || value instanceof Map || value instanceof Set) refuse?.();
    return value;
  }
  if (Array.isArray(value)) return value.map((item) => copyData(item, refuse, depth + 1)) as T;
  const copy: Record<string, unknown> = {};
  for (const name in value) copy[name] = copyData(value[name], refuse, depth + 1);
  return copy as T;
}
