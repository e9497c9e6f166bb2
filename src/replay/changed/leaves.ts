import type { Context } from "../../define/context.ts";
import { type Behavior, type Definition, define } from "../../define/definition.ts";
import type { NodeRecord } from "../../engine/node-record.ts";
import { FAILURE, IDLE, RUNNING, SKIPPED, STATUSES, type TickResult } from "../../model/status.ts";
import type { Write } from "../reading/writers.ts";
import { NO_START, UNMATCHED } from "./comparison.ts";
import { BY_FAILURE_IF, Conditions } from "./conditions.ts";
import { seconds } from "./explain.ts";
import { leafTypeOf } from "./leaf-type.ts";
import type { Stage } from "./stage.ts";

/** One run of an action, and the recorded run that it follows. */
interface Run {
  readonly old: number;
  /** Marks. The start is -1 if it came before the recording, and the end if it came after. */
  readonly start: number;
  readonly end: number;
  /** It started in the recorded tick, so it ends in the recorded tick. */
  readonly keepsTime: boolean;
  /** The replay's time less the recording's. */
  readonly shift: number;
  nextWrite?: number;
  /** The time at which a plan took over. */
  plannedAt?: number;
}

/** Without ticks, a result that follows its start so soon is of the same call. */
const AT_ONCE_MS = 0.1;
/** So many later runs are searched for one with the right inputs. */
const MOST_CANDIDATES = 50;

/** Answers for the program's own leaves, from the recording. */
export class Leaves {
  private readonly stage: Stage;
  private readonly conditions: Conditions;
  /** By the index of a node. */
  private readonly runs: (Run | undefined)[] = [];
  /** By recorded uid: the last start that was used. */
  private readonly lastStarts = new Map<number, number>();
  private thrownIn = -1;

  constructor(stage: Stage) {
    this.stage = stage;
    this.conditions = new Conditions(stage);
  }

  /** The stand-in for a node of the given tree. */
  define(leaf: NodeRecord): Definition {
    const { id, index, uid } = leaf;
    const { roles, plans, tape, pairs } = this.stage;
    const { kind, flags, settles } = leafTypeOf(leaf, roles, plans[index]);
    const { ports } = flags;
    const on =
      <T>(answer: (node: NodeRecord, context: Context) => T) =>
      (context: Context): T => {
        this.stage.probe.flush();
        return answer.call(this, this.stage.records[index], context);
      };
    if (kind === "condition") {
      const hasWaited = tape.marksOf[pairs.oldOf[uid]].some((mark) => tape.to(mark) === RUNNING);
      const waitsFor = hasWaited ? on((node) => (this.conditions.waits(node) ? "" : undefined)) : undefined;
      return define(id, kind, { ports, waitsFor, tick: on(this.check) });
    }
    if (kind !== "action") return define(id, kind, { ...flags, tick: on(this.start) });
    const behavior: Behavior = {
      ...flags,
      canStart: on(this.canStart),
      onStart: on(this.start),
      tick: on((node, context) => this.goOn(node, context, false)),
      onHalted: on(this.halt),
      settledAt: settles === false ? undefined : on((node) => this.settledAt(node, settles)),
    };
    return define(id, kind, behavior);
  }

  /** The replayed action that is running as the recorded one is. */
  readonly keepingTime = (old: number): NodeRecord | undefined => {
    const node = this.stage.records[this.stage.pairs.newOf[old] - 1];
    const run = node && this.runs[node.index];
    return run?.keepsTime && run.plannedAt === undefined && this.stage.probe.statusOf(node) === RUNNING
      ? node
      : undefined;
  };

  private check(node: NodeRecord, context: Context): TickResult {
    const { stage } = this;
    const { tape, cursor } = stage;
    this.throwIfRecorded(node, stage.pairs.oldOf[node.uid]);
    const mark = this.conditions.find(node);
    if (typeof mark === "string") return this.plan(node, mark, 0);
    const old = tape.uid(mark);
    if (mark >= cursor.front && mark < cursor.limit) stage.reach(mark);
    stage.entries.give(node, old, mark - 1, ({ at }) => at === mark);
    return this.finish(node, context, mark);
  }

