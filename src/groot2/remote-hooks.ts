import type { Position } from "../observe/debugger.ts";
import { type Connection, Refusal } from "./connection.ts";
import {
  type Hook,
  hookKey,
  INSERT_HOOKS,
  LIST_HOOKS,
  MODE_REPLACE,
  POSITIONS,
  REMOVE_ALL_HOOKS,
  REMOVE_HOOK,
  UNSEEDED_UUID,
} from "./protocol.ts";

/** A hook that changes nothing. It only sends a notice whenever its node is ticked. */
export function idleHook(uid: number, position: number): Hook {
  return { desired_status: "SKIPPED", enabled: true, mode: MODE_REPLACE, once: false, position, uid };
}

/** The hooks in the publisher at the other end of one connection. */
export class RemoteHooks {
  readonly connection: Connection;
  /** Ours, by `hookKey`. */
  readonly installed = new Map<number, Hook>();
  /** The publisher has hooks of another client. They stay until we need one. */
  hasRival = false;
  /** Where hooks work, once that has been tried. */
  private tried: readonly Position[] | undefined;
  /** A request that may have added hooks has had no reply. */
  private isInDoubt = false;
  private readonly beforeAdding: () => void;

  constructor(connection: Connection, beforeAdding: () => void) {
    this.connection = connection;
    this.beforeAdding = beforeAdding;
  }

  get mayHaveOurs(): boolean {
    return this.installed.size > 0 || this.isInDoubt;
  }

  /** Where hooks work, as far as is known. */
  get positions(): readonly Position[] {
    return this.tried ?? (this.connection.uuid === UNSEEDED_UUID ? ["before"] : POSITIONS);
  }

  async list(): Promise<Hook[]> {
    return JSON.parse(String((await this.connection.askIfAble(LIST_HOOKS)) ?? "[]")) ?? [];
  }

  /**
   * A publisher disables its hooks when its clients go, and enables them as soon as anybody asks anything, which would
   * hold the robot. Only the first request after a silence still finds them disabled. Enabled ones are a live debugger's.
   */
  async clearLeftovers(): Promise<void> {
    const listed = await this.list();
    this.hasRival = listed.some(({ enabled }) => enabled);
    if (listed.length > 0 && !this.hasRival) await this.removeAll();
  }

  /** Makes the publisher ready for hooks of ours, the first of which will be on the node `uid`. */
  async prepare(uid: number): Promise<void> {
    if (!(await this.connection.hearsBreakpoints()))
      throw new Refusal("The port above the publisher's cannot be reached.");
    if (this.hasRival || this.tried === undefined) await this.removeAll();
    this.tried ??= this.positions.includes("after") && (await this.keepsAfterHook(uid)) ? POSITIONS : ["before"];
  }

  async insert(hooks: readonly Hook[]): Promise<void> {
    // A breakpoint that is changed in place may stay unlocked, and let the tree pass once.
    for (const hook of hooks) if (this.installed.has(hookKey(hook))) await this.remove(hook);
    this.beforeAdding();
    this.isInDoubt = true;
    try {
      await this.connection.ask(INSERT_HOOKS, JSON.stringify(hooks));
    } catch (error) {
      this.isInDoubt = !(error instanceof Refusal);
      throw error;
    }
    this.isInDoubt = false;
    for (const hook of hooks) this.installed.set(hookKey(hook), hook);
  }

  /** Says whether the publisher had it. */
  async remove({ uid, position }: Hook): Promise<boolean> {
    const reply = await this.connection.askIfAble(REMOVE_HOOK, JSON.stringify({ uid, position }));
    this.installed.delete(hookKey({ uid, position }));
    return reply !== undefined;
  }

  async removeAll(): Promise<void> {
    await this.connection.askIfAble(REMOVE_ALL_HOOKS);
    this.installed.clear();
    this.hasRival = this.isInDoubt = false;
  }

  /**
   * Before 4.10, BehaviorTree.CPP runs an "after" hook before its node, and cannot find it again to unlock or remove it.
   * No request gives the version, so a hook that does nothing is put in and asked for. It would take the place of
   * another on its node, which is why this comes before all others.
   */
  private async keepsAfterHook(uid: number): Promise<boolean> {
    const hook = { ...idleHook(uid, POSITIONS.indexOf("after")), enabled: false };
    await this.insert([hook]);
    if (await this.remove(hook)) return true;
    await this.removeAll();
    return false;
  }
}
