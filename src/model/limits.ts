/** A file and all its includes together. */
export const MAX_BYTES = 32 * 1024 * 1024;
/** With subtrees expanded. */
export const MAX_DEPTH = 500;
/** With subtrees expanded. */
export const MAX_NODES = 1_000_000;
