// A subtree's path holds the names of all subtrees around it, and each of its nodes and writes repeats that path.
// So a long one is stored once, as the path around it and the rest, and elsewhere as the number of that row.

import { addTo } from "../model/collections.ts";
import type { Outline, OutlineNode } from "./outline.ts";
import { refuseLongPaths, scopedName } from "./scoped-names.ts";

export type StoredScope = string | number;
export type ScopeRow = readonly [outer: StoredScope, rest: string];

/** An outline whose long scopes are numbers of rows in `scopes`. */
export interface StoredOutline extends Omit<Outline, "nodes"> {
  readonly nodes: readonly object[];
  readonly scopes?: readonly ScopeRow[];
}

const LONGEST_PLAIN = 256;
/** Of all paths together, each of which is read once. */
const MOST_CHARACTERS = 2 ** 30;

/** V8 hashes a very long text by its length alone, which siblings share. */
const hashOf = (scope: string) => scope.length + scope.slice(-LONGEST_PLAIN / 2);

export class ScopeTable {
  readonly rows: ScopeRow[] = [];
  private readonly paths: string[] = [];
  /** The numbers of the rows by their paths' hashes. A reader has no need of it. */
  private readonly numbers = new Map<string, number[]>();
  private hashed = 0;

  constructor(rows: readonly ScopeRow[] = []) {
    for (const row of rows) this.push(row);
  }

  /** The number of a scope that has a row, and any other as it is. */
  shorten(scope: string): StoredScope {
    if (scope.length <= LONGEST_PLAIN) return scope;
    const { paths, numbers } = this;
    for (; this.hashed < paths.length; this.hashed++) {
      const hash = hashOf(paths[this.hashed]);
      addTo(numbers, hash, this.hashed);
    }
    return numbers.get(hashOf(scope))?.find((number) => paths[number] === scope) ?? scope;
  }

  /** As `shorten`, but a long scope that has no row gets one. */
  add(scope: string): StoredScope {
    const known = this.shorten(scope);
    if (typeof known === "number" || scope.length <= LONGEST_PLAIN) return known;
    const cut = scope.lastIndexOf("/");
    this.rows.push(cut > 0 ? [this.shorten(scope.slice(0, cut)), scope.slice(cut + 1)] : ["", scope]);
    return this.paths.push(scope) - 1;
  }

  expand(stored: StoredScope): string {
    const scope = typeof stored === "number" ? this.paths[stored] : stored;
    if (typeof scope !== "string") throw new Error("A scope is neither a text nor the number of one.");
    return scope;
  }

  /** A write event or an entry, as it is stored. */
  shortenIn<T extends object>(data: T): object {
    const { scope } = data as { scope?: string };
    return scope === undefined || scope.length <= LONGEST_PLAIN ? data : { ...data, scope: this.shorten(scope) };
  }

  expandIn<T>(data: T): T {
    const { scope } = data as { scope?: StoredScope };
    return typeof scope === "number" ? { ...data, scope: this.expand(scope) } : data;
  }

  private push(row: ScopeRow): void {
    const [outer, rest] = row;
    if (typeof rest !== "string") throw new Error("A row of the scopes has no text.");
    this.paths.push(scopedName(this.expand(outer), rest));
    this.rows.push(row);
  }
}

/** Also gives the table, for the events that follow the outline. */
export function storeOutline(outline: Outline): [StoredOutline, ScopeTable] {
  refuseLongPaths(outline, "A recording", MOST_CHARACTERS);
  const table = new ScopeTable();
  for (const { scope } of outline.nodes) table.add(scope);
  if (table.rows.length === 0) return [outline, table];
  const nodes = outline.nodes.map((node) =>
    table.shortenIn({ ...node, entries: node.entries?.map((entry) => table.shortenIn(entry)) }),
  );
  return [{ ...outline, nodes, scopes: table.rows }, table];
}

export function restoreOutline({ scopes, ...outline }: StoredOutline): [Outline, ScopeTable] {
  const table = new ScopeTable(scopes);
  if (scopes === undefined) return [outline as Outline, table];
  const nodes = (outline.nodes as OutlineNode[]).map((node) =>
    table.expandIn({ ...node, entries: node.entries?.map((entry) => table.expandIn(entry)) }),
  );
  return [{ ...outline, nodes }, table];
}
