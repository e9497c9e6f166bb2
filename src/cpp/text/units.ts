import type { Node } from "web-tree-sitter";
import { addTo } from "../../model/collections.ts";
import type { Located } from "../../model/description.ts";
import { type Macro, stripDirectives } from "./directives.ts";
import { blank } from "./lexical.ts";
import { type Expanded, expandMacros } from "./macros.ts";
import { cheapest, isHeader, type Source, type Sources } from "./sources.ts";

export type { Node };

/** Gives the syntax tree of some C++, or nothing if that takes too much work. */
export type Parse = (code: string) => Node | undefined;

/** A parsed file. */
export interface Unit extends Expanded {
  readonly source: Source;
  readonly root?: Node;
  /** How many ways there are through its `#if`s. */
  readonly ways: number;
}

export function locate({ source, originOf }: Unit, node: Node): Located {
  return { file: source.file, offset: originOf(node.startIndex) };
}

/** The same as `node.text`, which is slow for a large node. */
export function codeOf({ unit, node }: { readonly unit: Unit; readonly node: Node }): string {
  return unit.code.slice(node.startIndex, node.endIndex);
}

/** Words of Qt that the grammar does not know. */
const QT = /\b(?:(?:Q_SIGNALS|signals)\s*:(?!:)|(?:Q_SLOTS|slots)(?=\s*:(?!:))|Q_EMIT\b|emit(?= +\w))/g;

/** Preprocesses and parses each file by itself. The macros of `library` outrank all others. */
export function parseUnits(
  files: readonly Source[],
  library: Source,
  sources: Sources,
  way: number,
  parse: Parse,
): Unit[] {
  const stripped = [...files, library].map((source) => ({ source, ...stripDirectives(source.file.text, way) }));
  const byName = new Map<string, { home: Source; macro: Macro }[]>();
  for (const { source, macros } of stripped)
    for (const macro of macros) addTo(byName, macro.name, { home: source, macro });

  function findMacro(user: Source, name: string, offset: number): Macro | undefined {
    const usable = byName.get(name)?.filter(({ home, macro }) => {
      if (home === user) return macro.from <= offset && offset < macro.until;
      // A header may come in by a way that we cannot see. Only a plain word would be too risky to expand then.
      const isSeen =
        home === library || sources.seenFrom(user).has(home) || (isHeader(home) && /^[A-Z\d]+_/.test(name));
      return isSeen && macro.until === Infinity;
    });
    // Within one file, a macro that is defined again replaces the old one.
    const cost = ({ home }: { home: Source }) => (home === library ? -1 : sources.remoteness(user, home));
    return usable && cheapest(usable, cost).at(-1)?.macro;
  }

  return stripped.map(({ source, code, ways }) => {
    const plain = code.replace(QT, ({ length }) => blank(length));
    const expanded = expandMacros(plain, (name, offset) => findMacro(source, name, offset));
    return { ...expanded, source, ways, root: parse(expanded.code) };
  });
}
