import type { Command, PageMessage } from "../../viewer-link/protocol.ts";

type Check = (value: unknown) => boolean;

const isUid: Check = (value) => Number.isInteger(value) && (value as number) > 0;
const isText: Check = (value) => typeof value === "string";
const isFlag: Check = (value) => typeof value === "boolean";

function oneOf(...choices: unknown[]): Check {
  return (value) => choices.includes(value);
}

/** An object with these fields and no others. */
function shaped(fields: Readonly<Record<string, Check>>): Check {
  return (value) =>
    typeof value === "object" &&
    value !== null &&
    Object.keys(value).every((name) => Object.hasOwn(fields, name)) &&
    Object.entries(fields).every(([name, check]) => check((value as Record<string, unknown>)[name]));
}

/** An object whose `type` says which fields it has. */
function tagged<Type extends string>(kinds: Readonly<Record<Type, Record<string, Check>>>): Check {
  const checks = Object.entries<Record<string, Check>>(kinds).map(([type, fields]) =>
    shaped({ type: oneOf(type), ...fields }),
  );
  return (value) => checks.some((check) => check(value));
}

const position = oneOf("before", "after");
const result = oneOf(undefined, "SUCCESS", "FAILURE", "SKIPPED");
const option = oneOf(undefined, true, false);

const isCommand = tagged<Command["type"]>({
  break: { breakpoint: shaped({ uid: isUid, position, everyTick: option, once: option, force: result }) },
  clear: { uid: isUid, position },
  resume: { result },
  step: { until: oneOf("node", "tick"), result },
  set: { scope: isText, key: isText, text: isText },
  plan: { uids: (value) => Array.isArray(value) && value.every(isUid), plan: isText },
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
  try {
    const message = JSON.parse(text);
    return isMessage(message) ? message : undefined;
  } catch {
    return undefined;
  }
}
