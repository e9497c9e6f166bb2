import type { Result } from "../model/status.ts";
import {
  type Breakpoint,
  checkBreakpoint,
  checkResult,
  endsStep,
  type Hold,
  type Position,
  type Stepping,
  stopsAt,
} from "../observe/debugger.ts";
import { Refusal } from "./connection.ts";
import { type Hook, hookKey, MODE_BREAKPOINT, MODE_REPLACE, POSITIONS, UNLOCK } from "./protocol.ts";
import { idleHook, type RemoteHooks } from "./remote-hooks.ts";
import type { RemoteTree } from "./remote-tree.ts";

const NO_AFTER =
  "This program cannot stop after a node, which takes BehaviorTree.CPP 4.10 or later. Stop before the next node instead.";

const keyOf = (uid: number, position: Position) => hookKey({ uid, position: POSITIONS.indexOf(position) });

/**
 * Breakpoints in another program. Calls only change what is wanted, and `sync` makes the publisher's hooks agree.
 * The protocol has no stepping, so a step is a hook before every node.
 */
export class RemoteDebugger {
  held: Hold | undefined;
  readonly points = new Map<number, Breakpoint>();
  /** The tree seems to stand still, so a hook on its root is to show whether it is ticked. */
  wantsPulse = false;
  private stepping: Stepping;
  /** The wire uids of the hooks that the publisher has said it reached. */
  private reached: number[] = [];
  /** Where the publisher waits, which it does until the next `sync` after `held` is cleared. */
  private waiting: { readonly hold: Hold; readonly hook: Hook } | undefined;
  private given: Result | undefined;
  /** The nodes that were let go before their tick, and have yet to stop after it. */
  private readonly entered = new Set<number>();

  /** Whether the publisher is known to wait at a hook of ours. */
  get isWaiting(): boolean {
    return this.waiting !== undefined;
  }

  set(breakpoint: Breakpoint, nodeCount: number): void {
    checkBreakpoint(breakpoint, nodeCount);
    this.points.set(keyOf(breakpoint.uid, breakpoint.position), breakpoint);
  }

  clear(uid: number, position: Position): void {
    this.points.delete(keyOf(uid, position));
  }

  goOn(stepping: Stepping, result: Result | undefined): void {
    checkResult(result);
    this.stepping = stepping;
    if (this.held !== undefined) this.given = result;
    this.held = undefined;
  }

  release(): void {
    this.points.clear();
    this.goOn(undefined, undefined);
  }

  /** The connection has ended, and with it any hold or step. */
  reset(): void {
    this.reached = [];
    this.entered.clear();
    this.held = this.waiting = this.given = this.stepping = undefined;
  }

  noteReached(wireUid: number): void {
    this.reached.push(wireUid);
  }

  /** What has been reached so far. It is for the `sync` after the next update, which knows the statuses at that point. */
  takeReached(): number[] {
    return this.reached.splice(0);
  }

  /** Throws a `Refusal`, having given up what was refused. */
  async sync(hooks: RemoteHooks, remote: RemoteTree, reached: readonly number[]): Promise<void> {
    for (const wireUid of reached) this.arrive(hooks, remote, wireUid);
    // Hooks are changed only with what is known now; a call that comes meanwhile is for the next round.
    const { waiting, given } = this;
    const isHeld = this.held !== undefined;
    const wanted = this.wantedHooks(remote.tree.wireUids);
    // Changing the hook that the publisher waits at would let it go.
    const pinned = waiting && hookKey(waiting.hook);
    const changed = [...wanted].filter(
      ([key, hook]) => key !== pinned && JSON.stringify(hook) !== JSON.stringify(hooks.installed.get(key)),
    );
    if (changed.length > 0)
      await this.insert(
        hooks,
        remote,
        changed.map(([, hook]) => hook),
      );
    // While the tree is held, spare hooks do no harm, and the next step would only put them back.
    if (isHeld) return;
    for (const [key, hook] of hooks.installed) if (!wanted.has(key) && key !== pinned) await hooks.remove(hook);
    const point = waiting && this.points.get(keyOf(waiting.hold.uid, waiting.hold.position));
    const result = given ?? (point?.stops ? point.force : undefined);
    if (pinned !== undefined) await this.unlock(hooks, result, wanted.get(pinned)?.mode !== MODE_BREAKPOINT);
  }

