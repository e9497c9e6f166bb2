import type { CodeModel } from "../../model/code-model.ts";
import { addTo, groupBy } from "../../model/collections.ts";
import type { NodeModel } from "../../model/description.ts";
import { type Diagnostic, diagnostic } from "../../model/diagnostic.ts";
import { formatPosition } from "../../model/source.ts";
import { located } from "../evaluate/values.ts";
import { cheapest } from "../text/sources.ts";
import type { Registration } from "./factory.ts";
import { flatten, portModel } from "./ports.ts";
import { quote, warning } from "./warnings.ts";

function modelOf({ id, nature, ports: given, at }: Registration, warnings: Diagnostic[]): CodeModel {
  const { category, kind, firstTick, doubt } = nature;
  const { ports, gaps } = flatten(given, at);
  if (doubt) {
    const what = gaps.length > 0 ? `The kind and some ports of ${id} are` : `The kind of ${id} is`;
    warnings.push(warning("cpp-unknown-kind", at, `${what} not known: ${doubt}`));
  } else if (gaps.length > 0) {
    const advice = "Add the folder that defines it, or name the ports with constants.";
    const message = `${id} may have more ports: cannot find the value of ${quote(gaps[0])}. ${advice}`;
    warnings.push(warning("cpp-unknown-ports", gaps[0], message));
  }
  return {
    id,
    category,
    kind,
    firstTick,
    hasUnknownPorts: gaps.length > 0 || undefined,
    ports: ports.map(portModel),
    ...located(at),
  };
}

/** Descriptions and the order of ports make no difference to a tree. */
function signature({ category, kind, ports }: NodeModel): string {
  const lines = ports.map((port) => [port.name, port.direction, port.type, port.default].join());
  return [category, kind, ...lines.sort()].join("\n");
}

function agreed<Item, Key extends keyof Item>(items: readonly Item[], key: Key): Item[Key] | undefined {
  return items.every((item) => item[key] === items[0][key]) ? items[0][key] : undefined;
}

/** A model that allows what any of these allows, and promises only what they all do. */
function merge(models: readonly CodeModel[]): CodeModel {
  const byName = groupBy(
    models.flatMap(({ ports }) => ports),
    ({ name }) => name,
  );
  const ports = [...byName.values()].map((all) => ({
    ...all[0],
    direction: agreed(all, "direction") ?? "inout",
    type: agreed(all, "type"),
    default: agreed(all, "default") ?? (all.some((port) => port.default !== undefined) ? "" : undefined),
  }));
  const hasUnknownPorts = models.some((model) => model.hasUnknownPorts) || undefined;
  return { ...models[0], kind: agreed(models, "kind"), firstTick: agreed(models, "firstTick"), ports, hasUnknownPorts };
}

function clashWarning([first, ...others]: readonly NodeModel[]): Diagnostic[] {
  const other = others.find((model) => signature(model) !== signature(first));
  if (other === undefined || first.file === undefined) return [];
  const where = formatPosition(first.file.position(first.offset ?? 0));
  const message =
    `${first.id} is also registered at ${where}, with other ports or as another kind. ` +
    "The model allows both. To get only one, name only the folders of its program.";
  return [diagnostic("warning", "cpp-registered-twice", other, message)];
}

/** One model for each ID, in the order of the IDs. `builds` has the registrations of each way through the `#if`s. */
export function modelsOf(builds: readonly (readonly Registration[])[], warnings: Diagnostic[]): NodeModel[] {
  const byId = new Map<string, { registration: Registration; way: number }[]>();
  for (const [way, all] of builds.entries()) for (const it of all) addTo(byId, it.id, { registration: it, way });
  return [...byId.keys()].sort().map((id) => {
    const byWay = new Map<number, NodeModel[]>();
    for (const { registration, way } of cheapest(byId.get(id) ?? [], (it) => it.registration.at.unit.source.rank)) {
      addTo(byWay, way, modelOf(registration, warnings));
    }
    for (const models of byWay.values()) warnings.push(...clashWarning(models));
    const merged = [...byWay.values()].map(merge);
    const model = merge(merged);
    if (model.kind === undefined && merged.every(({ kind }) => kind)) {
      const message = `The kind of ${id} is not known: it depends on an #if. Give each kind an ID of its own.`;
      warnings.push(diagnostic("warning", "cpp-unknown-kind", model, message));
    }
    return model;
  });
}
