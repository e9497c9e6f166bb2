import { scheduleLocalActivity } from "@temporalio/workflow";
import {
  type Blueprint,
  builtinNodes,
  type Definition,
  declareKeys,
  input,
  type Key,
  type LoadOptions,
  loadXml,
  type Port,
  type Ports,
  t,
} from "../index.ts";
import { type RecordedPort, type RecordedType, recordPort, sourceOf, type TreeSource } from "../observe/index.ts";
import { portOf, recordedBlueprint } from "../replay/index.ts";
import { activity, optionsOf, type StepOptions } from "./activity.ts";
import type { Pace } from "./handover.ts";
import { KEEP, type Kept, type TreeText } from "./protocol.ts";
import { isRepeatable } from "./steps.ts";
import { attempt } from "./values.ts";

export type SomeKeys = Readonly<Record<string, Key>>;
// biome-ignore lint/suspicious/noExplicitAny: that is how a blueprint says that it has no declared blackboard.
export type Untyped = any;

/** Where a workflow's tree comes from. */
export interface TreeSpec<K = SomeKeys, Entries = Untyped> extends Pick<LoadOptions, "enums"> {
  /** The name of a tree file in the worker's folder, or a blueprint. */
  readonly tree: string | Blueprint<never, Entries>;
  /** The nodes that the file uses; and any node other than an activity that only older trees still use. */
  readonly nodes?: readonly Definition[];
  /** The ID of the file's tree to run, in place of `main_tree_to_execute`. */
  readonly main?: string;
  /** The declared blackboard of a file. It checks the tree, and all entries that come from outside. */
  readonly keys?: K;
}

