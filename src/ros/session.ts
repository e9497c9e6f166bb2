import type { Timing } from "./timing.ts";
import type { Transport } from "./transport.ts";

/** What the parts of one connection share. */
export interface Session extends Timing {
  readonly transport: Transport;
  /** The time that deadlines run on. */
  now(): number;
  /** Tells whoever waits for the connection, a server or a first message to look again. */
  changed(): void;
}
