import type { Result } from "../../../src/model/status.ts";
import { type Breakpoint, type Position, stopsAt } from "../../../src/observe/debugger.ts";
import { restoreOutline } from "../../../src/observe/scope-table.ts";
import type { Parting } from "../../../src/replay/result.ts";
import { readBatch, sideOf } from "../../../src/viewer-link/batch.ts";
import {
  type Command,
  PROTOCOL_VERSION,
  type ServerMessage,
  type SourceState,
} from "../../../src/viewer-link/protocol.ts";
import type { Connection, News, OnNews } from "./connection.ts";
import type { History, Outcome } from "./history.ts";
import { countBelow } from "./moments.ts";
import { Run } from "./run.ts";
import type { Shape } from "./shape.ts";
import { Watched } from "./watched.ts";

const NO_TREE = { id: "", nodes: [], models: [] };
const REFUSAL_MS = 6000;
/** A server that beats does so every second or two. */
const SILENCE_MS = 4000;
/** Transitions are taken to be of one tick if they are this close to each other, and to the first. */
const ONE_TICK_MS = { gap: 2, whole: 10 };

/** What the server has said of one tree, and the moment of it that the page shows. */
export class Session extends Watched {
  readonly connection: Connection;
  names: readonly string[] = [];
  name = "";
  /** The runs on the screen: one, or a recorded one and its replay. */
  runs: readonly Run[] = [new Run(NO_TREE, { kind: "live", allowed: [] })];
  /** Which of them the panels are about. */
  side = 0;
  parting: Parting | undefined;
  /** What was shown before the program started again, or changed its tree. */
  earlier: Run | undefined;
  /** Which of the two it did. */
  hasRestarted = false;
  /** The program said that it was ending. */
  hasEnded = false;
  /** The program is connected, but has long said nothing. */
  isSilent = false;
  /** Why the last command was not carried out. */
  refusal: string | undefined;
  /** Called after each burst and each move in time, before anything is drawn. */
  onMoment: (() => void) | undefined;
  private wantsTimeOfDay = false;
  /** The runs that the server tells of. */
  private latest = this.runs;
  private revision = 0;
  private awaitsSummary = false;
  private awaitsParting = false;
  private wasLost = false;
  private hearsBeats = false;
  private silenceTimer: number | undefined;
  private refusalTimer: number | undefined;
  private onRefusal: (() => void) | undefined;

  constructor(connect: (onNews: OnNews) => Connection) {
    super();
    this.connection = connect((burst) => this.hear(burst));
  }

  get run(): Run {
    return this.runs[this.side];
  }

  /** The run that lasts longest, whose timeline the other shares. */
  get lead(): Run {
    return this.runs.reduce((best, each) => (each.history.end > best.history.end ? each : best));
  }

  get shape(): Shape {
    return this.run.shape;
  }

  get history(): History {
    return this.run.history;
  }

  get state(): SourceState {
    return this.run.state;
  }

  get cursor(): number {
    return this.run.cursor;
  }

  get isInPast(): boolean {
    return this.runs.some((run) => run.isInPast);
  }

  get isAtParting(): boolean {
    const { parting, lead } = this;
    return parting !== undefined && Math.min(this.placeOfParting(parting), lead.history.end) === lead.place;
  }

  get showsEarlier(): boolean {
    return this.runs !== this.latest;
  }

  get showsTimeOfDay(): boolean {
    return this.wantsTimeOfDay && this.history.moments.knowsTimeOfDay;
  }

  /** BehaviorTree.CPP's logs hold no blackboard, and then no entry may be called unset. */
  get knowsEntries(): boolean {
    const { history } = this;
    return this.state.kind !== "recording" || history.hasWrites || Boolean(history.momentAt(history.length)?.tick);
  }

  /** A tree in a web page cannot: its thread must not block. */
  get stopsAtNodes(): boolean {
    return this.state.positions?.length !== 0;
  }

  outcomeOf(uid: number): Outcome | undefined {
    return this.run.outcomeOf(uid);
  }

  breakpointAt(uid: number, position: Position): Breakpoint | undefined {
    return this.state.breakpoints?.find((point) => point.uid === uid && point.position === position);
  }

  /** Shows the tree as it was at `cursor`; with none, as it is now. A run beside it goes to the same place. */
  seek(cursor: number | undefined, run = this.run): void {
    this.move(() => {
      run.seek(cursor);
      for (const other of this.runs) {
        if (cursor === undefined) other.seek(undefined);
        else if (other !== run) other.seekPlace(run.place);
      }
    });
  }

  seekPlace(place: number): void {
    this.move(() => {
      for (const run of this.runs) run.seekPlace(place);
    });
  }

  seekParting(): void {
    if (this.parting) this.seekPlace(this.placeOfParting(this.parting));
  }

  step(count: number): void {
    const { lead } = this;
    this.seek(lead.history.stepFrom(lead.cursor, count), lead);
  }

  turnTo(side: number): void {
    this.side = side;
    this.changed();
  }

  toggleTimeOfDay(): void {
    this.wantsTimeOfDay = !this.wantsTimeOfDay;
    this.changed();
  }

  toggleEarlier(): void {
    this.move(() => this.show(this.showsEarlier || this.earlier === undefined ? this.latest : [this.earlier]));
  }

  allows(type: Command["type"]): boolean {
    return this.connection.state === "open" && !this.hasEnded && this.state.allowed.includes(type);
  }

  /** A command acts on the present, so the page goes there. `onRefusal` is called if it is not carried out. */
  send(command: Command, onRefusal?: () => void): void {
    if (!this.allows(command.type)) return;
    this.onRefusal = onRefusal;
    this.refusal = undefined;
    if (command.type !== "break" && command.type !== "clear") this.seek(undefined);
    this.connection.send({ type: "command", revision: this.revision, command });
  }

