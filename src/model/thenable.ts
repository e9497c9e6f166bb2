export const isThenable = (value: unknown): value is PromiseLike<unknown> => {
  return value !== undefined && typeof (value as PromiseLike<unknown> | null)?.then === "function";
};
