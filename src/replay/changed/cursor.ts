import { type Code, IDLE, RUNNING, SKIPPED } from "../../model/status.ts";
import type { Roles } from "../reading/roles.ts";
import type { Tape } from "../reading/tape.ts";

/** Which marks of the tape may belong to the present tick, and which of them the replay has matched. */
export class Cursor {
  readonly used: Uint8Array;
  /** The marks of this tick are among those from `front` up to `limit`. */
  front = 0;
  limit = 0;
  /** The index of the step that is being played, or of the next one. */
  step = 0;
  protected readonly tape: Tape;
  /** By uid: an index in its marks, before which none is left. */
  private readonly heads: Int32Array;

  constructor(tape: Tape) {
    this.tape = tape;
    this.used = new Uint8Array(tape.length);
    this.heads = new Int32Array(tape.marksOf.length);
  }

  /** A node's first mark in this tick that is not matched yet, or -1. */
  next(uid: number): number {
    const marks = this.tape.marksOf[uid];
    let head = this.heads[uid];
    while (head < marks.length && (marks[head] < this.front || this.used[marks[head]] === 1)) head++;
    this.heads[uid] = head;
    return head < marks.length && marks[head] < this.limit ? marks[head] : -1;
  }

  /** The first such mark of a node or of one below it. */
  nextWithin(uid: number): number {
    for (let mark = this.front; mark < this.limit; mark++) {
      if (this.used[mark] === 0 && this.tape.holds(uid, this.tape.uid(mark))) return mark;
    }
    return -1;
  }

  take(mark: number): void {
    this.used[mark] = 1;
    while (this.front < this.limit && this.used[this.front] === 1) this.front++;
  }

  /** Whether something that could also have come in a later tick, such as the end of an action, has come by now. */
  hasCome(mark: number, _now: number): boolean {
    return mark >= 0 && mark < this.limit;
  }

  /** Whether the log shows that a leaf ended in the tick of its start, however long its call took. */
  endsAtOnce(_start: number, _now: number): boolean {
    return false;
  }

  /** Whether nothing that the engine has yet to do stands before a mark. */
  isNext(mark: number): boolean {
    return mark >= 0;
  }

  /** Whether a later mark has been matched already. */
  isBehind(_mark: number): boolean {
    return false;
  }

  /** The result that a node may have given again without a mark, since it was not reset; or IDLE. */
  held(uid: number): Code {
    const last = this.tape.lastOf(uid, this.front);
    return this.tape.stands(last, this.step) ? this.tape.to(last) : IDLE;
  }
}

/** Events that are further apart than this are taken to be of two ticks, where either could be. */
const SAME_TICK_MS = 2;

/** For a log that has no ticks. The engine shows where a tick ends: a leaf gets only the answer that is next in the log. */
export class TicklessCursor extends Cursor {
  /** How many marks have been matched, and the last of them. */
  taken = 0;
  furthest = -1;
  private readonly roles: Roles;
  /** The mark for which this tick was made. */
  private opener = 0;
  private tick = 0;
  /** By uid: the last tick in which it had a mark. */
  private readonly heardIn: Int32Array;
  /** The uids of the controls that tick their first child again in each tick. */
  private readonly reactives: readonly number[];

  constructor(tape: Tape, roles: Roles) {
    super(tape);
    this.roles = roles;
    this.heardIn = new Int32Array(tape.marksOf.length);
    this.reactives = tape.outline.nodes
      .filter(({ id }) => /^Reactive(Sequence|Fallback)$/.test(id))
      .map(({ uid }) => uid);
    this.widen();
  }

  /** Gives the mark at whose time the next tick comes. */
  beginTick(): number {
    this.tick++;
    this.opener = this.front;
    while (this.isOrphan(this.opener)) this.opener++;
    return this.opener;
  }

  isGapBefore(mark: number): boolean {
    return this.tape.times[mark] - this.tape.times[mark - 1] > SAME_TICK_MS;
  }

