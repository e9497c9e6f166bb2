import type { Result } from "../model/status.ts";
import { Debugger, type DebuggerOptions, type Hold } from "../observe/debugger.ts";
import type { Tree } from "../run/tree.ts";
import { type Hook, hookKey, MODE_BREAKPOINT, MODE_REPLACE, POSITIONS } from "./protocol.ts";

/** What clients may do: only watch, also stop the tree at breakpoints, or also replace the results of its nodes. */
export type Groot2Permission = "watching" | "breakpoints" | "forcing";

export interface HooksOptions extends Pick<DebuggerOptions, "wait"> {
  readonly allow: Groot2Permission;
  /** Hooks lie idle once no client has asked anything for this long. */
  readonly heartbeatMs: number;
  readonly onReached: (uid: number) => void;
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
  private readonly hooks = new Map<number, Hook>();
  /** Breakpoints that were unlocked before they were reached. */
  private readonly unlocked = new Set<Hook>();
  private readonly debugger: Debugger;
  private readonly nodeCount: number;
  private readonly options: HooksOptions;
  private heardAt = performance.now();
  private isIdle = false;
  /** No client was there before the present request. */
  private wasAlone = false;

  constructor(tree: Tree, options: HooksOptions) {
    this.options = options;
    this.nodeCount = tree.blueprint.nodes.length;
    this.debugger = new Debugger(tree, {
      wait: (isOver) => options.wait(() => isOver() || this.idleIfAlone()),
      onHold: (hold) => hold && this.reach(hold),
    });
  }

  /** A client has made a request. */
  heard(): void {
    this.wasAlone = this.idleIfAlone();
    this.heardAt = performance.now();
    if (!this.isIdle) return;
    this.isIdle = false;
    for (const hook of this.hooks.values()) this.apply(hook);
  }

  list(): Hook[] {
    const hooks = Array.from(this.hooks.values(), (hook) => ({ ...hook, enabled: hook.enabled && !this.wasAlone }));
    return hooks.sort((a, b) => a.position - b.position);
  }

  insert(json: unknown): void {
    if (this.options.allow === "watching")
      throw new Error('Breakpoints are off. The program may set allow: "breakpoints".');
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
    for (const hook of hooks.filter(({ uid }) => uid >= 1 && uid <= this.nodeCount)) {
      this.hooks.set(hookKey(hook), hook);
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
  }

  disableAll(): void {
    for (const hook of this.hooks.values()) this.apply(Object.assign(hook, { enabled: false }));
  }

  private find(json: unknown): Hook {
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

  private apply(hook: Hook): void {
    const { uid, enabled, mode } = hook;
    const position = POSITIONS[hook.position];
    if (enabled) this.debugger.setBreakpoint({ uid, position, everyTick: true });
    else this.debugger.clearBreakpoint(uid, position);
    if (!this.isHeldAt(hook)) return;
    if (!enabled) this.debugger.resume();
    else if (mode === MODE_REPLACE) this.pass(hook);
  }

  private drop(hook: Hook): void {
    this.hooks.delete(hookKey(hook));
    this.unlocked.delete(hook);
    this.apply({ ...hook, enabled: false });
  }

  private reach({ uid, position }: Hold): void {
    if (this.idleIfAlone()) return;
    const hook = this.hooks.get(hookKey({ uid, position: POSITIONS.indexOf(position) })) as Hook;
    this.options.onReached(uid);
    if (this.unlocked.delete(hook) || hook.mode === MODE_REPLACE) this.pass(hook);
  }

  private pass(hook: Hook): void {
    this.debugger.resume(hook.desired_status === "SKIPPED" ? undefined : hook.desired_status);
    if (hook.once) this.drop(hook);
  }

  private idleIfAlone(): boolean {
    this.isIdle = performance.now() - this.heardAt > this.options.heartbeatMs;
    if (this.isIdle) this.debugger.release();
    return this.isIdle;
  }
}
