import type { ParentContext, Ports } from "../../index.ts";

export const notBegun = () => ({ begun: false });

/** Whether this is the node's first tick since its parent reset it; to be asked once in each call. */
export function isFirstTick({
  state,
  repeated,
}: Pick<ParentContext<Ports, { begun: boolean }>, "state" | "repeated">): boolean {
  const isFirst = !state.begun && !repeated;
  state.begun = true;
  return isFirst;
}
