import { Namesakes } from "../blackboard/namesakes.ts";
import type { Link, PortType } from "../blackboard/port-type.ts";
import type { Port } from "../blackboard/ports.ts";
import type { Scope } from "../blackboard/scope.ts";
import type { Store } from "../blackboard/store.ts";
import type { Behavior, Callback, Definition, NodeKind } from "../define/definition.ts";
import type { HaltCause, TreeNode } from "../define/tree-node.ts";
import { type NodeDescription, nameOf } from "../model/description.ts";
import type { SourcePosition } from "../model/source.ts";
import type { BaseContext } from "./base-context.ts";
import type { PortViews } from "./port-views.ts";

/** One port of one node, resolved. */
export interface Binding {
  readonly name: string;
  readonly port: Port;
  readonly type: PortType;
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

// How the engine runs a node.
export const CONDITION = 0;
export const SYNC_ACTION = 1;
export const ACTION = 2;
export const SERIES = 3;
export const LOOP = 4;
export const QUORUM = 5;
export const POLICY = 6;

export const AT_START = 1;
export const ALWAYS = 2;

const FORMS = { condition: CONDITION, syncAction: SYNC_ACTION, action: ACTION, control: POLICY, decorator: POLICY };
const NO_SLOTS: readonly number[] = [];
/** An empty array of the kind that holds objects, like those that replace it. */
const NONE = [undefined].slice(1) as never[];

/**
 * Every node has this one shape, so the tick reads each field at a fixed offset.
 * Fields with a first value are laid out first, so those that the tick reads have one.
 */
export class NodeRecord implements TreeNode {
  readonly index: number = 0;
  readonly tick: Callback = Boolean;
  /** The context of an instant node that has no frame. */
  context: BaseContext | undefined = undefined;
  /** Of an instant leaf: the result after which its series goes straight on to another such, and that one. */
  flowsOn = -1;
  nextLeaf: NodeRecord = this;
  readonly form: number = 0;
  /** Numbers, so that one test covers these and the tree's mode: 0 for none, else AT_START or ALWAYS. */
  preconditions = 0;
  postconditions = 0;
  /** Where a tree keeps this node's word. Siblings are neighbours. */
  slot = 0;
  /** Where a tree keeps this node's frame, and this action's activation; or -1. */
  frameSlot = -1;
  activationSlot = -1;
  /** The highest node that is RUNNING whenever this one is, with no parent to ask on the way. */
  outermost: NodeRecord = this;
  /** The bits of a result that its word keeps, or -1 if it never changes its word. */
  resultBits = 0;
  /** The sibling that its series ticks after each of its results, if any. */
  afterSuccess: NodeRecord | undefined = undefined;
  afterFailure: NodeRecord | undefined = undefined;
  /** Under a fixed quorum: the next sibling. While both run, their parent has nothing to decide. */
  beside: NodeRecord | undefined = undefined;
  /** Where there is none, the series' result: three bits for each status. IDLE depends on the other children. */
  endings = 0;
  readonly parent: NodeRecord | undefined = undefined;
  /** Its index among its siblings. */
  readonly branch: number = 0;
  /** It does nothing while its child runs, so a tick may pass it by. */
  passes = false;
  firstChild: NodeRecord = this;
  /** The `top` from which a tick comes straight to this node, if it must stop here. */
  stopOf: NodeRecord | undefined = undefined;
  firstChildSlot = 0;
  children: NodeRecord[] = NONE;
  guards: Guards | undefined = undefined;
  /** The slots of `required`, or -1 for a port that has no entry. */
  requiredSlots: readonly number[] = NO_SLOTS;
  /** The slot of each binding. */
  portSlots: readonly number[] = NO_SLOTS;
  /** The constant of each binding where that is a number, or else NaN; and one more NaN, which keeps them unboxed. */
  portNumbers: readonly number[] = NO_SLOTS;
  /** Where a tree keeps the tick of this action's last start, or of this control's present turn; or -1. */
  stampSlot = -1;
  /** This node or its nearest ancestor that may displace a sibling. */
  contender: NodeRecord | undefined = undefined;
  afterSkip: NodeRecord | undefined = undefined;
  /** The highest node from which a tick goes straight to this one's children; itself if there is none above. */
  top: NodeRecord = this;
  readonly reactive: boolean = false;
  /** An action with no `canStart`, and nothing to displace. */
  startsFreely = false;
  /** It is, or has below it, an action whose work may end between two ticks. */
  maySettle = false;
  /** No input of it depends on an entry. */
  hasFixedInputs = true;
  /** The inputs that it cannot start without, other than those with a literal. */
  required: readonly Binding[] = NONE;
  /** In the order of the definition's ports. */
  bindings: readonly Binding[] = NONE;
  views: PortViews | undefined = undefined;
  readonly onStart: Callback;
  readonly canStart: Callback | undefined;
  readonly onHalted: Callback | undefined;
  readonly makeState: (() => unknown) | undefined;
  /** It is never tried first. */
  readonly preempts: boolean;
  readonly hosts: boolean;
  readonly isDecorator: boolean;
  readonly behavior: Behavior;
  readonly definition: Definition;
  readonly description: NodeDescription;
  /** The blackboard that its ports and scripts see. */
  readonly scope: Scope;
  /** The ID of the main tree, which starts every path. */
  private readonly treeId: string;
  /** A cache for halt-cause.ts. */
  causes: Map<number, { reason: string | undefined; cause: HaltCause }> | undefined = undefined;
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
    const isSeries = behavior.proceedOn !== undefined || behavior.next !== undefined;
    this.form = isSeries ? SERIES : behavior.rounds ? LOOP : behavior.quorum ? QUORUM : FORMS[definition.kind];
    this.reactive = behavior.reactive === true;
    this.branch = parent?.children.length ?? 0;
    this.parent = parent;
    this.onStart = behavior.onStart as Callback;
    this.canStart = behavior.canStart;
    this.onHalted = behavior.onHalted;
    this.makeState = behavior.state;
    this.hosts = behavior.hosts === true;
    this.isDecorator = definition.kind === "decorator";
    this.preempts =
      !this.hosts && Boolean(behavior.preempts || behavior.outlastsStart || behavior.onInterrupted === "fail");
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

/** By name, the values of a node's ports that name no entry. */
export function literalsOf({ bindings }: NodeRecord): Record<string, unknown> {
  return Object.fromEntries(bindings.filter(({ slot }) => slot < 0).map(({ name, constant }) => [name, constant]));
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
