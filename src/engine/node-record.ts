import { Namesakes } from "../blackboard/namesakes.ts";
import type { Link } from "../blackboard/port-type.ts";
import type { Port } from "../blackboard/ports.ts";
import type { Scope } from "../blackboard/scope.ts";
import type { Store } from "../blackboard/store.ts";
import type { Behavior, Callback, Definition, NodeKind } from "../define/definition.ts";
import type { NodeDescription } from "../model/description.ts";
import type { SourcePosition } from "../model/source.ts";
import { type Code, codeOf, FAILURE, SUCCESS } from "../model/status.ts";
import type { HaltCause } from "./halt-cause.ts";
import type { PortViews } from "./port-views.ts";
import type { TreeState } from "./tree-state.ts";

/** A node of a blueprint, with subtrees expanded. Every tree of that blueprint shares it. */
export interface TreeNode {
  /** Its number in depth-first order, from 1, as in BehaviorTree.CPP. */
  readonly uid: number;
  /** Its type; for a SubTree, the ID of the tree that it runs. */
  readonly id: string;
  /** Its `name` attribute, or else its ID. */
  readonly name: string;
  /** The tree's ID and the names down to this node: `Patrol/Sequence/MoveTo`. Namesakes are `MoveTo[2]`… */
  readonly path: string;
  readonly kind: NodeKind;
  readonly isSubtree: boolean;
  readonly definition: Definition;
  /** The node as its author wrote it. */
  readonly description: NodeDescription;
  readonly position: SourcePosition | undefined;
  readonly parent: TreeNode | undefined;
  readonly children: readonly TreeNode[];
}

/** One port of one node, resolved. */
export interface Binding {
  readonly name: string;
  readonly port: Port;
  /** The key as written, where the port names an entry. */
  readonly key: string | undefined;
  /** That entry's slot, or -1. */
  readonly slot: number;
  /** The converted literal or default. */
  readonly constant: unknown;
  /** Makes the value for one tree, where the literal names entries. */
  readonly link: Link<unknown> | undefined;
}

type Script<T> = ((store: Store) => T) | undefined;

/** A node's pre- and post-conditions. */
export interface Guards {
  _failureIf: Script<boolean>;
  _successIf: Script<boolean>;
  _skipIf: Script<boolean>;
  _while: Script<boolean>;
  _onSuccess: Script<unknown>;
  _onFailure: Script<unknown>;
  _onHalted: Script<unknown>;
  _post: Script<unknown>;
}

/** Ticks a node and returns its status. The caller records a result. */
export type Runner = (tree: TreeState, node: NodeRecord) => Code;

// How the engine runs a node.
export const CONDITION = 0;
export const SYNC_ACTION = 1;
export const ACTION = 2;
export const SERIES = 3;
export const POLICY = 4;

// The shortest way to tick a node while nobody watches.
/** An instant leaf without a frame, in a row of such in a series. */
export const BARE_LEAF = 0;
/** Any other instant leaf with nothing around its call. */
export const SINGLE_LEAF = 1;
/** An instant leaf with pre-conditions, or that is a script. */
export const SCRIPTED_LEAF = 2;
/** A series of nothing but bare leaves. It is over within its tick, so it needs no word. */
export const BARE_SERIES = 3;
export const PLAIN_SERIES = 4;
export const PLAIN_ACTION = 5;
export const GENERAL = 6;

const FORMS = { condition: CONDITION, syncAction: SYNC_ACTION, action: ACTION, control: POLICY, decorator: POLICY };
const NO_SLOTS: readonly number[] = [];
/** An empty array of the kind that holds objects, like those that replace it. */
const NONE = [undefined].slice(1) as never[];
const notSet = (): Code => 0;

/**
 * Every node has this one shape, so the tick reads each field at a fixed offset.
 * Fields with a first value are laid out first, so those that the tick reads have one.
 */
