import type { ParentContext, TickOptions } from "../../define/context.ts";
import type { Callback } from "../../define/definition.ts";
import { LogicError } from "../../define/errors.ts";
import { changeOf, RUNNING, SUBJECT_SHIFT, subjectOf } from "../../model/status.ts";
import type { Activation } from "../activation.ts";
import type { BaseContext } from "../base-context.ts";
import type { Interception } from "../intercept.ts";
import { ERROR, Journal, type JournalReader, WRITE } from "../journal.ts";
import { tickTree } from "../lifecycle.ts";
import type { NodeRecord } from "../node-record.ts";
import { oweCleanup } from "../stopping/cleanup.ts";
import { windDownsOf } from "../stopping/wind-down.ts";
import { FROZEN, OUTPUTS_PENDING, PROBED, type TreeState } from "../tree-state.ts";
import { type Performer, performAct } from "./acts.ts";
import * as cues from "./cues.ts";

/** A recording, as a player goes through it. It takes the transitions and errors that it hears of by itself. */
export interface Follower extends Pick<JournalReader, "read" | "rest"> {
  /** The next entry as a step. It is negative once there is no more to play. */
  readonly step: number;
  /** The tree's time there. */
  readonly treeTime: number;
  /** The value of that cue or write, or the message of that error. */
  peek(): unknown;
  /** As `peek`, and goes on to the next entry. */
  take(): unknown;
  /** The slot of that write. */
  slot(): number;
  hearWrite(slot: number, value: unknown): void;
  /** The replay has come to a call of this node's code, or else to rest, and the recording has something else. */
  part(node: NodeRecord | undefined): void;
}

/** A moment is rounded, and the clock of a replay must never be ahead of a reading that it stands for. */
const LAG_MS = 1;
const STRAYS: readonly unknown[] = ["windDown", "probe"];
const DISPLACING: TickOptions = { displaces: "later" };
const OVER = new Error("The replay is over.");

/** Does to a tree what its program did. The callbacks of the program's nodes must call `play`. */
export class Player implements cues.Tape, Performer {
  readonly tree: TreeState;
  endGuestCleanup: (() => void) | undefined;
  private readonly follower: Follower;
  private readonly journal: Journal;
  private readonly makeGuest: () => { readonly engine: TreeState };
  private readonly everyNode: WeakSet<NodeRecord>;
  private readonly interceptions: Interception[] = [];

  /** `makeGuest` gives a tree that succeeds at once, to stand for a cleanup in a tree that an action ran. */
  constructor(
    { engine: tree }: { readonly engine: TreeState },
    follower: Follower,
    makeGuest: () => { readonly engine: TreeState },
  ) {
    const journal = tree.journal ?? new Journal(tree);
    this.tree = tree;
    this.follower = follower;
    this.journal = journal;
    this.makeGuest = makeGuest;
    this.everyNode = new WeakSet(tree.records);
    this.addInterception();
    tree.services.interceptions = this.interceptions;
    const reader: JournalReader = {
      isPrompt: true,
      read: (_, start, end) => {
        follower.read(journal, start, end);
        while (journal.isDraining && this.takes("aside", 0)) this.perform(undefined);
      },
      rest: (_, status) => follower.rest(journal, status),
    };
    journal.tape = this;
    journal.setReaders([reader, ...journal.readers]);
  }

  /** Plays all that the recording has. */
  playAll(): void {
    const { tree, follower } = this;
    while (follower.step >= 0) {
      tree.services.frozenAt = follower.treeTime - LAG_MS;
      tree.mode |= OUTPUTS_PENDING;
      if (!this.perform(undefined)) follower.part(undefined);
    }
  }

  /** Does what a callback of the present node did, and then gives its answer or throws its error. */
  play(context: BaseContext | undefined): unknown {
    const { tree, follower, journal } = this;
    const index = tree.current;
    for (;;) {
      journal.publish();
      const { step } = follower;
      const kind = step - ((index + 1) << SUBJECT_SHIFT);
      if (kind >= cues.RETURN && kind <= cues.RETURN_OTHER) {
        const value = follower.take();
        if (changeOf(follower.step) === cues.ACT) this.catchUp();
        return cues.answerOf(kind, value);
      }
      if (kind === cues.THROW) throw this.thrownBy(tree.records[index], follower.take());
      if (step >= 0 && this.perform(context, tree.records[index])) continue;
      follower.part(tree.records[index]);
      throw OVER;
    }
  }

  /** For a callback whose answer is only looked at as a wind-down, which is a cue of its own. */
  playEnding(context: BaseContext): void {
    this.play(context);
  }

  /** For `state` and `memory`, which do nothing to a tree unless they throw. */
  playMaker(): undefined {
    const { tree, follower } = this;
    this.journal.publish();
    const node = tree.records[Math.max(tree.current, 0)];
    if (follower.step === ((node.uid << SUBJECT_SHIFT) | ERROR)) throw this.thrownBy(node, [follower.peek()]);
  }

  call(callback: Callback, context: BaseContext | undefined): unknown {
    const { tree, follower } = this;
    const node = tree.records[tree.current];
    if (this.takes("pauseGuest", node.uid)) return this.play(undefined);
    while (!node.hasFixedInputs && this.takes("change", node.uid)) {
      const { slot } = node.bindings[follower.take() as number];
      tree.restore(slot, follower.take(), tree.versions[slot]);
    }
    return callback(context, tree.env);
  }

  hook(_: NodeRecord, __: number, ask: () => unknown): unknown {
    return ask();
  }

  write(slot: number, value: unknown): void {
    this.journal.publish();
    this.follower.hearWrite(slot, value);
  }

  land(): void {
    while (this.isNext(cues.LAND, 0)) {
      this.follower.take();
      this.perform(undefined);
    }
  }