  /**
   * Ends a hold whose notice was missed, or taken for that of the node's other hook. The protocol cannot ask where a
   * tree waits, so all hooks are taken out and put back. `listed` are those that the publisher has.
   */
  async renew(hooks: RemoteHooks, remote: RemoteTree, listed: readonly Hook[]): Promise<void> {
    if (this.reached.length > 0) return;
    const present = new Set(listed.map(hookKey));
    for (const [key, hook] of hooks.installed) {
      if (hook.once && !present.has(key)) this.clear(remote.uidOf(hook.uid), POSITIONS[hook.position]);
    }
    await hooks.removeAll();
    this.reached = [];
    this.entered.clear();
    await this.sync(hooks, remote, []);
  }

  /** Hands over a result that was given just before the client closed. */
  async finish(hooks: RemoteHooks): Promise<void> {
    if (this.given !== undefined) await this.unlock(hooks, this.given, true);
  }

  private arrive({ installed }: RemoteHooks, remote: RemoteTree, wireUid: number): void {
    const uid = remote.uidOf(wireUid);
    // The notice does not say at which of a node's two hooks, but they are reached in turn.
    const [before, after] = POSITIONS.map((position) => installed.get(keyOf(wireUid, position)));
    const hook = before === undefined || (this.entered.delete(uid) && after !== undefined) ? after : before;
    if (hook === undefined) return;
    const position = POSITIONS[hook.position];
    if (hook === before && after !== undefined) this.entered.add(uid);
    if (hook.once) {
      installed.delete(hookKey(hook));
      this.clear(uid, position);
    }
    if (hook.mode === MODE_REPLACE || (hook === this.waiting?.hook && this.held !== undefined)) return;

    const point = this.points.get(keyOf(uid, position));
    const isReached =
      point !== undefined && stopsAt(point) && (point.everyTick || position === "after" || !remote.isRunning(wireUid));
    if (isReached && point.once) this.clear(uid, position);
    this.waiting = { hold: { uid, position }, hook };
    this.given = undefined;
    this.held = isReached || endsStep(this.stepping, uid, position) ? this.waiting.hold : undefined;
    if (this.held !== undefined) this.stepping = undefined;
  }

  private wantedHooks(wireUids: readonly number[]): Map<number, Hook> {
    const stepped = this.stepping === "node" ? wireUids.length : this.stepping === "tick" ? 1 : 0;
    const steps = Array.from({ length: stepped }, (_, index): Breakpoint => ({ uid: index + 1, position: "before" }));
    const hooks = new Map<number, Hook>();
    for (const point of [...steps, ...this.points.values()]) {
      const { uid, position, once } = point;
      // A hook either stops or replaces, so one that is to do both gets its result when it is unlocked.
      const force = stopsAt(point) ? undefined : point.force;
      hooks.set(keyOf(wireUids[uid - 1], position), {
        desired_status: force ?? "SKIPPED",
        enabled: true,
        mode: force === undefined ? MODE_BREAKPOINT : MODE_REPLACE,
        once: force !== undefined && once === true,
        position: POSITIONS.indexOf(position),
        uid: wireUids[uid - 1],
      });
    }
    const [root] = wireUids;
    if (this.wantsPulse && hooks.size > 0 && !POSITIONS.some((position) => hooks.has(keyOf(root, position)))) {
      hooks.set(keyOf(root, "before"), idleHook(root, POSITIONS.indexOf("before")));
    }
    return hooks;
  }

  private async insert(hooks: RemoteHooks, remote: RemoteTree, changed: readonly Hook[]): Promise<void> {
    let refused = changed;
    try {
      await hooks.prepare(changed[0].uid);
      const unsupported = changed.filter(({ position }) => !hooks.positions.includes(POSITIONS[position]));
      if (unsupported.length === 0) return await hooks.insert(changed);
      refused = unsupported;
      throw new Refusal(NO_AFTER);
    } catch (error) {
      if (error instanceof Refusal) {
        for (const { uid, position } of refused) this.clear(remote.uidOf(uid), POSITIONS[position]);
        if (refused === changed) this.stepping = undefined;
      }
      throw error;
    }
  }

  private async unlock(hooks: RemoteHooks, result: Result | undefined, remove: boolean): Promise<void> {
    const { waiting } = this;
    if (waiting === undefined) return;
    const { uid, position } = waiting.hook;
    const request = { uid, position, desired_status: result ?? "SKIPPED", remove_when_done: remove };
    this.given = undefined;
    try {
      await hooks.connection.ask(UNLOCK, JSON.stringify(request));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // A result that may not be forced leaves the tree where it was. Otherwise someone else has removed the hook.
      if (result !== undefined) this.held = waiting.hold;
      else {
        this.waiting = undefined;
        await hooks.remove(waiting.hook);
      }
      throw error;
    }
    this.waiting = undefined;
    if (remove) hooks.installed.delete(hookKey(waiting.hook));
  }
}
