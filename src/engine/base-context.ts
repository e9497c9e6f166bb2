import type { Context } from "../define/context.ts";
import { type HaltCause, readHaltCause } from "./halt-cause.ts";
import type { NodeRecord } from "./node-record.ts";
import { nextRandom } from "./random.ts";
import { NOTED, type TreeState } from "./tree-state.ts";
import { trackWindDown } from "./wind-down.ts";

export const NO_PORTS = Object.freeze({});

/**
 * What all contexts share. Its functions are getters, so that they can be destructured
 * and cost nothing unless they are used.
 */
export abstract class BaseContext implements Context {
  readonly tree: TreeState;
  reason: string | undefined = undefined;
  cleanups: (() => unknown)[] | undefined = undefined;
  abstract readonly inputs: Context["inputs"];
  abstract readonly outputs: Context["outputs"];
  abstract readonly state: unknown;
  abstract readonly memory: unknown;

  constructor(tree: TreeState) {
    this.tree = tree;
  }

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
    return this.tree.now();
  }

  get haltCause(): HaltCause | undefined {
    return this.tree.current === this.owner().index ? readHaltCause(this.tree) : undefined;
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
      if (this.isLive()) this.tree.wake();
    };
  }

  get tickAgain(): Context["tickAgain"] {
    return () => {
      if (this.isLive()) this.tree.lazyServices?.driver?.tickAgain();
    };
  }

  get wakeAt(): Context["wakeAt"] {
    return (time) => {
      if (this.isLive()) this.tree.lazyServices?.driver?.wakeAt(time);
    };
  }

  get reached(): Context["reached"] {
    return (time) => {
      const node = this.owner();
      const services = this.tree.lazyServices;
      if (services?.isDue !== undefined) return services.isDue(time, node);
      if (this.tree.now() >= time) return true;
      if (services?.driver !== undefined) this.wakeAt(time);
      return false;
    };
  }

  get random(): Context["random"] {
    return () => {
      this.owner();
      return nextRandom(this.tree);
    };
  }

  get report(): Context["report"] {
    return (message) => {
      const node = this.owner();
      this.tree.report({ kind: "node", node, message: `${node.path}: ${message}` });
    };
  }

  /** Runs the cleanups, last first. */
  release(node: NodeRecord): void {
    for (let cleanup = this.cleanups?.pop(); cleanup !== undefined; cleanup = this.cleanups?.pop()) {
      trackWindDown(this.tree, node, this.tree.attempt(node, call, cleanup, undefined));
    }
    this.cleanups = undefined;
  }

  protected isLive(): boolean {
    return this.owner() !== undefined;
  }

  protected addCleanup(cleanup: () => unknown): void {
    this.note();
    this.cleanups ??= [];
    this.cleanups.push(cleanup);
  }

  /** Takes an instant node off the quick path, which looks at neither the reason nor the cleanups. */
  protected note(): void {
    this.owner();
    this.tree.mode |= NOTED;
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
  owner(): NodeRecord {
    const node = this.tree.blueprint.records[this.tree.current];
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
