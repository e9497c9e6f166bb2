// A page sends a step again until it hears that the step was applied. While a file is unsaved, its draft says which
// steps it has. Its receipts say so after that, so that the next server does not apply a saved step a second time.

import { isText, listOf, shaped } from "../viewer/shapes.ts";
import { readPrivate, stateFile, writePrivate } from "./user-state.ts";

const MOST_PAGES = 100;

/** A page's last step that a file has had. */
export interface Receipt {
  readonly page: string;
  readonly serial: number;
}

export const isReceipts = listOf(shaped({ page: isText, serial: Number.isInteger }));

/** The latest page comes last. */
export function readReceipts(file: string): Receipt[] {
  return readPrivate(stateFile("receipts", file), isReceipts) ?? [];
}

export function addReceipts(file: string, added: readonly Receipt[]): void {
  const serials = new Map<string, number>();
  for (const { page, serial } of [...readReceipts(file), ...added]) {
    serials.set(page, Math.max(serial, serials.get(page) ?? 0));
  }
  const latest = [...serials].slice(-MOST_PAGES).map(([page, serial]): Receipt => ({ page, serial }));
  writePrivate(stateFile("receipts", file), JSON.stringify(latest));
}
