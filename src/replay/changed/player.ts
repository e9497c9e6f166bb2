import type { Blueprint } from "../../compile/blueprint.ts";
import type { Definition } from "../../define/definition.ts";
import { NodeError } from "../../define/errors.ts";
import { stillClock } from "../../define/still-clock.ts";
import { t } from "../../define/t.ts";
import type { NodeRecord } from "../../engine/node-record.ts";
import { type Journal, Probe, WRITE } from "../../engine/probe.ts";
import { type Code, changeOf, codeOf, fromOf, IDLE, RUNNING, subjectOf, toOf } from "../../model/status.ts";
import { listOf } from "../../model/suggest.ts";
import { isBuiltin } from "../../observe/exact/tree-source.ts";
import { Recording } from "../../observe/recording.ts";
import { watchEvents } from "../../observe/watch.ts";
import { createTree, type Tree, type TreeOptions } from "../../run/tree.ts";
import { rebuild } from "../../stand-ins/rebuild.ts";
import { isStandIn } from "../../stand-ins/stand-ins.ts";
import { definitionOf } from "../exact/recorded-tree.ts";
import type { Roles } from "../reading/roles.ts";
import type { Step, Tape } from "../reading/tape.ts";
import type { Question } from "../result.ts";
import { Comparison } from "./comparison.ts";
import { Counterparts } from "./counterparts.ts";
import type { Cursor } from "./cursor.ts";
import { Entries } from "./entries.ts";
import { Inputs } from "./inputs.ts";
import { Leaves } from "./leaves.ts";
import { followerOf } from "./parents.ts";
import { type Plan, plansOf } from "./plans.ts";
import { isDueAtFirst, ranAtFirst } from "./prime.ts";
import { blindCopier, Scripts } from "./scripts.ts";
import type { Stage } from "./stage.ts";
import { isDue, nextDeadline } from "./timers.ts";

/** What a player is made of. */
export interface Cast {
  readonly tape: Tape;
  readonly roles: Roles;
  readonly cursor: Cursor;
  readonly blueprint: Blueprint<never>;
  /** The blueprint was made from the tape's outline. */
  readonly isOwn: boolean;
  readonly isBlind: boolean;
  readonly periodMs: number;
  readonly doubted: Set<string>;
  readonly preemption: TreeOptions["preemption"];
  readonly mocks?: Readonly<Record<string, string>>;
  readonly blackboard?: Readonly<Record<string, unknown>>;
  readonly keepsRun?: boolean;
}

/** The real engine, with a tree whose own leaves are answered from a tape. Whoever drives it says when it ticks. */
export class Player implements Stage {
  readonly tape: Tape;
  readonly roles: Roles;
  readonly cursor: Cursor;
  readonly pairs: Counterparts;
  readonly entries: Entries;
  readonly inputs: Inputs;
  readonly comparison: Comparison;
  readonly original: Blueprint<never>;
  readonly records: readonly NodeRecord[];
  readonly tree: Tree;
  readonly probe: Probe;
  readonly plans: readonly (Plan | undefined)[];
  readonly given = new Set<number>();
  readonly isBlind: boolean;
  readonly losesResults: boolean;
  readonly periodMs: number;
  readonly leaves: Leaves;
  readonly run: Recording | undefined;
  /** The tree's time when the recording began. What a checkpoint has of timers counts from that. */
  readonly origin: number;
  now = 0;
  step: Step | undefined = undefined;
  isPriming = false;
  /** The number that the present tick has in a report. */
  tickNumber = 0;
  /** The earliest time that a timer of the replay's own has asked for in the last tick. */
  wakeTime = Infinity;
  question: Question | undefined;
  /** What the last tick threw. */
  error: NodeError | undefined;
  private readonly timers: readonly NodeRecord[];
  private readonly forgetful: readonly NodeRecord[];
  private readonly notes = new Map<string, Set<NodeRecord>>();
  private readonly stopRecording: (() => void) | undefined;

