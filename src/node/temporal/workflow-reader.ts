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
  async latestRun(): Promise<Run> {
    try {
      return await this.ask(undefined, (handle) => handle.describe());
    } catch (error) {
      throw this.explain(error);
    }
  }

  /** There is none until the run has loaded its tree. */
  async stateOf(run: Run, knownTree: string | undefined): Promise<WorkflowTreeState | undefined> {
    try {
      return await this.ask(run, (handle) => handle.query(treeState, { knownTree }));
    } catch (error) {
      const { code, details } = refusalIn(error);
      if (error instanceof this.sdk.QueryNotRegisteredError && details.includes(treeState.name)) {
        throw new Error(`${this.workflowId} runs no tree. Its type, ${run.type}, was not made with treeWorkflow().`);
      }
      if (code === DEADLINE_EXCEEDED || /no poller/i.test(details)) {
        throw new Error(
          `No worker answers on the task queue "${run.taskQueue}". Start one: only a worker can tell how ${this.workflowId} stands.`,
        );
      }
      throw this.explain(error);
    }
  }

  /** Why a run that has failed did so. */
  async failureOf(run: Run): Promise<string | undefined> {
    try {
      await this.ask(run, (handle) => handle.result());
      return undefined;
    } catch (error) {
      if (error instanceof this.sdk.WorkflowFailedError) return error.cause?.message;
      throw this.explain(error);
    }
  }

  close(): Promise<void> {
    return this.connection.close();
  }

  private ask<Answer>(run: Run | undefined, question: (handle: Sdk.WorkflowHandle) => Promise<Answer>): Promise<Answer> {
    const handle = this.client.getHandle(this.workflowId, run?.runId, { followRuns: false });
    return this.connection.withDeadline(Date.now() + ANSWER_MS, () => question(handle));
  }

  private explain(error: unknown): Error {
    const { address } = this.connection.options;
    const { namespace } = this.client.options;
    const { code, details } = refusalIn(error);
    if (error instanceof this.sdk.NamespaceNotFoundError) {
      return new Error(`Temporal at ${address} has no namespace "${namespace}". Name yours with --namespace.`);
    }
    if (error instanceof this.sdk.WorkflowNotFoundError) {
      return new Error(
        `The namespace "${namespace}" at ${address} has no workflow "${this.workflowId}". To see those that it has, run: temporal workflow list`,
      );
    }
    if (code === UNAVAILABLE || code === DEADLINE_EXCEEDED) {
      const [line] = details.replace(/^No connection established\. Last error: (Error: )?/, "").split("\n");
      const why = line.replace(/^.*SSL routines:\w*:([^:]+).*$/, "TLS: $1");
      return new Error(`No Temporal server answers at ${address} (${why}). Start it, or check --address and --tls.`);
    }
    const advice = code === UNAUTHENTICATED || code === PERMISSION_DENIED ? " Check --api-key and --namespace." : "";
    return new Error(`Temporal at ${address} cannot tell how ${this.workflowId} stands: ${details}.${advice}`);
  }
}