  breaksAt(uid: number, position: Position): boolean {
    const point = this.breakpointAt(uid, position);
    return point !== undefined && stopsAt(point);
  }

  toggleBreakpoint(uid: number, position: Position): void {
    this.setBreakpoint(uid, position, !this.breaksAt(uid, position), this.breakpointAt(uid, position)?.force);
  }

  force(uid: number, result: Result | undefined): void {
    this.setBreakpoint(uid, "before", this.breaksAt(uid, "before"), result);
  }

  /** Lets a tree that stands still go on, or stops one that runs before its next tick. */
  togglePause(): void {
    const { held, stopped } = this.state;
    this.send(held !== undefined || stopped ? { type: "resume" } : { type: "step", until: "tick" });
  }

  showTree(name: string): void {
    this.connection.open(name);
  }

  private setBreakpoint(uid: number, position: Position, stops: boolean, force: Result | undefined): void {
    if (force !== undefined) this.send({ type: "break", breakpoint: { uid, position, force, stops } });
    else this.send(stops ? { type: "break", breakpoint: { uid, position } } : { type: "clear", uid, position });
  }

  /** Without ticks, a parting has the time at which its tick began, and what it tells of follows within a moment. */
  private placeOfParting({ tick, time }: Parting): number {
    const { hasTicks, stepPlaces } = this.runs[0].history;
    if (hasTicks) return tick;
    let place = time;
    const last = countBelow(stepPlaces, time + ONE_TICK_MS.whole);
    for (let at = countBelow(stepPlaces, time); at < last && stepPlaces[at] - place < ONE_TICK_MS.gap; at++) {
      place = stepPlaces[at];
    }
    return place;
  }

  private show(runs: readonly Run[]): void {
    this.runs = runs;
    this.side = 0;
  }

  private move(change: () => void): void {
    const wasInPast = this.isInPast;
    this.awaitsParting = false;
    change();
    if (wasInPast !== this.isInPast) this.askForMore();
    this.onMoment?.();
    this.changed();
  }

  private askForMore(): void {
    this.connection.send({ type: "more", frozen: this.latest[0].isInPast });
    clearTimeout(this.silenceTimer);
    if (!this.hearsBeats) return;
    this.silenceTimer = window.setTimeout(() => {
      this.isSilent = true;
      this.changed();
    }, SILENCE_MS);
  }

  private hear(burst: readonly News[]): void {
    clearTimeout(this.silenceTimer);
    this.isSilent = false;
    if (this.connection.state === "lost") this.hearsBeats = false;
    else this.hasEnded = false;
    for (const news of burst) {
      if (news instanceof ArrayBuffer) {
        const { history } = this.latest[sideOf(news)];
        readBatch(news, history);
        if (this.awaitsSummary) history.endSummary();
        this.awaitsSummary = false;
      } else this.apply(news);
    }
    if (this.connection.state === "lost") this.wasLost = true;
    // The events may take several bursts, until the user has moved.
    if (this.awaitsParting && this.parting) {
      for (const run of this.runs) run.seekPlace(this.placeOfParting(this.parting));
    }
    this.onMoment?.();
    this.changed();
  }

  private open({ name, revision, outline, beside }: ServerMessage & { type: "open" }): void {
    const [last] = this.latest;
    const { kind } = last.state;
    // A tree file starts anew at each save, which is no news to the one who saved it.
    const isSuccessor = this.wasLost || (name === this.name && kind !== "file");
    const keeps = isSuccessor && revision !== this.revision && kind !== "recording" && last.history.steps.length > 0;
    this.hasRestarted = this.wasLost || kind !== "live";
    // What the user is studying is not taken away.
    const stays = this.showsEarlier ? name === this.name : keeps && last.isInPast;
    const outlines = beside === undefined ? [outline] : [outline, beside.outline];
    this.latest = outlines.map((each) => new Run(restoreOutline(each)[0], last.state, beside?.isByTime));
    this.name = name;
    this.revision = revision;
    this.parting = beside?.parting;
    this.awaitsParting = true;
    this.wasLost = false;
    this.earlier = stays ? this.run : keeps ? last : undefined;
    if (!stays) this.show(this.latest);
    last.state = { kind: "recording", allowed: [] };
  }

  private apply(message: ServerMessage): void {
    switch (message.type) {
      case "trees":
        if (message.version !== PROTOCOL_VERSION) location.reload();
        this.names = message.names;
        break;
      case "open":
        this.open(message);
        break;
      case "rewind":
        for (const run of this.latest) run.rewind();
        this.awaitsSummary = message.dropped;
        break;
      case "state":
        for (const run of this.latest) {
          // A tree that has come to a breakpoint needs attention now.
          if (message.state.held !== undefined && run.state.held === undefined) run.seek(undefined);
          run.state = message.state;
        }
        break;
      case "refused":
        this.refuse(message.message);
        break;
      case "beat":
        this.hearsBeats = true;
        break;
      case "farewell":
        this.hasEnded = true;
        break;
      case "end":
        // A page that is hidden gets no frames, and so asks for nothing.
        requestAnimationFrame(() => this.askForMore());
    }
  }

  private refuse(message: string): void {
    this.refusal = message;
    this.onRefusal?.();
    this.onRefusal = undefined;
    clearTimeout(this.refusalTimer);
    this.refusalTimer = window.setTimeout(() => {
      this.refusal = undefined;
      this.changed();
    }, REFUSAL_MS);
  }
}
