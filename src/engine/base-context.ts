import type { Context, TreeView } from "../define/context.ts";
import type { HaltCause } from "../define/tree-node.ts";
import type { NodeRecord } from "./node-record.ts";
import { haltCause, NO_HALT } from "./stopping/halt-cause.ts";
import { trackWindDown } from "./stopping/wind-down.ts";
import { NOTED, type TreeState, ticking } from "./tree-state.ts";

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

  /** The tree that has its node's frame and entries. For work that has ended before a swap, that is the former one. */
  protected get home(): TreeState | undefined {
    const { engine } = this;
    const { layout } = this.owner().scope;
    return layout === engine.layout ? engine : engine.services.formers?.get(layout);
  }

  get name(): string {
    return this.owner().name;
  }

  get path(): string {
    return this.owner().path;
  }

  get now(): number {
    const node = this.owner();
    const time = this.engine.readTime(true);
    return this.engine.tape?.now(node, time) ?? time;
  }

  get tree(): TreeView {
    return this.engine.view;
  }

  get versionOf(): Context["versionOf"] {
    return (port) => this.home?.versions[this.owner().bindings.find(({ name }) => name === port)?.slot ?? -1] ?? 0;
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
      if (this.hasReached(time, node)) return true;
      if (this.isLive()) this.askForTime(time);
      return false;
    };
  }

  get random(): Context["random"] {
    return () => {
      const node = this.owner();
      this.engine.tape?.draw(node);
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
      const isStop = this.engine.haltCode !== NO_HALT;
      trackWindDown(this.engine, node, this.engine.attemptCall(node, call.bind(undefined, cleanup), this), isStop);
    }
    this.cleanups = undefined;
  }

  protected hasReached(time: number, node: NodeRecord): boolean {
    return this.engine.hasReached(time, node);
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
    this.engine.tape?.act("defer", this.owner());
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

/** The context of an instant node that has no ports, state or memory. All trees share it, so that they stay small. */
export class SharedContext extends BaseContext {
  private readonly node: NodeRecord;

  constructor(node: NodeRecord) {
    super();
    this.node = node;
  }

  get engine(): TreeState {
    const { tree } = ticking;
    if (tree === undefined || tree.records[tree.current] !== this.node) throw usedTooLate(this.node.path);
    return tree;
  }

  owner(): NodeRecord {
    return this.engine && this.node;
  }

  get reason(): BaseContext["reason"] {
    return this.engine.services.notes.reason;
  }

  set reason(reason) {
    this.engine.services.notes.reason = reason;
  }

  get cleanups(): BaseContext["cleanups"] {
    return this.engine.services.notes.cleanups;
  }

  set cleanups(cleanups) {
    this.engine.services.notes.cleanups = cleanups;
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
