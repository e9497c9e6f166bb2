import { Groot2Client, type Groot2ClientOptions } from "../../groot2/client.ts";
import { debug } from "../../viewer-link/debugging.ts";
import type { Feed } from "../../viewer-link/feed.ts";

/** Shows a program that has a Groot2 publisher, until the client that is returned is closed. */
export function attachProgram(
  feed: Feed,
  { host, port, onTree, onEvents, onConnection, onRefusal }: Omit<Groot2ClientOptions, "onHold" | `${string}Ms`>,
): Groot2Client {
  const showDebugger = () =>
    feed.update({ breakpoints: client.breakpoints, held: client.held, positions: client.positions });
  feed.update({ trouble: { message: `Waiting for ${feed.name}…` } });
  const client: Groot2Client = new Groot2Client({
    host,
    port,
    onTree(outline, startedAt) {
      onTree?.(outline, startedAt);
      feed.open(outline, startedAt);
    },
    onEvents(events) {
      onEvents?.(events);
      for (const event of events) feed.push(event);
    },
    onHold: showDebugger,
    onRefusal(message) {
      feed.update({ trouble: { message } });
      onRefusal?.(message);
    },
    onConnection(isConnected, reason) {
      feed.update({ trouble: isConnected ? undefined : { message: `Waiting for ${feed.name}: ${reason}.` } });
      onConnection?.(isConnected, reason);
    },
  });
  feed.onCommand = (command) => {
    debug(client, command);
    if (client.connected) feed.update({ trouble: undefined });
    showDebugger();
  };
  feed.onDeserted = () => {
    client.release();
    showDebugger();
  };
  return client;
}
