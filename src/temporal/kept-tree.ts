import { scheduleLocalActivity } from "@temporalio/workflow";
import {
  type Blueprint,
  builtinNodes,
  type Definition,
  input,
  type Key,
  type LoadOptions,
  loadXml,
  type Port,
  type Ports,
  t,
} from "../index.ts";
import { type RecordedPort, recordPort, sourceOf, type TreeSource } from "../observe/index.ts";
import { portOf, recordedBlueprint } from "../replay/index.ts";
import { activity, optionsOf, type StepOptions } from "./activity.ts";
import { KEEP, type Kept, type TreeText } from "./protocol.ts";

/** Where a workflow's tree comes from. */
export interface TreeSpec extends Pick<LoadOptions, "enums"> {
  /** The name of a tree file in the worker's folder, or a blueprint. */
  readonly tree: string | Blueprint<never>;
  /** The nodes that the file uses; and any node other than an activity that only older trees still use. */
  readonly nodes?: readonly Definition[];
  /** The ID of the file's tree to run, in place of `main_tree_to_execute`. */
  readonly main?: string;
  /** The declared blackboard. It checks the tree, and all entries that come from outside. */
  readonly keys?: Readonly<Record<string, Key>>;
}

/** A tree with all that a deploy could change of it, as JSON for a history. */
export interface KeptTree extends Pick<TreeSpec, "main" | "enums"> {
  readonly version: 1;
  readonly activities: readonly { id: string; ports: readonly RecordedPort[]; options: StepOptions }[];
  /** The declared entries, each as a port. */
  readonly keys?: readonly RecordedPort[];
  /** A tree has one of these two. */
  readonly files?: readonly TreeText[];
  readonly source?: TreeSource;
  /** What the program's own types made of the text in the tree, by `literalName`. */
  readonly literals?: Literals;
}

type Literals = Readonly<Record<string, unknown>>;

export interface LoadedTree {
  readonly kept: KeptTree;
  readonly blueprint: Blueprint<never>;
  readonly keys: Ports | undefined;
}

/** Gives `value`, or in a replay what it was the first time. That costs one event. */
export function keep<Value>(value: Value, file?: string): Promise<Kept<Value>> {
  return scheduleLocalActivity(KEEP, file === undefined ? [value] : [value, file], { startToCloseTimeout: "1m" });
}

const literalName = (id: string, port: string, text: string): string => JSON.stringify([id, port, text]);
const isOwnType = ({ standard, direction }: RecordedPort): boolean => standard === undefined && direction !== "output";
const recordPorts = (ports: Ports): RecordedPort[] => Object.entries(ports).map(recordPort);

/** The ports as they were. A type of the program's own is its present one, if that has the same name. */
function portsOf(recorded: readonly RecordedPort[], present: Ports = {}): Record<string, Port> {
  const ports = recorded.map((each): [string, Port] => {
    const port = Object.hasOwn(present, each.name) ? present[each.name] : undefined;
    if (port && JSON.stringify(recordPort([each.name, port])) === JSON.stringify(each)) return [each.name, port];
    const hasType = port !== undefined && each.standard === undefined && port.type.name === each.type;
    return [each.name, hasType ? { ...portOf(each), type: port.type } : portOf(each)];
  });
  return Object.fromEntries(ports);
}

/** The most trees that one workflow type remembers. */
const MOST_REMEMBERED = 16;

/** The trees of one workflow type: the present one, and those that running workflows began with. */
export class TreeKeeper {
  private readonly spec: TreeSpec;
  private readonly nodes: ReadonlyMap<string, Definition>;
  private readonly keys: Ports | undefined;
  private readonly blueprints = new Map<string, Blueprint<never>>();

  constructor(spec: TreeSpec) {
    const { tree, nodes = [], keys } = spec;
    const placed =
      typeof tree === "string" ? [] : tree.nodes.flatMap((node) => (node.isSubtree ? [] : node.definition));
    this.spec = spec;
    this.nodes = new Map([...nodes, ...placed].map((definition) => [definition.id, definition]));
    this.keys = keys && Object.fromEntries(Object.values(keys).map(({ name, type }) => [name, input(type ?? t.any)]));
  }

  /** The tree as it is deployed now, or why it cannot be read; and an ID for this run. A replay gives both as they were. */
  async read(): Promise<{ kept?: KeptTree; problem?: string; id: string }> {
    const { tree } = this.spec;
    const { value, files, problem, id } = await keep(this.describe(), typeof tree === "string" ? tree : undefined);
    if (value === undefined) return { problem, id };
    if (value.version !== 1)
      throw new Error(`The workflow's tree has version ${value.version}, and this release reads 1. Upgrade Tickwood.`);
    const kept = { ...value, files };
    const literals = this.literalsOf(kept);
    return { id, kept: literals === undefined ? kept : { ...kept, literals: (await keep(literals)).value } };
  }

