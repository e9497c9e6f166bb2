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

/** Where the character at `index` of the decoded text stands in `raw`. */
export function rawIndex(raw: string, index: number): number {
  let shift = 0;
  for (const { 0: encoded, index: at } of raw.matchAll(ENCODED)) {
    if (at - shift >= index) break;
    shift += encoded.length - decodeText(encoded).length;
  }
  return index + shift;
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;" };

/** Text for a place between two `quote`s. Line breaks and tabs are spelled out, or strict readers make them spaces. */
export function escapeAttribute(text: string, quote = '"'): string {
  const special = quote === '"' ? /[&<>"\p{Cc}]/gu : /[&<>'\p{Cc}]/gu;
  return text.replace(special, (character) => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`);
}