  now(node: NodeRecord, time: number): number {
    return this.isNext(cues.NOW, node.uid) ? Number(this.follower.take()) : time;
  }

  seen(node: NodeRecord | undefined, time: number): number {
    return this.isNext(cues.SEEN, node?.uid ?? 0) ? Number(this.follower.take()) : time;
  }

  draw(node: NodeRecord): void {
    if (this.isNext(cues.DRAW, node.uid)) this.tree.services.seed = Number(this.follower.take());
  }

  // It is the player that does these.
  beginTick(): void {}
  act(): void {}
  tickChild(): void {}
  resetChild(): void {}
  settle(): void {}

  private isNext(kind: number, subject: number): boolean {
    this.journal.publish();
    return this.follower.step === ((subject << SUBJECT_SHIFT) | kind);
  }

  /** Takes the next entry if it is this act. */
  private takes(act: cues.Act, subject: number): boolean {
    return this.isNext(cues.ACT, subject) && this.follower.peek() === act && this.follower.take() === act;
  }

  /** Does what came about outside any callback: the engine takes the promise that one has returned only after that. */
  private catchUp(): void {
    const { follower } = this;
    while (changeOf(follower.step) === cues.ACT && STRAYS.includes(follower.peek())) this.perform(undefined);
  }

  private thrownBy(node: NodeRecord, value: unknown): unknown {
    if (value === null) this.tree.stopIfAsked();
    if (!Array.isArray(value)) return new Error(String(value));
    return Object.assign(new LogicError(node, ""), { message: value[0] });
  }

  /** Each interceptor that has done something needs one of its own, so one more is kept ready. */
  private addInterception(): void {
    const ask = (act: cues.Act, { uid }: { readonly uid: number }): never | undefined => {
      if (!this.takes(act, uid)) return undefined;
      if (this.interceptions.at(-1)?.hooks === hooks) this.addInterception();
      hooks.reason = this.follower.take() as string | undefined;
      return this.play(undefined) as never;
    };
    const hooks = {
      before: ask.bind(undefined, "before"),
      after: (node: { readonly uid: number }) => ask(cues.afterAct(this.tree), node),
      reason: undefined as string | undefined,
    };
    this.interceptions.push({ nodes: this.everyNode, hooks });
  }

  /** Does the next entry, within a callback of `caller` or outside any. Says whether it was one to do. */
  private perform(context: BaseContext | undefined, caller?: NodeRecord): boolean {
    const { tree, follower } = this;
    const kind = changeOf(follower.step);
    const subject = subjectOf(follower.step);
    const children = (context as Partial<ParentContext> | undefined)?.children;
    try {
      if (follower.step < 0) return false;
      if (kind === cues.TICK && caller === undefined) {
        follower.take();
        tree.mode = (tree.mode & ~PROBED) | (subject & PROBED);
        tickTree(tree);
      } else if (kind === WRITE) tree.write(follower.slot(), follower.peek());
      else if (kind >= cues.TICK_CHILD && kind <= cues.RESET_CHILD && children !== undefined) {
        follower.take();
        if (kind === cues.RESET_CHILD) children.reset(subject);
        else children.tick(subject, kind === cues.TICK_CHILD ? undefined : DISPLACING);
      } else if (kind === cues.REASON || kind === cues.ACT) {
        const node = tree.records[subject - 1];
        const value = follower.take();
        const own = (node === caller ? context : undefined) ?? tree.frames[node?.activationSlot];
        if (kind === cues.REASON) own?.fail(value as string);
        else this.takeAct(value as cues.Act, node, own as never);
      } else return false;
    } catch {
      // The program got this too, and the recording has what it did then.
      if (kind === WRITE) return false;
    }
    return true;
  }

  private takeAct(act: cues.Act, node: NodeRecord, context: Activation & ParentContext): unknown {
    const { follower } = this;
    const values: never[] = [];
    while (changeOf(follower.step) === cues.ARGUMENT) values.push(follower.take() as never);
    // A run may begin to time the nodes as it hears of a stop.
    if (act === "halt" || act === "haltAll" || act === "haltSome" || act === "pause") this.catchUp();
    if (act === "sweep" && changeOf(follower.step) === cues.TICK) follower.take();
    return performAct(this, act, node, context, values);
  }

  /** Ends the work of an action, in the way that the next entry gives. */
  playSettlement(activation: Activation, settledAt: number | undefined): void {
    const kind = changeOf(this.follower.step);
    const value = this.follower.take();
    if (kind === cues.THROW) activation.settle({ error: this.thrownBy(activation.node, value) });
    else activation.settle({ answer: cues.answerOf(kind, value) });
    activation.settledAt = settledAt;
  }

  /** The tree that `host` ran has left a cleanup. It holds others up, and is ticked, for as long as that one was. */
  oweGuestCleanup(host: NodeRecord): void {
    const { tree, follower } = this;
    const guest = this.makeGuest().engine;
    const ignore = (): void => {};
    const tickAside = (work: () => void): void => {
      const rank = windDownsOf(tree).cleanups.findIndex((cleanup) => cleanup.tree === guest);
      if (!this.isNext(cues.ACT, host.uid) || follower.peek() !== `visit ${rank}`) return;
      follower.take();
      this.endGuestCleanup = () => {
        // The real one has ended, even if it called `halt()` first.
        guest.mode &= ~FROZEN;
        work();
      };
      this.play(undefined);
    };
    guest.services.host = { engine: tree, node: host } as Activation;
    guest.services.driver = { wake: ignore, tickAgain: ignore, wakeAt: ignore, tickAside };
    guest.words[guest.root.slot] = RUNNING;
    oweCleanup(guest, guest.root);
  }
}
