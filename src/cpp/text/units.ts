import type { Node } from "web-tree-sitter";
import type { Located } from "../../model/description.ts";
import { type Macro, stripDirectives } from "./directives.ts";
import { type Expanded, expandMacros } from "./macros.ts";
import { addTo, cheapest, type Source, type Sources } from "./sources.ts";

export type { Node };

/** Gives the syntax tree of some C++, or nothing if that takes too much work. */
export type Parse = (code: string) => Node | undefined;

/** A parsed file. */
export interface Unit extends Expanded {
  readonly source: Source;
  readonly root?: Node;
}

export function locate({ source, originOf }: Unit, node: Node): Located {
  return { file: source.file, offset: originOf(node.startIndex) };
}

/** Words of Qt and of compilers that the grammar does not know. */
const DIALECT = /\b(?:(?:Q_SIGNALS|signals)\s*:(?!:)|(?:Q_SLOTS|slots)(?=\s*:(?!:))|Q_EMIT\b|emit(?= +\w))/g;

/** Preprocesses and parses each file by itself. The macros of `library` outrank all others. */
export function parseUnits(files: readonly Source[], library: Source, sources: Sources, parse: Parse): Unit[] {
  const stripped = [...files, library].map((source) => ({ source, ...stripDirectives(source.file.text) }));
  const byName = new Map<string, { source: Source; macro: Macro }[]>();
  for (const { source, macros } of stripped) for (const macro of macros) addTo(byName, macro.name, { source, macro });

  return stripped.map(({ source, code }) => {
    const find = (name: string, offset: number) => {
      const usable = byName.get(name)?.filter(({ source: home, macro }) => {
        if (home === source) return macro.from <= offset && offset < macro.until;
        return macro.until === Infinity && (home === library || sources.seenFrom(source).has(home));
      });
      return (
        usable &&
        cheapest(usable, (it) => (it.source === library ? -1 : sources.remoteness(source, it.source)))[0]?.macro
      );
    };
    const expanded = expandMacros(
      code.replace(DIALECT, (word) => " ".repeat(word.length)),
      find,
    );
    return { ...expanded, source, root: parse(expanded.code) };
  });
}
