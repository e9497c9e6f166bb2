// The values in a state: how they are copied, and how they are told apart.

function isPlain(value: object): boolean {
  return Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
}

/** Past this depth a value is taken to hold a cycle. */
const DEEPEST = 100;

/** A copy that shares nothing which could change. `refuse` hears of a part that cannot be copied. */
export function copyData<T>(value: T, refuse?: () => void, depth = 0): T {
  if (!(value instanceof Object) && (typeof value !== "object" || value === null)) return value;
  if (!isPlain(value) || depth > DEEPEST) {
    if (!Object.isFrozen(value) || value instanceof Map || value instanceof Set) refuse?.();
    return value;
  }
  if (Array.isArray(value)) return value.map((item) => copyData(item, refuse, depth + 1)) as T;
  const copy = { ...value } as Record<string, unknown>;
  for (const key in copy) copy[key] = copyData(copy[key], refuse, depth + 1);
  return copy as T;
}

/** Gives equal values one text, and unequal values different texts. What is not plain data equals only itself. */
export class ValueKeys {
  private readonly identities = new Map<unknown, number>();

  of(value: unknown, depth = 0): string {
    if (value === undefined) return "";
    if (typeof value === "number") return `${value}`;
    if (typeof value === "boolean") return value ? "T" : "F";
    if (typeof value === "string") return `'${value.length}'${value}`;
    if (typeof value !== "object" || value === null || !isPlain(value) || depth > DEEPEST) {
      if (!this.identities.has(value)) this.identities.set(value, this.identities.size);
      return `#${this.identities.get(value)}`;
    }
    let text = Array.isArray(value) ? `[${value.length}` : "{";
    for (const key in value) text += `${this.of(key)}:${this.of(value[key as never], depth + 1)},`;
    return `${text}}`;
  }
}
