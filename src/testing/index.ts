export { type StandIn, type StandInOptions, StandIns } from "./stand-ins.ts";
export { VirtualClock } from "./virtual-clock.ts";
