import type { Declared } from "../blackboard/declared.ts";
import type { InputKey, Key, LiteralOf, OutputKey } from "../blackboard/keys.ts";
import type { Port, Ports, Reference, ValueOf } from "../blackboard/ports.ts";
import type { Attribute, NodeCategory } from "../model/description.ts";
import type { Result } from "../model/status.ts";
import type { UsesOf } from "./key-types.ts";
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
  readonly stateVersion?: number;
  readonly migrate?: (old: never) => { readonly state?: unknown; readonly memory?: unknown } | undefined;
  readonly onEdit?: (edit: never) => unknown;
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

/**
 * A node placed in a tree in code, for `build`. `Uses` tells the compiler which keys are named in it. No field depends on
 * that, so one element can stand for another whatever their keys.
 */
export interface Element<in Env = unknown, Uses = object> {
  readonly definition: Definition<Env>;
  readonly attributes: readonly Attribute[];
  readonly children: readonly Element<Env, Uses>[];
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
  /** @internal The entries of such a subtree, if it declares its ports. */
  readonly declared?: Declared;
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
export type CommonProps = { readonly name?: string | undefined } & {
  readonly [Name in (typeof SCRIPT_ATTRIBUTES)[number]]?: string | undefined;
};

/** What code gives a port of type `T` as it is. A script and the name of an entry are text. */
type Value<T> = T extends (() => unknown) | { readonly version: number } ? string : T;
type Prop<T, Direction> = Direction extends "output"
  ? Reference | (unknown extends T ? Key : OutputKey<T>)
  : unknown extends T
    ? unknown
    : Value<T> | Reference | LiteralOf<Value<T>> | (Value<T> extends T ? KeyOf<T, Direction> : Key);
type KeyOf<T, Direction> = Direction extends "input" ? InputKey<T> : InputKey<T> & OutputKey<T>;
type RequiredNames<P extends Ports> = { [Name in keyof P]: P[Name]["need"] extends "required" ? Name : never }[keyof P];

/** What places a node in code: a value or a key for each port, a name, and scripts. */
export type Props<P extends Ports> = CommonProps & {
  readonly [Name in RequiredNames<P>]: Prop<ValueOf<P[Name]>, P[Name]["direction"]>;
} & {
  readonly [Name in keyof P as Exclude<Name, RequiredNames<P>>]?:
    | Prop<ValueOf<P[Name]>, P[Name]["direction"]>
    | undefined;
};

/** `Given`, so that its keys are known; or, if it is wrong, what the compiler is to compare it with. */
export type Exact<Given, Wanted> = [Given, keyof Given] extends [Wanted, keyof Wanted] ? Given : Wanted;

export type PropsArgument<P extends Ports, Given> = [RequiredNames<P>] extends [never]
  ? [props?: Given]
  : [props: Given];

/** A condition or an action. Call it to place it: `Drive({ goal: key("goal") })`. */
export interface LeafDefinition<P extends Ports = Ports, Env = unknown> extends Definition<Env> {
  <const Given extends Props<P> = Props<P>>(
    ...props: PropsArgument<P, Exact<Given, Props<P>>>
  ): Element<Env, object | UsesOf<P, Given>>;
  readonly ports: P;
}

/** Any element. The compiler's messages read better with this than with `Element<never>`. */
export interface PlacedNode {
  readonly definition: Definition;
  readonly attributes: readonly Attribute[];
  readonly children: readonly PlacedNode[];
}

type UsesIn<Part> = Part extends Element<never, infer Uses> ? Uses : never;

/** A parent with these props and children. */
type Placed<P, Env, Given, Children> = Element<Env & EnvOf<Children>, object | UsesOf<P, Given> | UsesIn<Children>>;

/** A control's props or its first child. A definition that was not called would pass for props, since it has a `name`. */
type Opening<P extends Ports, First> = [RequiredNames<P>] extends [never]
  ? [First] extends [Definition]
    ? PlacedNode
    : [keyof First] extends [keyof Props<P>]
      ? First
      : Props<P> | PlacedNode
  : Exact<First, Props<P>>;

/** A control. Call it to place it: `Sequence(first, second)`, `Parallel({ success_count: 1 }, first, second)`. */
export interface ParentDefinition<P extends Ports = Ports, Env = unknown> extends Definition<Env> {
  <const First extends Props<P> | PlacedNode = Props<P>, Rest extends readonly PlacedNode[] = []>(
    propsOrChild?: Opening<P, First>,
    ...children: Rest
  ): Placed<P, Env, Exclude<First, PlacedNode>, Extract<First, PlacedNode> | Rest[number]>;
  readonly ports: P;
}

/** A decorator. Call it to place it: `Inverter(child)`, `Timeout({ msec: 100 }, child)`. */
export interface DecoratorDefinition<P extends Ports = Ports, Env = unknown> extends Definition<Env> {
  <Child extends PlacedNode>(
    child: [RequiredNames<P>] extends [never]
      ? Child
      : `Give the props first, with ${RequiredNames<P> & string}, and then the child.`,
  ): Placed<P, Env, unknown, Child>;
  <const Given extends Props<P> | PlacedNode, Child extends PlacedNode>(
    props: [Given] extends [PlacedNode | Definition]
      ? "A decorator takes one child. Put several in a Sequence."
      : Exact<Given, Props<P>>,
    child: Child,
  ): Placed<P, Env, Given, Child>;
  readonly ports: P;
}

export function isDefinition(value: unknown): value is Definition {
  return typeof value === "function" && "behavior" in value;
}

function isElement(value: unknown): value is Element {
  return isDefinition((value as Element | undefined)?.definition);
}

/** Refuses all but a placed node. */
export function toElement(taker: string, part: unknown): Element {
  if (isDefinition(part)) throw new TypeError(`${taker} was given ${part.id}; write ${part.id}() to place it.`);
  if (!isElement(part)) throw new TypeError(`${taker} takes placed nodes, such as Sleep({ msec: 5 }).`);
  return part;
}

/** Makes a definition, which places its node when it is called. `otherPorts` stands for those that it does not list. */
export function define<Typed>(id: string, kind: NodeKind, behavior: Behavior, otherPorts?: Port): Typed {
  const ports = behavior.ports ?? {};
  const portOf = (name: string) =>
    Object.hasOwn(ports, name) ? ports[name] : name === "name" || name.startsWith("_") ? undefined : otherPorts;

  function place(...parts: unknown[]): Element<never> {
    const hasProps = !isElement(parts[0]) && !isDefinition(parts[0]) && !Array.isArray(parts[0]);
    const props = (hasProps ? parts.shift() : undefined) ?? {};
    if (typeof props === "string" || typeof props === "number") {
      throw new TypeError(`${id} takes its props in an object, such as { ${Object.keys(ports)[0] ?? "name"}: … }.`);
    }
    const children = parts.flat().map((child) => toElement(id, child));
    const attributes = Object.entries(props).flatMap(([name, value]) =>
      value === undefined ? [] : attributeOf(id, name, value, portOf(name)),
    );
    return { definition, attributes, children };
  }
  const definition: Definition = Object.assign(place, { id, kind, ports, behavior });
  return definition as Typed;
}
