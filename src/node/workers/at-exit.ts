/** Calls `work` when the process exits. Returns what cancels that. */
export function atExit(work: () => void): () => void {
  // Each logger has a listener, and Node.js would take a dozen of them for a leak. A limit of 0 is none.
  const raise = process.getMaxListeners() > 0 ? 1 : 0;
  process.setMaxListeners(process.getMaxListeners() + raise).on("exit", work);
  return () => process.setMaxListeners(Math.max(process.getMaxListeners() - raise, 0)).off("exit", work);
}
