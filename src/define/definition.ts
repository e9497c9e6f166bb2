import type { InputKey, Literal, OutputKey } from "../blackboard/keys.ts";
import type { Port, Ports, Reference, ValueOf } from "../blackboard/ports.ts";
import type { Attribute, NodeCategory } from "../model/description.ts";
import type { Result } from "../model/status.ts";
import { attributeOf } from "./props.ts";

/** How a node lives: `action` is any long-running action. */
export type NodeKind = "condition" | "syncAction" | "action" | "control" | "decorator";

/** What BehaviorTree.CPP calls each kind. */
export const CATEGORIES: Readonly<Record<NodeKind, NodeCategory>> = {
  condition: "Condition",
  syncAction: "Action",
  action: "Action",
  control: "Control",
  decorator: "Decorator",
};

/** The scripts that any node may have. */
export const SCRIPT_ATTRIBUTES = [
  "_failureIf",
  "_successIf",
  "_skipIf",
  "_while",
  "_onSuccess",
  "_onFailure",
  "_onHalted",
  "_post",
] as const;

/** Whether an attribute is a pre- or post-condition. */
export const isScript = (attribute: string): boolean => (SCRIPT_ATTRIBUTES as readonly string[]).includes(attribute);

/** Whether it is one of the scripts that are tested before a tick. */
export const isPrecondition = (attribute: string): boolean => /^_((failure|success|skip)If|while)$/.test(attribute);

/** A callback with its types erased: the engine holds every kind in one record. */
// biome-ignore lint/suspicious/noExplicitAny: each kind of node takes a context and an env of its own.
export type Callback = (context: any, env: any) => unknown;

/** The one timer of a node that reads `now` only to set it. That lets `verify` compare lengths; the engine ignores it. */
export interface Timer<Context = never> {
  /** Its length, when it is set. */
  readonly ms: (context: Context) => number;
  /** The least that it may be, if a random part is cut from it. */
  readonly leastMs?: (context: Context) => number;
  /** How long it is kept, if not only while the node is RUNNING. */
  readonly lasts?: "until-reset" | "always";
}

/** All that the engine asks of a node type, whichever function defined it. */
export interface Behavior {
  readonly ports?: Ports;
  readonly description?: string;
  readonly state?: () => unknown;
  readonly memory?: () => unknown;
  /** The only callback of an instant node, the policy of a parent, or `onRunning`. */
  readonly tick?: Callback;
  readonly canStart?: Callback;
  readonly onStart?: Callback;
  readonly onHalted?: Callback;
  /** Takes the place of the halt in a pause. */
  readonly onPaused?: Callback;
  readonly cleanupChild?: Callback;
  readonly lastTickChild?: Callback;
  readonly waitsFor?: Callback;
  readonly settledAt?: Callback;
  /** Its work ends through `settle`. */
  readonly settles?: boolean;
  /** It writes the input `from` to the entry that the input `to` names. */
  readonly assigns?: { readonly from: string; readonly to: string };
  readonly forgetsOnHalt?: boolean;
  /** Its work is another tree, whose actions displace and wait in its place. */
  readonly hosts?: boolean;
  readonly preempts?: boolean;
  readonly outlastsStart?: boolean;
  readonly waitForHalts?: boolean;
  readonly windDown?: boolean;
  readonly windDownMs?: number;
  readonly restorable?: boolean;
  readonly onInterrupted?: "restart" | "fail" | "continue";
  readonly children?: { readonly min?: number; readonly max?: number };
  readonly concurrent?: boolean;
  readonly waits?: boolean;
  readonly sweeps?: boolean;
  readonly timer?: Timer;
  readonly counts?: (literals: never) => { readonly field: string; readonly limit: number | undefined };
  readonly proceedOn?: "SUCCESS" | "FAILURE";
  readonly reactive?: boolean;
  readonly next?: (index: number, result: Result, childCount: number) => number | Result;
  readonly repeatOn?: "SUCCESS" | "FAILURE";
  readonly rounds?: (inputs: never) => number;
  readonly endsTick?: "always" | "afterInstantRound" | "never";
  readonly quorum?: (inputs: never, childCount: number) => unknown;
  readonly results?: { readonly SUCCESS?: Result; readonly FAILURE?: Result };
  /** Says what is wrong with the node's literal inputs, given its number of children, at load. */
  readonly check?: (literals: never, childCount: number) => string | undefined;
}

