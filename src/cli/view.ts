import { once } from "node:events";
import { basename } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { DEFAULT_PORT } from "../groot2/protocol.ts";
import type { RemoteRecorder } from "../groot2/recorder.ts";
import { printable } from "../model/text.ts";
import { prepareRehearsal } from "../node/loading/prepare-rehearsal.ts";
import { isRecordedRun } from "../node/replay/open-run.ts";
import { warn } from "../node/terminal/diagnostics.ts";
import { openBrowser } from "../node/viewer/open-browser.ts";
import { Rehearsal } from "../node/viewer/rehearsal.ts";
import { attachProgram } from "../node/viewer/remote-program.ts";
import { type ServerOptions, ViewerServer } from "../node/viewer/server.ts";
import { DEBUG_COMMANDS } from "../viewer-link/debugging.ts";
import type { Feed } from "../viewer-link/feed.ts";
import type { SourceState } from "../viewer-link/protocol.ts";
import { UsageError } from "./exit.ts";
import { endAsInterrupted, watchInterruptions } from "./interruption.ts";
import { addLoadingOptions } from "./options/loading.ts";
import { milliseconds, wholeNumber } from "./options/numbers.ts";
import { inProject } from "./options/project.ts";
import { addTemporalOptions, connectionOf, type TemporalOptions } from "./options/temporal.ts";
import { addRecordedRunOptions, openRecordedRun, type RecordedRunOptions } from "./recorded-run.ts";

interface Address {
  readonly host: string;
  readonly port: number;
}

interface ViewOptions extends RecordedRunOptions, ServerOptions, TemporalOptions {
  readonly groot2?: Address;
  readonly temporal?: string;
  readonly controls?: boolean;
  readonly record?: string;
  readonly overwrite?: boolean;
  readonly period: number;
  readonly open: boolean;
}

/** Something to view. `show` feeds it to the server until `signal` aborts. */
interface Source {
  readonly name: string;
  readonly state: SourceState;
  show(feed: Feed, signal: AbortSignal): Promise<unknown>;
}

function address(typed: string): Address {
  const [, bracketed, plain, port] = /^(?:tcp:\/\/)?(?:\[([^\]]+)\]|([^:\s/]+))(?::(\d+))?$/.exec(typed) ?? [];
  const host = bracketed ?? plain;
  const number = Number(port ?? DEFAULT_PORT);
  if (host === undefined || /^\d+$/.test(host) || number < 1 || number > 65534) {
    throw new InvalidArgumentError(`Write it as HOST:PORT, such as localhost:${DEFAULT_PORT}.`);
  }
  return { host, port: number };
}

export function define(command: Command): void {
  command.argument("[source]", "a tree file, a recording (.twlog, .jsonl, .btlog, .db3), or a rosbag");
  addRecordedRunOptions(addLoadingOptions(command))
    .option("--period <ms>", "the time between a tree file's ticks", milliseconds, 100)
    .option("--groot2 <host:port>", "attach to a program that has a Groot2 publisher", address)
    .option("--controls", "with --groot2, allow breakpoints, stepping and forced results")
    .option("--record <file>", "with --groot2, save what is seen, such as to run.twlog")
    .option("--overwrite", "let --record replace a file")
    .option("--temporal <workflow-id>", "watch a tree that runs as a Temporal workflow")
    .option("--port <port>", "the viewer's port, or 0 for any (default: 7420 if it is free)", wholeNumber)
    .option("--host <address>", "the address to listen on; any but loopback takes a token (default: 127.0.0.1)")
    .option("--token <secret>", "the token, in place of a random one")
    .option("--no-open", "do not open a browser")
    .action(view);
  addTemporalOptions(command);
}

async function recordingSource(path: string, options: ViewOptions): Promise<Source> {
  const recording = await openRecordedRun(path, options);
  if (recording.ending !== undefined) warn(recording.ending);
  return {
    name: basename(path),
    state: { kind: "recording", allowed: [] },
    show(feed, signal) {
      feed.replay(recording);
      return once(signal, "abort");
    },
  };
}