  /** A recorded result with no start is a refusal. */
  private canStart(node: NodeRecord, context: Context): boolean | "FAILURE" {
    const { tape, probe } = this.stage;
    const mark = tape.hasTicks && probe.statusOf(node) !== RUNNING ? this.nextOrRepeat(node) : -1;
    if (mark < 0 || tape.to(mark) !== FAILURE || tape.from(mark) === RUNNING) return true;
    return !this.isRefusal(node, mark) || context.fail(tape.detail(mark).reason ?? "it declined to start");
  }

  private nextOrRepeat(node: NodeRecord): number {
    const old = this.stage.pairs.oldOf[node.uid];
    const next = this.stage.cursor.next(old);
    return next >= 0 ? next : (this.conditions.findRepeat(node, old) ?? -1);
  }

  private isRefusal(node: NodeRecord, mark: number): boolean {
    const { tape, inputs } = this.stage;
    const isScripts = tape.detail(mark).reason === BY_FAILURE_IF;
    return !isScripts && inputs.difference(node, tape.uid(mark), mark) === undefined;
  }

  private start(node: NodeRecord, context: Context): TickResult {
    const { stage } = this;
    const { tape, comparison, inputs, cursor } = stage;
    const mark = comparison.takeStart(node);
    // A start that the engine took back is made again.
    if (mark === NO_START && !stage.isPriming) return "RUNNING";
    let old = mark < 0 ? stage.pairs.oldOf[node.uid] : tape.uid(mark);
    const difference = mark < 0 ? undefined : inputs.difference(node, old, mark);
    if (difference !== undefined) comparison.noteInputs(node, difference);
    else if (mark >= 0 || stage.isPriming) {
      if (mark >= 0) stage.reach(mark);
      return this.follow(node, context, old, stage.isPriming ? -1 : mark, true);
    }
    const atOnce = mark === UNMATCHED ? this.answerWithoutStart(node, old) : undefined;
    if (atOnce !== undefined) {
      comparison.excuse(node);
      return this.finish(node, context, atOnce);
    }
    const other = tape.hasTicks ? this.findRun(node, old) : "starts, but the log has no start of it here";
    if (typeof other === "string") {
      old = 0;
      this.runs[node.index] = { old, start: -1, end: -1, keepsTime: false, shift: 0, plannedAt: stage.now };
      return this.plan(node, difference === undefined ? other : `starts with ${difference}`, 0);
    }
    cursor.used[other] = 1;
    stage.infer("% started at other times, and took the durations, results and outputs of recorded runs.", node);
    return this.follow(node, context, old, other, false);
  }

  /** BehaviorTree.CPP logs no start for an action that ends at once, and nothing at all if it only repeats its result. */
  private answerWithoutStart(node: NodeRecord, old: number): number | undefined {
    const { stage } = this;
    const { tape, cursor } = stage;
    const next = cursor.next(old);
    const hasResult = next >= 0 && tape.from(next) !== RUNNING && tape.to(next) > RUNNING && tape.to(next) !== SKIPPED;
    if (tape.hasTicks) {
      if (hasResult && node.kind === "syncAction" && this.isRefusal(node, next)) return next;
      const isRepeat = stage.isBlind && stage.step === undefined && node.kind === "syncAction";
      return isRepeat ? this.conditions.findBetween(node, old) : undefined;
    }
    if (hasResult && (cursor.held(old) === IDLE || cursor.isNext(next))) {
      stage.reach(next);
      return next;
    }
    const last = tape.lastOf(old, next < 0 ? cursor.limit : next);
    if (cursor.held(old) === IDLE) return undefined;
    stage.infer("Where the log has no new answer of %, its last answer was used.", node);
    return last;
  }

