import type { ParentContext } from "../define/context.ts";
import type { Definition } from "../define/definition.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import type { Probe } from "../engine/probe.ts";
import { codeOf, type TickResult } from "../model/status.ts";
import type { Question, World } from "./choices.ts";
import { Key } from "./key.ts";
import type { Lessons } from "./lessons.ts";

/** More ticks of children than this, in one call, are taken for an endless loop. */
const MOST_EXTRA_TURNS = 1000;

/** The tick of one node, from its beginning until it returns. */
export interface Call {
  readonly node: NodeRecord;
  readonly definition: Definition;
  isUnderWay: boolean;
  wasRunning: boolean;
  /** The child that is being ticked, or was last. */
  child: number;
  turns: number;
  skipped: number;
  /** Set for a control with code of its own. */
  context: ParentContext | undefined;
  /** All that this code has been told in this call, which stands for its variables on the JavaScript stack. */
  readonly heard: Key;
}

/** What `Calls` needs. */
export interface CallsOptions {
  readonly nodes: readonly NodeRecord[];
  /** By node: the definition that lessons are about. */
  readonly definitions: readonly Definition[];
  readonly lessons: Lessons;
  readonly world: World;
  readonly probe: Probe;
  readonly family: Key;
  readonly writeInputs: (key: Key, node: NodeRecord) => void;
}

/** The calls that are under way: the part of a tick's state that is not in the tree. */
export class Calls {
  private readonly stack: Call[] = [];
  /** By node. */
  private readonly calls: readonly Call[];
  private readonly options: CallsOptions;

  constructor(options: CallsOptions) {
    const { nodes, definitions, family } = options;
    this.options = options;
    this.calls = nodes.map((node) => ({
      node,
      definition: definitions[node.index],
      isUnderWay: false,
      wasRunning: false,
      child: -1,
      turns: 0,
      skipped: 0,
      context: undefined,
      heard: new Key(family),
    }));
  }

  of({ index }: NodeRecord): Call | undefined {
    return this.calls[index].isUnderWay ? this.calls[index] : undefined;
  }

  clear(): void {
    while (this.stack.length > 0) (this.stack.pop() as Call).isUnderWay = false;
  }

  private get top(): Call | undefined {
    return this.stack.length === 0 ? undefined : this.stack[this.stack.length - 1];
  }

  enter(node: NodeRecord, wasRunning: boolean): void {
    const call = this.calls[node.index];
    this.takeTurn(node);
    call.isUnderWay = true;
    call.wasRunning = wasRunning;
    call.child = -1;
    call.turns = call.skipped = 0;
    this.stack.push(call);
  }

  private takeTurn({ branch }: NodeRecord): void {
    const call = this.top;
    if (call === undefined) return;
    const { lessons, world } = this.options;
    const { node, definition, context } = call;
    if (branch <= call.child) lessons.looping.add(definition);
    if (context !== undefined && this.options.probe.policyOf(node).children.displaces !== undefined)
      lessons.displacing.add(definition);
    call.child = branch;
    if (++call.turns <= node.children.length + MOST_EXTRA_TURNS) return;
    world.doubt(`${node.path} can tick its children over ${MOST_EXTRA_TURNS} times in one tick, maybe for ever.`);
    world.giveUp();
  }

  /** The code of a control is about to run. */
  begin(node: NodeRecord, context: ParentContext): void {
    const call = this.calls[node.index];
    if (!call.isUnderWay) return;
    const heard = call.heard.clear();
    call.context = context;
    this.options.writeInputs(heard, node);
    if (call.node.behavior.sweeps) return;
    heard.count(Number(call.wasRunning) + 2 * Number(context.repeated));
    heard.value(context.state);
    heard.value(context.memory);
    writeStatuses(heard, context);
  }

  /** A question was decided for the code that is running. */
  hear({ about }: Question, choice: number): void {
    const call = this.top;
    if (call?.context !== undefined && (about === "value" || !call.node.behavior.sweeps)) call.heard.count(choice * 8);
  }

  /** Also for a node that a pre-condition kept from being entered. */
  leave(node: NodeRecord, status: TickResult): void {
    if (this.calls[node.index].isUnderWay) (this.stack.pop() as Call).isUnderWay = false;
    else this.takeTurn(node);
    const call = this.top;
    if (call === undefined) return;
    if (status === "SKIPPED") call.skipped++;
    if (call.context === undefined || call.node.behavior.sweeps) return;
    call.heard.count(node.branch * 8 + codeOf(status));
    this.options.writeInputs(call.heard, call.node);
    if (this.options.lessons.displacing.has(call.definition)) writeStatuses(call.heard, call.context);
  }

  /** The index of the first node that this tick may still reach, other than by a halt. */
  horizon(position: NodeRecord): number {
    const loop = this.stack.find(({ definition }) => this.options.lessons.looping.has(definition));
    return (loop?.node ?? position).index;
  }
}

function writeStatuses(key: Key, { children }: ParentContext): void {
  for (let index = 0; index < children.length; index++) key.count(codeOf(children.status(index)));
}
