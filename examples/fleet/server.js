// Temporal's development server, on this computer alone.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout } from "node:timers/promises";
import { Client, Connection } from "@temporalio/client";

const MISSING = `The "temporal" command is not on your PATH. Install Temporal's CLI, with one of these:
  brew install temporal
  conda install -c conda-forge temporalio-cli`;

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

/** Starts a server, and waits until it answers. `flags` go to `temporal server start-dev`. */
export async function startServer({ port, flags = [] } = {}) {
  port ??= await freePort();
  const words = ["server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port, ...flags];
  const child = spawn("temporal", words, { stdio: ["ignore", "ignore", "pipe"] });
  await once(child, "spawn").catch((error) => Promise.reject(error.code === "ENOENT" ? new Error(MISSING) : error));
  let log = "";
  child.stderr.on("data", (text) => {
    log = `${log}${text}`.slice(-4000);
  });
  const closed = once(child, "close");
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);

  const address = `127.0.0.1:${port}`;
  const connection = Connection.lazy({ address, channelArgs: { "grpc.max_reconnect_backoff_ms": 200 } });
  async function stop() {
    process.off("exit", kill);
    kill();
    await closed;
    await connection.close();
  }

  const deadline = Date.now() + 90_000;
  const ask = () => connection.workflowService.describeNamespace({ namespace: "default" });
  while (!(await connection.withDeadline(Date.now() + 1000, ask).catch(() => false))) {
    if ((child.exitCode ?? child.signalCode) !== null || Date.now() > deadline) {
      await stop();
      throw new Error(`Temporal's server did not start.\n${log}`);
    }
    await setTimeout(100);
  }
  return { port, address, client: new Client({ connection }), stop };
}
