import { list, type Port, text, unknown } from "../evaluate/values.ts";
import type { Registration } from "./factory.ts";
import { flatten } from "./ports.ts";

/** An entry in a node manifest of AutoAPMS, which gives an exported class an ID. */
export interface ManifestEntry {
  readonly id: string;
  readonly className: string;
  /** A further name for a port. It may end in a description in brackets. */
  readonly aliases: ReadonlyMap<string, string>;
  readonly defaults: ReadonlyMap<string, string>;
}

/** The node that an entry makes of the class that was exported. */
export function applyEntry({ id, aliases, defaults }: ManifestEntry, exported: Registration): Registration {
  const { ports, gaps } = flatten(exported.ports, exported.at);
  const all = ports.flatMap((port): Port[] => {
    const [, alias, description] = /^\s*(\w+)\s*(?:\((.*)\))?/s.exec(aliases.get(port.name) ?? "") ?? [];
    const given = defaults.get(port.name) ?? defaults.get(alias);
    const original = given === undefined ? port : { ...port, fallback: text(given) };
    return alias ? [original, { ...original, name: alias, description: description ?? port.description }] : [original];
  });
  return { ...exported, id, ports: list([...all, ...gaps.map(unknown)]) };
}
