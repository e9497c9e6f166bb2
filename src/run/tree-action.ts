import type { Ports } from "../blackboard/ports.ts";
import type { Blueprint } from "../compile/blueprint.ts";
import { checkSpec } from "../define/check-spec.ts";
import type { Context } from "../define/context.ts";
import { type Definition, define, type LeafDefinition } from "../define/definition.ts";
import type { ActionSpec, NoPorts } from "../define/leaves.ts";
import type { Activation } from "../engine/activation.ts";
import { resumeTree, tickAside, tickTree } from "../engine/lifecycle.ts";
import { BY_CALLER, haltCode, NO_HALT } from "../engine/stopping/halt-cause.ts";
import { finishSettled, settledIn } from "../engine/stopping/settled-work.ts";
import { HOSTED, START_FIRST, type TreeState } from "../engine/tree-state.ts";
import { type Code, STATUSES, type Status, type TickResult } from "../model/status.ts";
import type { HostBehavior } from "../snapshot/hosting.ts";
import { createTree, type Tree, type TreeOptions } from "./tree.ts";
import { WriteFollower } from "./write-follower.ts";

/** What `treeAction` takes. */
export interface TreeActionSpec<P extends Ports, Env>
  extends Pick<ActionSpec<P, Env, undefined, undefined>, "ports" | "description" | "canStart"> {
  /** The blueprint to run, and its first entries. */
  readonly tree: (
    context: Context<P>,
    env: Env,
  ) => Pick<TreeOptions, "blackboard"> & { readonly blueprint: Blueprint<never> };
  /** Gets the tree when it has a result, to copy entries to outputs. */
  readonly onResult?: (context: Context<P>, tree: Tree) => void;
}

interface Guest {
  readonly inner: Tree;
  readonly writes: WriteFollower;
}

function host(
  activation: Activation,
  { blueprint, blackboard }: ReturnType<TreeActionSpec<Ports, unknown>["tree"]>,
): Guest {
  const outer = activation.engine;
  const { windDownMs, onReport, unheldClock: clock } = outer.services;
  const seed = outer.services.random();
  const inner = createTree(blueprint as Blueprint, { env: outer.env, blackboard, seed, clock, windDownMs, onReport });
  const writes = new WriteFollower(inner.engine);
  const waking = (wake: () => void) => () => {
    writes.noteWake();
    wake();
  };
  inner.engine.mode |= HOSTED | (outer.mode & START_FIRST);
  inner.engine.services.host = activation;
  inner.engine.services.driver = {
    // Not through the activation, since a cleanup in the inner tree may outlast that.
    wake: waking(() => outer.wake()),
    tickAgain: waking(() => outer.tickAgain()),
    wakeAt: (time, action) => outer.services.driver?.wakeAt(time - inner.now + outer.now(), action),
    tickAside(work) {
      inner.resume();
      tickAside(inner.engine, work);
    },
  };
  return { inner, writes };
}

/** When the first work in the inner tree ended that no tick has taken, in the time of the outer. */
function settledAt({ engine: outer, work }: Activation): number | undefined {
  const inner = (work as Guest | undefined)?.inner.engine;
  const [first] = inner === undefined ? [] : settledIn(inner, inner.root, Number.MAX_VALUE);
  return inner && first && first[0] - inner.now() + outer.now();
}

function tickAsGuest(outer: TreeState, { engine: inner }: Tree): Status {
  const { services } = outer;
  const { deadline = Infinity, haltCode: code = NO_HALT } = services.finishing ?? {};
  const cause = code === NO_HALT ? code : haltCode(BY_CALLER, inner.root);
  const finish = (): Code => finishSettled(inner, inner.root, deadline - outer.now() + inner.now(), cause);
  services.guest = inner;
  try {
    resumeTree(inner);
    return STATUSES[tickTree(inner, undefined, services.finishing && finish)];
  } finally {
    services.guest = undefined;
  }
}

/**
 * Defines an action whose work is another tree, with the same `env` and clock. That tree's actions preempt, wait and
 * are halted as if they stood in this node's place.
 */
export function treeAction<P extends Ports = NoPorts, Env = unknown>(
  id: string,
  spec: TreeActionSpec<P, Env>,
): LeafDefinition<P, Env> {
  checkSpec(id, spec, ["tree"], ["canStart", "onResult"]);
  return defineHost(id, undefined, spec);
}

/** As `treeAction`. A plan of its tree that comes from a snapshot may use the `builtins`. */
export function defineHost<P extends Ports = NoPorts, Env = unknown>(
  id: string,
  builtins: (() => readonly Definition[]) | undefined,
  spec: TreeActionSpec<P, Env>,
): LeafDefinition<P, Env> {
  function tick(activation: Activation, env: Env): TickResult {
    activation.work ??= host(activation, spec.tree(activation as never, env));
    const { inner, writes } = activation.work as Guest;
    writes.beforeTick();
    const status = tickAsGuest(activation.engine, inner);
    if (writes.earnedAnother()) activation.tickAgain();
    if (status === "RUNNING" || status === "IDLE") return "RUNNING";
    spec.onResult?.(activation as never, inner);
    const failure = inner.lastFailure;
    if (failure === undefined) return status;
    return activation.fail(`${failure.path} failed${failure.reason === undefined ? "" : `: ${failure.reason}`}`);
  }
  const behavior: HostBehavior = {
    ...spec,
    hosts: true,
    hosting: {
      guestOf: ({ work }) => (work as Guest | undefined)?.inner.engine,
      choose: (activation) => spec.tree(activation as never, activation.engine.env as Env).blueprint,
      adopt(activation, blueprint) {
        activation.work = host(activation, { blueprint });
        return (activation.work as Guest).inner.engine;
      },
      builtins,
    },
    // A snapshot of version 1 lacks the inner tree's place, and starting over could repeat a step that must not be.
    onInterrupted: "fail",
    settledAt,
    onStart: tick,
    tick,
    onPaused: ({ work }: Activation) => (work as Guest).inner.pause(),
    onHalted: ({ work }: Activation) => (work as Guest | undefined)?.inner.halt(),
  };
  return define(id, "action", behavior);
}
