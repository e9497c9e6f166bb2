import type { Command, PageMessage } from "../../viewer-link/protocol.ts";
import { type Check, isFlag, isText, listOf, oneOf, readChecked, shaped, tagged } from "./shapes.ts";

const isUid: Check = (value) => Number.isInteger(value) && (value as number) > 0;
const position = oneOf("before", "after");
const result = oneOf(undefined, "SUCCESS", "FAILURE", "SKIPPED");
const option = oneOf(undefined, true, false);

const isCommand = tagged<Command["type"]>({
  break: {
    breakpoint: shaped({ uid: isUid, position, everyTick: option, once: option, force: result, stops: option }),
  },
  clear: { uid: isUid, position },
  resume: { result },
  step: { until: oneOf("node", "tick"), result },
  set: { scope: isText, key: isText, text: isText },
  plan: { uids: listOf(isUid), plan: isText },
  repeat: { on: isFlag },
  choose: { tree: isText },
  restart: {},
});

const isMessage = tagged<PageMessage["type"]>({
  more: { frozen: isFlag },
  command: { revision: Number.isInteger, command: isCommand },
});

/** What a page sent, or nothing if it is malformed in any way. */
export function readPageMessage(text: string): PageMessage | undefined {
  return readChecked(text, isMessage);
}
