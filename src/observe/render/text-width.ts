// A layout is made where there are no fonts to ask, so widths are estimated: in ems, a little above Arial's.
const WIDTHS: readonly (readonly [RegExp, number])[] = [
  [/[ijl'|]/, 0.25],
  [/[ ft.,:;!/\\I[\]]/, 0.3],
  [/[r(){}"*`-]/, 0.36],
  [/[cksvxyzJ]/, 0.52],
  [/[mMW%@…]/, 0.92],
  [/[wCDGHNOQRU]/, 0.76],
  [/[A-Z&]/, 0.68],
];
const ASCII = Array.from({ length: 128 }, (_, code) => lookUp(String.fromCharCode(code)));
const FIRST_WIDE = 0x1100;

function lookUp(character: string): number {
  return WIDTHS.find(([pattern]) => pattern.test(character))?.[1] ?? 0.58;
}

function emsOf(character: string): number {
  const code = character.codePointAt(0) as number;
  return ASCII[code] ?? (code < FIRST_WIDE ? 0.66 : 1.05);
}

/** A line of text and its width in pixels. */
export interface Fitted {
  readonly text: string;
  readonly width: number;
}

/** `text` in a font of `size` pixels, cut short with an ellipsis if it is wider than `most`. */
export function fitText(text: string, size: number, most: number): Fitted {
  const ellipsis = emsOf("…") * size;
  let width = 0;
  let length = 0;
  let kept = 0;
  for (const character of text) {
    width += emsOf(character) * size;
    length += character.length;
    if (width > most) return { text: `${text.slice(0, kept)}…`, width: most };
    if (width + ellipsis <= most) kept = length;
  }
  return { text, width };
}
