import { on, once } from "node:events";
import { onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { unpackEvent } from "../../src/observe/events.ts";
import { repeatEntry } from "../../src/observe/exact/entries.ts";
import { readBatch } from "../../src/viewer-link/batch.ts";

/** The events of a binary message. */
export function eventsIn(data) {
  const events = [];
  let now = [0, 0];
  readBatch(new Uint8Array(data).buffer, {
    moment: (tick, time) => (now = [tick, time]),
    step: (step) => events.push(unpackEvent(step, ...now)),
    event: (like, number) => events.push(repeatEntry(like, number, ...now)),
  });
  return events;
}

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
          if (isBinary) page.events.push(...eventsIn(data));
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
