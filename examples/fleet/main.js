// A fleet of warehouse orders on Temporal: a server, a worker and a client, in one program.
// Usage: npm run example:fleet -- [--orders 20] [--patience 90]
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { CancelledFailure, WorkflowFailedError } from "@temporalio/client";
import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { treeWorker } from "tickwood/temporal/worker";
import { startServer } from "./server.js";
import { activities } from "./warehouse.js";

const PACE_MS = 3000;
const taskQueue = "orders";
const here = (name) => fileURLToPath(new URL(name, import.meta.url));

/** The first two orders are expensive, so they wait for you. The fourth fails. */
function goodsOf(number) {
  if (number <= 2) return { item: "piano", price: 4000 };
  return number === 4 ? { item: "vase", price: 80 } : { item: "kettle", price: 30 };
}

function readOptions() {
  const options = { orders: { type: "string", default: "20" }, patience: { type: "string", default: "90" } };
  const { values } = parseArgs({ options });
  for (const [name, text] of Object.entries(values)) {
    if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${name} is a whole number above 0, not "${text}".`);
  }
  return { count: Number(values.orders), seconds: Number(values.patience) };
}

function printAdvice(address, seconds) {
  const tickwood = here(new URL("dist/cli.js", import.meta.resolve("tickwood/package.json")));
  console.log(`Temporal is at ${address}. order-1 and order-2 wait ${seconds} s for approval. In another terminal:

  View an order   node "${tickwood}" view --temporal order-1 --address ${address}
  Approve it      temporal workflow signal -w order-1 --name tickwood.set --input '{"approved":true}' --address ${address}
  Cancel one      temporal workflow cancel -w order-2 --address ${address}
  Deploy an edit  Add <Thank/> before </Saga> in ${here("order.xml")}
                  New orders use it. Running orders keep their tree.

It ends with its last order, or on Ctrl-C.
`);
}

/** Starts an order, and gives the word for how it ended. */
async function placeOrder(client, number, seconds) {
  const workflowId = `order-${number}`;
  const blackboard = { ...goodsOf(number), approved: false, patience: seconds * 1000 };
  const [ending, why = ""] = await client.workflow
    .execute("order", { taskQueue, workflowId, args: [{ blackboard }] })
    .then(
      () => ["SHIPPED"],
      (error) => {
        if (!(error instanceof WorkflowFailedError)) throw error;
        return error.cause instanceof CancelledFailure ? ["CANCELLED"] : ["FAILED", `: ${error.cause.message}`];
      },
    );
  console.log(`${workflowId.padEnd(9)} ${ending}${why}`);
  return ending;
}

async function placeOrders(client, { count, seconds }) {
  const endings = await Promise.all(
    Array.from({ length: count }, (_, index) =>
      setTimeout(Math.max(index - 3, 0) * PACE_MS).then(() => placeOrder(client, index + 1, seconds)),
    ),
  );
  const tally = (word) => `${endings.filter((ending) => ending === word).length} ${word.toLowerCase()}`;
  console.log(`\n${["SHIPPED", "CANCELLED", "FAILED"].map(tally).join(", ")}`);
}

async function main() {
  const options = readOptions();
  Runtime.install({ logger: new DefaultLogger("ERROR"), shutdownSignals: [] });
  const starting = startServer();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => starting.then(({ stop }) => stop()).finally(() => process.exit(130)));
  }
  const server = await starting;
  const worker = await Worker.create({
    connection: await NativeConnection.connect({ address: server.address }),
    taskQueue,
    ...treeWorker({ workflowsPath: here("workflows.js"), folder: here("."), activities }),
  });
  printAdvice(server.address, options.seconds);
  await worker.runUntil(placeOrders(server.client, options));
  await server.stop();
}

await main().catch((error) => {
  console.error(error.message);
  // That stops the server too.
  process.exit(1);
});
