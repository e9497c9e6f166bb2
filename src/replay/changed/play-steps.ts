import { type Code, FAILURE, IDLE, RUNNING, STATUSES } from "../../model/status.ts";
import type { Step, Tape } from "../reading/tape.ts";
import type { Ending } from "../result.ts";
import type { Player } from "./player.ts";
import { prime } from "./prime.ts";

const USUAL_PERIOD_MS = 10;
/** A replay that is still running so many ticks after the recording is given up. */
const MOST_LATER_TICKS = 100_000;

/** The time between ticks, if most of them are evenly apart. */
export function periodOf({ steps }: Tape): number {
  const times = steps.slice(0, 2000).flatMap(({ isTick, time }) => (isTick ? time : []));
  const gaps = times.slice(1).map((time, index) => time - times[index]);
  const median = gaps.toSorted((a, b) => a - b)[gaps.length >> 1];
  const even = gaps.filter((gap) => Math.abs(gap - median) <= median / 4);
  return median >= 1 && even.length >= 3 && even.length * 2 >= gaps.length ? median : USUAL_PERIOD_MS;
}

/** The marks of the recorded run of the tree that a step is in. */
function roundAt(tape: Tape, { first }: Step, isRunning: boolean): { first: number; end: number } {
  const start = isRunning ? Math.max(tape.lastOf(1, first), 0) : first;
  let end = tape.nextOf(1, first);
  if (end >= 0 && tape.to(end) === RUNNING) end = tape.nextOf(1, end + 1);
  return { first: start, end: end < 0 ? tape.length : end + 1 };
}

/** Plays a recording that has ticks: in step until the runs part, and from there until the replayed tree ends. */
export class Performance {
  ticks = 0;
  ending: Ending | undefined;
  private readonly player: Player;
  private status: Code = IDLE;
  private readonly hasPlans: boolean;

  constructor(player: Player) {
    this.player = player;
    this.hasPlans = player.plans.some(Boolean);
  }

  play(): void {
    const { player } = this;
    const { tape, comparison } = player;
    player.tickNumber = (tape.steps[0]?.tick ?? 1) - 1;
    for (const [index, step] of tape.steps.entries()) {
      player.cursor.step = index;
      if (index === 0) this.prime();
      if (!comparison.parting && (this.status !== RUNNING || index === 0)) {
        comparison.round = roundAt(tape, step, this.status === RUNNING);
      }
      this.fill(step);
      if (!this.isOver) this.playStep(step);
      if (this.isOver) return;
    }
    player.cursor.step = tape.steps.length;
    if (!comparison.parting) return;
    const last = tape.steps.at(-1) as Step;
    // If the recorded tree had ended, its program would have gone on ticking this one.
    const count = last.isTick && last.status > RUNNING ? MOST_LATER_TICKS : 0;
    for (let later = 0; later < count && !this.isOver; later++)
      this.playBetween(player.now + player.periodMs, tape.length);
    if (!this.isOver) this.end(count === 0 ? "when the recording ends" : `${count} ticks after the recording ends`);
  }

  private get isOver(): boolean {
    return this.ending !== undefined || this.player.question !== undefined;
  }

  private prime(): void {
    const { player } = this;
    player.entries.begin();
    if (prime(player)) this.status = RUNNING;
  }

  /** Where the recording has no tick for a while, the replayed tree may need some. */
  private fill({ time: next, first }: Step): void {
    const { player } = this;
    const { comparison, periodMs } = player;
    while (this.status === RUNNING && !this.isOver) {
      const isBusy = comparison.parting !== undefined || (player.isBlind && this.hasPlans);
      const time = Math.min(player.wakeTime, isBusy ? player.now + periodMs : Infinity);
      if (time > next - periodMs * 0.75) return;
      // The recorded ticks are as regular here as elsewhere, so none is added.
      if (!isBusy && next - (player.tape.steps[player.stepIndex - 1]?.time ?? 0) < periodMs * 1.5) return;
      player.infer("Where the recording has no tick for a while, the replay made some of its own.");
      this.playBetween(time, first);
    }
  }

  private playBetween(time: number, mark: number): void {
    const { player } = this;
    player.step = undefined;
    player.cursor.front = player.cursor.limit = mark;
    if (player.stepIndex === player.tape.steps.length) player.tickNumber++;
    this.ticks++;
    this.status = player.tick(time);
    this.close(mark, mark, time, RUNNING);
  }

  private playStep(step: Step): void {
    const { player } = this;
    const { cursor, tape, comparison } = player;
    const { first, end, time, isTick, pauses, halts } = step;
    player.step = step;
    player.tickNumber = step.tick;
    [cursor.front, cursor.limit] = [first, end];
    player.entries.beginStep(player.stepIndex, player.leaves.keepingTime);
    // After the end of a tree, only its cleanups are ticked.
    const isAside =
      isTick &&
      this.status !== RUNNING &&
      step.status === IDLE &&
      step.error === undefined &&
      !(tape.nextOf(1, first) >= 0 && tape.nextOf(1, first) < end);
    if (isTick) {
      this.ticks++;
      if (this.status !== RUNNING && !isAside) player.forgetAsRecorded(first);
      this.status = isAside ? player.sweep(time) : player.tick(time);
    }
    if (!isTick || ((pauses || halts) && player.question === undefined && player.error === undefined)) {
      player.interrupt(time, step);
      if ((halts || !pauses) && (!isTick || !comparison.parting || this.status === RUNNING)) this.status = IDLE;
    }
    this.close(first, end, time, isTick ? step.status : this.status);
  }

  private close(first: number, end: number, time: number, recorded: Code): void {
    const { player, status } = this;
    const { comparison, question, tickNumber } = player;
    if (question === undefined) comparison.close(first, end, tickNumber, time, [recorded, status]);
    else if (comparison.isOff) comparison.close(first, end, tickNumber, time, [recorded, RUNNING]);
    if (comparison.parting && question === undefined && status !== RUNNING) this.end();
  }

  private end(when?: string): void {
    const { player, status } = this;
    const { tickNumber: tick, now: time, error, tree } = player;
    const failure = status === FAILURE ? tree.lastFailure : undefined;
    let message = `The tree ends in ${STATUSES[status]}`;
    if (status === RUNNING) message = `The tree is still RUNNING ${when}`;
    else if (status === IDLE)
      message = error ? `The tree stops with an error: ${error.message}` : "The program halts the tree";
    else if (failure) message += `, at ${failure.name}${failure.reason ? `: ${failure.reason}` : ""}`;
    this.ending = { tick, time, status: STATUSES[status], message: `${message.replace(/\.$/, "")}.` };
  }
}
