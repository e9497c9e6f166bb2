import type { Result } from "../model/status.ts";
import { Debugger, type DebuggerOptions, type Hold } from "../observe/debugger.ts";
import type { Tree } from "../run/tree.ts";
import { type Hook, hookKey, MODE_BREAKPOINT, MODE_REPLACE, POSITIONS } from "./protocol.ts";

/** What clients may do: only watch, also stop the tree at breakpoints, or also replace the results of its nodes. */
export type Groot2Permission = "watching" | "breakpoints" | "forcing";

export interface HooksOptions extends Pick<DebuggerOptions, "wait"> {
  readonly allow: Groot2Permission;
  /** A client's hooks lie idle once it has asked nothing for this long. */
  readonly heartbeatMs: number;
  readonly onReached: (uid: number) => void;
}

/** A client that has set hooks. Only its own requests keep them acting, and not those of one that watches. */
interface Owner {
  heardAt: number;
  isIdle: boolean;
  readonly hooks: Set<OwnedHook>;
  readonly client: string;
}

interface OwnedHook extends Hook {
  readonly owner: Owner;
}

const NOT_FOUND = "Node ID not found";

/** A field of a client's JSON, which must have one of `allowed` as its value. */
function field<T>(json: unknown, name: string, allowed: readonly T[]): T {
  const value = (json as Record<string, T> | null)?.[name] as T;
  if (allowed.includes(value)) return value;
  throw new Error(`"${name}" must be one of ${allowed.join(", ")}`);
}

function placeOf(json: unknown): Pick<Hook, "position" | "uid"> {
  const uid = (json as Hook | null)?.uid as number;
  if (!Number.isInteger(uid)) throw new Error('"uid" must be a whole number');
  return { position: field(json, "position", [0, 1]), uid };
}

/** The hooks that Groot2 has put in a tree, with BehaviorTree.CPP's rules for them. Methods throw what to reply. */
export class Hooks {
  private readonly hooks = new Map<number, OwnedHook>();
  private readonly owners = new Map<string, Owner>();
  /** Breakpoints that were unlocked before they were reached. */
  private readonly unlocked = new WeakSet<Hook>();
  private readonly debugger: Debugger;
  private readonly tree: Tree;
  private readonly options: HooksOptions;

  constructor(tree: Tree, options: HooksOptions) {
    this.options = options;
    this.tree = tree;
    this.debugger = new Debugger(tree, {
      reason: "forced by a Groot2 client",
      wait: (isOver) => options.wait(() => isOver() || this.idleIfGone(this.hookAt(this.debugger.held as Hold).owner)),
      onHold: (hold) => hold && this.reach(this.hookAt(hold)),
    });
  }

  /** A request of `client` has been answered. */
  heard(client: string): void {
    const owner = this.owners.get(client);
    if (owner === undefined) return;
    owner.heardAt = performance.now();
    if (owner.isIdle) this.setIdle(owner, false);
  }

  list(): Hook[] {
    const hooks = Array.from(this.hooks.values(), ({ owner, ...hook }) => ({
      ...hook,
      enabled: hook.enabled && !this.idleIfGone(owner),
    }));
    return hooks.sort((a, b) => a.position - b.position);
  }

  checkAllowed(): void {
    if (this.options.allow !== "watching") return;
    throw new Error('Breakpoints are off. The program may set allow: "breakpoints".');
  }

  insert(client: string, json: unknown): void {
    const hooks = (Array.isArray(json) ? json : [json]).map((item): Hook => {
      const mode = field(item, "mode", [MODE_BREAKPOINT, MODE_REPLACE]);
      return {
        desired_status: this.resultIn(item, mode === MODE_REPLACE),
        enabled: field(item, "enabled", [true, false]),
        mode,
        once: field(item, "once", [true, false]),
        ...placeOf(item),
      };
    });
    const owner = this.owners.get(client) ?? { client, heardAt: performance.now(), isIdle: false, hooks: new Set() };
    for (const fields of hooks.filter(({ uid }) => uid >= 1 && uid <= this.tree.blueprint.nodes.length)) {
      const hook = { ...fields, owner };
      this.forget(hook);
      this.hooks.set(hookKey(hook), hook);
      this.owners.set(client, owner);
      owner.hooks.add(hook);
      this.apply(hook);
    }
  }

