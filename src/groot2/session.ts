import { TRANSITION_BYTES } from "../observe/btcpp-transitions.ts";
import type { TreeEvent } from "../observe/events.ts";
import { Refusal } from "./connection.ts";
import { poll } from "./poll.ts";
import { BLACKBOARDS, hookKey, MOST_TRANSITIONS, TOGGLE_RECORDING } from "./protocol.ts";
import type { RemoteDebugger } from "./remote-debugger.ts";
import type { RemoteHooks } from "./remote-hooks.ts";
import type { RemoteTree } from "./remote-tree.ts";

const POLL_MS = 25;
/** Dumping blackboards costs the program more than anything else that is asked of it. */
const BLACKBOARD_POLL_MS = 200;
// In heartbeats: how long a tree stands still before its pulse is taken, and before it counts as held.
const PULSE_AFTER = 0.2;
const STUCK_AFTER = 0.4;
/** In heartbeats, the least silence that is sure to make a publisher disable its hooks. */
const SILENCE = 1.2;
export const RIVAL = "Another client has breakpoints in this program. Setting one or stepping here removes them.";

/** What a session needs of the client that outlasts it. */
interface Client {
  readonly heartbeatMs: number;
  isClosed(): boolean;
  release(): void;
  /** Waits so long, or until the user wants something. */
  nap(ms: number): Promise<void>;
  onEvents(events: readonly TreeEvent[]): void;
  onRefusal(message: string): void;
  onHooksGone(): void;
  onPolled(): void;
}

/** Asks a program for its news, and keeps its hooks in line with the debugger, for as long as one connection lasts. */
export class Session {
  private readonly remote: RemoteTree;
  private readonly hooks: RemoteHooks;
  private readonly debugger: RemoteDebugger;
  private readonly client: Client;

  constructor(remote: RemoteTree, hooks: RemoteHooks, remoteDebugger: RemoteDebugger, client: Client) {
    this.remote = remote;
    this.hooks = hooks;
    this.debugger = remoteDebugger;
    this.client = client;
  }

  /** Returns when the client is closed, and throws when the connection is lost. */
  async follow(): Promise<void> {
    const { remote, hooks, client } = this;
    const { connection } = hooks;
    let blackboardsDue = 0;
    let pollMs = POLL_MS;
    let stillSince = remote.elapsed;
    while (!client.isClosed()) {
      const reached = this.debugger.takeReached();
      // Either shows a program that is older than 4.10.
      const pauses = remote.hasSentZeros || !hooks.positions.includes("after");
      const askedAt = remote.elapsed;
      const { statuses, transitions } = await poll(connection, pauses);
      remote.update(statuses, transitions, askedAt);
      if (pauses) remote.noteRecordingStart();
      const wasHeld = this.debugger.held;
      if (reached.length > 0 || transitions.length > 0) stillSince = askedAt;
      const stillFor = (askedAt - stillSince) / client.heartbeatMs;
      this.debugger.wantsPulse = stillFor > PULSE_AFTER;
      await this.unlessRefused(this.debugger.sync(hooks, remote, reached));
      if (!hooks.mayHaveOurs) client.onHooksGone();
      if (askedAt >= blackboardsDue || this.debugger.held !== wasHeld) {
        blackboardsDue = askedAt + BLACKBOARD_POLL_MS;
        const dump = await connection.askIfAble(BLACKBOARDS, remote.blackboardNames);
        if (dump !== undefined) remote.updateBlackboards(dump);
      }
      const events = remote.take();
      if (events.length > 0) client.onEvents(events);
      const isStuck = stillFor > STUCK_AFTER && !this.debugger.isWaiting;
      if (isStuck) await this.unlessRefused(this.free());
      if (isStuck || this.debugger.isWaiting) stillSince = remote.elapsed;
      client.onPolled();
      // A busy tree is asked sooner, before the publisher's buffer is full.
      const isBusy = transitions.length / TRANSITION_BYTES > MOST_TRANSITIONS / 3;
      pollMs = isBusy ? Math.ceil(pollMs / 3) : Math.min(pollMs + 1, POLL_MS);
      await client.nap(pollMs);
    }
    await this.unlessRefused(this.debugger.finish(hooks));
    await connection.askIfAble(TOGGLE_RECORDING, "stop");
    if (hooks.mayHaveOurs) await hooks.removeAll();
    client.onHooksGone();
  }

  /** The tree stands still, and no hold of ours is known. Makes sure that this client is not what keeps it so. */
  private async free(): Promise<void> {
    const { remote, hooks, client } = this;
    const listed = await hooks.list();
    const hadRival = hooks.hasRival;
    hooks.hasRival = listed.some((hook) => hook.enabled && !hooks.installed.has(hookKey(hook)));
    if (hooks.hasRival && !hadRival) client.onRefusal(RIVAL);
    if (hooks.mayHaveOurs) {
      if (hooks.hasRival) client.release();
      else await this.debugger.renew(hooks, remote, listed);
    } else if (hooks.hasRival) {
      // Any request keeps the hooks of a debugger alive, even if that has gone. The length of the silence varies, so
      // that those of several watchers come to overlap.
      await client.nap(client.heartbeatMs * (SILENCE + Math.random() / 2));
      await hooks.clearLeftovers();
    }
  }

  private async unlessRefused(work: Promise<void>): Promise<void> {
    try {
      await work;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.client.onRefusal(error.message);
    }
  }
}
