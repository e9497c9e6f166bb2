import {
  ApplicationFailure,
  CancellationScope,
  continueAsNew,
  log,
  setHandler,
  workflowInfo,
} from "@temporalio/workflow";
import { Blueprint, createTree, NodeError, type Snapshot, type Status, type Tree, type TreeOptions } from "../index.ts";
import { entryChecker } from "./entries.ts";
import { checkLimits, type HistoryLimits } from "./handover.ts";
import { Inbox } from "./inbox.ts";
import { type KeptTree, keep, type LoadedTree, TreeKeeper, type TreeSpec } from "./kept-tree.ts";
import { type Entries, treeState } from "./messages.ts";
import { Mission } from "./mission.ts";
import { bytesOf } from "./protocol.ts";
import { followState } from "./tree-state.ts";

/** What `treeWorkflow` takes. */
export interface TreeWorkflowSpec extends TreeSpec, Pick<TreeOptions, "onMisfit"> {
  /** What the nodes that run within the workflow get as `env`. */
  readonly env?: unknown;
  /** How long a tree that never waits must rest after 100 ticks; 1,000 unless given. Each rest is a timer. */
  readonly periodMs?: number;
  readonly continueAfter?: HistoryLimits;
}

/** What one run of a workflow hands to the next. */
interface Resumption {
  /** The run that it comes from. A retry or a cron run gets the same input, and must begin afresh. */
  readonly from: string;
  readonly at: number;
  readonly tree: KeptTree;
  readonly snapshot: Snapshot;
}

/** The argument of a tree's workflow. */
export interface TreeInput {
  /** The first entries of the main tree's blackboard. */
  readonly blackboard?: Entries;
  /** Set by the workflow itself, when it continues as new. */
  readonly resume?: unknown;
}

/** What a tree's workflow gives, unless it fails. */
export interface TreeResult {
  readonly status: "SUCCESS" | "SKIPPED";
  /** The entries of the main tree's blackboard. */
  readonly blackboard: Entries;
}

function failureOf(tree: Tree, causes: ReadonlyMap<string, Error>): Error {
  const { path = tree.blueprint.root.path, reason } = tree.lastFailure ?? {};
  const message = `${path} failed${reason === undefined ? "." : `: ${reason}`}`;
  return ApplicationFailure.create({
    message,
    type: "TreeFailure",
    details: [{ path, reason }],
    cause: causes.get(path),
  });
}

/** The tree's cleanups have run, so no later deploy could go on with it. */
function errorOf(error: unknown): Error {
  const { message, name, cause } = error as Error;
  const [type, details] = error instanceof NodeError ? ["NodeError", [{ path: error.path }]] : [name, []];
  return ApplicationFailure.create({
    message,
    type,
    details,
    nonRetryable: true,
    cause: cause instanceof Error ? cause : undefined,
  });
}

/**
 * Makes a Temporal workflow that runs a tree. Export it from your workflows' module. A workflow keeps the tree that
 * it began with, until its history is long: then it continues as new, and takes up the present tree if that fits.
 */
export function treeWorkflow(spec: TreeWorkflowSpec): (input?: TreeInput) => Promise<TreeResult> {
  const { env, onMisfit, periodMs = 1000 } = spec ?? {};
  if (typeof spec?.tree === "string" ? spec.tree.includes("<") : !(spec?.tree instanceof Blueprint))
    throw new TypeError('treeWorkflow() takes { tree }: the name of a file, such as "order.xml", or a blueprint.');
  if (!(periodMs >= 1 && periodMs < Infinity))
    throw new RangeError(`periodMs is a number of milliseconds, 1 or more; not ${periodMs}.`);
  const limits = checkLimits(spec.continueAfter);
  const keeper = new TreeKeeper(spec);

  /** Carries the snapshot over to the present tree, or keeps the old one. The history holds which, and the result. */
  async function resumeIn(present: KeptTree | undefined, { tree, snapshot }: Resumption, now: number) {
    if (present === undefined || JSON.stringify(present) === JSON.stringify(tree)) return { tree, snapshot };
    let carried: Snapshot | undefined;
    try {
      const clock = { now: () => now, schedule: () => () => {} };
      carried = createTree(keeper.load(present).blueprint as Blueprint, { env, clock, snapshot, onMisfit }).snapshot();
    } catch (error) {
      log.warn(`The workflow keeps its old tree. ${(error as Error).message}`);
    }
    const { value } = await keep({ carried });
    return value?.carried === undefined ? { tree, snapshot } : { tree: present, snapshot: value.carried };
  }

  async function run(input: TreeInput, scope: CancellationScope): Promise<TreeResult> {
    const { runId, continuedFromExecutionRunId } = workflowInfo();
    const given = input.resume as Resumption | undefined;
    const resume = given !== undefined && given.from === continuedFromExecutionRunId ? given : undefined;
    const inbox = new Inbox();
    let describe: ReturnType<typeof followState> | undefined;
    let status: Status = "RUNNING";
    setHandler(treeState, (options) => describe?.(status, options?.knownTree));

    const { kept, problem, id } = await keeper.read();
    if (problem !== undefined && resume === undefined) throw new Error(problem);
    if (problem !== undefined) log.warn(`The workflow keeps its old tree. ${problem}`);
    const mission = new Mission(inbox, id, periodMs, limits);
    const { clock, steps } = mission;
    const resumed = resume && (await resumeIn(kept, resume, clock.now()));
    const loaded: LoadedTree = keeper.load(resumed?.tree ?? (kept as KeptTree));
    inbox.check = entryChecker(loaded);
    const tree = createTree(loaded.blueprint as Blueprint, {
      env,
      clock,
      // A timer for each halt would fill the history.
      windDownMs: Infinity,
      nodes: spec.nodes as never,
      seed: Number.parseInt(id.slice(0, 8), 16),
      onReport: ({ message }) => log.warn(message),
      ...(resume === undefined
        ? { blackboard: inbox.check(input.blackboard ?? {}) }
        : { snapshot: resumed?.snapshot, elapsedMs: Math.max(clock.now() - resume.at, 0) }),
    });
    describe = followState(tree);
    const cancellation = scope.cancelRequested.catch((error) => {
      mission.cancel();
      return error;
    });
    const outcome = await mission.run(tree, () => bytesOf([loaded.kept, input.blackboard]));

    if ("snapshot" in outcome) {
      const next: Resumption = { from: runId, at: clock.now(), tree: loaded.kept, snapshot: outcome.snapshot };
      return continueAsNew({ ...input, resume: next });
    }
    status = "error" in outcome ? "IDLE" : steps.hasFinishedTree ? "SUCCESS" : outcome.status;
    if (status === "SUCCESS" || status === "SKIPPED")
      return { status, blackboard: Object.fromEntries(tree.blackboard) };
    if (!scope.consideredCancelled) throw "error" in outcome ? errorOf(outcome.error) : failureOf(tree, steps.failures);
    if ("error" in outcome) log.warn((outcome.error as Error).message);
    throw await cancellation;
  }

  return async (input = {}) => {
    const stray = typeof input === "object" && input !== null ? Object.keys(input) : [""];
    if (stray.some((name) => name !== "blackboard" && name !== "resume")) {
      const message = "A tree's workflow takes its first entries as { blackboard: { key: value } }.";
      throw ApplicationFailure.nonRetryable(message, "BadEntries");
    }
    const scope = CancellationScope.current();
    return CancellationScope.nonCancellable(() => run(input, scope));
  };
}
