import { setTimeout } from "node:timers/promises";
import { messageOf } from "../../model/text.ts";
import type { WorkflowTreeState } from "../../temporal/messages.ts";
import type { Feed } from "../../viewer-link/feed.ts";
import type { SourceState } from "../../viewer-link/protocol.ts";
import { checkState, ShownRun } from "./shown-run.ts";
import { type Run, type WorkflowAddress, WorkflowReader } from "./workflow-reader.ts";

/** Once a workflow has ended, only a new run under its ID can be news. */
const PERIOD_MS = { running: 250, idle: 2000 };

type Outcome = NonNullable<SourceState["outcome"]>;

const OUTCOMES: Partial<Record<Run["status"]["name"], Outcome>> = {
  COMPLETED: { mark: "success", message: "The workflow has completed." },
  FAILED: { mark: "failure", message: "The workflow has failed." },
  CANCELLED: { mark: "halted", message: "The workflow was cancelled." },
  TERMINATED: { mark: "halted", message: "The workflow was terminated, so nothing was halted or undone." },
  TIMED_OUT: { mark: "halted", message: "The workflow ran out of time, so nothing was halted or undone." },
};

/** How a workflow stood at one moment. */
interface Sighting {
  readonly run: Run;
  readonly state: WorkflowTreeState | undefined;
  readonly outcome: Outcome | undefined;
}

/** Follows a workflow from run to run. A worker is asked only when the history has grown. */
export class WorkflowWatch {
  private readonly reader: WorkflowReader;
  private shown: ShownRun | undefined;
  private last!: Sighting;

  private constructor(address: WorkflowAddress) {
    this.reader = new WorkflowReader(address);
  }

  /** Throws if the workflow cannot be seen now. */
  static async open(address: WorkflowAddress): Promise<WorkflowWatch> {
    const watch = new WorkflowWatch(address);
    watch.last = await watch.sight(await watch.reader.latestRun());
    return watch;
  }

  /** Feeds the viewer until `signal` aborts. Trouble does not end that: it is shown while it lasts. */
  async show(feed: Feed, signal: AbortSignal, onNews: (message: string) => void): Promise<void> {
    const tell = (change: Pick<SourceState, "trouble" | "outcome">): void => {
      const { trouble, outcome } = feed.state;
      if (JSON.stringify({ trouble, outcome }) === JSON.stringify({ trouble, outcome, ...change })) return;
      feed.update(change);
      onNews((change.trouble ?? change.outcome)?.message ?? "The workflow is running.");
    };
    // Closing ends a question that is under way.
    const close = () => void this.reader.close();
    if (signal.aborted) close();
    else signal.addEventListener("abort", close);

    for (let isFirst = true; !signal.aborted; isFirst = false) {
      try {
        const askedAt = Date.now();
        const run = isFirst ? this.last.run : await this.reader.latestRun();
        const isNews = run.runId !== this.last.run.runId || run.historyLength !== this.last.run.historyLength;
        if (isNews) this.last = await this.sight(run);
        if (isNews || isFirst) this.draw(feed, this.last);
        const { outcome } = this.last;
        if (outcome === undefined) this.shown?.eventsOfWaiting(askedAt).forEach(feed.push);
        const isBlank = this.shown === undefined && outcome === undefined;
        tell({ trouble: isBlank ? { message: "The workflow has yet to load its tree." } : undefined, outcome });
      } catch (error) {
        if (!signal.aborted) tell({ trouble: { message: messageOf(error) } });
      }
      const isIdle = feed.state.outcome !== undefined || feed.state.trouble !== undefined;
      await setTimeout(PERIOD_MS[isIdle ? "idle" : "running"], undefined, { signal }).catch(() => {});
    }
  }

  private async sight(run: Run): Promise<Sighting> {
    const { reader } = this;
    const obstacle = await reader.obstacleOf(run);
    if (obstacle !== undefined) throw new Error(`The workflow is stuck until its worker is mended. ${obstacle}`);
    const known = this.shown?.runId === run.runId ? this.shown : undefined;
    let outcome = OUTCOMES[run.status.name];
    const why = run.status.name === "FAILED" ? await reader.failureOf(run) : undefined;
    if (why) outcome = { mark: "failure", message: `The workflow has failed: ${why}` };
    // How it ended is the server's word, and is not lost with a worker that has gone.
    const state = await reader.stateOf(run, known === undefined).catch((error) => {
      throw outcome === undefined ? error : new Error(`${outcome.message.replace(/\.?$/, ".")} ${messageOf(error)}`);
    });
    if (state) checkState(state, state.outline ?? known?.outline);
    return { run, state, outcome };
  }

  private draw(feed: Feed, { run, state }: Sighting): void {
    if (!state) return;
    if (state.outline !== undefined) {
      const startedAt = run.startTime.getTime();
      this.shown = new ShownRun(run.runId, startedAt, state.outline);
      feed.open(this.shown.outline, startedAt);
    }
    this.shown?.eventsUpTo(state).forEach(feed.push);
    feed.update({
      problems: state.warnings.map((message) => ({ severity: "warning", code: "report", message, uids: [] })),
    });
  }
}
