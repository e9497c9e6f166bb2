import type * as Sdk from "@temporalio/client";
import { messageOf } from "../../model/text.ts";
import { treeState, type WorkflowTreeState } from "../../temporal/messages.ts";
import { loadPeer } from "../files/optional-peer.ts";

/** Longer than the 5 s for which the server waits for a workflow's last worker before it asks another. */
const ANSWER_MS = 12_000;
/** gRPC's codes. */
const [DEADLINE_EXCEEDED, PERMISSION_DENIED, UNAVAILABLE, UNAUTHENTICATED] = [4, 7, 14, 16];

export interface WorkflowAddress {
  readonly workflowId: string;
  readonly namespace: string;
  readonly connection: Sdk.ConnectionOptions;
}

export type Run = Sdk.WorkflowExecutionDescription;

/** What the server said, without the SDK's wrapping. */
function refusalIn(error: unknown): { code?: number; details: string } {
  const { code, details } = Object((error as Error).cause ?? error);
  return { code, details: (details || messageOf(error)).replace(/\.?\s*(Resolution note:.*)?$/s, "") };
}

/** Asks Temporal about one workflow, and changes nothing. Each error says what is wrong, and what to do. */
export class WorkflowReader {
  private readonly workflowId: string;
  private readonly sdk = loadPeer<typeof Sdk>("@temporalio/client", 1, "Viewing a workflow");
  private readonly connection: Sdk.Connection;
  private readonly client: Sdk.WorkflowClient;

  constructor({ workflowId, namespace, connection }: WorkflowAddress) {
    this.workflowId = workflowId;
    this.connection = this.sdk.Connection.lazy({
      ...connection,
      // Temporal Cloud routes by it.
      metadata: { "temporal-namespace": encodeURIComponent(namespace) },
      // Its user asks again anyway, so the SDK's retries would only delay the news of a fault.
      interceptors: [],
      channelArgs: { "grpc.max_reconnect_backoff_ms": 2000 },
    });
    this.client = new this.sdk.WorkflowClient({ connection: this.connection, namespace });
  }

  /** The workflow's latest run. This needs no worker. */
  latestRun(): Promise<Run> {
    return this.ask(() => this.handleOf(undefined).describe());
  }

  /** There is none until the run has loaded its tree. */
  stateOf(run: Run, outline: boolean): Promise<WorkflowTreeState | undefined> {
    const explain = (error: unknown): string | undefined => {
      const { code, details } = refusalIn(error);
      if (error instanceof this.sdk.QueryNotRegisteredError && details.includes(treeState.name)) {
        return `${this.workflowId} runs no tree. Its type, ${run.type}, was not made with treeWorkflow().`;
      }
      if (code !== DEADLINE_EXCEEDED && !/no poller/i.test(details)) return undefined;
      return `No worker answers on the task queue "${run.taskQueue}". Start one: only a worker can tell how ${this.workflowId} stands.`;
    };
    return this.ask(() => this.handleOf(run).query(treeState, { outline }), explain);
  }

  /** Why a run that has failed did so. */
  failureOf(run: Run): Promise<string | undefined> {
    const reasonIn = (error: unknown) =>
      error instanceof this.sdk.WorkflowFailedError ? error.cause?.message : Promise.reject(error);
    return this.ask(() =>
      this.handleOf(run)
        .result()
        .then(() => undefined, reasonIn),
    );
  }

  /** Why a run gets no further, if its workers fail at its task again and again. */
  async obstacleOf({ raw, runId }: Run): Promise<string | undefined> {
    if ((raw.pendingWorkflowTask?.attempt ?? 1) <= 1) return undefined;
    const { namespace } = this.client.options;
    const request = { namespace, execution: { workflowId: this.workflowId, runId }, maximumPageSize: 100 };
    const { history } = await this.ask(() =>
      this.connection.workflowService.getWorkflowExecutionHistoryReverse(request),
    );
    const last = history?.events?.find(
      (event) => event.workflowTaskFailedEventAttributes || event.workflowTaskCompletedEventAttributes,
    );
    return last?.workflowTaskFailedEventAttributes?.failure?.message ?? undefined;
  }

  close(): Promise<void> {
    return this.connection.close();
  }

  private handleOf(run: Run | undefined): Sdk.WorkflowHandle {
    return this.client.getHandle(this.workflowId, run?.runId, { followRuns: false });
  }

  private async ask<Answer>(
    question: () => Promise<Answer>,
    explain?: (error: unknown) => string | undefined,
  ): Promise<Answer> {
    try {
      return await this.connection.withDeadline(Date.now() + ANSWER_MS, question);
    } catch (error) {
      throw new Error(explain?.(error) ?? this.explain(error));
    }
  }

  private explain(error: unknown): string {
    const { address } = this.connection.options;
    const { namespace } = this.client.options;
    const { code, details } = refusalIn(error);
    if (error instanceof this.sdk.NamespaceNotFoundError) {
      return `Temporal at ${address} has no namespace "${namespace}". Name yours with --namespace.`;
    }
    if (error instanceof this.sdk.WorkflowNotFoundError) {
      return `The namespace "${namespace}" at ${address} has no workflow "${this.workflowId}". To see those that it has, run: temporal workflow list`;
    }
    if (code === UNAVAILABLE || code === DEADLINE_EXCEEDED) {
      const [line] = details.replace(/^No connection established\. Last error: (Error: )?/, "").split("\n");
      const why = line.replace(/^.*SSL routines:\w*:([^:]+).*$/, "TLS: $1");
      return `No Temporal server answers at ${address} (${why}). Start it, or check --address and --tls.`;
    }
    const advice = code === UNAUTHENTICATED || code === PERMISSION_DENIED ? " Check --api-key and --namespace." : "";
    return `Temporal at ${address} cannot tell how ${this.workflowId} stands: ${details}.${advice}`;
  }
}
