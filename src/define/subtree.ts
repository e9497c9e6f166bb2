import { declaredBy, type EntriesOf, type Keys, keysOf, type SomeKeys } from "../blackboard/declared.ts";
import type { Untyped } from "../blackboard/keys.ts";
import { input, type Port, type Ports, type ValueOf } from "../blackboard/ports.ts";
import { string } from "../blackboard/value-types.ts";
import { checkPorts } from "./check-spec.ts";
import {
  type CommonProps,
  type Definition,
  define,
  type Element,
  type Exact,
  type Props,
  type PropsArgument,
  SCRIPT_ATTRIBUTES,
  toElement,
} from "./definition.ts";
import type { Faults, Remapped, Unless, UsesOf } from "./key-types.ts";

const BEHAVIOR = { description: "Runs another tree on a blackboard of its own.", proceedOn: "SUCCESS" } as const;

/** The definition of every SubTree node. */
export const SUBTREE: Definition<unknown> = define("SubTree", "decorator", BEHAVIOR);

/** A port of a subtree that declares none. It takes text as it is, and an entry of any type. */
const OPEN_PORT = input({ ...string, family: undefined });

const SETTINGS: readonly string[] = [...SCRIPT_ATTRIBUTES, "_autoremap", "_format", "_description"];

/** Whether an attribute of a SubTree names a key that starts with `_`. Only format 3 can pass one. */
export function isPrivateKey(name: string): boolean {
  return /^_(?!_)/.test(name) && !SETTINGS.includes(name);
}

type Autoremap = { readonly _autoremap?: boolean };
type OpenProps = CommonProps & Autoremap & { readonly [key: string]: unknown };
type OpenPorts<Given> = Record<Exclude<keyof Given, keyof (CommonProps & Autoremap)>, Port<unknown, "input">>;

/** A tree to use inside others. Call it to place it: `Dock({ target: key("charger") })`. */
export interface SubtreeDefinition<Env = unknown, Inner = object> extends Definition<Env> {
  <const Given extends OpenProps = Record<never, never>>(
    props?: Given,
  ): Element<Env, object | UsesOf<OpenPorts<Given>, Given> | Remapped<Inner, Given>>;
}

type SubtreeProps<P extends Ports> = Props<P> & Autoremap;
/** With `_autoremap`, a port that is left out is the entry of its name. */
type FewerProps<P extends Ports> = Partial<Props<P>> & Autoremap;

/** A subtree that declares its ports. It is placed as a node is. */
export interface TypedSubtreeDefinition<P extends Ports = Ports, Env = unknown, Inner = object>
  extends Definition<Env> {
  <const Given extends FewerProps<P> = Record<never, never>>(
    ...props: PropsArgument<
      P,
      Exact<Given, Given extends { readonly _autoremap: true } ? FewerProps<P> : SubtreeProps<P>>
    >
  ): Element<Env, object | UsesOf<P, Given> | Remapped<Inner, Given>>;
  readonly ports: P;
}

/** What `subtree` takes after the root. Within that subtree, only these names are keys. */
export interface SubtreeOptions<P extends Ports = Ports, K extends SomeKeys = SomeKeys> {
  readonly ports?: P;
  /** Its other entries, from `declareKeys`. */
  readonly keys?: K;
}

type Inside<P, K> = { [Name in keyof P]: ValueOf<P[Name]> } & EntriesOf<K>;

/**
 * Makes a subtree in code. Like one in a file, it has a blackboard of its own, and its props remap keys. With `ports`,
 * both its props and its keys are checked, and `root` may be a function that is given those keys.
 */
export function subtree<
  Env,
  Uses = object,
  P extends Ports = Record<never, never>,
  K extends SomeKeys = Record<never, never>,
  Options = undefined,
>(
  id: string,
  root: Element<Env, Uses> | ((keys: Keys<NoInfer<Inside<P, K>>>) => Element<Env, Uses>),
  options?: Unless<Faults<Uses, Inside<P, K>, false>, SubtreeOptions<P, K> & Options>,
): Options extends undefined ? SubtreeDefinition<Env, Uses> : TypedSubtreeDefinition<P, Env, Uses>;
export function subtree(id: string, root: Untyped, options?: Untyped): Definition {
  const { ports = {}, keys = {}, ...stray }: SubtreeOptions = options ?? {};
  for (const name in stray) throw new TypeError(`subtree() takes { ports, keys } after the root, and no "${name}".`);
  checkPorts(id, ports);
  const declared = new Map(declaredBy(keys));
  for (const [name, { type }] of Object.entries(ports)) {
    if (declared.has(name))
      throw new TypeError(`The subtree ${id} has "${name}" in both ports and keys. Keep the port.`);
    declared.set(name, type);
  }
  const placed = toElement(
    `The subtree ${id}`,
    typeof root === "function" && !("behavior" in root) ? root(keysOf(declared)) : root,
  );
  const definition = define<Definition>(id, "decorator", { ...BEHAVIOR, ports }, options ? undefined : OPEN_PORT);
  return Object.assign(definition, { subtree: placed, declared: options && declared });
}