  /** The next recorded run with the same inputs, within this run of the tree; or else why there is none. */
  private findRun(node: NodeRecord, old: number): number | string {
    const { tape, cursor, inputs, comparison } = this.stage;
    if (old === 0) return "is not in the recording";
    let difference: string | undefined;
    let mark = Math.max(this.lastStarts.get(old) ?? -1, comparison.round.first - 1);
    for (let count = 0; count < MOST_CANDIDATES; count++) {
      do mark = tape.nextOf(old, mark + 1);
      while (mark >= 0 && (tape.to(mark) !== RUNNING || cursor.used[mark] === 1));
      if (mark < 0 || mark >= comparison.round.end) break;
      const words = inputs.difference(node, old, mark);
      if (words === undefined) return mark;
      difference ??= words;
    }
    if (difference !== undefined) return `starts with ${difference}`;
    const hasRun = (this.lastStarts.get(old) ?? -1) >= comparison.round.first;
    return hasRun ? "starts more often than it did in the recording" : "starts, which it did not in the recording";
  }

  private follow(node: NodeRecord, context: Context, old: number, start: number, keepsTime: boolean): TickResult {
    const { tape, now } = this.stage;
    const shift = keepsTime ? 0 : now - tape.times[start];
    this.lastStarts.set(old, start);
    this.runs[node.index] = { old, start, end: tape.nextOf(old, start + 1), keepsTime, shift };
    return this.goOn(node, context, true);
  }

  private goOn(node: NodeRecord, context: Context, isStart: boolean): TickResult {
    const { stage } = this;
    const { tape, now } = stage;
    if (stage.isPriming) return "RUNNING";
    const run = this.runs[node.index] as Run;
    const { old, start, end, keepsTime } = run;
    if (run.plannedAt !== undefined) return this.plan(node, "", now - run.plannedAt);
    const hasEnd = this.hasEnded(node, run, isStart);
    if (keepsTime && !isStart && stage.step !== undefined && !stage.comparison.parting) {
      const difference = stage.inputs.differenceInStep(node, old, stage.stepIndex);
      if (difference !== undefined) {
        stage.comparison.noteInputs(node, difference);
        run.plannedAt = now;
        return this.plan(node, `runs on with ${difference}`, 0);
      }
    }
    const isResult = end >= 0 && tape.to(end) !== IDLE;
    this.giveOutputs(node, run, hasEnd && isResult);
    if (hasEnd && isResult) {
      if (keepsTime && end >= stage.cursor.front) stage.reach(end);
      return this.finish(node, context, end);
    }
    if (keepsTime) this.throwIfRecorded(node, old);
    const until = end < 0 ? (tape.steps.at(-1)?.time ?? Infinity) : tape.times[end];
    const isOver = keepsTime && end >= 0 ? end < stage.cursor.front : now - run.shift > until + stage.periodMs / 2;
    if (!isResult && isOver && tape.hasTicks) {
      const after = start < 0 ? "" : ` after ${seconds(until - tape.times[start])}`;
      const cause = end >= 0 && tape.detail(end).halt;
      const how = cause && cause.kind === "error" && cause.uid === old ? "it threw an error" : "it was halted";
      run.plannedAt = now;
      return this.plan(node, `runs on, but in the recording ${end < 0 ? "it had no end" : how}${after}`, 0);
    }
    this.haltIfRecorded(node);
    // A sync action is cut short only by an error, which has no other time to follow.
    return node.kind === "action" ? "RUNNING" : this.plan(node, "starts, but its recorded run has no result", 0);
  }

  private hasEnded(node: NodeRecord, { start, end, keepsTime, shift }: Run, isStart: boolean): boolean {
    const { tape, cursor, now, periodMs, probe } = this.stage;
    if (end < 0) return false;
    if (!keepsTime) {
      return isStart ? tape.stepAt(end) === tape.stepAt(start) : now - shift >= tape.times[end] - periodMs / 4;
    }
    if (!isStart || tape.hasTicks) return cursor.hasCome(end, now);
    if (end !== start + 1) return false;
    // To be RUNNING here would have halted another leaf, and the log has no such halt.
    const runs = (other: NodeRecord) => other.index > node.index && probe.statusOf(other) === RUNNING;
    const wouldHalt = node.contender?.parent?.reactive === true && node.contender.parent.children.some(runs);
    return wouldHalt || cursor.endsAtOnce(start, now) || tape.times[end] - tape.times[start] <= AT_ONCE_MS;
  }

