import type { Result } from "../model/status.ts";
import {
  type Breakpoint,
  checkBreakpoint,
  checkResult,
  endsStep,
  type Hold,
  type Position,
  type Stepping,
} from "../observe/debugger.ts";
import { type Connection, Refusal } from "./connection.ts";
import {
  type Hook,
  hookKey,
  INSERT_HOOKS,
  MODE_BREAKPOINT,
  MODE_REPLACE,
  POSITIONS,
  REMOVE_ALL_HOOKS,
  REMOVE_HOOK,
  UNLOCK,
} from "./protocol.ts";
import type { RemoteTree } from "./remote-tree.ts";

const keyOf = (uid: number, position: Position) => hookKey({ uid, position: POSITIONS.indexOf(position) });

/**
 * Breakpoints in another program. Calls only change what is wanted, and `sync` makes the publisher's hooks agree.
 * The protocol has no stepping, so a step is a hook before every node.
 */
export class RemoteDebugger {
  held: Hold | undefined;
  /** The publisher has hooks of another client. They stay until we need one. */
  hasRival = false;
  readonly points = new Map<number, Breakpoint>();
  private stepping: Stepping;
  private installed = new Map<number, Hook>();
  /** The wire uids of the hooks that the publisher has said it reached. */
  private reached: number[] = [];
  /** Where the publisher waits, which it does until the next `sync` after `held` is cleared. */
  private waiting: Hold | undefined;
  private given: Result | undefined;
  /** The nodes that were let go before their tick, and have yet to stop after it. */
  private readonly entered = new Set<number>();

  /** Whether the publisher has hooks of ours. */
  get isInstalled(): boolean {
    return this.installed.size > 0;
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

  /** The publisher's hooks are gone, and it is held no more. */
  reset(): void {
    this.installed = new Map();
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
  async sync(connection: Connection, remote: RemoteTree, reached: readonly number[]): Promise<void> {
    for (const wireUid of reached) this.arrive(remote.tree.wireUids.indexOf(wireUid) + 1, remote.isRunning(wireUid));
    // Hooks are changed only with what is known now; a call that comes meanwhile is for the next round.
    const isHeld = this.held !== undefined;
    const leaving = isHeld ? undefined : this.waiting;
    const { given } = this;
    const wanted = this.wantedHooks(remote.tree.wireUids);
    // Changing the hook that the publisher waits at would let it go.
    const pinned = this.waiting && keyOf(this.waiting.uid, this.waiting.position);
    await this.insert(connection, wanted, pinned);
    // While the tree is held, spare hooks do no harm, and the next step would only put them back.
    for (const [key, { uid, position }] of isHeld ? [] : this.installed) {
      if (wanted.has(key) || key === pinned) continue;
      await connection.askIfAble(REMOVE_HOOK, JSON.stringify({ uid, position }));
      this.installed.delete(key);
    }
    if (leaving !== undefined) await this.unlock(connection, leaving, given, wanted);
  }

  private arrive(uid: number, isRunning: boolean): void {
    // The notice does not say at which of a node's two hooks, but they are reached in turn.
    const [before, after] = POSITIONS.map((position) => this.installed.get(keyOf(uid, position)));
    const hook = before === undefined || (this.entered.delete(uid) && after !== undefined) ? after : before;
    if (hook === undefined) return;
    const position = POSITIONS[hook.position];
    const point = this.points.get(keyOf(uid, position));
    if (hook === before && after !== undefined) this.entered.add(uid);
    if (hook.once) this.installed.delete(keyOf(uid, position));

    const isReached = point !== undefined && (point.everyTick || !!point.force || position === "after" || !isRunning);
    if (isReached && point.once) this.clear(uid, position);
    if (hook.mode === MODE_REPLACE) return;
    this.waiting = { uid, position };
    this.given = undefined;
    if (!endsStep(this.stepping, uid, position) && !isReached) return;
    this.held = this.waiting;
    this.stepping = undefined;
  }

  private wantedHooks(wireUids: readonly number[]): Map<number, Hook> {
    const stepped = this.stepping === "node" ? wireUids.length : this.stepping === "tick" ? 1 : 0;
    const steps = Array.from({ length: stepped }, (_, index): Breakpoint => ({ uid: index + 1, position: "before" }));
    const hooks = new Map<number, Hook>();
    for (const { uid, position, once, force } of [...steps, ...this.points.values()]) {
      hooks.set(keyOf(uid, position), {
        desired_status: force ?? "SKIPPED",
        enabled: true,
        mode: force === undefined ? MODE_BREAKPOINT : MODE_REPLACE,
        once: force !== undefined && once === true,
        position: POSITIONS.indexOf(position),
        uid: wireUids[uid - 1],
      });
    }
    return hooks;
  }

  private async insert(connection: Connection, wanted: Map<number, Hook>, pinned: number | undefined): Promise<void> {
    const changed = [...wanted].filter(
      ([key, hook]) => key !== pinned && JSON.stringify(hook) !== JSON.stringify(this.installed.get(key)),
    );
    if (changed.length === 0) return;
    try {
      if (!(await connection.hearsBreakpoints()))
        throw new Refusal("The port above the publisher's cannot be reached.");
      if (this.hasRival) await connection.ask(REMOVE_ALL_HOOKS);
      this.hasRival = false;
      await connection.ask(INSERT_HOOKS, JSON.stringify(changed.map(([, hook]) => hook)));
    } catch (error) {
      if (error instanceof Refusal) for (const [key] of changed) this.points.delete(key);
      this.stepping = undefined;
      throw error;
    }
    for (const [key, hook] of changed) this.installed.set(key, hook);
  }

  private async unlock(
    connection: Connection,
    hold: Hold,
    result: Result | undefined,
    wanted: Map<number, Hook>,
  ): Promise<void> {
    const key = keyOf(hold.uid, hold.position);
    const { uid, position } = this.installed.get(key) as Hook;
    const remove = wanted.get(key)?.mode !== MODE_BREAKPOINT;
    const request = { uid, position, desired_status: result ?? "SKIPPED", remove_when_done: remove };
    try {
      await connection.ask(UNLOCK, JSON.stringify(request));
    } catch (error) {
      // A result that may not be forced leaves the tree where it was. Otherwise someone else has removed the hook.
      if (error instanceof Refusal && result !== undefined) this.held = hold;
      else this.waiting = undefined;
      if (this.waiting === undefined) this.installed.delete(key);
      throw error;
    }
    this.waiting = undefined;
    if (remove) this.installed.delete(key);
  }
}
