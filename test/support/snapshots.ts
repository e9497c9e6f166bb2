import { checksumFor } from "../../src/snapshot/take.ts";

/** As a `jsonb` column gives it back: with its keys in another order. Such a column refuses some text. */
export function stored(snapshot) {
  return JSON.parse(JSON.stringify(snapshot), (key, value) => {
    for (const text of [key, value]) {
      if (typeof text === "string" && (text.includes("\0") || !text.isWellFormed()))
        throw new Error("jsonb refuses it");
    }
    const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
    return isObject ? Object.fromEntries(Object.entries(value).reverse()) : value;
  });
}

/** With the checksum that its content has now. */
export const resealed = (snapshot) => ({ ...snapshot, checksum: checksumFor(snapshot) });