  load(kept: KeptTree): LoadedTree {
    const blueprint = this.remember(JSON.stringify(kept), () => this.build(kept, this.nodes));
    return { kept, blueprint, keys: kept.keys && portsOf(kept.keys, this.keys) };
  }

  private describe(): KeptTree {
    const { tree, main, enums } = this.spec;
    const source = typeof tree === "string" ? undefined : sourceOf(tree);
    const strange = source?.nodes.findIndex((node) => JSON.stringify(node.attributes).includes('{"$":"opaque"')) ?? -1;
    if (strange >= 0 && typeof tree !== "string") {
      const fix = "Give its ports numbers, text, lists or plain objects.";
      throw new TypeError(`${tree.nodes[strange].path} is given a value that a workflow's history cannot hold. ${fix}`);
    }
    const activities = [...this.nodes.values()].flatMap((definition) => {
      const options = optionsOf(definition);
      return options === undefined ? [] : { id: definition.id, ports: recordPorts(definition.ports), options };
    });
    return {
      version: 1,
      activities,
      keys: this.keys && recordPorts(this.keys),
      main,
      enums: source?.enums ?? enums,
      source,
    };
  }

  /** Which there are depends on `kept` alone, so a replay asks for the same. A tree that does not load has none. */
  private literalsOf(kept: KeptTree): Literals | undefined {
    const ownTypes = new Map(kept.activities.map(({ id, ports }) => [id, ports.filter(isOwnType)]));
    if ([...ownTypes.values()].flat().length === 0) return undefined;
    const others = new Map([...this.nodes].filter(([id]) => !ownTypes.has(id)));
    const bare = attempt(() => this.remember(`bare ${JSON.stringify(kept)}`, () => this.build(kept, others)));
    const literals = (bare?.nodes ?? []).flatMap(({ id, description }) =>
      description.attributes.flatMap(({ name, value: text }) => {
        const isOurs = ownTypes.get(id)?.some((port) => port.name === name);
        if (!isOurs || typeof text !== "string" || /^\s*\{[^"]*\}\s*$/.test(text)) return [];
        const value = attempt(() => this.nodes.get(id)?.ports[name].type.parse(text, enumsOf(kept)));
        return [[literalName(id, name, text), value]];
      }),
    );
    return literals.length === 0 ? undefined : Object.fromEntries(literals);
  }

  private build(kept: KeptTree, present: ReadonlyMap<string, Definition>): Blueprint<never> {
    const { files = [], source, main, enums, literals = {} } = kept;
    const nodes = new Map(present);
    for (const { id, ports: recorded, options } of kept.activities) {
      const definition = present.get(id);
      const ports = portsOf(recorded, definition?.ports);
      for (const { name } of kept.literals === undefined ? [] : recorded.filter(isOwnType)) {
        const { type } = ports[name];
        const parse: typeof type.parse = (text, names) =>
          literals[literalName(id, name, text)] ?? type.parse(text, names);
        ports[name] = { ...ports[name], type: { ...type, parse } };
      }
      // A replay does not compare time limits and retries, so a deploy may mend them for running workflows too.
      const newest = (definition && optionsOf(definition)) ?? options;
      nodes.set(id, activity(id, { ...newest, activityType: options.activityType, ports }));
    }
    if (source === undefined) {
      const [{ name, text }, ...included] = files;
      const texts = Object.fromEntries(included.map((file) => [file.name, file.text]));
      return loadXml(text, { file: name, with: texts, nodes: [...nodes.values()], tree: main, enums });
    }
    return recordedBlueprint(source, ({ id }) => {
      const definition = nodes.get(id) ?? builtinNodes.find((node) => node.id === id);
      if (definition !== undefined) return definition;
      throw new Error(
        `This workflow began with a tree that has the node ${id}. Keep that in the \`nodes\` of treeWorkflow().`,
      );
    });
  }

  private remember(key: string, make: () => Blueprint<never>): Blueprint<never> {
    const blueprint = this.blueprints.get(key) ?? make();
    this.blueprints.delete(key);
    this.blueprints.set(key, blueprint);
    const [oldest] = this.blueprints.keys();
    if (this.blueprints.size > MOST_REMEMBERED) this.blueprints.delete(oldest);
    return blueprint;
  }
}

export function enumsOf({ enums = {} }: KeptTree): Map<string, number> {
  return new Map(Object.entries(enums).filter((pair): pair is [string, number] => typeof pair[1] === "number"));
}

export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
