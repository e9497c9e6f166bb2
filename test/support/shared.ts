import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A path in the folder of reference material beside the checkout. */
export const shared = (path) => fileURLToPath(new URL(`../../../shared/${path}`, import.meta.url));

/** Tests that read that folder are skipped without it. */
export const hasShared = existsSync(shared("corpus"));
