import { bool, number, text, type Value } from "./values.ts";

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", a: "\x07", b: "\b", f: "\f", v: "\v" };

function unescaped(content: string): string {
  return content.replace(/(?:\\x[\da-f]{2}|\\[0-7]{1,3})+|\\u[\dA-F]{4}|\\\r?\n|\\(.)/gi, (match, letter?: string) => {
    if (letter !== undefined) return ESCAPES[letter] ?? letter;
    if (match.endsWith("\n")) return "";
    if (/^\\u/i.test(match)) return String.fromCharCode(Number.parseInt(match.slice(2), 16));
    const bytes = match.split("\\").slice(1);
    return new TextDecoder().decode(
      Uint8Array.from(bytes, (byte) => (byte[0] === "x" ? Number(`0${byte}`) : Number.parseInt(byte, 8))),
    );
  });
}

/** The value of a literal of any type, if `source` is one. */
export function literal(source: string): Value | undefined {
  if (source === "true" || source === "false") return bool(source === "true");
  const raw = /^\w*R"([^(]*)\(([\s\S]*)\)\1"$/.exec(source)?.[2];
  if (raw !== undefined) return text(raw.replaceAll("\r\n", "\n"));
  const quoted = /^(?:u8|[uUL])?(["'])([\s\S]*)\1$/.exec(source)?.[2];
  if (quoted !== undefined) return text(unescaped(quoted));
  const [, minus, digits] = /^(-?)\+?\s*(\.?\d.*)$/.exec(source.replaceAll("'", "")) ?? [];
  if (digits === undefined) return undefined;
  const isReal = !/^0x/i.test(digits) && /[.e]/i.test(digits);
  const bare = isReal ? digits.replace(/[fl]$/i, "") : digits.replace(/[ulz]+$/i, "").replace(/^0(?=\d)/, "0o");
  return Number.isNaN(Number(bare)) ? undefined : number(Number(bare) * (minus ? -1 : 1), isReal ? "real" : "integer");
}

/** A number as `std::to_string` writes it. */
export function numeral(value: number, isReal: boolean): string {
  return (isReal ? value.toFixed(6) : String(value)).replace("Infinity", "inf");
}
