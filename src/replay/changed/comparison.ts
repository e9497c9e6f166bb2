import type { NodeRecord } from "../../engine/node-record.ts";
import { type Code, IDLE, RUNNING, SKIPPED, STATUSES } from "../../model/status.ts";
import type { Parting } from "../result.ts";
import { explain, type Move } from "./explain.ts";
import type { Stage } from "./stage.ts";

/** What `takeStart` gives in place of a mark. */
export const NO_START = -1;
export const UNMATCHED = -2;

/** Matches each transition of the replayed tree with a mark, and finds where the runs part in what the robot does. */
export class Comparison {
  parting: Parting | undefined;
  /** The marks of the recorded run of the tree in which the runs parted, or are about to. */
  round = { first: 0, end: 0 };
  /** By new uid and by old uid: the last tick in which an edited node did something. */
  readonly lastHeard: number[] = [];
  private readonly stage: Stage;
  /** All by the index of a node. */
  private readonly starts: number[];
  private readonly strayed: boolean[];
  private readonly startedIn: number[];
  private readonly excused: boolean[];
  private readonly primed = new Set<NodeRecord>();
  /** What the replayed tree did in this tick that the recorded one did not. */
  private extras: Move[] = [];
  /** The same, with what it left undone, for the last tick that had any. */
  private earlier: Move[] = [];
  /** Once a deed differs in this tick: the mark that was due in its place, and what was left undone up to there. */
  private fork: number | undefined;
  private undone: Move[] = [];
  private lastDeed = -1;
  private ticks = 0;

  constructor(stage: Stage) {
    const column = <T>(value: T) => stage.original.records.map(() => value);
    this.stage = stage;
    this.starts = column(NO_START);
    this.strayed = column(false);
    this.startedIn = column(-1);
    this.excused = column(false);
  }

  /** Whether the present or last run of a node is not as the recorded one was. */
  hasStrayed({ index }: NodeRecord): boolean {
    return this.strayed[index];
  }

  hasJustStarted({ index }: NodeRecord): boolean {
    return this.startedIn[index] === this.ticks;
  }

  /** Whether a node's present run began before the recording. */
  isPrimed(node: NodeRecord): boolean {
    return this.primed.has(node);
  }

  /** The mark that matched the start which a leaf has just made. */
  takeStart({ index }: NodeRecord): number {
    const mark = this.starts[index];
    this.starts[index] = NO_START;
    return mark;
  }

  /** The start that a leaf has just made is one that the log leaves out. */
  excuse(node: NodeRecord): void {
    const last = this.extras.at(-1);
    if (last?.now === node.uid && last.to === RUNNING) {
      this.extras.pop();
      this.fork = undefined;
    }
    this.excused[node.index] = true;
    this.strayed[node.index] = false;
  }

  noteInputs({ uid }: NodeRecord, difference: string): void {
    if (this.fork === undefined) this.undone = [];
    this.note({ now: uid, old: this.stage.pairs.oldOf[uid], to: RUNNING, isDeed: true, inputs: difference });
  }

  hear(node: NodeRecord, from: Code, to: Code, detail: unknown): void {
    const { cursor, tape, pairs, roles, isPriming } = this.stage;
    const { index, uid } = node;
    if (to === RUNNING) this.startedIn[index] = this.ticks;
    if (isPriming) this.primed.add(node);
    if (isPriming || (to === IDLE && from !== RUNNING)) return;
    if (to === RUNNING && this.primed.size > 0 && from === IDLE) this.primed.delete(node);
    this.lastHeard[uid] = this.ticks;
    const acts = this.acts(node);
    let mark = cursor.next(pairs.oldOf[uid]);
    // Nav2's PipelineSequence logs its start after those of its children.
    if (
      !tape.hasTicks &&
      node.children.length > 0 &&
      to > RUNNING &&
      mark >= 0 &&
      tape.to(mark) === RUNNING &&
      cursor.isBehind(mark)
    ) {
      cursor.take(mark);
      mark = cursor.next(pairs.oldOf[uid]);
    }
    if (acts && to === RUNNING && (mark < 0 || tape.to(mark) !== to)) mark = this.adoptTwin(node) ?? mark;
    const isLost = this.stage.losesResults && acts && to === IDLE && mark >= 0 && tape.from(mark) === RUNNING;
    const isMatch = mark >= 0 && (tape.to(mark) === to || isLost) && (tape.hasTicks || this.isInTurn(node, mark));
    const wasExcused = this.excused[index];
    this.excused[index] = false;
    if (to === RUNNING) this.starts[index] = isMatch ? mark : UNMATCHED;
    if (isMatch) {
      if (to === RUNNING && node.behavior.memory === undefined) this.strayed[index] = false;
      if (tape.hasTicks && to !== IDLE && roles.isDeed(mark) && !this.parting) {
        if (this.nextDeed() !== mark) this.note({ now: uid, old: tape.uid(mark), to, isDeed: true, detail });
        this.lastDeed = mark;
      }
      cursor.take(mark);
    } else if (!wasExcused) {
      const endsTree = !tape.hasTicks && uid === 1 && to > RUNNING;
      const isDeed = to !== SKIPPED && (endsTree || (acts && (to === RUNNING || from === RUNNING)));
      if (!tape.hasTicks && this.isUnlogged(node, to, mark, isDeed)) return;
      if (tape.hasTicks) this.strayed[index] = true;
      this.note({ now: uid, old: pairs.oldOf[uid], to, isDeed, detail });
    }
  }