export class NodeRecord implements TreeNode {
  route = GENERAL;
  readonly index: number = 0;
  readonly tick: Callback = notSet;
  /** Where an instant leaf is called from: see bare-leaves.ts. */
  site = 0;
  /** A series walks its children by these links, which is cheaper than indexing. */
  firstChild: NodeRecord | undefined = undefined;
  next: NodeRecord | undefined = undefined;
  /** Of a bare leaf: the next sibling that is none. */
  afterBare: NodeRecord | undefined = undefined;
  readonly form: number = 0;
  /** Where a tree keeps this node's frame, or -1 if it needs none. */
  frameSlot = -1;
  /** Where a tree keeps this node's word. Siblings are neighbours. */
  slot = 0;
  firstChildSlot = 0;
  children: NodeRecord[] = NONE;
  guards: Guards | undefined = undefined;
  readonly proceedOn: Code = 0;
  readonly reactive: boolean = false;
  /** What a series makes of SUCCESS and of FAILURE. */
  readonly onSuccess: Code = 0;
  readonly onFailure: Code = 0;
  run: Runner = notSet;
  /** The compiled script, where running it is all that the node does. */
  script: Script<unknown> = undefined;
  /** The slots of `required`, or -1 for a port that has no entry. */
  requiredSlots: readonly number[] = NO_SLOTS;
  /** The slot of each binding. */
  portSlots: readonly number[] = NO_SLOTS;
  /** The constant of each binding where that is a number, or else NaN; and one more NaN, which keeps them unboxed. */
  portNumbers: readonly number[] = NO_SLOTS;
  /** Where a tree keeps this action's activation. */
  activationSlot = -1;
  /** Where a tree keeps the tick of this action's last start, or of this control's present turn; or -1. */
  stampSlot = -1;
  /** This node or its nearest ancestor that may displace a sibling. */
  contender: NodeRecord | undefined = undefined;
  /** Its index among its siblings. */
  readonly branch: number;
  readonly parent: NodeRecord | undefined;
  /** The inputs that it cannot start without, other than those with a literal. */
  required: readonly Binding[] = NONE;
  /** In the order of the definition's ports. */
  bindings: readonly Binding[] = NONE;
  views: PortViews | undefined = undefined;
  readonly onStart: Callback;
  readonly canStart: Callback | undefined;
  readonly onHalted: Callback | undefined;
  readonly makeState: (() => unknown) | undefined;
  readonly preempts: boolean;
  readonly behavior: Behavior;
  readonly definition: Definition;
  readonly description: NodeDescription;
  /** The blackboard that its ports and scripts see. */
  readonly scope: Scope;
  /** The ID of the main tree, which starts every path. */
  private readonly treeId: string;
  /** A cache for transition.ts. */
  lastHalt: { code: number; verdict: number; reason: string | undefined; cause: HaltCause } | undefined = undefined;
  private knownName: string | undefined = undefined;
  private childLabels: SiblingLabels | undefined = undefined;

  constructor(
    index: number,
    definition: Definition,
    description: NodeDescription,
    parent: NodeRecord | undefined,
    scope: Scope,
    treeId: string,
  ) {
    const { behavior } = definition;
    this.index = index;
    this.tick = behavior.tick as Callback;
    this.form = behavior.proceedOn === undefined ? FORMS[definition.kind] : SERIES;
    this.proceedOn = behavior.proceedOn === "FAILURE" ? FAILURE : SUCCESS;
    this.reactive = behavior.reactive === true;
    this.onSuccess = codeOf(behavior.results?.SUCCESS ?? "SUCCESS");
    this.onFailure = codeOf(behavior.results?.FAILURE ?? "FAILURE");
    this.branch = parent?.children.length ?? 0;
    this.parent = parent;
    this.onStart = behavior.onStart as Callback;
    this.canStart = behavior.canStart;
    this.onHalted = behavior.onHalted;
    this.makeState = behavior.state;
    this.preempts =
      behavior.preempts === true ||
      behavior.outlastsStart === true ||
      (behavior.onInterrupted === "fail" && !behavior.onPaused);
    this.behavior = behavior;
    this.definition = definition;
    this.description = description;
    this.scope = scope;
    this.treeId = treeId;
    if (parent?.children === NONE) parent.children = [this];
    else parent?.children.push(this);
  }

  get uid(): number {
    return this.index + 1;
  }

  get id(): string {
    return this.description.id;
  }

  get kind(): NodeKind {
    return this.definition.kind;
  }

  get isSubtree(): boolean {
    return this.description.category === "SubTree";
  }

  get name(): string {
    this.knownName ??= nameOf(this.description);
    return this.knownName;
  }

  get path(): string {
    const { parent } = this;
    if (parent === undefined) return `${this.treeId}/${this.name}`;
    parent.childLabels ??= new SiblingLabels();
    return `${parent.path}/${parent.childLabels.of(parent.children, this.branch)}`;
  }

  get position(): SourcePosition | undefined {
    return this.description.file?.position(this.description.offset ?? 0);
  }

  toJSON(): object {
    return { uid: this.uid, id: this.id, name: this.name, path: this.path };
  }
}

export function nameOf(description: NodeDescription): string {
  return String(description.attributes.find(({ name }) => name === "name")?.value || description.id);
}

/** A diagnostic may ask for a label before the later siblings exist, so they are made in turn. */
class SiblingLabels {
  private readonly labels: string[] = [];
  private readonly namesakes = new Namesakes();

  of(siblings: readonly NodeRecord[], branch: number): string {
    while (this.labels.length <= branch) this.labels.push(this.namesakes.label(siblings[this.labels.length].name));
    return this.labels[branch];
  }
}

/** Picks nodes by ID, name or path, by definition, or by a test. */
export type Selector = string | Definition | ((node: TreeNode) => boolean);

export function matches(selector: Selector, node: TreeNode): boolean {
  if (typeof selector !== "string") return "behavior" in selector ? node.definition === selector : selector(node);
  return node.id === selector || node.name === selector || (selector.includes("/") && node.path === selector);
}
