import type { WebSocket } from "ws";
import type { Burst, Relay } from "../../viewer-link/relay.ts";
import { readPageMessage } from "./page-messages.ts";

/** A page that answers no pings is gone, and must not hold a robot at a breakpoint. */
const PING_MS = 5000;
/** On a slow link, a ping may wait behind a long recording. */
const MOST_MISSED_PINGS = { idle: 3, sending: 60 };
export const POLICY_VIOLATION = 1008;

/** Joins the page behind `socket` to the relay, for as long as it answers and keeps the rules. */
export function admitSocket(relay: Relay, socket: WebSocket, wanted: string): void {
  let isSending = false;
  let missedPings = 0;

  function send(burst: Burst, onSent: () => void): void {
    isSending = true;
    for (const message of burst.slice(0, -1)) socket.send(message);
    socket.send(burst[burst.length - 1], (error) => {
      if (error) return;
      isSending = false;
      missedPings = Math.min(missedPings, 1);
      onSent();
    });
  }

  const drop = (reason: string) => socket.close(POLICY_VIOLATION, reason);
  const visit = relay.admit({ send, drop }, wanted);
  const pings = setInterval(() => {
    if (missedPings++ < MOST_MISSED_PINGS[isSending ? "sending" : "idle"]) socket.ping();
    else socket.terminate();
  }, PING_MS).unref();
  socket.on("message", (data) => {
    const message = readPageMessage(String(data));
    if (message === undefined) drop("malformed message");
    else visit.hear(message);
  });
  socket.on("pong", () => {
    missedPings = 0;
  });
  socket.on("error", () => socket.terminate());
  socket.on("close", () => {
    clearInterval(pings);
    visit.leave();
  });
}