  private giveOutputs(node: NodeRecord, run: Run, isEnd: boolean): void {
    const { stepIndex, step, now, tape, entries } = this.stage;
    const end = run.end < 0 ? Infinity : run.end;
    const isHalts = (write: Write) => write.at === end && tape.to(end) === IDLE && write.step === tape.stepAt(end);
    const hasCome = (write: Write) =>
      run.keepsTime ? write.step < stepIndex + (step ? 1 : 0) : write.event.time <= now - run.shift;
    const isDue = (write: Write) => write.at <= end && (isEnd || (hasCome(write) && !isHalts(write)));
    run.nextWrite = entries.give(node, run.old, run.start, isDue, run.nextWrite);
  }

  private halt(node: NodeRecord): void {
    const { cursor, tape } = this.stage;
    const run = this.runs[node.index];
    if (!run?.keepsTime || run.end < cursor.front || run.end >= cursor.limit || tape.to(run.end) !== IDLE) return;
    this.giveOutputs(node, run, true);
    // If the error caused the halt, it came from the action's tick.
    if (tape.detail(run.end).halt?.kind !== "error") this.throwIfRecorded(node, run.old);
  }

  /** Work that had ended is finished by a halt. Unless its type is known, only the recorded halts are taken to do that. */
  private settledAt(node: NodeRecord, settles: boolean | undefined): number | undefined {
    const { tape, pairs, step, cursor, now } = this.stage;
    const run = this.runs[node.index];
    // In BehaviorTree.CPP, a halt loses the result of a thread.
    if (this.stage.losesResults) return undefined;
    if (!run?.keepsTime || !cursor.hasCome(run.end, now) || tape.to(run.end) === IDLE) return undefined;
    return settles || pairs.edits.length === 0 || step?.isTick === false ? now : undefined;
  }

  private finish(node: NodeRecord, context: Context, mark: number): TickResult {
    const { tape, entries } = this.stage;
    if (node.bindings.length > 0) entries.forgetOutputs(node, tape.uid(mark));
    this.haltIfRecorded(node);
    const reason = tape.to(mark) === FAILURE ? tape.detail(mark).reason : undefined;
    return reason === undefined ? (STATUSES[tape.to(mark)] as TickResult) : context.fail(reason);
  }

  private plan(node: NodeRecord, lack: string, elapsedMs: number): TickResult {
    const { stage } = this;
    const plan = stage.plans[node.index];
    if (plan === undefined) return stage.ask(node, { message: `${node.name} ${lack}.`, needs: "mock" });
    stage.infer(`The mock ${plan.words.replaceAll("%", "%%")} answered where the recording could not.`);
    const answer = plan.answer(elapsedMs);
    if (answer !== "RUNNING") stage.entries.forgetOutputs(node, 0);
    return answer;
  }

  private throwIfRecorded(node: NodeRecord, old: number): void {
    const { step, stepIndex, cursor, tape } = this.stage;
    if (step?.error?.uid !== old || this.thrownIn === stepIndex) return;
    const next = cursor.next(old);
    if (next >= 0 && tape.to(next) !== IDLE) return;
    this.thrownIn = stepIndex;
    const message = step.error.message ?? "an error, whose message is not in the recording";
    throw new Error(message.replace(/^.*? threw: /s, "") || node.name);
  }

  /** The program may halt its tree from within a leaf. That is the last leaf before the recorded halts. */
  private haltIfRecorded(node: NodeRecord): void {
    const { step, cursor, tape, tree, pairs, comparison } = this.stage;
    if (!step?.halts || !step.isTick || comparison.parting) return;
    const own = cursor.next(pairs.oldOf[node.uid]);
    for (let mark = cursor.front; mark < cursor.limit; mark++) {
      if (mark === own || cursor.used[mark] === 1) continue;
      if (tape.to(mark) === IDLE && tape.detail(mark).halt?.kind === "caller") tree.halt();
      return;
    }
  }
}
