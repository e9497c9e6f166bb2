import { isAtLeast, type Target } from "./target.ts";

/** A target that is a release of BehaviorTree.CPP. */
export type CppTarget = Exclude<Target, "tickwood">;

/** How one release of BehaviorTree.CPP loads a file. Its nodes are in release-nodes.ts, its types in release-types.ts. */
export interface Release {
  readonly target: CppTarget;
  /** As messages call it. */
  readonly name: string;
  /** The format in which it reads every file, whatever that declares. */
  readonly format: 3 | 4;
  /** How many elements may stand within each other, `<root>` included. */
  readonly maxNesting: number;
  /** A tree needs an ID unless it is all that its file holds, and no ID of a tree may be a node's. */
  readonly checksTreeIds: boolean;
  /** Tags, IDs of trees and ports of subtrees must pass `isTypeName` or `isPortName`. */
  readonly checksNames: boolean;
  /** What says how many children `<Action ID="X">` takes: the tag, or the type. By the tag, `<X>` may have any if it is a leaf. */
  readonly countsChildrenBy: "tag" | "type";
  /** The controls that it refuses with no child, where that is not all. */
  readonly neverEmpty?: readonly string[];
  /** Under a ReactiveSequence it refuses the form `<Action ID="X">`, and a second AsyncSequence. */
  readonly checksReactiveSequence: boolean;
  /** A reactive control throws when a second child of it is RUNNING. */
  readonly throwsOnSecondRunning: boolean;
  /** It refuses two SubTrees of one `name` in a tree. */
  readonly namesSubtreesApart: boolean;
  /** A SubTree gets the defaults of its model, and must be given the ports that have none. */
  readonly readsSubtreeModels: boolean;
  /** It converts each literal when it loads the tree, and not only when a node reads it. */
  readonly convertsAtLoad: boolean;
  /** A number that is given to a SubTree has a type, as `literalType` tells. */
  readonly typesSubtreeLiterals: boolean;
  /** It has `@key`, and looks through remapping for an entry's type. So any port may read a parent's text. */
  readonly seesOuterEntries: boolean;
  /** An input may take a pointer to another class, if the program has registered that cast. */
  readonly castsPointers: boolean;
}

/** The rules of a release. */
export function releaseOf(target: CppTarget): Release {
  const since = (release: CppTarget) => isAtLeast(target, release);
  const isOld = !since("btcpp-4.5");
  const neverEmpty = isOld ? ["SequenceStar"] : ["SequenceWithMemory", "ReactiveSequence"];
  return {
    target,
    name: `BehaviorTree.CPP ${target.slice("btcpp-".length)}`,
    format: isOld ? 3 : 4,
    maxNesting: since("btcpp-4.9") ? 258 : since("btcpp-4.7") ? 499 : 99,
    checksTreeIds: since("btcpp-4.6"),
    checksNames: since("btcpp-4.8"),
    countsChildrenBy: since("btcpp-4.7") ? "type" : "tag",
    neverEmpty: since("btcpp-4.6") ? undefined : ["Sequence", "Fallback", ...neverEmpty],
    checksReactiveSequence: since("btcpp-4.7"),
    throwsOnSecondRunning: target === "btcpp-4.5",
    namesSubtreesApart: since("btcpp-4.8"),
    readsSubtreeModels: !isOld,
    convertsAtLoad: !isOld,
    typesSubtreeLiterals: since("btcpp-4.9"),
    seesOuterEntries: since("btcpp-4.6"),
    castsPointers: since("btcpp-4.9"),
  };
}

/** The rules of a target, unless that is Tickwood. */
export function releaseFor(target: Target = "tickwood"): Release | undefined {
  return target === "tickwood" ? undefined : releaseOf(target);
}

const FORBIDDEN = /[\0- \x7f<>&"'/\\:*?|.]/;

/** Whether every release takes this as a tag, or as the ID of a tree. */
export function isTypeName(name: string): boolean {
  return !FORBIDDEN.test(name) && name !== "Root" && name !== "root";
}

/** Whether every release takes this for a port in the model of a subtree. */
export function isPortName(name: string): boolean {
  return /^\D/.test(name) && !FORBIDDEN.test(name) && name !== "name" && name !== "ID";
}

/** Whether a release takes an attribute of a node for a port. It passes over the others, unless they are its own. */
export function readsAsPort({ target, format, checksNames }: Release, name: string): boolean {
  if (name === "name" || name === "ID") return false;
  if (format === 3) return name !== "_description";
  if (name === "_autoremap") return !isAtLeast(target, "btcpp-4.7");
  return /^[a-z]/i.test(name) && !(checksNames && FORBIDDEN.test(name));
}

/** The key between the braces of a value, as a release finds it. */
export function bracedKey({ format }: Release, value: string): string | undefined {
  if (!value.includes("{")) return undefined;
  return (format === 3 ? /^\$?\{(.+)\}$/s : /^ *\{(.+)\} *$/s).exec(value)?.[1];
}

/** The key that a port's value names in a release, or nothing for a literal. */
export function keyOfPort(release: Release, name: string, value: string): string | undefined {
  return value === "=" || (value === "{=}" && release.format === 4) ? name : bracedKey(release, value);
}