/** A node placed in a tree in code, for `build`. */
export interface Element<in Env = unknown> {
  readonly definition: Definition<Env>;
  readonly attributes: readonly Attribute[];
  readonly children: readonly Element<Env>[];
}

/** A node type. `Env` is what its callbacks need of the tree's `env`. */
export interface Definition<in Env = never> {
  readonly id: string;
  readonly kind: NodeKind;
  readonly ports: Ports;
  /** @internal */
  readonly behavior: Behavior;
  /** The root of a subtree that was made in code. */
  readonly subtree?: Element<Env>;
  /** Never set: it carries `Env` for the compiler. */
  readonly needs?: (env: Env) => void;
}

/** An `env` that serves each of these definitions or elements. */
export type EnvOf<Parts> = [Parts] extends [never]
  ? unknown
  : (Parts extends Definition<infer Env> | Element<infer Env> ? (env: Env) => void : never) extends (
        env: infer All,
      ) => void
    ? All
    : never;

/** The attributes that any node may have. */
export type CommonProps = { readonly name?: string } & {
  readonly [Name in (typeof SCRIPT_ATTRIBUTES)[number]]?: string;
};

type Value<T> = unknown extends T ? T : T extends (() => unknown) | { readonly version: number } ? string : T;
type Prop<P extends Port> = P["direction"] extends "output"
  ? Reference | OutputKey<never>
  : Value<ValueOf<P>> | Reference | InputKey<unknown> | Literal;
type RequiredNames<P extends Ports> = { [Name in keyof P]: P[Name]["need"] extends "required" ? Name : never }[keyof P];

/** What places a node in code: a value or a `"{key}"` for each port, a name, and scripts. */
export type Props<P extends Ports> = CommonProps & { readonly [Name in RequiredNames<P>]: Prop<P[Name]> } & {
  readonly [Name in keyof P]?: Prop<P[Name]>;
};

type PropsArgument<P extends Ports> = [RequiredNames<P>] extends [never] ? [props?: Props<P>] : [props: Props<P>];

/** A condition or an action. Call it to place it: `Drive({ goal: key("goal") })`. */
export interface LeafDefinition<P extends Ports = Ports, Env = unknown> extends Definition<Env> {
  (...props: PropsArgument<P>): Element<Env>;
  readonly ports: P;
}

type Elements = readonly Element<never>[];

/** Keeps a first child from passing for the props. */
type NoElement<P> = "attributes" extends keyof P ? unknown : { readonly attributes?: never };

/** A control or a decorator. Call it to place it: `Timeout({ msec: 100 }, child)`, `Sequence(first, second)`. */
export interface ParentDefinition<P extends Ports = Ports, Env = unknown, Shape extends Elements = Elements>
  extends Definition<Env> {
  <Given extends Shape>(
    ...children: [RequiredNames<P>] extends [never] ? Given : never
  ): Element<Env & EnvOf<Given[number]>>;
  <Given extends Shape>(props: Props<P> & NoElement<P>, ...children: Given): Element<Env & EnvOf<Given[number]>>;
  readonly ports: P;
}

export function isDefinition(value: unknown): value is Definition {
  return typeof value === "function" && "behavior" in value;
}

function isElement(value: unknown): value is Element {
  return isDefinition((value as Element | undefined)?.definition);
}

/** Makes a definition, which places its node when it is called. `otherPorts` stands for those that it does not list. */
export function define<Typed>(id: string, kind: NodeKind, behavior: Behavior, otherPorts?: Port): Typed {
  const ports = behavior.ports ?? {};
  const portOf = (name: string) =>
    Object.hasOwn(ports, name) ? ports[name] : name === "name" || name.startsWith("_") ? undefined : otherPorts;

  function place(...parts: unknown[]): Element<never> {
    const hasProps = !isElement(parts[0]) && !isDefinition(parts[0]) && !Array.isArray(parts[0]);
    const props = (hasProps ? parts.shift() : undefined) ?? {};
    const children = parts.flat();
    for (const child of children) {
      if (isDefinition(child)) throw new TypeError(`${id} was given ${child.id}; write ${child.id}() to place it.`);
      if (!isElement(child))
        throw new TypeError(`The children of ${id} must be placed nodes, such as Sleep({ msec: 5 }).`);
    }
    const attributes = Object.entries(props).flatMap(([name, value]) =>
      value === undefined ? [] : attributeOf(id, name, value, portOf(name)),
    );
    return { definition, attributes, children: children as Element[] };
  }
  const definition: Definition = Object.assign(place, { id, kind, ports, behavior });
  return definition as Typed;
}
