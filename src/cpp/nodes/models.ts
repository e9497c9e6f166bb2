import type { NodeModel } from "../../model/description.ts";
import { type Diagnostic, diagnostic } from "../../model/diagnostic.ts";
import { formatPosition } from "../../model/source.ts";
import { located, type Place } from "../evaluate/values.ts";
import { addTo, cheapest } from "../text/sources.ts";
import type { Registration } from "./factory.ts";
import { portsIn } from "./ports.ts";

const LONGEST_QUOTE = 60;

function quote({ node }: Place): string {
  const code = node.text.replace(/\s+/g, " ");
  return code.length > LONGEST_QUOTE ? `${code.slice(0, LONGEST_QUOTE)}…` : code;
}

function modelOf(
  { id, nature: { category, kind, doubt }, ports: given, at }: Registration,
  warnings: Diagnostic[],
): NodeModel {
  const { ports, gaps } = portsIn(given, at);
  if (doubt)
    warnings.push(diagnostic("warning", "cpp-unknown-kind", located(at), `The kind of ${id} is not known: ${doubt}`));
  else if (gaps.length > 0) {
    const message = `${id} may have more ports: cannot work out "${quote(gaps[0])}". Add the folder that defines it, or name the ports with constants.`;
    warnings.push(diagnostic("warning", "cpp-unknown-ports", located(gaps[0]), message));
  }
  return { id, category, kind, hasUnknownPorts: gaps.length > 0 || undefined, ports, ...located(at) };
}

/** Descriptions and the order of ports make no difference to a tree. */
function signature({ category, kind, ports }: NodeModel): string {
  return [
    category,
    kind,
    ...ports.map((port) => [port.name, port.direction, port.type, port.default].join()).sort(),
  ].join("\n");
}

/** A model that allows what any of these allows, and promises only what they all do. */
function merge(models: readonly NodeModel[]): NodeModel {
  const [first] = models;
  const byName = new Map<string, NodeModel["ports"][number][]>();
  for (const { ports } of models) for (const port of ports) addTo(byName, port.name, port);
  const ports = [...byName.values()].map((all) => ({
    ...all[0],
    direction: all.every(({ direction }) => direction === all[0].direction) ? all[0].direction : ("inout" as const),
    type: all.every(({ type }) => type === all[0].type) ? all[0].type : undefined,
    // A port that one of them lacks cannot be required.
    default: all.find((port) => port.default !== undefined)?.default,
  }));
  const kind = models.every((model) => model.kind === first.kind) ? first.kind : undefined;
  return { ...first, kind, ports, hasUnknownPorts: models.some((model) => model.hasUnknownPorts) || undefined };
}

/** One model for each ID, in the order of the IDs. */
export function modelsOf(registrations: readonly Registration[], warnings: Diagnostic[]): NodeModel[] {
  const byId = new Map<string, Registration[]>();
  for (const registration of registrations) addTo(byId, registration.id, registration);
  return [...byId.keys()].sort().map((id) => {
    const counted = cheapest(byId.get(id) as Registration[], ({ at }) => at.unit.source.rank);
    const models = counted.map((registration) => modelOf(registration, warnings));
    const [first] = models;
    const other = models.find((model) => signature(model) !== signature(first));
    if (other && first.file) {
      const where = formatPosition(first.file.position(first.offset ?? 0));
      const message = `${id} is also registered at ${where}, with other ports or as another kind. The model allows both. To get one of them, name only the folders of its program.`;
      warnings.push(diagnostic("warning", "cpp-registered-twice", other, message));
    }
    return merge(models);
  });
}
