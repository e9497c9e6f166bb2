import type { Context, TreeView } from "../define/context.ts";
import type { HaltCause } from "../define/tree-node.ts";
import { haltCause, NO_HALT } from "./halt-cause.ts";
import type { NodeRecord } from "./node-record.ts";
import { NOTED, type TreeState } from "./tree-state.ts";
import { trackWindDown } from "./wind-down.ts";

export const NO_PORTS = Object.freeze({});

/**
 * What all contexts share. Its functions are getters, so that they can be destructured
 * and cost nothing unless they are used.
 */
export abstract class BaseContext implements Context {
  abstract readonly engine: TreeState;
  abstract reason: string | undefined;
  abstract cleanups: (() => unknown)[] | undefined;
  abstract readonly inputs: Context["inputs"];
  abstract readonly outputs: Context["outputs"];
  abstract readonly state: unknown;
  abstract readonly memory: unknown;

  /** The node that this context serves. Throws if it may no longer be used. */
  abstract owner(): NodeRecord;

  get name(): string {
    return this.owner().name;
  }

  get path(): string {
    return this.owner().path;
  }

  get now(): number {
    this.owner();
    return this.engine.readTime(true);
  }

  get tree(): TreeView {
    return this.engine.view;
  }

  get versionOf(): Context["versionOf"] {
    return (port) => this.engine.versions[this.owner().bindings.find(({ name }) => name === port)?.slot ?? -1] ?? 0;
  }

  get haltCause(): HaltCause | undefined {
    const { current, haltCode } = this.engine;
    return current === this.owner().index && haltCode !== NO_HALT ? haltCause(this.engine, haltCode) : undefined;
  }

  get defer(): Context["defer"] {
    return (cleanup) => {
      if (typeof cleanup !== "function") throw new TypeError("defer() takes a function, to call when the node ends.");
      this.addCleanup(cleanup);
    };
  }

  get fail(): Context["fail"] {
    return (reason) => {
      this.note();
      this.reason = String(reason);
      return "FAILURE";
    };
  }

  get wake(): Context["wake"] {
    return () => {
      if (this.isLive()) this.engine.wake();
    };
  }

  get tickAgain(): Context["tickAgain"] {
    return () => {
      if (this.isLive()) this.engine.tickAgain();
    };
  }

  get wakeAt(): Context["wakeAt"] {
    return (time) => {
      if (this.isLive()) this.askForTime(time);
    };
  }

  get reached(): Context["reached"] {
    return (time) => {
      const node = this.owner();
      const { isDue } = this.engine.services;
      if (isDue !== undefined) return isDue(time, node);
      if (this.hasReached(time)) return true;
      if (this.isLive()) this.askForTime(time);
      return false;
    };
  }

  get random(): Context["random"] {
    return () => {
      this.owner();
      return this.engine.services.random();
    };
  }

  get report(): Context["report"] {
    return (message) => {
      const node = this.owner();
      this.engine.report({ kind: "node", node, message: `${node.path}: ${message}` });
    };
  }

  /** Runs the cleanups, last first. */
  release(node: NodeRecord): void {
    for (let cleanup = this.cleanups?.pop(); cleanup !== undefined; cleanup = this.cleanups?.pop()) {
      trackWindDown(this.engine, node, this.engine.attempt(node, call, cleanup, undefined));
    }
    this.cleanups = undefined;
  }

  protected hasReached(time: number): boolean {
    return this.engine.readTime(false) >= time;
  }

  protected askForTime(time: number): void {
    this.engine.lazyServices?.driver?.wakeAt(time);
  }

  protected isLive(): boolean {
    return this.owner() !== undefined;
  }

  protected addCleanup(cleanup: () => unknown): void {
    this.note();
    this.cleanups ??= [];
    this.cleanups.push(cleanup);
  }

  /** Unless it is told so, an instant node's tick looks at neither the reason nor the cleanups. */
  protected note(): void {
    this.owner();
    this.engine.mode |= NOTED;
  }
}

function call(cleanup: () => unknown): unknown {
  return cleanup();
}

export function usedTooLate(who: string): Error {
  return new Error(
    `The context of ${who} was used after its call had returned. ` +
      "For work that goes on, use an asyncAction or a statefulAction.",
  );
}

/** The one context of all of a tree's instant nodes that have no ports, state or memory. */
export class SharedContext extends BaseContext {
  readonly engine: TreeState;
  reason: BaseContext["reason"] = undefined;
  cleanups: BaseContext["cleanups"] = undefined;

  constructor(tree: TreeState) {
    super();
    this.engine = tree;
  }

  owner(): NodeRecord {
    const node = this.engine.records[this.engine.current];
    if (node === undefined || node.frameSlot >= 0 || node.activationSlot >= 0) {
      throw usedTooLate("a condition or a sync action");
    }
    return node;
  }

  get inputs(): Context["inputs"] {
    return NO_PORTS;
  }

  get outputs(): Context["outputs"] {
    return NO_PORTS;
  }

  get state(): undefined {
    return undefined;
  }

  get memory(): undefined {
    return undefined;
  }
}
