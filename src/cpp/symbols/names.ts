/** One part of a name such as `a::B<int>::c`. */
export interface Segment {
  readonly name: string;
  readonly args?: readonly string[];
}

/** Splits at a separator that is in no brackets. */
function splitOutside(text: string, separator: string): string[] {
  const parts: string[] = [];
  let depth = 0;
  let start = 0;
  for (let index = 0; index < text.length; index++) {
    if ("<({".includes(text[index])) depth++;
    else if (">)}".includes(text[index])) depth--;
    else if (depth === 0 && text.startsWith(separator, index)) {
      parts.push(text.slice(start, index).trim());
      start = index + separator.length;
    }
  }
  return [...parts, text.slice(start).trim()];
}

/** Names are read from their text, since a parser without symbols cannot tell a type from a value. */
export function segmentsOf(text: string): Segment[] {
  const bare = text.replace(/\b(typename|template|struct|class|enum)\s+/g, "").replace(/\s+/g, " ");
  return splitOutside(bare, "::").map((part) => {
    const [, name, list] = /^(\w+) ?<(.*)>$/.exec(part) ?? [];
    return name === undefined ? { name: part } : { name, args: splitOutside(list, ",").filter(Boolean) };
  });
}

export function lastSegment(text: string): Segment {
  return segmentsOf(text).at(-1) as Segment;
}