  /** What follows the first deed that differs is only its consequence. */
  private note(move: Move): void {
    if (this.parting || this.fork !== undefined) return;
    this.extras.push(move);
    if (move.isDeed && move.to !== IDLE)
      this.fork = move.inputs === undefined ? this.nextDeed() : this.stage.cursor.front;
    const { cursor } = this.stage;
    if (this.fork !== undefined && move.inputs === undefined)
      this.undone = this.leftUndone(cursor.front, this.fork + 1);
  }

  /** The start or the end of an action that the recording has next in this tick, or else the tick's end. */
  private nextDeed(): number {
    const { cursor, tape, roles } = this.stage;
    let mark = Math.max(cursor.front, this.lastDeed + 1);
    while (mark < cursor.limit && (cursor.used[mark] === 1 || !roles.isDeed(mark) || tape.to(mark) === IDLE)) mark++;
    return mark;
  }

  private leftUndone(first: number, end: number): Move[] {
    const { cursor, tape } = this.stage;
    const moves: Move[] = [];
    for (let mark = first; mark < Math.min(end, cursor.limit); mark++) {
      if (cursor.used[mark] === 1) continue;
      moves.push(this.moveOf(mark));
      if (moves.at(-1)?.isDeed && tape.to(mark) !== IDLE) break;
    }
    return moves;
  }

  /** Ends a tick that had the marks from `first` up to `end`. `statuses` are its recorded and its replayed result. */
  close(first: number, end: number, tick: number, time: number, statuses?: readonly [Code, Code]): void {
    const { cursor, tape, pairs } = this.stage;
    const moves = this.extras;
    const from = Math.max(first, cursor.front);
    for (let mark = from; mark < end; mark++) {
      const now = cursor.used[mark] === 1 ? 0 : pairs.newOf[tape.uid(mark)];
      if (now > 0) this.strayed[now - 1] = true;
    }
    if (this.fork !== undefined) moves.push(...this.undone);
    else if (!this.parting && from < end) moves.push(...this.leftUndone(from, end));
    const endsOtherwise = statuses !== undefined && statuses[0] !== statuses[1];
    if (!this.parting && (endsOtherwise || moves.some(({ isDeed }) => isDeed))) {
      const results = statuses && ([STATUSES[statuses[0]], STATUSES[statuses[1]]] as const);
      this.parting = { tick, time, ...explain(this.stage, moves, this.earlier, endsOtherwise ? results : undefined) };
    }
    if (moves.length > 0) [this.earlier, this.extras] = [moves, []];
    this.lastDeed = -1;
    this.fork = undefined;
    this.ticks++;
  }

  /** Whether the robot has done something in this tick that it did not in the recording. */
  get isOff(): boolean {
    return this.extras.some(({ isDeed }) => isDeed);
  }

  private acts(node: NodeRecord): boolean {
    const old = this.stage.pairs.oldOf[node.uid];
    if (old > 0) return this.stage.roles.acts[old];
    const isBuiltin = node.definition === this.stage.original.records[node.index].definition;
    return node.kind === "action" || (node.kind === "syncAction" && !isBuiltin);
  }

  private moveOf(mark: number): Move {
    const { tape, pairs, roles } = this.stage;
    const [uid, { halt, reason }] = [tape.uid(mark), tape.detail(mark)];
    const detail = tape.hasTicks ? (halt ?? reason) : undefined;
    return { old: uid, now: pairs.newOf[uid], to: tape.to(mark), isDeed: roles.isDeed(mark), detail, isRecorded: true };
  }

  /** Without ticks, a parent's mark may be of a later tick. */
  private isInTurn(node: NodeRecord, mark: number): boolean {
    const { tape, roles, cursor } = this.stage;
    const isOwnLeaf = node.children.length === 0 && !roles.isBuiltin(tape.uid(mark));
    // A leaf that was not reset repeats its result with no mark. Its next mark may be of the tree's next run.
    const isAnswerAtOnce = isOwnLeaf && tape.from(mark) !== RUNNING && tape.to(mark) > RUNNING;
    if (isAnswerAtOnce && cursor.held(tape.uid(mark)) !== IDLE) return cursor.isNext(mark);
    return isOwnLeaf || this.acts(node) || tape.to(mark) === IDLE || cursor.isNext(mark);
  }

  /** BehaviorTree.CPP logs other things of its parents, and no start of a Sleep that takes no time. */
  private isUnlogged(node: NodeRecord, to: Code, mark: number, isDeed: boolean): boolean {
    const { tape, original } = this.stage;
    const isBuiltin = node.definition === original.records[node.index].definition;
    return !isDeed || (isBuiltin && to === RUNNING && mark >= 0 && tape.from(mark) !== RUNNING);
  }

  /** If several leaves are alike, the matcher may have paired the wrong ones. It is enough that one of them starts. */
  private adoptTwin(node: NodeRecord): number | undefined {
    const { cursor, tape, pairs, inputs, probe, records } = this.stage;
    if (!tape.hasTicks || this.parting) return undefined;
    const mark = this.nextDeed();
    if (mark >= cursor.limit || tape.to(mark) !== RUNNING) return undefined;
    const { uid: twin, id, name } = tape.outline.nodes[tape.uid(mark) - 1];
    const [rival, old] = [pairs.newOf[twin], pairs.oldOf[node.uid]];
    if (id !== node.id || name !== node.name || inputs.difference(node, twin, mark) !== undefined) return undefined;
    if (rival > 0 && probe.statusOf(records[rival - 1]) === RUNNING) return undefined;
    pairs.join(twin, node.uid);
    pairs.join(old, rival);
    return mark;
  }
}
