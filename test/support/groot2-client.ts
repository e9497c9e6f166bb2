import { Groot2Client } from "tickwood/groot2";
import { expect, onTestFinished, vi } from "vitest";

export const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 10 });

/** A client that has connected, and lists of all that it tells. */
export async function attach(port, options) {
  const seen = { trees: [], events: [], connections: [], refusals: [] };
  const client = new Groot2Client({
    port,
    onTree: (outline) => seen.trees.push(outline),
    onEvents: (events) => seen.events.push(...events),
    onConnection: (connected) => seen.connections.push(connected),
    onRefusal: (message) => seen.refusals.push(message),
    ...options,
  });
  onTestFinished(() => client.close());
  await until(() => expect(client.connected).toBe(true));
  return { client, ...seen };
}