/** A tree with all that a deploy could change of it, as JSON for a history. */
export interface KeptTree extends Pick<TreeSpec, "main" | "enums"> {
  readonly version: 1;
  readonly pace: Pace;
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

/** Gives `value`, or in a replay what it was the first time. That costs one event. */
export async function keep<Value>(value: Value, file?: string): Promise<Kept<Value>> {
  try {
    return await scheduleLocalActivity(KEEP, file === undefined ? [value] : [value, file], {
      startToCloseTimeout: "1m",
    });
  } catch (cause) {
    if (!(cause instanceof ReferenceError)) throw cause;
    const mend = "Give Worker.create() the options from treeWorker(), and do not replace their `activities`.";
    throw new Error(`This worker cannot run trees, because it lacks the activity ${KEEP}. ${mend}`, { cause });
  }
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

const MOST_REMEMBERED = 32;

/** The blueprints that hold none of the program's code. Where this module is preloaded, a worker's workflows share them. */
const common = new Map<string, Blueprint<never>>();

/** The trees of one workflow type: the present one, and those that running workflows began with. */
export class TreeKeeper {
  private readonly spec: TreeSpec;
  private readonly pace: Pace;
  private described: KeptTree | string | undefined;
  private readonly nodes: ReadonlyMap<string, Definition>;
  private readonly keys: Ports | undefined;
  private readonly blueprints = new Map<string, Blueprint<never>>();

  constructor(spec: TreeSpec, pace: Pace) {
    const { tree, nodes = [], keys } = spec;
    const isFile = typeof tree === "string";
    const placed = isFile ? [] : tree.nodes.flatMap((node) => (node.isSubtree ? [] : node.definition));
    const own = [
      ...nodes,
      ...placed.filter((definition) => !(builtinNodes as readonly Definition[]).includes(definition)),
    ];
    const declared = keys
      ? Object.values(keys).map(({ name, type = t.any }) => [name, type] as const)
      : !isFile && tree.declared;
    this.spec = spec;
    this.pace = pace;
    this.nodes = new Map(own.map((definition) => [definition.id, definition]));
    this.keys = declared ? Object.fromEntries(Array.from(declared, ([name, type]) => [name, input(type)])) : undefined;
  }

  /** The tree as it is deployed now, or why it cannot be read; and an ID for this run. A replay gives both as they were. */
  async read(): Promise<{ kept?: KeptTree; problem?: string; id: string }> {
    const { tree } = this.spec;
    this.described ??= this.describe();
    const [present, refusal] = typeof this.described === "string" ? [undefined, this.described] : [this.described];
    const { value, files, problem, id } = await keep(present, typeof tree === "string" ? tree : undefined);
    if (!value) return { problem: problem ?? refusal, id };
    if (value.version !== 1)
      throw new Error(`The workflow's tree has version ${value.version}, and this release reads 1. Upgrade Tickwood.`);
    const kept = { ...value, files };
    const literals = this.literalsOf(kept);
    return { id, kept: literals === undefined ? kept : { ...kept, literals: (await keep(literals)).value } };
  }

  /** A tree that `hasRun` must load, so it does without the program's own types if they no longer fit it. */
  load(kept: KeptTree, hasRun: boolean): Blueprint<never> {
    return (hasRun ? attempt(() => this.build(kept, true)) : this.build(kept, true)) ?? this.build(kept, false);
  }

  /** Or says why it cannot. To throw would break the replay of workflows that have another tree. */
  private describe(): KeptTree | string {
    const { tree, main, enums } = this.spec;
    const source = typeof tree === "string" ? undefined : sourceOf(tree);
    const strange = source?.nodes.findIndex((node) => JSON.stringify(node.attributes).includes('{"$":"opaque"')) ?? -1;
    if (strange >= 0 && typeof tree !== "string") {
      const fix = "Give its ports numbers, text, lists or plain objects.";
      return `${tree.nodes[strange].path} is given a value that a workflow's history cannot hold. ${fix}`;
    }
    const activities = [...this.nodes.values()].flatMap((definition) => {
      const options = optionsOf(definition);
      return options === undefined ? [] : { id: definition.id, ports: recordPorts(definition.ports), options };
    });
    return {
      version: 1,
      pace: this.pace,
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
    const bare = attempt(() => this.build(kept, false));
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

  private build(kept: KeptTree, withOwnTypes: boolean): Blueprint<never> {
    const activities = [...this.nodes.values()].map((definition) => [definition.id, optionsOf(definition)]);
    const ports = [...kept.activities.flatMap((each) => each.ports), ...(kept.keys ?? [])];
    const hasOwnTypes = withOwnTypes && ports.some(({ standard }) => standard === undefined);
    const known = hasOwnTypes || activities.some(([, options]) => options === undefined) ? this.blueprints : common;
    const key = JSON.stringify([hasOwnTypes, activities, kept]);
    const blueprint = known.get(key) ?? this.compile(kept, withOwnTypes);
    known.delete(key);
    known.set(key, blueprint);
    const [oldest] = known.keys();
    if (known.size > MOST_REMEMBERED) known.delete(oldest);
    return blueprint;
  }

  private compile(kept: KeptTree, withOwnTypes: boolean): Blueprint<never> {
    const { files = [], source, main, enums, literals = {} } = kept;
    const nodes = new Map(this.nodes);
    for (const { id, ports: recorded, options } of kept.activities) {
      const definition = this.nodes.get(id);
      const ports = portsOf(recorded, withOwnTypes ? definition?.ports : {});
      for (const { name } of kept.literals === undefined ? [] : recorded.filter(isOwnType)) {
        const { type } = ports[name];
        const parse: typeof type.parse = (text, names) =>
          literals[literalName(id, name, text)] ?? type.parse(text, names);
        ports[name] = { ...ports[name], type: { ...type, parse } };
      }
      // A replay does not compare time limits and retries, so a deploy may mend them for running workflows too.
      const mended = definition && optionsOf(definition);
      const newest = mended && isRepeatable(mended) === isRepeatable(options) ? mended : options;
      nodes.set(id, activity(id, { ...newest, activityType: options.activityType, ports }));
    }
    const entries = kept.keys && Object.entries(portsOf(kept.keys, withOwnTypes ? this.keys : {}));
    const declared = entries && new Map(entries.map(([name, { type }]) => [name, type]));
    if (source === undefined) {
      const keys = declared && declareKeys(Object.fromEntries(declared));
      const [{ name, text }, ...included] = files;
      const texts = Object.fromEntries(included.map((file) => [file.name, file.text]));
      return loadXml(text, { file: name, with: texts, nodes: [...nodes.values()], tree: main, enums, keys });
    }
    const find = ({ id }: RecordedType): Definition => {
      const definition = nodes.get(id) ?? builtinNodes.find((node) => node.id === id);
      if (definition !== undefined) return definition;
      throw new Error(
        `This workflow began with a tree that has the node ${id}. Keep that in the \`nodes\` of treeWorkflow().`,
      );
    };
    return recordedBlueprint(source, find, declared);
  }
}

export function enumsOf({ enums = {} }: KeptTree): Map<string, number> {
  return new Map(Object.entries(enums).filter((pair): pair is [string, number] => typeof pair[1] === "number"));
}
