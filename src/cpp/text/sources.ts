import { addTo } from "../../model/collections.ts";
import type { SourceFile } from "../../model/source.ts";

/** A file of C++. */
export interface Source {
  readonly file: SourceFile;
  /** Absolute, with `/` between its parts. */
  readonly path: string;
  /** Where two files disagree, the lower rank counts. A team's own code has 0. */
  readonly rank: number;
}

/** The items with the lowest cost, in their order. */
export function cheapest<Item>(items: readonly Item[], cost: (item: Item) => number): Item[] {
  const costs = items.map(cost);
  const least = costs.reduce((a, b) => Math.min(a, b), Infinity);
  return items.filter((_, index) => costs[index] === least);
}

export function isHeader({ path }: Source): boolean {
  return !/\.(cpp|cc|cxx|c\+\+)$/i.test(path);
}

const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);
const stem = ({ path }: Source) => baseName(path).replace(/\.[^.]*$/, "");

/** Between 0 and 1, and less for files that share more folders. */
function distance(from: Source, to: Source): number {
  const theirs = to.path.split("/");
  const shared = from.path.split("/").findIndex((part, index) => part !== theirs[index]);
  return shared < 0 ? 0 : 1 / (2 + shared);
}

/** Which file sees which. There are no include paths, so an `#include` means the nearest file that ends like it. */
export class Sources {
  private readonly byName = new Map<string, Source[]>();
  private readonly included = new Map<Source, Source[]>();
  private readonly seen = new Map<Source, Set<Source>>();
  private readonly all: readonly Source[];

  constructor(all: readonly Source[]) {
    this.all = all;
    for (const source of all) addTo(this.byName, baseName(source.path), source);
    for (const source of all) {
      const includes = Array.from(source.file.text.matchAll(/^[ \t]*#[ \t]*include\s*["<]([^">\n]+)/gm));
      this.included.set(
        source,
        includes.flatMap(([, name]) => this.find(name, source)),
      );
    }
  }

  private find(name: string, from: Source): Source[] {
    const ending = `/${name.replaceAll("\\", "/").replace(/^(.*\.\/)+/, "")}`;
    const fitting = this.byName.get(baseName(ending))?.filter((to) => to !== from && to.path.endsWith(ending)) ?? [];
    return cheapest(fitting, (to) => distance(from, to) + to.path.length / 1e9).slice(0, 1);
  }

  /** The file, and all that it includes, however indirectly. */
  seenFrom(source: Source): ReadonlySet<Source> {
    let seen = this.seen.get(source);
    if (seen) return seen;
    seen = new Set([source]);
    for (const file of seen) for (const next of this.included.get(file) ?? []) seen.add(next);
    this.seen.set(source, seen);
    return seen;
  }

  /** Lower for the file that `from` more likely means, where several declare one name. */
  remoteness(from: Source, to: Source): number {
    return distance(from, to) + (this.seenFrom(from).has(to) ? 0 : 1 + to.rank);
  }

  /** The files that match or include one that does, what they include, and the code behind those headers. */
  around(pattern: RegExp): Source[] {
    const includers = new Map<Source, Source[]>();
    for (const [source, headers] of this.included) for (const header of headers) addTo(includers, header, source);
    const needed = new Set(this.all.filter(({ file }) => pattern.test(file.text)));
    for (const source of needed) for (const includer of includers.get(source) ?? []) needed.add(includer);
    for (const source of needed) {
      for (const header of this.included.get(source) ?? []) needed.add(header);
      for (const includer of includers.get(source) ?? []) if (stem(includer) === stem(source)) needed.add(includer);
    }
    return this.all.filter((source) => needed.has(source));
  }
}
