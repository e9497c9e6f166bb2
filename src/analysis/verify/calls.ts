import type { ParentContext } from "../../core/context.ts";
import type { Definition } from "../../core/definition.ts";
import type { NodeRecord } from "../../core/node.ts";
import type { TickResult } from "../../core/status.ts";
import type { World } from "./choices.ts";
import type { ValueKeys } from "./data.ts";
import type { Lessons } from "./lessons.ts";

/** More ticks of children than this, in one call, are taken for an endless loop. */
const MOST_EXTRA_TURNS = 1000;

/** The tick of one node, from its beginning until it returns. */
export interface Call {
  readonly node: NodeRecord;
  readonly wasRunning: boolean;
  /** The child that is being ticked, or was last. */
  child: number;
  turns: number;
  skipped: number;
  /** Set for a control with code of its own. */
  context: ParentContext | undefined;
  /** All that this code has been told in this call, which stands for its variables on the JavaScript stack. */
  heard: string;
}

/** The calls that are under way: the part of a tick's state that is not in the tree. */
export class Calls {
  private readonly stack: Call[] = [];
  /** By node: the call that is under way. */
  private readonly calls: (Call | undefined)[];
  private readonly definitions: readonly Definition[];
  private readonly lessons: Lessons;
  private readonly world: World;
  private readonly keys: ValueKeys;
  private readonly inputsKey: (node: NodeRecord) => string;

  constructor(
    definitions: readonly Definition[],
    lessons: Lessons,
    world: World,
    keys: ValueKeys,
    inputsKey: (node: NodeRecord) => string,
  ) {
    this.calls = definitions.map(() => undefined);
    this.definitions = definitions;
    this.lessons = lessons;
    this.world = world;
    this.keys = keys;
    this.inputsKey = inputsKey;
  }

  of(node: NodeRecord): Call | undefined {
    return this.calls[node.index];
  }

  clear(): void {
    for (const { node } of this.stack) this.calls[node.index] = undefined;
    this.stack.length = 0;
  }

  /** `displaces` says that its parent ticks it with that option. */
  enter(node: NodeRecord, wasRunning: boolean, displaces: boolean): void {
    this.takeTurn(node);
    if (displaces) this.lessons.displacing.add(this.definitions[(node.parent as NodeRecord).index]);
    const call = { node, wasRunning, child: -1, turns: 0, skipped: 0, context: undefined, heard: "" };
    this.calls[node.index] = call;
    this.stack.push(call);
  }

  private takeTurn({ parent, branch }: NodeRecord): void {
    const call = parent && this.calls[parent.index];
    if (call === undefined) return;
    const { node } = call;
    if (branch <= call.child) this.lessons.looping.add(this.definitions[node.index]);
    call.child = branch;
    if (++call.turns <= node.children.length + MOST_EXTRA_TURNS) return;
    this.world.doubt(`${node.path} can tick its children over ${MOST_EXTRA_TURNS} times in one tick, maybe for ever.`);
    this.world.giveUp();
  }

  /** The code of a control is about to run. */
  begin(node: NodeRecord, context: ParentContext): void {
    const call = this.calls[node.index];
    if (call === undefined) return;
    call.context = context;
    call.heard = this.inputsKey(node);
    if (node.behavior.sweeps) return;
    const { state, memory, repeated } = context;
    call.heard += `${+call.wasRunning}${+repeated}${this.keys.of(state)}/${this.keys.of(memory)}${statuses(context)}`;
  }

  /** A question was decided for the code that is running. */
  hear(choice: number): void {
    const call = this.stack.at(-1);
    if (call?.context !== undefined) call.heard += `?${choice}`;
  }

  /** Also for a node that a pre-condition kept from being entered. */
  leave(node: NodeRecord, status: TickResult): void {
    if (this.calls[node.index] === undefined) this.takeTurn(node);
    else {
      this.calls[node.index] = undefined;
      this.stack.pop();
    }
    const call = this.stack.at(-1);
    if (call === undefined) return;
    if (status === "SKIPPED") call.skipped++;
    if (call.context === undefined || call.node.behavior.sweeps) return;
    call.heard += `>${node.branch}${status.slice(0, 2)}${this.inputsKey(call.node)}`;
    if (this.lessons.displacing.has(this.definitions[call.node.index])) call.heard += statuses(call.context);
  }

  /** The index of the first node that this tick may still reach, other than by a halt. */
  horizon(position: NodeRecord): number {
    const loop = this.stack.find(({ node }) => this.lessons.looping.has(this.definitions[node.index]));
    return (loop?.node ?? position).index;
  }
}

function statuses({ children }: ParentContext): string {
  let text = "/";
  for (let index = 0; index < children.length; index++) text += children.status(index)[0];
  return text;
}
