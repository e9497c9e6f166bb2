import { mkdirSync, readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { inProject, launch } from "../support/cli.ts";
import { programsIn, treesIn } from "../support/markdown.ts";
import { onTemporal } from "../support/temporal.ts";
import { Consumer, FOR_TEMPORAL, NODE_TYPES, userEnv } from "./consumer.ts";

const GUIDE = "docs/guides/temporal.md";
const guide = readFileSync(inProject(GUIDE), "utf8");
const [workflows, worker] = programsIn(GUIDE).map(({ code }) => code);

let user: Consumer;
beforeAll(() => {
  user = new Consumer();
  user.install(user.pack(), ...guide.match(/^npm install (.+)/m)[1].split(" "));
  mkdirSync(user.path("trees"));
  user.write("trees/order.xml", treesIn(guide)[0]);
  user.write("workflows.ts", workflows);
  user.write("worker.ts", worker);
});
afterAll(() => user.remove());

test.each(FOR_TEMPORAL)("with the SDK, require() and import give the same %s", (name) => {
  expect(user.loadsOnce(name)).toBe(true);
});

// The SDK's own declarations do not pass under exactOptionalPropertyTypes, so no one run can check both.
test.each([{ skipLibCheck: true }, { exactOptionalPropertyTypes: false }])(
  "the types of the guide's first workflow resolve with %o",
  (options) => {
    expect(user.checkTypes(["workflows.ts", "worker.ts"], { module: "nodenext", ...NODE_TYPES, ...options })).toBe("");
  },
);

onTemporal("the guide's first workflow", (server) => {
  test("ships an order", async () => {
    // The guide's worker takes the default port, and this server has a free one.
    const connected = worker
      .replace("{ Worker }", "{ NativeConnection, Worker }")
      .replace("Worker.create({", `$& connection: await NativeConnection.connect({ address: "${server.address}" }),`);
    user.write("connected.ts", connected);
    const running = launch(process.execPath, ["--import", "tsx", "connected.ts"], { cwd: user.folder, env: userEnv });
    const options = { taskQueue: "orders", workflowId: "A17", args: [{ blackboard: { order: "A17" } }] };
    const result = await Promise.race([
      server.client.workflow.execute("order", options),
      running.then(({ stderr }) => stderr),
    ]);
    expect(result).toMatchObject({
      status: "SUCCESS",
      blackboard: { receipt: expect.stringMatching(/^A17 was paid/) },
    });
  });
});
