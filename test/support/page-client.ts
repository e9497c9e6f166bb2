import { on, once } from "node:events";
import { onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { decodeBatch } from "../../src/viewer-link/batch.ts";

/** The socket of a viewer's page. */
export function socketTo(url, options = {}) {
  const address = new URL(url);
  const socket = new WebSocket(`ws://${address.host}/events${address.search}`, options);
  onTestFinished(() => socket.on("error", () => {}).terminate());
  return socket;
}

/** Speaks to a viewer as its page does, and keeps what it is told. */
export async function pageOf(url) {
  const socket = socketTo(url);
  const messages = on(socket, "message");
  const send = (message) => socket.send(JSON.stringify(message));
  const page = {
    socket,
    events: [],
    command: (command) => send({ type: "command", revision: page.open.revision, command }),
    /** Reads on until `isThere(page)`. Each message is kept under its type. */
    async until(isThere) {
      while (!isThere(page)) {
        for (let type = ""; type !== "end"; ) {
          const [data, isBinary] = (await messages.next()).value;
          if (isBinary) decodeBatch(new Uint8Array(data).buffer, (event) => page.events.push(event));
          else {
            const message = JSON.parse(data);
            type = message.type;
            page[type] = message.state ?? message;
            if (type === "rewind") page.events = [];
          }
        }
        send({ type: "more", frozen: false });
      }
      return page;
    },
  };
  await once(socket, "open");
  return page.until(({ open }) => open);
}
