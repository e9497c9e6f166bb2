import type * as ZeroMq from "zeromq";
import { loadPeer } from "../node/files/optional-peer.ts";

const LONGEST_WAIT_MS = 24 * 60 * 60 * 1000;

export function loadZeroMq(): typeof ZeroMq {
  return loadPeer("zeromq", 6, "The Groot2 protocol");
}

/** The options and the address for a socket at `host`, which may be an IPv6 address with or without brackets. */
export function endpoint(host: string): { readonly ipv6: boolean; address(port: number | "*"): string } {
  const ipv6 = host.includes(":");
  return { ipv6, address: (port) => `tcp://${ipv6 && !host.startsWith("[") ? `[${host}]` : host}:${port}` };
}

/** The protocol also takes the port above. */
export function checkPort(port: number, lowest: number): void {
  if (Number.isInteger(port) && port >= lowest && port < 0xffff) return;
  throw new RangeError(`A Groot2 port is a whole number from ${lowest} to 65534, not ${port}.`);
}

/** Every wait must end, so that no hold lasts for ever. */
export function checkMilliseconds(option: string, ms: number): void {
  if (ms >= 1 && ms <= LONGEST_WAIT_MS) return;
  throw new RangeError(`${option} is a number of milliseconds from 1 to ${LONGEST_WAIT_MS}, not ${ms}.`);
}
