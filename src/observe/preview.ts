/** A value as JSON data of bounded size. What JSON cannot hold is spelled out as text, and `…` marks a cut. */
export type Preview = null | boolean | number | string | Preview[] | { [key: string]: Preview };

const MAX_DEPTH = 8;
const MAX_ITEMS = 100;
const MAX_TEXT = 2000;
/** About the length of a whole preview as JSON. */
const BUDGET = 8000;
const COST_OF_A_VALUE = 8;

class Previewer {
  /** Whether the preview is all that there is of the value. */
  isWhole = true;
  private budget = BUDGET;
  private readonly ancestors: object[] = [];

  value(value: unknown): Preview {
    this.budget -= COST_OF_A_VALUE;
    if (Object.is(value, -0)) this.isWhole = false;
    if (value === null || typeof value === "boolean" || Number.isFinite(value)) return value as Preview;
    if (typeof value === "string") return this.text(value);
    this.isWhole &&=
      typeof value === "object" && this.ancestors.length < MAX_DEPTH && !this.ancestors.includes(value as object);
    if (typeof value === "function") return "[function]";
    if (typeof value !== "object") return this.text(typeof value === "bigint" ? `${value}n` : String(value));
    if (this.ancestors.includes(value)) return "[circular]";
    if (this.ancestors.length === MAX_DEPTH) return "…";
    this.ancestors.push(value);
    try {
      return this.object(value);
    } catch {
      this.isWhole = false;
      return "[unreadable]";
    } finally {
      this.ancestors.pop();
    }
  }

  private text(text: string): string {
    const room = Math.min(MAX_TEXT, Math.max(this.budget, 40));
    this.budget -= Math.min(text.length, room);
    this.isWhole &&= text.length <= room;
    return text.length > room ? `${text.slice(0, room)}… (${text.length} characters)` : text;
  }

  private object(value: object): Preview {
    this.isWhole &&= [Object.prototype, Array.prototype, null].includes(Object.getPrototypeOf(value));
    if (value instanceof Date) return value.toJSON() ?? "Invalid Date";
    if (value instanceof Error || value instanceof RegExp || value instanceof URL) return this.text(String(value));
    if (value instanceof ArrayBuffer || value instanceof DataView) return `[${value.byteLength} bytes]`;
    if (value instanceof Map || value instanceof Set) return this.list(value, value.size);
    if (Array.isArray(value) || ArrayBuffer.isView(value)) return this.list(value as [], (value as []).length);

    const keys = Object.keys(value);
    const fields: [string, Preview][] = [];
    for (const key of keys) {
      if (this.isFull(fields)) break;
      // Watching runs none of the program's code, so a getter is not called.
      const field = Object.getOwnPropertyDescriptor(value, key);
      if (field?.get !== undefined) fields.push([this.text(key), this.value("[getter]")]);
      else if (field?.value !== undefined) fields.push([this.text(key), this.value(field.value)]);
    }
    if (this.isFull(fields) && keys.length > fields.length) fields.push(["…", `${keys.length - fields.length} more`]);
    return Object.fromEntries(fields);
  }

  private list(items: Iterable<unknown>, length: number): Preview {
    const shown: Preview[] = [];
    for (const item of items) {
      if (this.isFull(shown)) return [...shown, `… ${length - shown.length} more`];
      shown.push(this.value(item));
    }
    return shown;
  }

  private isFull(shown: readonly unknown[]): boolean {
    const isFull = shown.length === MAX_ITEMS || this.budget <= 0;
    this.isWhole &&= !isFull;
    return isFull;
  }
}

/** A copy of any value that is safe to keep, send and show, be it cyclic, huge or hostile. It never throws. */
export function preview(value: unknown): Preview {
  if (Number.isFinite(value)) return value as number;
  return new Previewer().value(value);
}

/** A {@link preview}, and whether it is the whole value. */
export function previewOrWhole(value: unknown): [shown: Preview, isWhole: boolean] {
  const previewer = new Previewer();
  return [previewer.value(value), previewer.isWhole];
}

/** {@link preview} as one line of JSON, cut to `maxLength` characters. */
export function previewText(value: unknown, maxLength = Infinity): string {
  const text = JSON.stringify(preview(value));
  return text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text;
}
