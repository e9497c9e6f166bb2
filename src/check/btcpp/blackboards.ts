import type { NodeRecord } from "../../engine/node-record.ts";
import type { Release } from "../../model/release.ts";
import { areOtherTypes } from "../../model/release-types.ts";

/** What made an entry. The first to name it gives it its type, or leaves it without one for good. */
export interface Origin {
  readonly node: NodeRecord;
  readonly port: string;
  readonly type: string | undefined;
  /** The type as its model spells it. */
  readonly typeName: string | undefined;
  readonly literal?: string;
}

const clash = (a: Origin, b: Origin) => a.type !== undefined && b.type !== undefined && areOtherTypes(a.type, b.type);

/** The entries that one tree has while a release creates it. */
export class Blackboard {
  readonly remapped = new Map<string, string>();
  isSharing = false;
  private readonly release: Release;
  private readonly parent: Blackboard | undefined;
  private readonly root: Blackboard;
  private readonly entries = new Map<string, Origin>();

  constructor(release: Release, parent?: Blackboard) {
    this.release = release;
    this.parent = parent;
    this.root = parent?.root ?? this;
  }

  /** The blackboard that owns a key, and its name there. */
  locate(key: string): [Blackboard, string] {
    if (key[0] === "@" && this.release.seesOuterEntries) return this.root.locate(key.slice(1));
    const outer = this.entries.has(key) ? undefined : this.outerKey(key);
    return outer === undefined || this.parent === undefined ? [this, key] : this.parent.locate(outer);
  }

  find(key: string): Origin | undefined {
    const [owner, name] = this.locate(key);
    return owner.entries.get(name);
  }

  /** Makes the entry for a port or a literal. Returns the origin of one that is there already with another type. */
  declare(key: string, use: Origin): Origin | undefined {
    const known = this.release.seesOuterEntries ? this.find(key) : this.entries.get(key);
    // Any port can read text.
    if (known !== undefined) return known.type !== "string" && clash(known, use) ? known : undefined;
    const isRootKey = key[0] === "@" && this.release.seesOuterEntries;
    const made = isRootKey ? this.root.create(key.slice(1), use) : this.create(key, use);
    return clash(made, use) ? made : undefined;
  }

  private outerKey(key: string): string | undefined {
    const isShared = this.isSharing && (key[0] !== "_" || this.release.format === 3);
    return this.remapped.get(key) ?? (isShared ? key : undefined);
  }

  /** Unlike `locate`, this takes an `@` in a remapping for a letter, as the engine does. */
  private create(key: string, use: Origin): Origin {
    const known = this.entries.get(key);
    if (known !== undefined) return known;
    const outer = this.outerKey(key);
    const entry = outer === undefined || this.parent === undefined ? use : this.parent.create(outer, use);
    if (outer === undefined || !this.release.seesOuterEntries) this.entries.set(key, entry);
    return entry;
  }
}
