import { CancellationScope, condition, proxyActivities, setHandler, sleep, workflowInfo } from "@temporalio/workflow";
import {
  build,
  declareKeys,
  input,
  key,
  literal,
  output,
  Script,
  ScriptCondition,
  Sequence,
  Sleep,
  subtree,
  Timeout,
  t,
  WaitUntil,
} from "tickwood";
import { activity, setEntries, treeWorkflow } from "tickwood/temporal";
import * as nodes from "./nodes.js";

const { Do, Instant, ports } = nodes;
const pair = t.custom("Pair", { parse: (text) => text.split("/").map(Number) });
const Old = activity("Old", { ports: { ...ports, value: input(pair) }, activityType: "Do", startToCloseTimeout: "1m" });

/** Any other type of workflow names a file, and has its options in its memo. */
export default function fromFile(input) {
  const { workflowType, memo } = workflowInfo();
  return treeWorkflow({ tree: workflowType, nodes: [...Object.values(nodes).filter(({ id }) => id), Old], ...memo })(
    input,
  );
}

const Twice = subtree("Twice", Sequence(Do({ step: key("what") }), Do({ step: key("what") })));

export const inCode = treeWorkflow({
  tree: build(
    Sequence(
      Timeout({ msec: 60_000 }, Do({ step: "gate", out: "{got}" })),
      Old({ step: "old", value: "1/2" }),
      Do({ step: literal("{text}"), value: { list: [1, "2"] } }),
      Twice({ what: "twice" }),
      Sleep({ msec: 1 }),
    ),
  ),
});

const keys = declareKeys({ go: t.boolean, n: t.number, note: t.oneOf(["old", "new"]) });
const Give = subtree("Give", () => Script({ code: "to := amount" }), {
  ports: { amount: input(t.number, { default: 5 }), to: output(t.number) },
});

export const declared = treeWorkflow({ tree: "declared.xml", keys });
export const declaredInCode = treeWorkflow({
  tree: build(Sequence(WaitUntil(ScriptCondition({ code: "go" })), Give({ to: keys.n })), { keys }),
});

export const withOwnNode = treeWorkflow({ tree: build(Sequence(Instant(), Do({ step: "a" }))) });

const { Do: call } = proxyActivities({ startToCloseTimeout: "1m", cancellationType: "WAIT_CANCELLATION_COMPLETED" });
const step = (name) => call({ step: name }, {});
const within = (ms, work) => CancellationScope.withTimeout(ms, work);
const fiveTimes = async (work) => {
  for (let round = 0; round < 5; round++) await work();
};

const BY_HAND = {
  "one step": () => step("a"),
  "a Timeout on each step": () => fiveTimes(() => within(60_000, () => step("a"))),
  "Sleeps in one Timeout": () => within(60_000, () => fiveTimes(() => step("a").then(() => sleep(1)))),
  "a Saga that fails": () =>
    step("a")
      .then(() => step("b"))
      .then(() => step("refuse"))
      .catch(() => step("c").then(() => step("d"))),
  "a Parallel": () => Promise.all([step("a"), step("b")]).then(() => step("c")),
  "a loop that ends its ticks": () => fiveTimes(() => step("a")),
  async "a signal"() {
    let go = false;
    setHandler(setEntries, () => {
      go = true;
    });
    await step("a");
    await condition(() => go, 60_000);
    await step("b");
  },
};

export const byHand = (name) => BY_HAND[name]();
