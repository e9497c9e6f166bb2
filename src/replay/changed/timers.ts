import type { NodeRecord } from "../../engine/node-record.ts";
import { IDLE, RUNNING } from "../../model/status.ts";
import type { Stage } from "./stage.ts";

/** A timer is set and read some way into a tick, and a recording has only the tick's time. */
const SLACK_MS = 25;
const NOT_OF_TIME = /^(_|num_attempts$)/;

/** The mark that shows a timer firing, if there is one: a leaf ends, a running child is halted, or an idle one starts. */
function firingOf({ cursor, tape, probe }: Stage, node: NodeRecord, old: number): number {
  const mark = cursor.nextWithin(old);
  if (mark < 0) return -1;
  const own = cursor.next(old);
  if (node.children.length === 0) return tape.to(mark) === IDLE ? -1 : mark;
  if (probe.statusOf(node.firstChild) !== RUNNING) {
    return tape.uid(mark) !== old && tape.to(mark) !== IDLE && cursor.isNext(mark) ? mark : -1;
  }
  // A pause has halted the child already.
  if (mark === own && tape.to(own) !== IDLE && !tape.wasRunning(old + 1, own)) return mark;
  for (let halt = mark; halt < cursor.limit; halt++) {
    if (cursor.used[halt] === 1 || tape.to(halt) !== IDLE || tape.uid(halt) !== old + 1) continue;
    if (!tape.hasTicks) return tape.to(mark) === IDLE && !(own === halt + 1 && tape.to(own) === IDLE) ? mark : -1;
    const cause = tape.detail(halt).halt;
    return cause?.uid === old || (cause?.kind === "result" && own > halt && tape.to(own) !== IDLE) ? mark : -1;
  }
  return -1;
}

function isAsRecorded({ pairs, comparison, inputs, cursor, tape, records }: Stage, node: NodeRecord): boolean {
  // Some timers are set when the child ends.
  const { leastMs, lasts } = node.behavior.timer ?? {};
  const child = (leastMs ?? lasts) && (records[pairs.newOf[pairs.oldOf[node.uid] + 1] - 1] ?? node.firstChild);
  return (
    !(child && comparison.hasStrayed(child)) &&
    !pairs.isEdited(node.uid, (name) => !NOT_OF_TIME.test(name)) &&
    !comparison.hasStrayed(node) &&
    inputs.difference(node, pairs.oldOf[node.uid], cursor.front, NOT_OF_TIME) === undefined &&
    cursor.step <= tape.steps.length - Number(tape.hasTicks)
  );
}

/** The earliest deadline of the timers that are the replay's own, in the tree's time. One that was just set has not been asked yet. */
export function nextDeadline(stage: Stage, timers: readonly NodeRecord[]): number {
  let earliest = Infinity;
  for (const node of timers) {
    if (stage.probe.statusOf(node) !== RUNNING || !stage.comparison.hasJustStarted(node)) continue;
    const { deadline = Infinity } = (stage.probe.stateOf(node) ?? {}) as { deadline?: number };
    if (deadline < earliest && !isAsRecorded(stage, node)) earliest = deadline;
  }
  return earliest;
}

/** Whether a node's `deadline` has come. A timer that is as it was in the recording fires in the recorded tick. */
export function isDue(stage: Stage, deadline: number, node: NodeRecord): boolean {
  const { pairs, comparison, cursor, tape } = stage;
  const old = pairs.oldOf[node.uid];
  stage.probe.flush();
  if (!isAsRecorded(stage, node)) {
    if (stage.now < deadline) stage.wakeAt(deadline);
    return stage.now >= deadline;
  }
  // A wait with a random part, or one that began before the recording, may have any length.
  const isOpen =
    node.behavior.timer?.leastMs !== undefined ||
    (comparison.isPrimed(node) && !(tape.recording.setup?.checkpoint && stage.roles.isBuiltin(old)));
  const slack = isOpen ? Infinity : SLACK_MS + stage.periodMs;
  const mark = firingOf(stage, node, old);
  const hasFired = cursor.hasCome(mark, stage.now) && tape.times[mark] >= deadline - slack;
  if (hasFired) stage.reach(mark);
  const isDue = hasFired || (stage.now >= deadline + slack && (tape.hasTicks ? stage.step !== undefined : mark < 0));
  if (isDue !== stage.now >= deadline || !tape.hasTicks)
    stage.infer("The timer of % fired at the same time as in the recording.", node);
  return isDue;
}
