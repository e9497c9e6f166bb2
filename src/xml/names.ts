/** The tokenizer takes anything for a name, so a missing `>` or quote shows up as one of these. */
export const NOT_IN_NAME = /[<"'=&]/;

const PLACES = 256;

/** A property's key is the engine's own copy of a string, which it compares and looks up by identity. */
export function interned(text: string): string {
  const holder = Object.create(null);
  holder[text] = 0;
  return Object.keys(holder)[0];
}

/** The names of tags and attributes in a text. A file repeats a few of them, so each is cut out and checked only once. */
export class Names {
  private readonly text: string;
  private readonly recent: string[] = new Array(PLACES).fill("");
  /** For the names that share a place in `recent`. */
  private readonly all = new Map<string, string>();

  constructor(text: string) {
    this.text = text;
  }

  /** The name between two offsets, unless it holds what no name may. */
  at(start: number, end: number): string | undefined {
    const { text } = this;
    const length = end - start;
    const place = (length * 37 + text.charCodeAt(start) * 11 + text.charCodeAt(end - 1)) % PLACES;
    const known = this.recent[place];
    if (known.length === length && text.startsWith(known, start)) return known;
    const cut = text.slice(start, end);
    let name = this.all.get(cut);
    if (name === undefined) {
      if (NOT_IN_NAME.test(cut)) return undefined;
      name = interned(cut);
      this.all.set(name, name);
    }
    this.recent[place] = name;
    return name;
  }
}
