/** The message of whatever was thrown. */
export function messageOf(thrown: unknown): string {
  const message = (thrown as Error | undefined)?.message;
  if (typeof message === "string") return message;
  return typeof thrown === "object" && thrown !== null ? "an object that is not an Error" : String(thrown);
}

/** Text that is safe to print: control characters, which a terminal would obey, are spelled out. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) =>
    character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
