import { input, output } from "../blackboard/ports.ts";
import { Blueprint } from "../compile/blueprint.ts";
import { type Behavior, define, type LeafDefinition } from "../define/definition.ts";
import { t } from "../define/t.ts";
import type { Activation } from "../engine/activation.ts";
import { clockWithoutHolds } from "../engine/hold.ts";
import { nextRandom } from "../engine/random.ts";
import { START_FIRST, type TreeState } from "../engine/tree-state.ts";
import { allSettled } from "../engine/wind-down.ts";
import type { Status, TickResult } from "../model/status.ts";
import { createTree, type Tree } from "../run/tree.ts";
import { WriteFollower } from "../run/write-follower.ts";

const entries = t.custom<Readonly<Record<string, unknown>>>("Entries", { is: (value) => value instanceof Object });

const ports = {
  tree: input(
    t.custom<Blueprint<never>>("Blueprint", { is: (value) => value instanceof Blueprint, format: ({ id }) => id }),
    {
      description: "The blueprint to run",
    },
  ),
  blackboard: input(entries, { optional: true, description: "Its first entries" }),
  result: output(entries, { description: "Its entries when it has finished" }),
};

interface Guest {
  readonly inner: Tree;
  readonly writes: WriteFollower;
}

function onStart(activation: Activation): TickResult {
  const outer = activation.tree;
  const { windDownMs, onReport } = outer.services;
  const inner = createTree(activation.inputs.tree as Blueprint, {
    env: outer.env,
    blackboard: activation.inputs.blackboard as Record<string, unknown> | undefined,
    preemption: (outer.mode & START_FIRST) === 0 ? "halt-first" : "start-first",
    seed: nextRandom(outer),
    clock: clockWithoutHolds(outer.services),
    windDownMs,
    onReport,
  });
  const writes = new WriteFollower(inner.engine);
  const waking = (wake: () => void) => () => {
    writes.noteWake();
    wake();
  };
  inner.engine.services.driver = {
    wake: waking(activation.wake),
    tickAgain: waking(activation.tickAgain),
    wakeAt: (time) => activation.wakeAt(time - inner.now + outer.now()),
    interrupting: (interrupt) => void interrupt(),
  };
  activation.extras.work = { inner, writes } satisfies Guest;
  activation.defer(() => allSettled(inner.engine));
  return tick(activation);
}

function tickAsGuest({ services }: TreeState, inner: Tree): Status {
  services.guest = inner.engine;
  try {
    inner.resume();
    return inner.tick();
  } finally {
    services.guest = undefined;
  }
}

function tick(activation: Activation): TickResult {
  const { inner, writes } = activation.extras.work as Guest;
  writes.beforeTick();
  const status = tickAsGuest(activation.tree, inner);
  if (writes.earnedAnother()) activation.tickAgain();
  if (status === "RUNNING" || status === "IDLE") return "RUNNING";
  activation.outputs.result = Object.fromEntries(inner.blackboard.entries());
  const failure = inner.lastFailure;
  if (failure === undefined) return status;
  return activation.fail(`${failure.path} failed${failure.reason === undefined ? "" : `: ${failure.reason}`}`);
}

const behavior: Behavior = {
  description: "Runs a blueprint that it is given.",
  ports,
  // A snapshot does not hold the inner tree's place, and starting over could repeat a step that must not be.
  onInterrupted: "fail",
  onStart,
  tick,
  onPaused({ extras }: Activation) {
    const { inner } = extras.work as Guest;
    inner.pause();
    return allSettled(inner.engine);
  },
  onHalted: ({ extras }: Activation) => (extras.work as Guest | undefined)?.inner.halt(),
};

/**
 * Runs the blueprint in `tree` as a tree of its own, with the same `env` and clock, and gives its result.
 * A halt or a pause reaches that tree, and its wind-down is this node's.
 */
export const RunTree: LeafDefinition<typeof ports> = define("RunTree", "action", behavior);
