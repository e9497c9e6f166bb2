import { Layout, referencedKey, Scope } from "../../../src/blackboard/scope.ts";
import type { Taken } from "../../../src/compile/warnings/port-text.ts";
import { isScript } from "../../../src/define/definition.ts";
import type { Outline, OutlineNode, OutlinePort } from "../../../src/observe/outline.ts";
import { namesIn } from "../../../src/script/parser.ts";

/** One use of a blackboard entry by a node. */
export interface Mention {
  /** The port or the pre- or post-condition. */
  readonly port: string;
  /** The key as it is written there. */
  readonly written: string;
  readonly isInScript: boolean;
  /** The entry that it reaches, after all remapping. */
  readonly scope: string;
  readonly key: string;
}

/** C++ programs and older recordings do not say what a port takes. Then it goes by the names that built-in nodes use. */
const BY_NAME = new Map<string, Taken>([
  ...["code", "if", "scores"].map((name) => [name, "script"] as const),
  ...["entry", "key", "output_key"].map((name) => [name, "name"] as const),
]);

function keysIn(port: string, text: string, takes: Taken | undefined): { written: string; isInScript: boolean }[] {
  const key = isScript(port) ? undefined : referencedKey(text, port);
  if (key !== undefined) return [{ written: key, isInScript: false }];
  const taken = isScript(port) ? "script" : (takes ?? BY_NAME.get(port));
  if (taken === "script") {
    return [...new Set(namesIn(text).map(({ name }) => name))].map((written) => ({ written, isInScript: true }));
  }
  return taken !== undefined && text.trim() !== "" ? [{ written: text.trim(), isInScript: false }] : [];
}

/** Which entries the nodes of an outline use. It works on the outline alone, since a recording has no more. */
export class Mentions {
  private readonly outline: Outline;
  /** By `uid`: the blackboard that the node's ports see. */
  private readonly scopes: Scope[] = [new Layout().root];
  private readonly paths = new Map([[this.scopes[0], ""]]);
  private readonly ports: ReadonlyMap<string, readonly OutlinePort[]>;
  private readonly found: Mention[][] = [];

  constructor(outline: Outline) {
    this.outline = outline;
    this.ports = new Map(outline.models.map(({ id, ports }) => [id, ports]));
    for (const node of outline.nodes) {
      const outer = this.scopes[node.parent];
      const parent: OutlineNode | undefined = outline.nodes[node.parent - 1];
      this.scopes[node.uid] = parent && parent.scope !== node.scope ? this.open(outer, parent, node.scope) : outer;
    }
  }

  of(uid: number): readonly Mention[] {
    this.found[uid] ??= this.find(this.outline.nodes[uid - 1]);
    return this.found[uid];
  }

  /** The nodes that use an entry which is called `key` anywhere, under whatever name they know it. */
  usersOf(key: string): number[] {
    const bare = (name: string) => name.replace(/^@/, "").toLowerCase();
    const wanted = bare(key);
    const addressOf = ({ scope, key }: Mention) => `${scope}\0${key}`;
    const uids = this.outline.nodes.map(({ uid }) => uid);
    const isNamed = ({ written, scope, key: own }: Mention) =>
      key.startsWith("@") ? scope === "" && bare(own) === wanted : bare(written) === wanted || bare(own) === wanted;
    const addresses = new Set(uids.flatMap((uid) => this.of(uid).filter(isNamed).map(addressOf)));
    return uids.filter((uid) => this.of(uid).some((mention) => addresses.has(addressOf(mention))));
  }

  private open(outer: Scope, { attributes }: OutlineNode, path: string): Scope {
    const shares = attributes.some(([name, text]) => name === "_autoremap" && /^(true|1)$/i.test(text));
    const scope = new Scope(outer.layout, outer, "", shares);
    this.paths.set(scope, path);
    for (const [name, text] of attributes) {
      const key = referencedKey(text, name);
      if (key === undefined) scope.define(name);
      else scope.remap(name, key);
    }
    return scope;
  }

  private find({ uid, id, category, attributes, entries = [] }: OutlineNode): Mention[] {
    const declared = category === "SubTree" ? undefined : this.ports.get(id);
    const spelt = attributes.flatMap(([port, text]) =>
      keysIn(port, text, declared?.find(({ name }) => name === port)?.takes).map((mention) => {
        const { scope, key } = this.scopes[uid].locate(mention.written);
        const known = mention.isInScript ? undefined : entries.find((entry) => entry.port === port);
        return { port, scope: this.paths.get(scope) ?? "", key, ...known, ...mention };
      }),
    );
    // A port's default may name an entry too.
    const unspelt = entries.filter((entry) => !spelt.some(({ port }) => port === entry.port));
    return [...spelt, ...unspelt.map((entry) => ({ ...entry, written: entry.key, isInScript: false }))];
  }
}
