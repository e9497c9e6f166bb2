import { CATEGORIES, type Definition } from "../../define/definition.ts";
import type { NodeModel, PortModel } from "../../model/description.ts";
import { releaseFor } from "../../model/release.ts";
import { type BuiltinModel, type BuiltinPort, builtinModels } from "../../model/release-nodes.ts";
import type { Target } from "../../model/target.ts";
import { format3Nodes } from "../../nodes/format3/list.ts";
import { builtinNodes, extraNodes } from "../../nodes/index.ts";
import { builtinIdsOf } from "../../xml/builtins.ts";
import { NEW_TYPES } from "../../xml/format3/old-names.ts";
import { isFromCode } from "../../xml/model-rank.ts";
import { modelOf } from "../../xml/write-models.ts";
import type { NodeType, PortType } from "../language.ts";

/** The nodes that a project has, whichever file asks. */
export interface ProjectNodes {
  readonly target: Target;
  /** Those of its `nodes` modules. */
  readonly defined: readonly Definition[];
  readonly nav2: readonly Definition[];
}

const CHOICES = new Map([
  ["bool", ["true", "false"]],
  ["NodeStatus", ["SUCCESS", "FAILURE", "RUNNING", "SKIPPED"]],
]);
/** Format 3 still reads these, but nobody should write them. */
const MISNAMED = ["FallbackStar", "RetryUntilSuccesful"];

/** The one node of a release that Tickwood has no definition of. */
const MANUAL_SELECTOR: NodeType = {
  id: "ManualSelector",
  category: "Control",
  origin: "built-in",
  description: "Asks at the terminal which child to run.",
  ports: [{ name: "repeat_last_selection", direction: "input", description: "Whether to ask only once" }],
};

export function portTypeOf({ name, direction, type, default: value, description }: PortModel): PortType {
  return { name, direction, type, default: value, description, choices: CHOICES.get(type?.replace("BT::", "") ?? "") };
}

function ofDefinition(definition: Definition, origin: NodeType["origin"]): NodeType {
  const ports = modelOf(definition).ports.map((model): PortType => {
    const { type, need, default: value } = definition.ports[model.name];
    const port = portTypeOf(model);
    return {
      ...port,
      isRequired: need === "required" && value === undefined,
      isScript: type.link !== undefined && type.textual === true,
      namesKey: type.link !== undefined && type.textual !== true,
      choices: type.words ?? port.choices,
    };
  });
  const { id, kind, behavior } = definition;
  return { id, category: CATEGORIES[kind], origin, description: behavior.description, ports };
}

function ofModel(model: NodeModel): NodeType {
  const { id, category, ports, file } = model;
  return { id, category, origin: isFromCode(model) ? "code" : "model", ports: ports.map(portTypeOf), path: file?.name };
}

/** The ports come from the release, and the descriptions from Tickwood's node of the same name. */
function ofRelease({ id, category, ports }: BuiltinModel, own: NodeType | undefined): NodeType {
  function portOf(port: BuiltinPort): PortType {
    const ownPort = own?.ports.find(({ name }) => name === port.name);
    return {
      ...portTypeOf(port),
      description: ownPort?.description,
      isRequired: port.neededAt !== undefined,
      isScript: port.holds === "script",
      namesKey: ownPort?.namesKey,
    };
  }
  return { id, category, origin: "built-in", description: own?.description, ports: ports.map(portOf) };
}

const byId = (types: readonly NodeType[]) => new Map(types.map((type) => [type.id, type]));

function builtinTypes(target: Target, format: 3 | 4): Map<string, NodeType> {
  const typesOf = (nodes: readonly Definition[]) => byId(nodes.map((node) => ofDefinition(node, "built-in")));
  const modern = typesOf(builtinNodes);
  const own = new Map(modern);
  for (const [id, type] of format === 3 ? typesOf(format3Nodes) : []) {
    own.set(id, { ...type, description: type.description ?? modern.get(NEW_TYPES.get(id) ?? id)?.description });
  }
  const release = releaseFor(target);
  if (release === undefined) return byId(builtinIdsOf(format).map((id) => own.get(id) as NodeType));
  own.set(MANUAL_SELECTOR.id, MANUAL_SELECTOR);
  return byId([...builtinModels(release.target).values()].map((model) => ofRelease(model, own.get(model.id))));
}

/** Whether a model describes a team's own node, which only has the name of a known one. */
function isNamesake(model: NodeModel, { ports }: NodeType): boolean {
  return isFromCode(model) || model.ports.some((port) => !ports.some(({ name }) => name === port.name));
}

/** Says what the IDs of nodes mean in a file, given its format and the models that it sees. */
export class TypeTable {
  private readonly target: Target;
  private readonly defined: ReadonlyMap<string, NodeType>;
  private readonly nav2: ReadonlyMap<string, NodeType>;
  private readonly builtins = new Map<3 | 4, ReadonlyMap<string, NodeType>>();
  private readonly modelled = new WeakMap<NodeModel, NodeType>();

  constructor({ target, defined, nav2 }: ProjectNodes) {
    this.target = target;
    this.defined = byId(defined.map((node) => ofDefinition(node, "defined")));
    this.nav2 = byId(nav2.map((node) => ofDefinition(node, "nav2")));
  }

  find(id: string, format: 3 | 4, models: ReadonlyMap<string, NodeModel>): NodeType | undefined {
    const defined = this.defined.get(id);
    if (defined !== undefined) return defined;
    const builtin = this.builtinsIn(format).get(id);
    if (builtin !== undefined && !extraNodes.some((extra) => extra.id === id)) return builtin;
    const known = builtin ?? this.nav2.get(id);
    const model = models.get(id);
    if (model === undefined || (builtin !== undefined && !isNamesake(model, builtin))) return known;
    if (!this.modelled.has(model)) {
      const isCopy = known !== undefined && !isNamesake(model, known);
      this.modelled.set(model, { ...ofModel(model), description: isCopy ? known.description : undefined });
    }
    return this.modelled.get(model);
  }

  all(format: 3 | 4, models: ReadonlyMap<string, NodeModel>): NodeType[] {
    const builtins = [...this.builtinsIn(format).keys()].filter((id) => !MISNAMED.includes(id));
    const ids = new Set([...builtins, ...this.defined.keys(), ...models.keys(), ...this.nav2.keys()]);
    return [...ids].flatMap((id) => this.find(id, format, models) ?? []);
  }

  private builtinsIn(format: 3 | 4): ReadonlyMap<string, NodeType> {
    const types = this.builtins.get(format) ?? builtinTypes(this.target, format);
    this.builtins.set(format, types);
    return types;
  }
}
