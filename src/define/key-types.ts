import type { EntriesOf } from "../blackboard/declared.ts";
import type { Key, Untyped } from "../blackboard/keys.ts";
import type { Port, ValueOf } from "../blackboard/ports.ts";

/** For the compiler: a port of a placed node names the key `Name`, and its values are `T`. */
export interface KeyUse<Name extends string = string, T = unknown, Direction = Port["direction"]> {
  readonly name: Name;
  readonly value: T;
  readonly direction: Direction;
}

/** Where a text in braces has one of these, it is a literal or is left to `build` to judge. */
type Odd = `${string}${"{" | "}" | '"' | "'" | "," | " "}${string}`;
type Plain<Name, PortName> = Name extends "=" ? PortName & string : Name extends Odd | "" ? never : Name & string;

/** The key that a prop names, if any. `Bare` is text that needs no braces to name one. */
type NameIn<Value, PortName, Bare = never> =
  Value extends Key<Untyped, infer Name>
    ? Plain<Name, PortName>
    : Value extends `{${infer Name}}`
      ? Plain<Name, PortName>
      : Value extends Bare
        ? Plain<Value, PortName>
        : never;

type UseOf<Name extends string, T, Direction> = Name extends unknown ? KeyUse<Name, T, Direction> : never;

type UseAt<Value, PortName, T, Direction> = unknown extends T
  ? UseOf<NameIn<Value, PortName>, unknown, Direction>
  : [T] extends [{ value: unknown; readonly version: number }]
    ? UseOf<NameIn<Value, PortName, string>, unknown, Direction>
    : UseOf<NameIn<Value, PortName>, [T] extends [() => unknown] ? unknown : T, Direction>;

/** The keys that some props name. */
export type UsesOf<P, Given> = {
  [Name in keyof Given & keyof P]: P[Name] extends Port<unknown, infer Direction>
    ? UseAt<Given[Name], Name, ValueOf<P[Name]>, Direction>
    : never;
}[keyof Given & keyof P];

/** The uses within a subtree that reach the blackboard around it, by the names that they have there. */
export type Remapped<Inner, Given> =
  Inner extends KeyUse<infer Name, infer T, infer Direction>
    ? Name extends `@${string}`
      ? Inner
      : Name extends keyof Given
        ? UseOf<NameIn<Given[Name], Name>, T, Direction>
        : Given extends { readonly _autoremap: true }
          ? Name extends `_${string}`
            ? never
            : Inner
          : never
    : never;

/** `unknown`, which is `t.any`, agrees with all. */
type Flows<From, To> = unknown extends From ? true : [From] extends [To] ? true : false;

type Fault<Name extends string, T, Direction, Entries> = Name extends keyof Entries
  ? Direction extends "input" | "inout"
    ? Flows<Entries[Name], T> extends false
      ? `The key ${Name} is read as another type than it is declared with.`
      : Direction extends "inout"
        ? Fault<Name, T, "output", Entries>
        : never
    : Flows<T, Entries[Name]> extends false
      ? `The key ${Name} is written as another type than it is declared with.`
      : never
  : `The key ${Name} is not declared.`;

/** What is wrong with some uses, as sentences. Only the `Main` blackboard answers for an `@key`. */
export type Faults<Uses, Entries, Main = true> = 0 extends 1 & Entries
  ? never
  : Uses extends KeyUse<infer Name, infer T, infer Direction>
    ? // Only a name that is not known in full, such as `string`, makes an index signature.
      Record<never, never> extends Record<Name, true>
      ? never
      : Name extends `@${infer Global}`
        ? Main extends true
          ? Fault<Global, T, Direction, Entries>
          : never
        : Fault<Name, T, Direction, Entries>
    : never;

/** `Wanted` if there are no faults. Otherwise their sentences, which the compiler then prints. */
export type Unless<Sentences, Wanted> = [Sentences] extends [never] ? Wanted : Sentences;

/** A declaration that has all the keys of a tree in code. */
export type KeysFor<Uses, K> = Unless<Faults<Uses, EntriesOf<K>>, K>;
