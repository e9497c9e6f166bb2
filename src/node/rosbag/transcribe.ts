import { type Code, IDLE, RUNNING } from "../../model/status.ts";
import { TransitionReader } from "../../observe/btcpp-transitions.ts";
import type { TreeEvent } from "../../observe/events.ts";
import type { Recording } from "../../observe/recording.ts";
import type { Change } from "./tree-log.ts";

const NEVER = -1;
/** Within a tick, a control goes from one child to the next sooner than this. */
const BETWEEN_GOALS_MICROS = 1000;

/** For each node, the status that its first change starts from; and for each change, that of its node's next one. */
function lookAhead(changes: readonly Change[], uids: Uint32Array, nodeCount: number) {
  const expected = new Int8Array(nodeCount + 1).fill(NEVER);
  const thenExpected = new Int8Array(changes.length);
  for (let index = changes.length - 1; index >= 0; index--) {
    thenExpected[index] = expected[uids[index]];
    expected[uids[index]] = changes[index].from;
  }
  return { expected, thenExpected };
}

/** What a log lacks. */
export interface Omissions {
  /** The indexes of the changes before which others are missing. */
  readonly losses: readonly number[];
  /** It was made with `bt_log_idle_transitions` off. */
  readonly lacksResets: boolean;
  readonly endsRunning: boolean;
}

/** Appends changes to a recording. Where some are missing, it notes a loss and puts the statuses right. */
export function transcribe(changes: readonly Change[], uids: Uint32Array, recording: Recording): Omissions {
  const { outline } = recording;
  const { nodes } = outline;
  const reader = new TransitionReader({ outline, wireUids: nodes.map(({ uid }) => uid) });
  const statuses = new Int8Array(nodes.length + 1);
  const { expected, thenExpected } = lookAhead(changes, uids, nodes.length);
  const logsResets = changes.some(({ to }) => to === IDLE);
  const losses: number[] = [];
  let lacksResets = false;
  let time = 0;
  /** `isHalting`: only resets have followed the halt of a child of the root. `isRootAlone`: all other nodes are IDLE too. */
  let [isHalting, isRootAlone] = [false, false];

  function set(uid: number, status: Code): void {
    if (statuses[uid] !== status) recording.append(reader.read(uid, status, time) as TreeEvent);
    statuses[uid] = status;
  }

  function resetBelow(uid: number): void {
    let end = uid;
    while (nodes[end]?.parent >= uid) end++;
    for (; end > uid; end--) set(end, IDLE);
  }

  /** A node that changes again says what it is. Any other stays as it was while its parent runs. */
  function putRight(): void {
    const right = new Int8Array(nodes.length + 1);
    for (const { uid, parent } of nodes) {
      const stays = parent === 0 || right[parent] === RUNNING;
      right[uid] = expected[uid] !== NEVER ? expected[uid] : stays ? statuses[uid] : IDLE;
    }
    for (let uid = nodes.length; uid > 1; uid--) {
      const { parent } = nodes[uid - 1];
      if (right[uid] === RUNNING && expected[parent] === NEVER) right[parent] = RUNNING;
    }
    recording.append({ type: "loss", tick: 0, time, count: 0 });
    reader.skip();
    for (let uid = nodes.length; uid > 0; uid--) if (right[uid] === IDLE) set(uid, IDLE);
    for (const { uid } of nodes) set(uid, right[uid]);
    reader.skip();
  }

  const beginsLate = expected.some((status) => status > IDLE);
  for (const [index, { micros, from, to, followsGap }] of changes.entries()) {
    const uid = uids[index];
    // Before Jazzy, a cancel halts all but the root, which is still RUNNING when the next goal begins.
    const followsCancel =
      isRootAlone && uid !== 1 && micros - changes[index - 1].micros >= BETWEEN_GOALS_MICROS && !followsGap;
    if (followsCancel) {
      reader.skip();
      set(1, IDLE);
    }
    time = Math.max(time, (micros - changes[0].micros) / 1000);
    if (followsCancel) set(1, RUNNING);
    if (!logsResets && (from === IDLE ? statuses[uid] !== IDLE : to !== RUNNING && nodes[uid]?.parent === uid)) {
      lacksResets = true;
      resetBelow(uid);
      if (from === IDLE) set(uid, IDLE);
    }
    if (from !== statuses[uid] || followsGap || (index === 0 && beginsLate)) {
      losses.push(index);
      putRight();
    }
    set(uid, to);
    expected[uid] = thenExpected[index];
    isHalting = to === IDLE && (isHalting || (from === RUNNING && nodes[uid - 1].parent === 1));
    isRootAlone = isHalting && changes[index].uid === undefined && statuses.findLastIndex(Boolean) === 1;
  }
  return { losses, lacksResets, endsRunning: statuses.includes(RUNNING) };
}
