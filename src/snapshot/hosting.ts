import type { Blueprint } from "../compile/blueprint.ts";
import type { Behavior, Definition } from "../define/definition.ts";
import type { Activation } from "../engine/activation.ts";
import type { TreeState } from "../engine/tree-state.ts";

/** What snapshots need of an action whose work is another tree. */
export interface Hosting {
  guestOf(activation: Activation): TreeState | undefined;
  /** The blueprint that it would start now. */
  choose(activation: Activation): Blueprint<never>;
  /** Makes a new tree the work of `activation`. */
  adopt(activation: Activation, blueprint: Blueprint<never>): TreeState;
  /** The types of node that its plans may use with nobody naming them. */
  builtins?(): readonly Definition[];
}

export interface HostBehavior extends Behavior {
  readonly hosting?: Hosting;
}

export const hostingOf = ({ behavior }: Definition): Hosting | undefined => (behavior as HostBehavior).hosting;
