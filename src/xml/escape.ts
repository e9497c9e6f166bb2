const NAMED: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
const ENCODED = /\r\n?|&(?:(amp|lt|gt|quot|apos)|#(\d{1,7}|x[\da-fA-F]{1,6}));/g;

/** Text as it was meant: XML's own entities resolved, and any line ending as `\n`. A DOCTYPE's entities stay as typed. */
export function decodeText(raw: string): string {
  if (!raw.includes("&") && !raw.includes("\r")) return raw;
  return raw.replace(ENCODED, (whole, name?: string, number?: string) => {
    if (name !== undefined) return NAMED[name];
    if (number === undefined) return "\n";
    const codePoint = Number(`0${number}`);
    return codePoint <= 0x10ffff ? String.fromCodePoint(codePoint) : whole;
  });
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;" };

/** Text for a place between two `quote`s. Line breaks and tabs are spelled out, or strict readers make them spaces. */
export function escapeAttribute(text: string, quote = '"'): string {
  const special = quote === '"' ? /[&<>"\p{Cc}]/gu : /[&<>'\p{Cc}]/gu;
  return text.replace(special, (character) => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`);
}
