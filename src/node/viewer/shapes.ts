export type Check = (value: unknown) => boolean;

export const isText: Check = (value) => typeof value === "string";
export const isFlag: Check = (value) => typeof value === "boolean";

export function listOf(check: Check): Check {
  return (value) => Array.isArray(value) && value.every(check);
}

export function oneOf(...choices: unknown[]): Check {
  return (value) => choices.includes(value);
}

/** An object with these fields and no others. */
export function shaped(fields: Readonly<Record<string, Check>>): Check {
  return (value) =>
    typeof value === "object" &&
    value !== null &&
    Object.keys(value).every((name) => Object.hasOwn(fields, name)) &&
    Object.entries(fields).every(([name, check]) => check((value as Record<string, unknown>)[name]));
}

/** An object whose `type` says which fields it has. */
export function tagged<Type extends string>(kinds: Readonly<Record<Type, Record<string, Check>>>): Check {
  const checks = Object.entries<Record<string, Check>>(kinds).map(([type, fields]) =>
    shaped({ type: oneOf(type), ...fields }),
  );
  return (value) => checks.some((check) => check(value));
}

/** The JSON that a page sent, or nothing if it is malformed in any way. */
export function readChecked<Message>(text: string, isMessage: Check): Message | undefined {
  try {
    const message = JSON.parse(text);
    return isMessage(message) ? message : undefined;
  } catch {
    return undefined;
  }
}

export function optional(check: Check): Check {
  return (value) => value === undefined || check(value);
}
