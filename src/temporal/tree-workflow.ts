import {
  ApplicationFailure,
  CancellationScope,
  continueAsNew,
  log,
  setHandler,
  workflowInfo,
} from "@temporalio/workflow";
import {
  Blueprint,
  createTree,
  type EntriesOf,
  NodeError,
  type Snapshot,
  type Status,
  type Tree,
  type TreeOptions,
} from "../index.ts";
import { badEntries, entryChecker } from "./entries.ts";
import { type HistoryLimits, paceOf } from "./handover.ts";
import { Inbox } from "./inbox.ts";
import { enumsOf, type KeptTree, keep, type SomeKeys, TreeKeeper, type TreeSpec, type Untyped } from "./kept-tree.ts";
import { treeState } from "./messages.ts";
import { Mission } from "./mission.ts";
import { type OpenKey, OpenKeys } from "./open-keys.ts";
import { bytesOf } from "./protocol.ts";
import { followState } from "./tree-state.ts";
import { attempt, sendable } from "./values.ts";

/** What `treeWorkflow` takes. */
export interface TreeWorkflowSpec<K = SomeKeys, Entries = Untyped>
  extends TreeSpec<K, Entries>,
    Pick<TreeOptions, "onMisfit"> {
  /** Makes the `env` of the nodes that run within the workflow, for each run. */
  readonly env?: () => unknown;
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
  readonly openKeys: readonly OpenKey[];
}

type SomeEntries<Entries> = 0 extends 1 & Entries ? Record<string, unknown> : Partial<Entries>;

/** The argument of a tree's workflow. */
export interface TreeInput<Entries = Untyped> {
  /** The first entries of the main tree's blackboard. */
  readonly blackboard?: SomeEntries<Entries>;
  /** Set by the workflow itself, when it continues as new. */
  readonly resume?: unknown;
}

/** What a tree's workflow gives, unless it fails. */
export interface TreeResult<Entries = Untyped> {
  readonly status: "SUCCESS" | "SKIPPED";
  /** The entries of the main tree's blackboard. */
  readonly blackboard: SomeEntries<Entries>;
}

const MOST_WARNINGS = 20;

/** A declared entry is read as its type, unless it does not hold one. */
function entriesOf(tree: Tree): Record<string, unknown> {
  const entries = tree.entries().filter(({ scope }) => scope === "");
  return Object.fromEntries(
    entries.map(({ key, value }) => [key, sendable(attempt(() => tree.blackboard.get(key)) ?? value)]),
  );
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
export function treeWorkflow<K extends SomeKeys = Untyped, Entries = EntriesOf<K>>(
  spec: TreeWorkflowSpec<K, Entries>,
): (input?: TreeInput<Entries>) => Promise<TreeResult<Entries>>;
export function treeWorkflow(spec: TreeWorkflowSpec): (input?: TreeInput) => Promise<TreeResult> {
  if (typeof spec?.tree === "string" ? spec.tree.includes("<") : !(spec?.tree instanceof Blueprint))
    throw new TypeError('treeWorkflow() takes { tree }: the name of a file, such as "order.xml", or a blueprint.');
  if (typeof (spec.env ?? Object) !== "function") throw new TypeError("env makes each run's own: env: () => ({ … }).");
  const shared = { onMisfit: spec.onMisfit, nodes: spec.nodes as never };
  const keeper = new TreeKeeper(spec, paceOf(spec.periodMs, spec.continueAfter));

  /** Carries the snapshot over to the present tree, or keeps the old one. The history holds which, and the result. */
  async function resumeIn(present: KeptTree | undefined, { tree, snapshot }: Resumption, env: unknown) {
    if (present === undefined || JSON.stringify(present) === JSON.stringify(tree)) return { tree, snapshot };
    let carried: Snapshot | undefined;
    try {
      const clock = { now: () => 0, schedule: () => () => {} };
      carried = createTree(keeper.load(present, false) as Blueprint, { ...shared, env, clock, snapshot }).snapshot();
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
    setHandler(treeState, (options) => describe?.(status, options?.outline !== false));
    if (typeof input !== "object" || Object.keys(input).some((name) => name !== "blackboard" && name !== "resume"))
      throw badEntries("A tree's workflow takes its first entries as { blackboard: { key: value } }.");

    const { kept, problem, id } = await keeper.read();
    if (kept === undefined && resume === undefined) throw new Error(problem);
    if (kept === undefined) log.warn(`The workflow keeps its old tree. ${problem}`);
    const env = spec.env?.();
    const resumed = resume && (await resumeIn(kept, resume, env));
    const used = resumed?.tree ?? (kept as KeptTree);
    const blueprint = keeper.load(used, resume !== undefined || workflowInfo().unsafe.isReplaying);
    const mission = new Mission(inbox, id, used.pace, new OpenKeys(resume?.openKeys));
    const { clock, steps } = mission;
    const warnings: string[] = [];
    inbox.check = entryChecker(blueprint, enumsOf(used));
    const tree = createTree(blueprint as Blueprint, {
      ...shared,
      env,
      clock,
      // A timer for each halt would fill the history.
      windDownMs: Infinity,
      seed: Number.parseInt(id.slice(0, 8), 16),
      onReport({ message }) {
        log.warn(message);
        if (warnings.push(message) > MOST_WARNINGS) warnings.shift();
      },
      ...(resume === undefined
        ? { blackboard: inbox.check(input.blackboard ?? {}) }
        : { snapshot: resumed?.snapshot, elapsedMs: Math.max(clock.now() - resume.at, 0) }),
    });
    describe = followState(tree, warnings);
    const cancellation = scope.cancelRequested.catch((error) => {
      mission.cancel();
      return error;
    });
    const outcome = await mission.run(tree, () => bytesOf([used, input.blackboard]));

    if ("snapshot" in outcome) {
      const next: Resumption = {
        from: runId,
        at: clock.now(),
        tree: used,
        snapshot: outcome.snapshot,
        openKeys: steps.openKeys.all,
      };
      return continueAsNew({ ...input, resume: next });
    }
    status = "error" in outcome ? "IDLE" : steps.hasFinishedTree ? "SUCCESS" : outcome.status;
    if (status === "SUCCESS" || status === "SKIPPED") return { status, blackboard: entriesOf(tree) };
    if (!scope.consideredCancelled) throw "error" in outcome ? errorOf(outcome.error) : failureOf(tree, steps.failures);
    if ("error" in outcome) log.warn((outcome.error as Error).message);
    throw await cancellation;
  }

  return async (input) => {
    const scope = CancellationScope.current();
    return CancellationScope.nonCancellable(() => run(input ?? {}, scope));
  };
}