  unlock(json: unknown): void {
    const hook = this.find(json);
    const remove = field(json, "remove_when_done", [true, false]);
    hook.desired_status = this.resultIn(json, true);
    hook.once ||= remove;
    if (this.isHeldAt(hook)) this.pass(hook);
    else this.unlocked.add(hook);
  }

  remove(json: unknown): void {
    this.drop(this.find(json));
  }

  removeAll(): void {
    for (const hook of this.hooks.values()) this.drop(hook);
    // A swap may have moved its breakpoints already.
    this.debugger.release();
  }

  disableAll(): void {
    for (const hook of this.hooks.values()) this.apply(Object.assign(hook, { enabled: false }));
  }

  private hookAt({ uid, position }: Hold): OwnedHook {
    return this.hooks.get(hookKey({ uid, position: POSITIONS.indexOf(position) })) as OwnedHook;
  }

  private find(json: unknown): OwnedHook {
    const hook = this.hooks.get(hookKey(placeOf(json)));
    if (hook === undefined) throw new Error(NOT_FOUND);
    return hook;
  }

  private resultIn(json: unknown, takesEffect: boolean): Result {
    const status = field(json, "desired_status", ["SKIPPED", "SUCCESS", "FAILURE", "IDLE", "RUNNING"]);
    if (status !== "SUCCESS" && status !== "FAILURE") return "SKIPPED";
    if (!takesEffect || this.options.allow === "forcing") return status;
    throw new Error('Forcing a result is off. The program may set allow: "forcing".');
  }

  private isHeldAt({ uid, position }: Hook): boolean {
    const { held } = this.debugger;
    return held?.uid === uid && held.position === POSITIONS[position];
  }

  private apply(hook: OwnedHook): void {
    const { uid, mode } = hook;
    const enabled = hook.enabled && !hook.owner.isIdle;
    const position = POSITIONS[hook.position];
    if (enabled) this.debugger.setBreakpoint({ uid, position, everyTick: true });
    else this.debugger.clearBreakpoint(uid, position);
    if (!this.isHeldAt(hook)) return;
    if (!enabled) this.debugger.resume();
    else if (mode === MODE_REPLACE) this.pass(hook);
  }

  /** Takes the hook at a place off the lists. */
  private forget(place: Hook): void {
    const hook = this.hooks.get(hookKey(place));
    if (hook === undefined) return;
    const { owner } = hook;
    this.hooks.delete(hookKey(hook));
    owner.hooks.delete(hook);
    if (owner.hooks.size === 0) this.owners.delete(owner.client);
  }

  private drop(hook: OwnedHook): void {
    this.forget(hook);
    this.apply({ ...hook, enabled: false });
  }

  private reach(hook: OwnedHook): void {
    if (this.idleIfGone(hook.owner)) return;
    this.options.onReached(hook.uid);
    if (this.unlocked.delete(hook) || hook.mode === MODE_REPLACE) this.pass(hook);
  }

  private pass(hook: OwnedHook): void {
    this.debugger.resume(hook.desired_status === "SKIPPED" ? undefined : hook.desired_status);
    if (hook.once) this.drop(hook);
  }

  private idleIfGone(owner: Owner): boolean {
    if (!owner.isIdle && performance.now() - owner.heardAt > this.options.heartbeatMs) this.setIdle(owner, true);
    return owner.isIdle;
  }

  private setIdle(owner: Owner, isIdle: boolean): void {
    owner.isIdle = isIdle;
    for (const hook of owner.hooks) this.apply(hook);
  }
}
