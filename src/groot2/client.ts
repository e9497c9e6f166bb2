import type { Result } from "../model/status.ts";
import { messageOf } from "../model/text.ts";
import { TRANSITION_BYTES } from "../observe/btcpp-transitions.ts";
import type { Breakpoint, DebugControls, Hold, Position } from "../observe/debugger.ts";
import type { TreeEvent } from "../observe/events.ts";
import type { Outline } from "../observe/outline.ts";
import { Connection, Refusal } from "./connection.ts";
import {
  BLACKBOARDS,
  DEFAULT_PORT,
  FULL_TREE,
  type Hook,
  LIST_HOOKS,
  MOST_TRANSITIONS,
  REMOVE_ALL_HOOKS,
  STATUS,
  TOGGLE_RECORDING,
  TRANSITIONS,
} from "./protocol.ts";
import { RemoteDebugger } from "./remote-debugger.ts";
import { RemoteTree } from "./remote-tree.ts";
import { checkPort } from "./zeromq.ts";

/** Where a {@link Groot2Client} attaches, and whom it tells what it sees. */
export interface Groot2ClientOptions {
  /** `127.0.0.1` unless given. */
  readonly host?: string;
  /** 1667 unless given. */
  readonly port?: number;
  /** How long a reply may take before the connection counts as lost; 3,000 unless given. */
  readonly timeoutMs?: number;
  /** The program's tree: at first, and whenever it restarts or loads another. Events then start from nothing. */
  readonly onTree?: (outline: Outline, startedAt: number) => void;
  /** What has happened since the last call. There are no ticks in it, which the protocol does not tell. */
  readonly onEvents?: (events: readonly TreeEvent[]) => void;
  /** The program answers, or for `reason` it does not. The client goes on trying. */
  readonly onConnection?: (connected: boolean, reason?: string) => void;
  /** `held` or `breakpoints` has changed. */
  readonly onHold?: (hold: Hold | undefined) => void;
  /** The program declined a request, such as a breakpoint, or another client is debugging it. */
  readonly onRefusal?: (message: string) => void;
}

const POLL_MS = 25;
/** Dumping blackboards costs the program more than anything else that is asked of it. */
const BLACKBOARD_POLL_MS = 200;
const RETRY_MS = 250;
const RIVAL = "Another client has breakpoints in this program. Setting one or stepping here removes them.";

/** Watches and debugs a program that has a Groot2 publisher. It connects, and reconnects, until it is closed. */
export class Groot2Client implements DebugControls {
  private readonly options: Groot2ClientOptions;
  private readonly hooks = new RemoteDebugger();
  private readonly finished: Promise<void>;
  private known: { readonly uuid?: string; readonly remote: RemoteTree } | undefined;
  private connection: Connection;
  /** The UUID of the tree in which a lost connection left hooks of ours. */
  private leftHooksIn: string | undefined;
  private isConnected: boolean | undefined;
  private isClosed = false;
  private isWanted = false;
  private endNap = () => {};
  private told = { held: undefined as Hold | undefined, count: 0 };

  constructor(options: Groot2ClientOptions = {}) {
    this.options = options;
    this.connection = this.connect();
    this.finished = this.run();
  }

  get connected(): boolean {
    return this.isConnected === true;
  }

  get breakpoints(): Breakpoint[] {
    return [...this.hooks.points.values()];
  }

  get held(): Hold | undefined {
    return this.hooks.held;
  }

  /** The protocol does not tell what a node answered, so a breakpoint after one stops in every tick of it. */
  setBreakpoint(breakpoint: Breakpoint): void {
    if (breakpoint.force === "SKIPPED") throw new TypeError("The Groot2 protocol can force SUCCESS or FAILURE only.");
    this.hooks.set(breakpoint, this.known?.remote.tree.wireUids.length ?? 0);
    this.hurry();
  }

  clearBreakpoint(uid: number, position: Position): void {
    this.hooks.clear(uid, position);
    this.hurry();
  }

  resume(result?: Result): void {
    this.hooks.goOn(undefined, result);
    this.hurry();
  }

  step(until: "node" | "tick" = "node", result?: Result): void {
    this.hooks.goOn(until, result);
    this.hurry();
  }

  release(): void {
    this.hooks.points.clear();
    this.resume();
  }

