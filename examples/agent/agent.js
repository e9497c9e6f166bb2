// A tool-calling agent. A Timeout halts a call that hangs, which cancels its request, and a retry gets through.
import {
  asyncAction,
  build,
  createTree,
  input,
  key,
  output,
  RetryUntilSuccessful,
  Sequence,
  Timeout,
  t,
} from "tickwood";
import { consoleLogger } from "tickwood/observe";
import { startToolServer } from "./tool-server.js";

class HttpError extends Error {}

async function get(origin, path, query, signal) {
  const response = await fetch(`${origin}/${encodeURIComponent(path)}?${new URLSearchParams(query)}`, { signal });
  if (!response.ok) throw new HttpError(`${response.status} ${await response.json()}`);
  return response.json();
}

const Plan = asyncAction("Plan", {
  ports: { question: input(t.string), call: output(t.any) },
  async run({ inputs, outputs, signal }, { origin }) {
    outputs.call = await get(origin, "plan", { question: inputs.question }, signal);
  },
});

const CallTool = asyncAction("CallTool", {
  ports: { call: input(t.any), result: output(t.string) },
  // A refusal is a FAILURE, which the tree can retry. Any other rejection is a bug, and ends the run.
  failOn: (error) => error instanceof HttpError,
  async run({ inputs, outputs, signal }, { origin }) {
    outputs.result = await get(origin, inputs.call.tool, inputs.call.query, signal);
  },
});

const Answer = asyncAction("Answer", {
  ports: { facts: input(t.string), answer: output(t.string) },
  async run({ inputs, outputs, signal }, { origin }) {
    outputs.answer = await get(origin, "answer", { facts: inputs.facts }, signal);
  },
});

const blueprint = build(
  Sequence(
    Plan({ question: key("question"), call: key("call") }),
    RetryUntilSuccessful(
      { name: "Retry", num_attempts: 5 },
      Timeout({ msec: 2000 }, CallTool({ call: key("call"), result: key("facts") })),
    ),
    Answer({ facts: key("facts"), answer: key("answer") }),
  ),
);

const server = await startToolServer();
const tree = createTree(blueprint, {
  env: { origin: `http://127.0.0.1:${server.address().port}` },
  blackboard: { question: "Do I need a coat in Oslo?" },
});
consoleLogger(tree);
// With no period, the tree is ticked only when a reply or a deadline wakes it.
const status = await tree.run({ periodMs: Infinity });
console.log(`${status}: ${tree.blackboard.get("answer")}`);
server.close();
server.closeAllConnections();