  constructor(cast: Cast) {
    const { tape, blueprint, preemption } = cast;
    this.tape = tape;
    this.origin = tape.recording.setup?.checkpoint === undefined ? 0 : tape.recording.setup.origin;
    this.roles = cast.roles;
    this.cursor = cast.cursor;
    this.original = blueprint;
    this.isBlind = cast.isBlind;
    this.losesResults = !tape.hasTicks && preemption === "start-first";
    this.periodMs = cast.periodMs;
    this.pairs = new Counterparts(tape.outline, blueprint, cast.isOwn);
    this.plans = plansOf(blueprint, cast.mocks ?? {});
    this.comparison = new Comparison(this);
    this.leaves = new Leaves(this);
    const played = rebuild(blueprint, (node) => this.cast(node));
    this.records = played.records;
    this.timers = played.records.filter(({ behavior }) => behavior.timer !== undefined);
    this.forgetful = played.forgetful;
    const clock = { ...stillClock, now: () => this.origin + this.now };
    const seed = tape.recording.setup?.seed ?? 1;
    this.tree = createTree(played as Blueprint, { clock, preemption, seed, onReport() {} });
    this.probe = new Probe(this.tree);
    this.entries = new Entries(this, cast.isOwn);
    this.inputs = new Inputs(this);
    for (const [key, value] of Object.entries(cast.blackboard ?? {})) {
      this.tree.blackboard.set(key, value);
      this.given.add(this.probe.store.slot(played.layout.root, key));
    }
    const scripts = new Scripts(this, cast.doubted);
    for (const node of this.records) scripts.watch(node);
    // With an interceptor, a tick passes no parent by, so each timer is asked.
    if (this.records.some(({ behavior }) => behavior.waits)) this.tree.intercept(() => false, {});
    this.probe.follow(() => ({ read: this.read, rest() {} }));
    if (!cast.keepsRun) return;
    const run = new Recording(this.pairs.replayed, tape.recording.startedAt);
    this.run = run;
    this.stopRecording = watchEvents(this.tree, (event) => {
      const isShown =
        !this.isPriming ||
        event.type === "write" ||
        (event.type === "transition" && event.to === "RUNNING" && ranAtFirst(this, this.records[event.uid - 1]));
      if (isShown) run.append({ ...event, tick: this.tickNumber });
    });
  }

  get stepIndex(): number {
    return this.cursor.step;
  }

  get inferred(): string[] {
    return Array.from(this.notes, ([sentence, nodes]) => {
      const names = [...new Set(Array.from(nodes, ({ name }) => name))];
      return sentence.replace(/%%?/g, (mark) => (mark === "%" ? listOf(names) : "%"));
    });
  }

  /** Ticks at a time. IDLE is an error, a halt or a question. */
  tick(time: number): Code {
    this.wakeTime = Infinity;
    const release = this.holdCleanups();
    const status = this.attempt(time, () => codeOf(this.tree.tick()));
    release?.();
    const deadline = nextDeadline(this, this.timers) - this.origin;
    if (deadline > this.now) this.wakeAt(deadline);
    return status;
  }

  /** A cleanup waits for halted work to wind down. That leaves no mark, so it is held until its recorded start. */
  private holdCleanups(): (() => void) | undefined {
    if (this.comparison.parting) return undefined;
    const isEarly = (node: NodeRecord): boolean => {
      const old = this.pairs.oldOf[node.uid];
      return (
        old > 0 &&
        this.probe.statusOf(node) !== RUNNING &&
        this.cursor.nextWithin(old) < 0 &&
        this.cursor.held(old) === IDLE
      );
    };
    return this.probe.holdCleanups(isEarly);
  }

  /**
   * A halt of a tree that has ended leaves no mark, but it clears what some controls remember. It is taken to have come
   * if each of those, when it next starts after `mark`, begins with its first child.
   */
  forgetAsRecorded(mark: number): void {
    const { tape, pairs } = this;
    if (this.forgetful.length === 0) return;
    const starts = this.forgetful
      .map(({ uid }) => tape.nextOf(pairs.oldOf[uid], mark))
      .filter((start) => start >= 0 && tape.to(start) === RUNNING);
    const isAfresh = (start: number) => start + 1 < tape.length && tape.uid(start + 1) === tape.uid(start) + 1;
    if (starts.length > 0 && starts.every(isAfresh)) this.tree.halt();
  }

  /** A tick that reaches only the cleanups which halts have left. */
  sweep(time: number): Code {
    const stop = this.tree.intercept((node) => node.parent === undefined, { before: () => this.tree.halt() });
    const status = this.tick(time);
    stop();
    return status;
  }

  interrupt(time: number, { pauses, halts }: Pick<Step, "pauses" | "halts">): void {
    this.attempt(time, () => {
      if (pauses) this.tree.pause();
      this.tree.resume();
      if (halts || !pauses) this.tree.halt();
      return IDLE;
    });
  }

