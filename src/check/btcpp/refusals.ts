import { Problems } from "../../compile/problems.ts";
import type { NodeRecord } from "../../engine/node-record.ts";
import type { Attribute, Located } from "../../model/description.ts";
import type { Release } from "../../model/release.ts";
import type { XmlElement } from "../../xml/parse.ts";
import type { Registry } from "./registry.ts";

/** A node of a `WrittenTree`. */
export type WrittenNode = { readonly description: XmlElement } & NodeRecord;

/** Collects what a release refuses, or always throws on. Each message names the release between problem and fix. */
export class Refusals {
  readonly release: Release;
  readonly registry: Registry;
  /** The entries and enums that the program provides. */
  readonly given: ReadonlySet<string>;
  readonly problems = new Problems();
  /** The types of node that were reported as not registered. */
  readonly absent = new Set<string>();

  constructor(release: Release, registry: Registry, given: ReadonlySet<string>) {
    this.given = given;
    this.release = release;
    this.registry = registry;
  }

  /** Whether the program may or may not have a type of node. */
  isUnsure(id: string): boolean {
    return !this.absent.has(id) && !this.registry.has(id);
  }

  inFile(code: string, at: Located, problem: string, fix: string): void {
    this.problems.add("error", code, at, () => `${problem}. ${this.release.name} refuses that. ${fix}`);
  }

  /** `explain` gives the problem, which goes on from "<Type> at path", and the fix. */
  atLoad(code: string, node: NodeRecord, attribute: Attribute | undefined, explain: () => [string, string]): void {
    const verdict = `. ${this.release.name} refuses that. `;
    this.problems.atNode("error", code, node, attribute, () => explain().join(verdict));
  }

  /** The tree loads, but each tick of this node throws. */
  atTick(node: NodeRecord, attribute: Attribute | undefined, explain: () => [string, string]): void {
    const verdict = `, so ${this.release.name} throws when it ticks this node. `;
    this.problems.atNode("error", "always-throws", node, attribute, () => explain().join(verdict));
  }
}
