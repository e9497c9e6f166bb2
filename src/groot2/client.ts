import type { Result } from "../model/status.ts";
import { messageOf } from "../model/text.ts";
import { atExitOrSignal } from "../node/workers/at-exit.ts";
import type { Breakpoint, DebugControls, Hold, Position } from "../observe/debugger.ts";
import type { TreeEvent } from "../observe/events.ts";
import type { Outline } from "../observe/outline.ts";
import { askNow, Connection, type Target } from "./connection.ts";
import { poll } from "./poll.ts";
import {
  BLACKBOARDS,
  DEFAULT_HEARTBEAT_MS,
  DEFAULT_PORT,
  FULL_TREE,
  REMOVE_ALL_HOOKS,
  TOGGLE_RECORDING,
  UNSEEDED_UUID,
} from "./protocol.ts";
import { RemoteDebugger } from "./remote-debugger.ts";
import { RemoteHooks } from "./remote-hooks.ts";
import { RemoteTree } from "./remote-tree.ts";
import { RIVAL, Session } from "./session.ts";
import { checkMilliseconds, checkPort } from "./zeromq.ts";

/** Where a {@link Groot2Client} attaches, and whom it tells what it sees. */
export interface Groot2ClientOptions {
  /** `127.0.0.1` unless given. */
  readonly host?: string;
  /** 1667 unless given. */
  readonly port?: number;
  /** How long a reply may take before the connection counts as lost; 3,000 unless given. */
  readonly timeoutMs?: number;
  /** How long the program's hooks outlast its last client; 5,000 unless given, as in BehaviorTree.CPP. */
  readonly heartbeatMs?: number;
  /**
   * The program's tree: at first, and whenever it restarts or loads another. Events then start from nothing, and their
   * times count from `startedAt`, which is in milliseconds since 1970 by the program's own clock.
   */
  readonly onTree?: (outline: Outline, startedAt: number) => void;
  /** What has happened since the last call. There are no ticks in it, which the protocol does not tell. */
  readonly onEvents?: (events: readonly TreeEvent[]) => void;
  /** The program answers, or for `reason` it does not. The client goes on trying. */
  readonly onConnection?: (connected: boolean, reason?: string) => void;
  /** `held`, `breakpoints` or `positions` has changed. */
  readonly onHold?: (hold: Hold | undefined) => void;
  /** The program declined a request, such as a breakpoint, or another client is debugging it. */
  readonly onRefusal?: (message: string) => void;
}

const RETRY_MS = 250;
const LEFT_BEHIND =
  "The program does not answer. If it still runs, it may have breakpoints of this client: attach again and step to remove them.";

/** Watches and debugs a program that has a Groot2 publisher. It connects, and reconnects, until it is closed. */
export class Groot2Client implements DebugControls {
  private readonly options: Groot2ClientOptions;
  private readonly target: Target;
  private readonly heartbeatMs: number;
  private readonly debugger = new RemoteDebugger();
  private readonly finished: Promise<void>;
  private known: { readonly uuid?: string; readonly remote: RemoteTree } | undefined;
  private hooks: RemoteHooks;
  /** Set while the program may have hooks of ours, also those of a lost connection. */
  private cancelAtExit: (() => void) | undefined;
  private isConnected: boolean | undefined;
  private isClosed = false;
  private isWanted = false;
  private endNap = () => {};
  private told: readonly unknown[];

  constructor(options: Groot2ClientOptions = {}) {
    const { host = "127.0.0.1", port = DEFAULT_PORT, timeoutMs = 3000, heartbeatMs = DEFAULT_HEARTBEAT_MS } = options;
    checkPort(port, 1);
    checkMilliseconds("timeoutMs", timeoutMs);
    checkMilliseconds("heartbeatMs", heartbeatMs);
    this.options = options;
    this.target = { host, port, timeoutMs };
    this.heartbeatMs = heartbeatMs;
    this.hooks = this.connect();
    this.told = this.toTell();
    this.finished = this.run().finally(() => this.leave());
  }

  get connected(): boolean {
    return this.isConnected === true;
  }

  get breakpoints(): Breakpoint[] {
    return [...this.debugger.points.values()];
  }

  get held(): Hold | undefined {
    return this.debugger.held;
  }

  /** Where the program can stop. Some programs show that they cannot stop `after` only when they get their first hook. */
  get positions(): readonly Position[] {
    return this.hooks.positions;
  }

  /** The protocol does not tell what a node answered, so a breakpoint after one stops in every tick of it. */
  setBreakpoint(breakpoint: Breakpoint): void {
    if (breakpoint.force === "SKIPPED") throw new TypeError("The Groot2 protocol can force SUCCESS or FAILURE only.");
    this.debugger.set(breakpoint, this.known?.remote.tree.wireUids.length ?? 0);
    this.hurry();
  }

  clearBreakpoint(uid: number, position: Position): void {
    this.debugger.clear(uid, position);
    this.hurry();
  }

  resume(result?: Result): void {
    this.debugger.goOn(undefined, result);
    this.hurry();
  }