async function fileSource(file: string, options: ViewOptions): Promise<Source> {
  const { options: settings, project } = await inProject(options);
  const rehearsal = await prepareRehearsal(file, settings, undefined, project);
  return {
    name: basename(file),
    state: { kind: "file", allowed: [] },
    show: (feed, signal) => new Rehearsal(feed, { ...rehearsal, periodMs: options.period }).run(signal),
  };
}

async function recorderFor(path: string, overwrite: boolean | undefined): Promise<RemoteRecorder> {
  const onPart = (part: string) => process.stderr.write(`Recording to ${printable(part)}.\n`);
  return new (await import("../groot2/recorder.ts")).RemoteRecorder(path, { overwrite, onPart, onTrouble: warn });
}

async function programSource({ host, port }: Address, { controls, record, overwrite }: ViewOptions): Promise<Source> {
  const name = `${host}:${port}`;
  const recorder = record === undefined ? undefined : await recorderFor(record, overwrite);
  const { onTree, onEvents } = recorder ?? {};
  const onConnection = (isConnected: boolean, reason?: string) =>
    process.stderr.write(`${printable(isConnected ? `Attached to ${name}.` : `Waiting for ${name}: ${reason}.`)}\n`);
  return {
    name,
    state: { kind: "groot2", allowed: controls ? DEBUG_COMMANDS : [] },
    async show(feed, signal) {
      // The page may be gone when the client finds that it cannot take its breakpoints back.
      const client = attachProgram(feed, { host, port, onTree, onEvents, onConnection, onRefusal: warn });
      await once(signal, "abort");
      await client.close();
      await recorder?.close();
    },
  };
}

async function workflowSource(workflowId: string, options: ViewOptions): Promise<Source> {
  if (workflowId === "") throw new UsageError("Give --temporal the ID of a workflow.");
  if (options.controls) throw new UsageError("A workflow can only be watched, so leave out --controls.");
  const { WorkflowWatch } = await import("../node/temporal/workflow-watch.ts");
  const namespace = options.namespace || "default";
  const watch = await WorkflowWatch.open({ workflowId, namespace, connection: connectionOf(options) });
  return {
    name: workflowId,
    state: { kind: "temporal", allowed: [] },
    show: (feed, signal) => watch.show(feed, signal, (news) => process.stderr.write(`${printable(news)}\n`)),
  };
}

async function chooseSource(path: string | undefined, options: ViewOptions): Promise<Source> {
  const { groot2, temporal } = options;
  if ([path, groot2, temporal].filter((given) => given !== undefined).length !== 1) {
    throw new UsageError("Give one thing to view: a tree file, a recording, --groot2 HOST:PORT or --temporal ID.");
  }
  if (groot2 !== undefined) return programSource(groot2, options);
  if (options.record !== undefined) {
    throw new UsageError("Here --record needs --groot2. To record a tree file, use: tickwood run FILE --record LOG");
  }
  if (path === undefined) return workflowSource(temporal as string, options);
  return isRecordedRun(path) || options.treeFile !== undefined
    ? recordingSource(path, options)
    : fileSource(path, options);
}

async function view(path: string | undefined, options: ViewOptions): Promise<void> {
  // First, so that its thread starts while the source is read.
  const server = new ViewerServer(options);
  try {
    const [source, url] = await Promise.all([chooseSource(path, options), server.url]);
    const signal = watchInterruptions();
    process.stdout.write(`${url}\n`);
    process.stderr.write(`Showing ${printable(source.name)}. Press Ctrl-C to stop.\n`);
    // Other users can read a command line, so a token is never put on one.
    if (options.open && process.stdout.isTTY && !url.includes("?")) openBrowser(url);
    await source.show(server.addFeed(source.name, source.state), signal);
    endAsInterrupted(signal);
  } finally {
    await server.close();
  }
}
