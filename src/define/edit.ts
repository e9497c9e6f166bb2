import type { Inputs, Outputs, Ports } from "../blackboard/ports.ts";
import type { Result, Status } from "../model/status.ts";

/** A child of an edited control. */
export interface EditedChild {
  /** Its index before the edit, also through a wrap or an unwrap; none if it came from elsewhere. */
  readonly was: number | undefined;
  readonly status: Status;
}

/** What `onEdit` is given: a node's progress, on its way into a tree in which its ports or children are others. */
export interface Edit<P extends Ports = Ports, State = unknown, Memory = unknown> {
  /** Copies, whose fields it may replace. The state is fresh if the node was not running. */
  readonly state: State;
  readonly memory: Memory;
  /** Literals, and entries as they are stored. */
  readonly inputs: Partial<Inputs<P>>;
  readonly oldInputs: Partial<Inputs<P>>;
  readonly outputs: Partial<Outputs<P>>;
  readonly children: readonly EditedChild[];
  /** How many children it had: 0 if the node is new. */
  readonly oldCount: number;
  /** Its running child was removed, and is to count as having given this. */
  readonly lost: Result | undefined;
  /**
   * For a control that goes through its children in order: given the index that it had come to, gives the one to go on
   * from. It also sees to it that no finished step runs again, and that none is left out.
   */
  readonly place: (oldIndex: number) => number;
}

/** What a node had stored under another version of its code. */
export interface OldState {
  /** None if the node was not running. */
  // biome-ignore lint/suspicious/noExplicitAny: the types of older code are gone.
  readonly state: any;
  // biome-ignore lint/suspicious/noExplicitAny: as above.
  readonly memory: any;
  readonly stateVersion: number;
}

/** What a node may declare, so that its progress outlasts an edit of its tree or its code. */
export interface EditSpec<P extends Ports = Ports, State = unknown, Memory = unknown> {
  /** Raise it when `state` or `memory` come to mean something else. It is 0 unless given. */
  readonly stateVersion?: number;
  /** Mends what was stored with another version or shape. With no answer, the node is a misfit. */
  readonly migrate?: (
    old: OldState,
  ) => { readonly state?: NoInfer<State>; readonly memory?: NoInfer<Memory> } | undefined;
  /** Mends `state` and `memory` after an edit. `false` makes the node a misfit, and a result ends it. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a callback with no return statement returns void.
  readonly onEdit?: (edit: Edit<P, State, Memory>) => Result | boolean | void;
}
