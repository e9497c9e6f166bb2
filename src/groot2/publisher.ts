import { Probe } from "../engine/probe.ts";
import { messageOf } from "../model/text.ts";
import { atExit } from "../node/workers/at-exit.ts";
import { SocketThread } from "../node/workers/socket-thread.ts";
import { acrossSwaps } from "../observe/across-swaps.ts";
import type { Tree } from "../run/tree.ts";
import { type Groot2Permission, Hooks } from "./hooks.ts";
import { DEFAULT_HEARTBEAT_MS, DEFAULT_PORT, HOOK_REACHED, header } from "./protocol.ts";
import type { FromSockets, Listening, ToSockets } from "./publisher-worker.ts";
import { Responder } from "./responder.ts";
import { checkMilliseconds, checkPort } from "./zeromq.ts";

/** What `publishGroot2` takes. */
export interface Groot2PublisherOptions {
  /** The address to listen on; `127.0.0.1` unless given. The protocol has no password: whoever reaches it may use it. */
  readonly host?: string;
  /** 1667 unless given, and the one above it. With 0, any two that are free. */
  readonly port?: number;
  /** `watching` unless given, so that no client can hold the tree or change it. */
  readonly allow?: Groot2Permission;
  /** A client that is silent for so long has gone, and its hooks act no more; 5,000 unless given. */
  readonly heartbeatMs?: number;
}

/** A tree that Groot2 can attach to. It does not keep the process alive. */
export interface Groot2Publisher extends AsyncDisposable {
  readonly port: number;
  /** Removes the clients' hooks and frees the ports. */
  close(): Promise<void>;
}

const PERMISSIONS: readonly string[] = ["watching", "breakpoints", "forcing"];
const EXIT_PATIENCE_MS = 5000;

/** Serves a tree to Groot2 and other clients of its protocol, as BehaviorTree.CPP's `Groot2Publisher` does. */
export async function publishGroot2(tree: Tree, options: Groot2PublisherOptions = {}): Promise<Groot2Publisher> {
  const { port = DEFAULT_PORT, allow = "watching", heartbeatMs = DEFAULT_HEARTBEAT_MS } = options;
  const host = options.host === undefined || options.host === "localhost" ? "127.0.0.1" : options.host;
  checkPort(port, 0);
  if (!PERMISSIONS.includes(allow)) throw new TypeError(`allow is one of ${PERMISSIONS.join(", ")}; not ${allow}.`);
  checkMilliseconds("heartbeatMs", heartbeatMs);

  const hooks = new Hooks(tree, {
    allow,
    heartbeatMs,
    wait: (isOver) => thread.wait(isOver),
    onReached: (uid) => thread.post({ type: "publish", frames: [header(HOOK_REACHED), String(uid)] }),
  });
  let responder: Responder;
  // A swapped tree has a new UUID, by which a client knows that it must ask for the tree again.
  const stopObserving = acrossSwaps(tree, () => {
    responder = new Responder(tree, hooks);
    // A program that ticks in a tight loop gives the event loop no turn in which to answer.
    const stop = tree.observe(responder.observe, { onTick: () => thread.serve() });
    return () => {
      stop();
      hooks.removeAll();
    };
  });
  let onListening: (port: number) => void;
  let onFailure: (error: unknown) => void;
  let isClosed = false;
  let areSocketsClosed = false;
  const thread = new SocketThread<FromSockets, ToSockets>(
    "#groot2-worker",
    { host, port } satisfies Listening,
    (news) => {
      if (news.type === "listening") onListening(news.port);
      else if (news.type === "closed") {
        areSocketsClosed = true;
        if (news.failure !== undefined) onFailure(new Error(news.failure));
      } else if (!isClosed) thread.post({ type: "reply", frames: responder.answer(news.client, news.frames) });
    },
  );
  const ended = new Promise((resolve) => thread.worker.on("error", (error) => onFailure(error)).on("exit", resolve));

  // ZeroMQ aborts the process if its thread is stopped with a socket open.
  const cancelAtExit = atExit(() => {
    const deadline = performance.now() + EXIT_PATIENCE_MS;
    void close();
    thread.wait(() => areSocketsClosed || performance.now() > deadline);
  });
  void ended.then(cancelAtExit);

  async function close(): Promise<void> {
    isClosed = true;
    stopObserving();
    thread.post({ type: "close" });
    thread.worker.ref();
    await ended;
  }

  try {
    const boundPort = await new Promise<number>((resolve, reject) => {
      onListening = resolve;
      onFailure = reject;
    });
    onFailure = (error) => {
      new Probe(tree).report({ kind: "log", error, message: `The Groot2 publisher has stopped: ${messageOf(error)}` });
      void close();
    };
    thread.unref();
    return { port: boundPort, close, [Symbol.asyncDispose]: close };
  } catch (error) {
    await close();
    throw error;
  }
}
