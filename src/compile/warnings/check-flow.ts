import type { NodeRecord } from "../../engine/node-record.ts";
import type { Release } from "../../model/release.ts";
import type { Problems } from "../problems.ts";
import { constantOf, FAILURE, PROMPT, proceedsOn, RUNS, SKIP, SUCCESS } from "./outcomes.ts";

function reportUnreachable(node: NodeRecord, problems: Problems, reason: () => string): void {
  problems.atNode("warning", "unreachable", node, undefined, () => `is never ticked: ${reason()}`);
}

const never = (result: number) => (result === SUCCESS ? "never succeeds" : "never fails");

function checkSeries(
  node: NodeRecord,
  proceed: number,
  outcomes: Uint8Array,
  release: Release | undefined,
  problems: Problems,
): void {
  const { children } = node;
  const blocker = children.find(({ index }) => !(outcomes[index] & (proceed | SKIP)));
  const unreachable = blocker && children[blocker.branch + 1];
  if (unreachable) {
    reportUnreachable(
      unreachable,
      problems,
      () =>
        `<${blocker.id}> before it ${never(proceed)}, so the ${node.id} goes no further. Reorder them, or remove one.`,
    );
  }
  if (!node.reactive) return;
  // A child that must run before the series goes on does so anew on every tick after that.
  const reached = children.slice(0, blocker ? blocker.branch + 1 : undefined);
  const first = reached.find(({ index }) => outcomes[index] & RUNS && !(outcomes[index] & ((proceed & PROMPT) | SKIP)));
  const second = first && reached.find(({ branch, index }) => branch > first.branch && outcomes[index] & RUNS);
  if (second === undefined) return;
  problems.atNode("warning", "reactive-restart", node, undefined, () => {
    const plain = proceed === SUCCESS ? "Sequence" : "Fallback";
    const effect = release?.throwsOnSecondRunning
      ? `${release.name} throws when <${second.id}> runs after <${first?.id}> did`
      : `once <${second.id}> runs, the next tick starts <${first?.id}> again, which halts it`;
    return `has two long-running children: ${effect}. Use a ${plain}, or guard the first with a condition.`;
  });
}

function checkBranches(
  { children: [test, ifTrue, ifFalse] }: NodeRecord,
  outcomes: Uint8Array,
  problems: Problems,
): void {
  for (const [branch, result] of [
    [ifTrue, SUCCESS],
    [ifFalse, FAILURE],
  ] as const) {
    if (branch === undefined || outcomes[test.index] & result) continue;
    reportUnreachable(
      branch,
      problems,
      () => `its condition <${test.id}> ${never(result)}. Mend the condition, or remove the branch.`,
    );
  }
}

function checkCases(node: NodeRecord, problems: Problems): void {
  const cases = node.children.slice(0, -1).map(({ branch }) => constantOf(node, `case_${branch + 1}`));
  cases.forEach((value, index) => {
    const earlier = cases.indexOf(value);
    if (value === undefined || earlier === index) return;
    reportUnreachable(
      node.children[index],
      problems,
      () => `case_${index + 1} is the same as case_${earlier + 1}. Change one.`,
    );
  });
}

/** On a halt, the catch of a TryCatch gets one tick. */
function checkCleanup(node: NodeRecord, outcomes: Uint8Array, release: Release | undefined, problems: Problems): void {
  const runsOnHalt = node.id === "TryCatch" && constantOf(node, "catch_on_halt") === true;
  const runs = ({ index }: NodeRecord) => outcomes[index] & RUNS;
  let slow = node.children[node.children.length - 1];
  if (!runsOnHalt || !node.behavior.lastTickChild || !runs(slow)) return;
  for (let inner = slow.children.find(runs); inner; inner = slow.children.find(runs)) slow = inner;
  problems.atNode("warning", "slow-cleanup", slow, undefined, () => {
    const fix = `Use a sync action, ${release ? "or do this work in onHalted" : "do this work in onHalted, or use a Finally"}.`;
    return `is long-running, but on a halt the cleanup of its ${node.id} gets one tick and is then halted too. ${fix}`;
  });
}

/** Warns of children that are never reached, that restart each other, or that a halt leaves no time for. */
export function checkFlow(
  records: readonly NodeRecord[],
  outcomes: Uint8Array,
  release: Release | undefined,
  problems: Problems,
): void {
  for (const node of records) {
    if (node.children.length < 2) continue;
    const proceed = proceedsOn(node);
    if (proceed !== undefined) checkSeries(node, proceed, outcomes, release, problems);
    else if (node.id === "IfThenElse" || node.id === "WhileDoElse") checkBranches(node, outcomes, problems);
    else if (/^Switch\d$/.test(node.id)) checkCases(node, problems);
    else checkCleanup(node, outcomes, release, problems);
  }
}
