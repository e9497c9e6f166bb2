import type { Result } from "../../../src/model/status.ts";
import { type Breakpoint, type Position, stopsAt } from "../../../src/observe/debugger.ts";
import { restoreOutline } from "../../../src/observe/scope-table.ts";
import { decodeBatch } from "../../../src/viewer-link/batch.ts";
import {
  type Command,
  PROTOCOL_VERSION,
  type ServerMessage,
  type SourceState,
} from "../../../src/viewer-link/protocol.ts";
import type { Connection, News, OnNews } from "./connection.ts";
import { History, type Outcome } from "./history.ts";
import { Shape } from "./shape.ts";
import { Watched } from "./watched.ts";

const NO_TREE = { id: "", nodes: [], models: [] };
const REFUSAL_MS = 6000;

/** What the server has said of one tree, and the moment of it that the page shows. */
export class Session extends Watched {
  readonly connection: Connection;
  names: readonly string[] = [];
  name = "";
  shape = new Shape(NO_TREE);
  history = new History(NO_TREE);
  state: SourceState = { kind: "live", allowed: [] };
  /** Why the last command was not carried out. */
  refusal: string | undefined;
  /** Called after each burst and each move in time, before anything is drawn. */
  onMoment: (() => void) | undefined;
  /** The cursor, while the page looks at the past. The server then holds new events back. */
  private past: number | undefined;
  private revision = 0;
  private awaitsSummary = false;
  private refusalTimer: number | undefined;
  private onRefusal: (() => void) | undefined;

  constructor(connect: (onNews: OnNews) => Connection) {
    super();
    this.connection = connect((burst) => this.hear(burst));
  }

  get cursor(): number {
    return this.past ?? this.history.length;
  }

  get isInPast(): boolean {
    return this.past !== undefined;
  }

  /** BehaviorTree.CPP's logs hold no blackboard, and then no entry may be called unset. */
  get knowsEntries(): boolean {
    return this.state.kind !== "recording" || this.history.hasTicks;
  }

  /** A tree in a web page cannot: its thread must not block. */
  get stopsAtNodes(): boolean {
    return this.state.positions?.length !== 0;
  }

  outcomeOf(uid: number): Outcome | undefined {
    return this.history.outcomeAt(uid, this.cursor);
  }

  breakpointAt(uid: number, position: Position): Breakpoint | undefined {
    return this.state.breakpoints?.find((point) => point.uid === uid && point.position === position);
  }

  /** Shows the tree as it was at `cursor`; with none, as it is now. */
  seek(cursor: number | undefined): void {
    const wasInPast = this.isInPast;
    this.past = cursor !== undefined && cursor < this.history.length ? cursor : undefined;
    if (wasInPast !== this.isInPast) this.askForMore();
    this.onMoment?.();
    this.changed();
  }

  step(count: number): void {
    this.seek(this.history.stepFrom(this.cursor, count));
  }

  allows(type: Command["type"]): boolean {
    return this.connection.state === "open" && this.state.allowed.includes(type);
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

  private askForMore(): void {
    this.connection.send({ type: "more", frozen: this.isInPast });
  }

  private hear(burst: readonly News[]): void {
    for (const news of burst) {
      if (news instanceof ArrayBuffer) {
        decodeBatch(news, this.history.add);
        if (this.awaitsSummary) this.history.endSummary();
        this.awaitsSummary = false;
      } else this.apply(news);
    }
    this.onMoment?.();
    this.changed();
  }

  private apply(message: ServerMessage): void {
    switch (message.type) {
      case "trees":
        if (message.version !== PROTOCOL_VERSION) location.reload();
        this.names = message.names;
        break;
      case "open":
        this.name = message.name;
        this.revision = message.revision;
        this.shape = new Shape(restoreOutline(message.outline)[0]);
        break;
      case "rewind":
        this.history = new History(this.shape.outline);
        this.awaitsSummary = message.dropped;
        this.past = undefined;
        break;
      case "state":
        // A tree that has come to a breakpoint needs attention now.
        if (message.state.held !== undefined && this.state.held === undefined) this.past = undefined;
        this.state = message.state;
        break;
      case "refused":
        this.refuse(message.message);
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