  private attempt(time: number, work: () => Code): Code {
    this.setTime(time);
    this.error = undefined;
    try {
      return work();
    } catch (error) {
      if (!(error instanceof NodeError)) throw error;
      if (this.question === undefined) this.error = error;
      return IDLE;
    }
  }

  isStoodIn(old: number): boolean {
    const index = this.pairs.newOf[old] - 1;
    if (index < 0) return old > 0 && !this.roles.isBuiltin(old);
    return this.records[index].definition !== this.original.records[index].definition;
  }

  textOf(node: NodeRecord, port: string): string | undefined {
    const { attributes } = this.pairs.replayed.nodes[node.index];
    return attributes.find(([name]) => name === port)?.[1] || this.defaultOf(node, port);
  }

  defaultOf({ id }: NodeRecord, port: string): string | undefined {
    const own = this.pairs.replayed.models.find((model) => model.id === id)?.ports.find(({ name }) => name === port);
    return (own?.default ?? this.roles.portOf(id, port)?.default) || undefined;
  }

  reach(mark: number): void {
    if (this.tape.times[mark] > this.now) this.setTime(this.tape.times[mark]);
  }

  wakeAt(time: number): void {
    this.wakeTime = Math.min(this.wakeTime, time);
  }

  infer(sentence: string, node?: NodeRecord): void {
    const nodes = this.notes.get(sentence) ?? new Set();
    if (nodes.size === 0) this.notes.set(sentence, nodes);
    if (node !== undefined) nodes.add(node);
  }

  ask(node: NodeRecord, { message, needs, key }: Parameters<Stage["ask"]>[1]): never {
    const mock = needs === "mock" ? node.name : undefined;
    const definition = needs === "definition" ? node.id : undefined;
    const { tickNumber: tick, now: time } = this;
    this.probe.flush();
    this.question ??= {
      tick,
      time,
      uid: node.uid,
      message,
      mock,
      definition,
      entry: key,
      isCondition: node.kind === "condition",
    };
    // The halts that end the tick are no part of the run.
    this.stopRecording?.();
    throw new Error(message);
  }

  private setTime(time: number): void {
    this.now = Math.max(this.now, time);
    this.probe.stopTime(this.origin + this.now, this.isDue);
  }

  private readonly isDue = (deadline: number, node: NodeRecord): boolean =>
    this.isPriming ? isDueAtFirst(this, node) : isDue(this, deadline - this.origin, node);

  private readonly read = ({ codes, details }: Journal, start: number, end: number): void => {
    for (let at = start; at < end && this.question === undefined; at++) {
      const step = codes[at] < 0 ? ~codes[at] : codes[at];
      if (changeOf(step) >= WRITE) continue;
      const detail = codes[at] < 0 ? details[at] : undefined;
      this.comparison.hear(this.records[subjectOf(step) - 1], fromOf(step), toOf(step), detail);
    }
  };

  /** Chooses what runs in a node's place: itself, if all that it depends on is known. */
  private cast(node: NodeRecord): Definition {
    const { definition, bindings, children, behavior, id } = node;
    if (node.isSubtree) return definition;
    const readsEntries = bindings.some(
      ({ slot, port, type }) => port.direction !== "output" && (slot >= 0 || type === t.entry),
    );
    const isHidden = this.isBlind && readsEntries && !this.pairs.isEdited(node.uid, (name) => name[0] !== "_");
    if (children.length > 0) {
      const isRandom = /^Random(Fallback|Sequence)$/.test(id) && this.tape.recording.setup?.ticks !== 0;
      const type = isStandIn(definition) ? this.tape.recording.source?.types.find((each) => each.id === id) : undefined;
      if (type?.callbacks.length === 0 && type.kind === node.kind) return definitionOf(type, {});
      const needsEnv = !isBuiltin(node) && (behavior.tick?.length ?? 0) > 1;
      return isStandIn(definition) || isHidden || isRandom || needsEnv ? followerOf(this, node) : definition;
    }
    const old = this.pairs.oldOf[node.uid];
    const isOwn = !isBuiltin(node) || (old > 0 && !this.roles.isBuiltin(old)) || this.plans[node.index] !== undefined;
    if (!isOwn && this.isBlind && behavior.assigns) return blindCopier(node);
    return isOwn || (isHidden && id !== "UnsetBlackboard") ? this.leaves.define(node) : definition;
  }
}
