import { oncePer } from "../../model/collections.ts";
import { attempt, type Diagnostic } from "../../model/diagnostic.ts";
import type { SourceFile, SourcePosition } from "../../model/source.ts";
import { attributeOf, parseXml, type XmlElement } from "../../xml/parse.ts";

/** Something that a command reports, with what a baseline knows it by. */
export interface Finding {
  readonly diagnostic: Diagnostic;
  /** Where it is shown. A problem with a whole file stands at its start. */
  readonly place: SourcePosition;
  /** The file under which a baseline lists it. */
  readonly owner: string;
  /** What it is about, without lines, paths or wording. One that has no key can never be in a baseline. */
  readonly key: string | undefined;
  /** Lines that go below its message. */
  readonly details: readonly string[];
}

/** These findings say that something was not checked. In a baseline, they would switch the check off. */
const ALWAYS_NEW = ["unreadable-file", "bad-project"];

const rootOf = oncePer((source: SourceFile) => attempt([], () => parseXml(source)));

/** The tree, the node's type and the attribute at which a diagnostic points. */
function namesAt({ source, line = 0, column = 0 }: Diagnostic): string[] {
  if (source === undefined) return [];

  const isReached = ({ offset }: { readonly offset: number }): boolean => {
    const start = source.position(offset);
    return (start.line - line || start.column - column) <= 0;
  };
  const chain: XmlElement[] = [];
  for (let element = rootOf(source); element; element = element.children.findLast(isReached)) chain.push(element);
  const types = [chain[1], chain.at(-1)].map((element) => element && (attributeOf(element, "ID") ?? element.tag));
  return [...types, chain.at(-1)?.attributes.findLast(isReached)?.name].filter((name) => name !== undefined);
}

/** One node may have several findings of a code, as for each key that it does not pass. They quote what they are about. */
function quotedIn(message: string): string[] {
  const [problem] = message.split(/[.?] (?=[A-Z])/);
  return /"([^"]+)"/.exec(problem.replace(/\s+/g, " "))?.slice(1) ?? [];
}

export function placeOf({ file, line = 1, column = 1 }: Diagnostic, owner: string): SourcePosition {
  return { file: file ?? owner, line, column };
}

/** A diagnostic that came of reading `file`. */
export function findingOf(diagnostic: Diagnostic, file: string): Finding {
  const { severity, code, message } = diagnostic;
  const place = placeOf(diagnostic, file);
  return {
    diagnostic,
    place,
    owner: place.file,
    details: [],
    // Few runs ask for it, and it parses the file once more.
    get key() {
      if (ALWAYS_NEW.includes(code)) return undefined;
      const names = new Set([...namesAt(diagnostic), ...quotedIn(message)]);
      return [`${severity} ${code}`, ...names].join(" | ");
    },
  };
}
