/** Past this depth a value is taken to hold a cycle. */
export const DEEPEST = 100;

export function isPlain(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
}

/** A copy that shares nothing which could change. `refuse` hears of a part that cannot be copied. */
export function copyData<T>(value: T, refuse?: () => void, ancestors: unknown[] = []): T {
  if ((typeof value !== "object" || value === null) && typeof value !== "function") return value;
  if (!isPlain(value) || ancestors.length > DEEPEST || ancestors.includes(value)) {
    if (!Object.isFrozen(value) || value instanceof Map || value instanceof Set) refuse?.();
    return value;
  }
  ancestors.push(value);
  let copy: T;
  if (Array.isArray(value)) copy = value.map((item) => copyData(item, refuse, ancestors)) as T;
  else {
    // Spread first, so that a key `__proto__` is assigned like any other.
    copy = { ...value };
    for (const name in copy) copy[name] = copyData(copy[name], refuse, ancestors);
  }
  ancestors.pop();
  return copy;
}

/** Text is parsed once and then shared, so nobody may change the result. */
export function freeze<T>(value: T): T {
  if (isPlain(value) && !Object.isFrozen(value)) Object.values(Object.freeze(value) as object).forEach(freeze);
  return value;
}
