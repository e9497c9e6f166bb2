import { input, output } from "../blackboard/ports.ts";
import type { Activation } from "../core/activation.ts";
import { Blueprint } from "../core/blueprint.ts";
import { type Behavior, define, type LeafDefinition } from "../core/definition.ts";
import { clockWithoutHolds } from "../core/hold.ts";
import { nextRandom } from "../core/random.ts";
import type { Status, TickResult } from "../core/status.ts";
import { t } from "../core/t.ts";
import { createTree, type Tree } from "../core/tree.ts";
import { START_FIRST, type TreeState } from "../core/tree-state.ts";
import { allSettled } from "../core/wind-down.ts";

const entries = t.custom<Readonly<Record<string, unknown>>>("Entries", { is: (value) => value instanceof Object });

const ports = {
  tree: input(t.custom<Blueprint<never>>("Blueprint", { is: (value) => value instanceof Blueprint }), {
    description: "The blueprint to run",
  }),
  blackboard: input(entries, { optional: true, description: "Its first entries" }),
  result: output(entries, { description: "Its entries when it has finished" }),
};

function onStart(activation: Activation): TickResult {
  const outer = activation.tree;
  const { windDownMs, onReport } = outer.services;
  const inner = createTree(activation.inputs.tree as Blueprint, {
    env: outer.env,
    blackboard: activation.inputs.blackboard as Record<string, unknown> | undefined,
    preemption: (outer.mode & START_FIRST) === 0 ? "halt-first" : "start-first",
    seed: nextRandom(outer) * 2 ** 32,
    clock: clockWithoutHolds(outer.services),
    windDownMs,
    onReport,
  });
  inner.engine.services.driver = {
    wake: activation.wake,
    tickAgain: activation.tickAgain,
    wakeAt: (time) => activation.wakeAt(time - inner.now + outer.now()),
    interrupting: (interrupt) => interrupt(),
  };
  activation.extras.work = inner;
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
  const inner = activation.extras.work as Tree;
  const status = tickAsGuest(activation.tree, inner);
  if (status === "RUNNING" || status === "IDLE") return "RUNNING";
  activation.outputs.result = Object.fromEntries(inner.blackboard.entries());
  const failure = inner.lastFailure;
  if (failure === undefined) return status;
  return activation.fail(`${failure.path} failed${failure.reason === undefined ? "" : `: ${failure.reason}`}`);
}

const behavior: Behavior = {
  description: "Runs a blueprint that it is given.",
  ports,
  preempts: true,
  onStart,
  tick,
  onPaused({ extras }: Activation) {
    const inner = extras.work as Tree;
    inner.pause();
    return allSettled(inner.engine);
  },
  onHalted: ({ extras }: Activation) => (extras.work as Tree | undefined)?.halt(),
};

/**
 * Runs the blueprint in `tree` as a tree of its own, with the same `env` and clock, and gives its result.
 * A halt or a pause reaches that tree, and its wind-down is this node's.
 */
export const RunTree: LeafDefinition<typeof ports> = define("RunTree", "action", behavior);
