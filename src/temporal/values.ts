import { preview } from "../observe/index.ts";

export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function asJson(_: string, value: unknown): unknown {
  if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) return String(value);
  return value instanceof Map || value instanceof Set ? [...value] : value;
}

/** A value that JSON cannot hold would fail each workflow task. If no text or list can stand for it, its preview does. */
export const sendable = (value: unknown): unknown =>
  attempt(() => JSON.parse(JSON.stringify(value, asJson))) ?? preview(value);
