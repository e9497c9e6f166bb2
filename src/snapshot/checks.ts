import { ACTION, LOOP, QUORUM } from "../engine/node-record.ts";
import type { Progress } from "../engine/progress.ts";
import type { Program } from "../engine/tree-state.ts";
import { STATUSES } from "../model/status.ts";
import { damaged } from "./refusal.ts";

// A checksum only shows that nothing has changed by accident. These show that the engine can take what it is given.

/** Gives the way to the first part that is wrong, if any is. */
type Check = (value: unknown) => string | undefined;

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

const that =
  (test: (value: never) => boolean): Check =>
  (value) =>
    test(value as never) ? undefined : "";

const listOf =
  (check: Check): Check =>
  (value) => {
    if (!Array.isArray(value)) return "";
    const index = value.findIndex((item) => check(item) !== undefined);
    return index < 0 ? undefined : `.${index}${check(value[index])}`;
  };

function record(required: Record<string, Check>, optional: Record<string, Check> = {}): Check {
  const fields = Object.entries({ ...required, ...optional }).map(([name, check]) => {
    return { name, check, isRequired: name in required };
  });
  return (value) => {
    if (!isObject(value)) return "";
    for (const { name, check, isRequired } of fields) {
      const field = value[name];
      const way = field !== undefined || isRequired ? check(field) : undefined;
      if (way !== undefined) return `.${name}${way}`;
    }
    return undefined;
  };
}

const oneOf = (values: readonly unknown[]): Check => that((value) => values.includes(value));
const text = that((value) => typeof value === "string");
const flag = oneOf([true, false]);
const number = that(Number.isFinite);
const count = that((value: number) => Number.isSafeInteger(value) && value >= 0);
const uid = that((value: number) => Number.isSafeInteger(value) && value > 0);
const status = oneOf(STATUSES);

const PROGRESS = {
  ticks: count,
  time: number,
  entries: listOf(record({ scope: count, key: text, version: count })),
  nodes: listOf(
    record(
      { uid },
      {
        status,
        branch: count,
        answered: flag,
        stamp: count,
        held: record({}),
        repeated: flag,
        failed: record({ uid, status }, { reason: text }),
        work: oneOf(["restorable", "interrupted", "settled", "paused", "held"]),
        settledAt: number,
        cleanup: count,
        given: record({ status: oneOf(["SUCCESS", "FAILURE", "SKIPPED"]), within: count }),
        error: text,
        reason: text,
      },
    ),
  ),
};

const CONTENTS = record(PROGRESS, {
  seed: number,
  ending: record(
    { status: oneOf(STATUSES.filter((each) => each !== "RUNNING")) },
    { error: record({}), failure: record({ uid, path: text, status }, { reason: text }) },
  ),
  inner: listOf(
    record(
      { ...PROGRESS, within: count, uid, path: text, isRunning: flag, outline: text },
      { seed: number, plan: count, shared: listOf(record({ 0: text, 1: text, 2: text, 3: text })) },
    ),
  ),
});

const HEAD = record({ tree: record({ fingerprint: text, nodes: count }) }, { plans: listOf(record({})) });

function insist(check: Check, value: unknown): void {
  const way = check(value);
  if (way !== undefined) damaged(`its field ${way.slice(1)} is missing or wrong`);
}

export const checkHead = (snapshot: unknown): void => insist(HEAD, snapshot);
export const checkContents = (contents: unknown): void => insist(CONTENTS, contents);

const COUNTERS: Record<number, Check | undefined> = {
  [LOOP]: record({}, { rounds: count }),
  [QUORUM]: record({}, { successes: count, failures: count }),
};

/** Refuses progress that no tree of `program` could have made. */
export function checkFit({ nodes, entries }: Progress, { records, layout }: Program): void {
  const running = new Set<number | undefined>([undefined]);
  let last = 0;
  for (const { uid, status, branch = 0, failed, work, cleanup, state } of nodes) {
    const node = records[uid - 1];
    if (node === undefined || uid <= last) damaged(`its node ${uid} is out of place`);
    last = uid;
    const { form, parent, children, path } = node;
    const hasStarted = status === "RUNNING" && work !== "held";
    if (status === "RUNNING") running.add(uid);
    const isPossible =
      branch <= children.length - (node.reactive ? 1 : 0) &&
      (failed?.uid ?? 0) <= records.length &&
      (work === undefined || (status === "RUNNING" && (work === "held" || form === ACTION))) &&
      (cleanup === undefined ? !hasStarted || form < ACTION || running.has(parent?.uid) : parent !== undefined) &&
      (!hasStarted || COUNTERS[form]?.(state ?? {}) === undefined);
    if (!isPossible) damaged(`what it says of ${path} cannot be`);
  }
  const stray = entries.find(({ scope }) => scope >= layout.scopes.length);
  if (stray !== undefined) damaged(`its entry "${stray.key}" belongs to no subtree`);
}