  step(until: "node" | "tick" = "node", result?: Result): void {
    this.debugger.goOn(until, result);
    this.hurry();
  }

  release(): void {
    this.debugger.release();
    this.hurry();
  }

  /** Removes its breakpoints from the program, and disconnects. */
  close(): Promise<void> {
    this.isClosed = true;
    if (!this.connected) this.hooks.connection.close();
    this.hurry();
    return this.finished;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private connect(): RemoteHooks {
    const connection = new Connection(this.target, (wireUid) => {
      this.debugger.noteReached(wireUid);
      this.hurry();
    });
    return new RemoteHooks(connection, () => {
      this.cancelAtExit ??= atExitOrSignal(this.releaseNow);
    });
  }

  private readonly releaseNow = (): void => {
    this.cancelAtExit = undefined;
    this.debugger.release();
    this.debugger.reset();
    askNow(this.target, REMOVE_ALL_HOOKS);
  };

  private noteHooksAreGone(): void {
    this.cancelAtExit?.();
    this.cancelAtExit = undefined;
  }

  private async run(): Promise<void> {
    for (;;) {
      try {
        await this.openSession(await this.attach()).follow();
      } catch (error) {
        if (!this.isClosed) this.setConnected(false, messageOf(error));
      }
      this.hooks.connection.close();
      this.debugger.reset();
      if (this.isClosed) return;
      this.tellHold();
      await this.nap(RETRY_MS);
      if (this.isClosed) return;
      this.hooks = this.connect();
    }
  }

  /** Makes a last try at removing the hooks that a lost connection left behind. */
  private async leave(): Promise<void> {
    this.hooks.connection.close();
    if (this.cancelAtExit === undefined) return;
    const { connection } = this.connect();
    const reply = await connection.ask(REMOVE_ALL_HOOKS).catch(() => {});
    connection.close();
    this.noteHooksAreGone();
    if (reply === undefined) this.options.onRefusal?.(LEFT_BEHIND);
  }

  private async attach(): Promise<RemoteTree> {
    const { hooks } = this;
    const { connection } = hooks;
    await (this.cancelAtExit === undefined ? hooks.clearLeftovers() : hooks.removeAll());
    this.noteHooksAreGone();
    const xml = String(await connection.ask(FULL_TREE));
    const recognized = await this.recognize(xml);
    const remote = recognized ?? (await this.meet(xml));
    const clock = await connection.askIfAble(TOGGLE_RECORDING, "start");
    remote.noteRecordingStart();
    if (recognized === undefined) {
      this.known = { uuid: connection.uuid, remote };
      this.options.onTree?.(remote.tree.outline, remote.startBy(clock));
    }
    this.setConnected(true);
    if (hooks.hasRival) this.options.onRefusal?.(RIVAL);
    return remote;
  }

  /** The tree that was known, if the same run of the program is still there. */
  private async recognize(xml: string): Promise<RemoteTree | undefined> {
    const { known } = this;
    const { connection } = this.hooks;
    if (known === undefined || known.uuid !== connection.uuid || known.remote.xml !== xml) return undefined;
    // Where all runs have one UUID, the sign is that it has gone on recording.
    if (known.uuid === UNSEEDED_UUID && (await poll(connection, true)).transitions.length === 0) return undefined;
    known.remote.noteLoss();
    return known.remote;
  }

  private async meet(xml: string): Promise<RemoteTree> {
    const { connection } = this.hooks;
    const remote = new RemoteTree(xml);
    const dump = await connection.askIfAble(BLACKBOARDS, remote.blackboardNames);
    if (dump !== undefined) remote.placeEntries(dump);
    if (this.known !== undefined && xml !== this.known.remote.xml) this.debugger.release();
    return remote;
  }

  private openSession(remote: RemoteTree): Session {
    return new Session(remote, this.hooks, this.debugger, {
      heartbeatMs: this.heartbeatMs,
      isClosed: () => this.isClosed,
      release: () => this.release(),
      nap: (ms) => this.nap(ms),
      onEvents: (events) => this.options.onEvents?.(events),
      onRefusal: (message) => this.options.onRefusal?.(message),
      onHooksGone: () => this.noteHooksAreGone(),
      onPolled: () => this.tellHold(),
    });
  }

  private setConnected(connected: boolean, reason?: string): void {
    if (connected === this.isConnected) return;
    this.isConnected = connected;
    this.options.onConnection?.(connected, reason);
  }

  private toTell(): unknown[] {
    return [this.held, this.debugger.points.size, this.positions.length];
  }

  private tellHold(): void {
    const { told } = this;
    this.told = this.toTell();
    if (this.told.some((part, index) => part !== told[index])) this.options.onHold?.(this.held);
  }

  private hurry(): void {
    this.isWanted = true;
    this.endNap();
  }

  private async nap(ms: number): Promise<void> {
    if (!this.isWanted) {
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, ms);
        this.endNap = () => resolve(clearTimeout(timer));
      });
    }
    this.isWanted = false;
  }
}