  /** Removes its breakpoints from the program, and disconnects. */
  close(): Promise<void> {
    this.isClosed = true;
    if (!this.connected) this.connection.close();
    this.hurry();
    return this.finished;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private connect(): Connection {
    const { host = "127.0.0.1", port = DEFAULT_PORT, timeoutMs = 3000 } = this.options;
    checkPort(port, 1);
    return new Connection(host, port, timeoutMs, (wireUid) => {
      this.hooks.noteReached(wireUid);
      this.hurry();
    });
  }

  private async run(): Promise<void> {
    for (;;) {
      try {
        await this.follow(await this.attach());
      } catch (error) {
        const isSilent = (error as NodeJS.ErrnoException).code === "EAGAIN";
        if (!this.isClosed) this.setConnected(false, isSilent ? "it does not answer" : messageOf(error));
      }
      this.connection.close();
      if (this.hooks.isInstalled) this.leftHooksIn = this.connection.uuid;
      this.hooks.reset();
      if (this.isClosed) return;
      this.tellHold();
      await this.nap(RETRY_MS);
      if (this.isClosed) return;
      this.connection = this.connect();
    }
  }

  private async attach(): Promise<RemoteTree> {
    const { connection, known } = this;
    await this.clearLeftovers();
    const xml = String(await connection.ask(FULL_TREE));
    const remote = known !== undefined && known.uuid === connection.uuid ? known.remote : await this.meet(xml);
    if (remote === known?.remote) remote.noteLoss();
    await connection.askIfAble(TOGGLE_RECORDING, "start");
    remote.noteRecordingStart();
    this.setConnected(true);
    if (this.hooks.hasRival) this.options.onRefusal?.(RIVAL);
    return remote;
  }

  /**
   * A publisher disables its hooks when its clients go, and enables them as soon as anybody connects, which would hold
   * the robot. Only the very first request still finds them disabled. Enabled ones are a live debugger's, or our own.
   */
  private async clearLeftovers(): Promise<void> {
    const { connection } = this;
    const listed: Hook[] = JSON.parse(String((await connection.askIfAble(LIST_HOOKS)) ?? "[]"));
    const areOurs = this.leftHooksIn === connection.uuid;
    this.hooks.hasRival = !areOurs && listed.some(({ enabled }) => enabled);
    if (listed.length > 0 && !this.hooks.hasRival) await connection.askIfAble(REMOVE_ALL_HOOKS);
    this.leftHooksIn = undefined;
  }

  private async meet(xml: string): Promise<RemoteTree> {
    const { connection } = this;
    const remote = new RemoteTree(xml);
    const dump = await connection.askIfAble(BLACKBOARDS, remote.blackboardNames);
    if (dump !== undefined) remote.placeEntries(dump);
    if (xml !== this.known?.remote.xml) this.hooks.points.clear();
    this.known = { uuid: connection.uuid, remote };
    this.options.onTree?.(remote.tree.outline, Date.now());
    return remote;
  }

  private async follow(remote: RemoteTree): Promise<void> {
    const { connection, hooks, options } = this;
    let blackboardsDue = 0;
    while (!this.isClosed) {
      const reached = hooks.takeReached();
      const statuses = await connection.ask(STATUS);
      const askedAt = remote.elapsed;
      const transitions = (await connection.askIfAble(TRANSITIONS)) ?? Buffer.alloc(0);
      remote.update(statuses, transitions, askedAt);
      const wasHeld = hooks.held;
      await hooks.sync(connection, remote, reached).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
        options.onRefusal?.(error.message);
      });
      if (askedAt >= blackboardsDue || hooks.held !== wasHeld) {
        blackboardsDue = askedAt + BLACKBOARD_POLL_MS;
        const dump = await connection.askIfAble(BLACKBOARDS, remote.blackboardNames);
        if (dump !== undefined) remote.updateBlackboards(dump);
      }
      const events = remote.take();
      if (events.length > 0) options.onEvents?.(events);
      this.tellHold();
      // A busy tree is asked sooner, before the publisher's buffer is full.
      await this.nap(transitions.length / TRANSITION_BYTES > MOST_TRANSITIONS / 10 ? 1 : POLL_MS);
    }
    if (hooks.isInstalled) await connection.askIfAble(REMOVE_ALL_HOOKS);
    await connection.askIfAble(TOGGLE_RECORDING, "stop");
  }

  private setConnected(connected: boolean, reason?: string): void {
    if (connected === this.isConnected) return;
    this.isConnected = connected;
    this.options.onConnection?.(connected, reason);
  }

  private tellHold(): void {
    const { held, points } = this.hooks;
    if (held === this.told.held && points.size === this.told.count) return;
    this.told = { held, count: points.size };
    this.options.onHold?.(held);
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