  /** The end of a leaf after which its parent did nothing for a while. A thread logged it, and a later tick took it. */
  isOrphan(mark: number): boolean {
    const { tape } = this;
    if (mark + 1 >= tape.length || !this.isLoose(mark) || tape.to(mark) === IDLE || !this.isGapBefore(mark + 1))
      return false;
    const { nodes } = tape.outline;
    const parent = nodes[nodes[tape.uid(mark) - 1].parent - 1];
    return parent !== undefined && !/Parallel|Pipeline|Nonblocking/.test(parent.id);
  }

  /** Gives up on what the log has before the last matched mark, unless the robot did it. Engines differ in such things. */
  dropStale(): void {
    for (let mark = this.front; mark < this.furthest; mark++) {
      if (this.used[mark] === 0 && !this.roles.isDeed(mark) && !this.isAnswer(mark)) this.drop(mark);
    }
  }

  drop(mark: number): void {
    super.take(mark);
    this.widen();
  }

  override take(mark: number): void {
    this.taken++;
    this.furthest = Math.max(this.furthest, mark);
    this.heardIn[this.tape.uid(mark)] = this.tick;
    this.drop(mark);
  }

  override hasCome(mark: number, now: number): boolean {
    const { tape } = this;
    if (mark < 0 || mark >= this.limit) return false;
    if (mark <= this.opener || mark < this.furthest) return true;
    // A call that blocks, as those of Nav2's nodes do, makes a tick long.
    const mayBelong = tape.times[mark] - now <= SAME_TICK_MS || (tape.to(mark) !== IDLE && this.followsGuard(mark));
    return mayBelong && this.isOfThisTick(mark, now);
  }

  override endsAtOnce(start: number, now: number): boolean {
    const { tape } = this;
    const end = start + 1;
    if (end === tape.length || tape.uid(end) !== tape.uid(start) || tape.to(end) <= RUNNING) return false;
    return this.followsGuard(end) && this.isOfThisTick(end, now);
  }

  override isBehind(mark: number): boolean {
    return mark < this.furthest;
  }

  override isNext(mark: number): boolean {
    for (let before = Math.max(this.front, this.furthest); before < mark; before++) {
      if (this.used[before] === 0 && !this.isLoose(before)) return false;
    }
    return mark >= 0;
  }

  override held(uid: number): Code {
    const { tape } = this;
    const next = this.next(uid);
    const last = tape.lastOf(uid, next < 0 ? this.limit : next);
    return tape.stands(last, this.furthest + 1) ? tape.to(last) : IDLE;
  }

  /** A leaf's start, or its answer at once. Nothing after that can be matched before it is. */
  isAnswer(mark: number): boolean {
    const { tape, roles } = this;
    const uid = tape.uid(mark);
    const isAsked = tape.isLeaf(uid) && (roles.acts[uid] || !roles.isBuiltin(uid));
    return isAsked && tape.from(mark) !== RUNNING && tape.to(mark) !== SKIPPED;
  }

  /** A halt or the end of a leaf, which a thread may log between two ticks. */
  isLoose(mark: number): boolean {
    const { tape } = this;
    return tape.to(mark) === IDLE || (tape.from(mark) === RUNNING && tape.isLeaf(tape.uid(mark)));
  }

  private isOfThisTick(mark: number, now: number): boolean {
    const { tape } = this;
    if (this.isOrphan(mark)) return false;
    // A thread may end or halt a node just after a tick. What follows is then the beginning of the next one.
    let after = mark;
    while (after < tape.length && this.isLoose(after)) after++;
    if (after === mark || after === tape.length || tape.times[mark] === now) return true;
    const uid = tape.uid(after);
    return this.heardIn[uid] !== this.tick || uid >= tape.uid(mark) || tape.from(after) === RUNNING;
  }

  /** Whether a guard has answered in this tick which a new tick would ask again, and log, before it came to a mark. */
  private followsGuard(mark: number): boolean {
    const { tape } = this;
    return this.reactives.some((uid) => {
      const answer = tape.ends[uid + 1] <= tape.uid(mark) ? tape.lastOf(uid + 1, mark) : -1;
      return answer >= this.opener && tape.to(answer) > RUNNING && tape.wasRunning(uid, mark);
    });
  }

  private widen(): void {
    const isOpen = () => this.limit === 0 || this.used[this.limit - 1] === 1 || !this.isAnswer(this.limit - 1);
    while (this.limit < this.tape.length && isOpen()) this.limit++;
  }
}
