import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe } from "vitest";
import { startServer } from "../../examples/fleet/server.js";
import { onPath } from "./cli.ts";

/** Without Temporal's CLI its tests are skipped, but never in CI. */
export const lacksTemporal = onPath("temporal") === undefined && !process.env.CI;

/**
 * Starts Temporal's development server on free loopback ports. It gives an `address`, a `client` and `stop()`.
 * With `durable` it has a database file, and `restart()` kills it and starts it again at its address, with a new `client`.
 */
export async function startTemporal({ durable = false, flags = [] } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "tickwood-temporal-"));
  const allFlags = durable ? [...flags, "--db-filename", join(folder, "temporal.db")] : flags;
  let running = await startServer({ flags: allFlags });
  const server = {
    address: running.address,
    client: running.client,
    /** `meanwhile` runs while there is no server. */
    async restart(meanwhile = async () => {}) {
      await running.stop();
      await meanwhile();
      running = await startServer({ port: running.port, flags: allFlags });
      server.client = running.client;
    },
    async stop() {
      await running.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
  return server;
}

/** A suite with a server of its own. `body` gets an object that is that server by the time a test or a hook runs. */
export function onTemporal(title, body, options = {}) {
  describe.skipIf(lacksTemporal)(`${title}, on Temporal,`, () => {
    const server = {};
    beforeAll(async () => void Object.setPrototypeOf(server, await startTemporal(options)));
    afterAll(() => server.stop?.());
    body(server);
  });
}
