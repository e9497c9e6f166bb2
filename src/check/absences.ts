import type { NodeDescription } from "../model/description.ts";
import { type Diagnostic, demote } from "../model/diagnostic.ts";
import { listOf } from "../model/suggest.ts";

/** A type of node, or a tree, that files use and that nothing provides. */
interface Absent {
  readonly id: string;
  readonly isTree: boolean;
  /** Its ID is one slip away from one that is there. */
  readonly isNearMiss: boolean;
  readonly files: Set<string | undefined>;
}

/** More unknown types than this point to a missing library. A name that is in more files than this is not a misspelling. */
const FEW = 3;

const spotOf = (code: string, { file, line, column }: Partial<Diagnostic>) => `${code} ${file}:${line}:${column}`;
const isCommon = ({ files }: Absent) => files.size > FEW;

function explain(absent: readonly Absent[]): string {
  const ids = absent.map(({ id }) => id);
  return absent[0].isTree
    ? `No file has these trees, which many run: ${listOf(ids)}. If they come with a library, give its folder with --with.`
    : `Nothing that was read registers these ${ids.length} types of node, so their ports are not checked: ${listOf(ids)}. If a library does, give its C++ with --cpp, or a file of its models with --with.`;
}

/** Collects what the files of a C++ program lack, so that a library which was not given is named once. */
export class Absences {
  private readonly byId = new Map<string, Absent>();
  private readonly bySpot = new Map<string, Absent>();

  /** Notes a node at which `unknown-node` or `missing-subtree` may be reported. */
  note({ id, category, file, offset = 0 }: NodeDescription, isNearMiss: () => boolean): void {
    const isTree = category === "SubTree";
    const code = isTree ? "missing-subtree" : "unknown-node";
    const absent = this.byId.get(`${code} ${id}`) ?? { id, isTree, isNearMiss: isNearMiss(), files: new Set() };
    absent.files.add(file?.name);
    this.byId.set(`${code} ${id}`, absent);
    this.bySpot.set(spotOf(code, file?.position(offset) ?? {}), absent);
  }

  /** Replaces the findings on a library by one warning for its nodes, and one for its trees. */
  fold<Result extends { readonly diagnostics: readonly Diagnostic[] }>(results: Result[]): Result[] {
    const meant = [...this.byId.values()].filter((absent) => !absent.isNearMiss || isCommon(absent));
    const [types, trees] = [meant.filter(({ isTree }) => !isTree), meant.filter(({ isTree }) => isTree)];
    if (types.length <= FEW) return results;
    // A tree that only a few files miss is their fault, unless others show that the library has trees too.
    const folded = new Set(trees.some(isCommon) ? meant : types);
    const unsaid = new Set([types, trees]);
    function replace(found: Diagnostic, absent: Absent | undefined): Diagnostic | [] {
      if (absent === undefined || !folded.has(absent)) return found;
      const all = absent.isTree ? trees : types;
      return unsaid.delete(all) ? Object.assign(demote(found), { message: explain(all) }) : [];
    }
    return results.map((result) => ({
      ...result,
      diagnostics: result.diagnostics.flatMap((found) => replace(found, this.bySpot.get(spotOf(found.code, found)))),
    }));
  }
}
