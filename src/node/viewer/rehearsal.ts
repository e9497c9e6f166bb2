import { EventEmitter, once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import type { Blueprint } from "../../compile/blueprint.ts";
import { NodeError } from "../../define/errors.ts";
import type { TreeNode } from "../../define/tree-node.ts";
import { attempt, type Diagnostic, LoadError, reworded } from "../../model/diagnostic.ts";
import { messageOf } from "../../model/text.ts";
import type { Outline } from "../../observe/outline.ts";
import { createTree, type Tree, type TreeOptions } from "../../run/tree.ts";
import { canFollow, type StandIns } from "../../stand-ins/stand-ins.ts";
import type { Feed } from "../../viewer-link/feed.ts";
import { LiveTree, TREE_COMMANDS } from "../../viewer-link/live-tree.ts";
import type { Command, SourceState } from "../../viewer-link/protocol.ts";
import { Adjustments } from "./adjustments.ts";
import { FileWatch, type Sources } from "./file-watch.ts";
import { joinFindings, placeProblems } from "./problems.ts";

const POLL_MS = 200;
/** How often a tree that does not load looks for files that have come. */
const SEARCH_MS = 1000;

/** A tree that has loaded. */
export interface Staged {
  readonly blueprint: Blueprint;
  readonly treeOptions: TreeOptions;
  readonly standIns: StandIns | undefined;
  isMocked(node: TreeNode): boolean;
}

/** What to rehearse. */
export interface RehearsalOptions {
  sources(): Sources;
  /** The trees to choose from, if nothing says which one to run. */
  choices(): readonly string[];
  load(chosen: string | undefined): Promise<Staged>;
  /** What `tickwood check` finds. */
  check(): readonly Diagnostic[];
  /** The tree as it is written, for when it does not load; or all of them, while none is chosen. */
  sketch(chosen: string | undefined): { readonly outline: Outline };
  readonly periodMs: number;
  /** Changes each message, for an editor. */
  reword?(message: string): string;
  /** No node can move anything real, so a tree may run unasked, and again when it has ended. */
  readonly isHarmless: boolean;
}

/** Runs a tree file for the viewer, anew whenever it changes. Breakpoints, plans and edited entries carry over. */
export class Rehearsal {
  private readonly feed: Feed;
  private readonly options: RehearsalOptions;
  private readonly files = new FileWatch();
  private readonly nudges = new EventEmitter();
  private round = new AbortController();
  /** The tree that a page has chosen. */
  private wanted: string | undefined;
  private readonly adjustments = new Adjustments();
  private isPaused = false;

  constructor(feed: Feed, options: RehearsalOptions) {
    this.feed = feed;
    this.options = options;
    feed.update({ repeat: options.isHarmless });
  }

  /** Goes on until `signal` aborts, and then halts the tree. */
  async run(signal: AbortSignal): Promise<void> {
    const timer = setInterval(this.poll, POLL_MS);
    const endRound = () => this.round.abort();
    signal.addEventListener("abort", endRound);
    try {
      while (!signal.aborted) {
        this.round = new AbortController();
        const ended = once(this.round.signal, "abort");
        const { named } = this.watchAll();
        const staged = await this.stage().catch((error) => this.showFault(error));
        if (staged !== undefined && !this.round.signal.aborted) await this.play(staged, named, this.round.signal);
        // A tree that played has ended its round. Any other waits here.
        const search = setInterval(() => this.watchAll().hasNew && this.reload(), SEARCH_MS);
        await ended;
        clearInterval(search);
      }
    } finally {
      clearInterval(timer);
      signal.removeEventListener("abort", endRound);
    }
  }

  /** Halts the tree, reads it anew and runs that, as a change of its file does. */
  reload(): void {
    this.round.abort();
  }

  private readonly poll = (): void => {
    if (this.files.poll()) this.reload();
  };

  /** Until a tree has loaded, any file of its library may be the one that it lacks. */
  private watchAll(): { named: readonly string[]; hasNew: boolean } {
    const { named, library } = this.options.sources();
    return { named, ...this.files.watch([...named, ...library]) };
  }

  private async stage(): Promise<Staged | undefined> {
    const { feed, options } = this;
    const choices = options.choices();
    const wanted = choices.find((tree) => tree === this.wanted);
    const chosen = wanted ?? (options.isHarmless ? choices[0] : undefined);
    feed.update({ choices, chosen });
    if (chosen !== undefined || choices.length === 0) return options.load(chosen);
    const { outline } = options.sketch(undefined);
    this.showSketch(outline);
    this.standStill({ problems: this.problemsOf([], outline), trouble: undefined });
  }

  private problemsOf(loading: readonly Diagnostic[], outline: Outline | undefined): SourceState["problems"] {
    const findings = joinFindings(loading, this.options.check());
    const worded = findings.map((found) => reworded(found, this.worded(found.message)));
    return placeProblems(worded, outline?.nodes ?? []);
  }

  private worded(message: string): string {
    return this.options.reword?.(message) ?? message;
  }

  private showSketch(outline: Outline): void {
    this.feed.open(outline);
    this.feed.update({ standIns: [], mentioned: [] });
  }

  private standStill(state: Pick<SourceState, "problems" | "trouble">): void {
    this.feed.onCommand = (command) => command.type === "choose" && this.choose(command.tree);
    this.feed.update({ allowed: ["choose"], mocks: [], stopped: true, ...state });
  }

  private choose(tree: string): void {
    if (!this.feed.state.choices?.includes(tree)) throw new RangeError(`There is no tree "${tree}" to choose.`);
    this.wanted = tree;
    this.round.abort();
  }

  /** A file that cannot even be drawn leaves the last picture up. */
  private showFault(error: unknown): undefined {
    const { feed } = this;
    const diagnostics = error instanceof LoadError ? error.diagnostics : [];
    const outline = attempt([], () => this.options.sketch(feed.state.chosen))?.outline;
    if (outline !== undefined) this.showSketch(outline);
    const problems = this.problemsOf(diagnostics, outline);
    const message =
      diagnostics.length > 0 ? "The tree does not load. Fix its file, and it will run." : this.worded(messageOf(error));
    this.standStill({ problems, trouble: { message } });
  }

  private async play(staged: Staged, named: readonly string[], signal: AbortSignal): Promise<void> {
    const { feed } = this;
    const { blueprint, treeOptions, standIns, isMocked } = staged;
    const parts = [...blueprint.nodes.map(({ description }) => description), ...blueprint.description.models];
    this.files.watch([...named, ...parts.flatMap(({ file }) => file?.name ?? [])]);
    feed.update({ allowed: [...TREE_COMMANDS, "plan", "repeat", "restart", "choose"], problems: [] });
    const tree = createTree(blueprint, treeOptions);
    const live = new LiveTree(feed, tree, this.poll);
    feed.update({
      problems: this.problemsOf(blueprint.warnings, live.outline),
      standIns: blueprint.nodes.filter(isMocked).map(({ uid }) => uid),
    });
    this.adjustments.restore(blueprint, standIns, live);
    this.showMocks(staged);
    if (this.isPaused) live.obey({ type: "step", until: "tick" });
    feed.onCommand = (command) => this.obey(command, staged, live);
    // At once, since a held tick must be let go before its run can end.
    signal.addEventListener("abort", () => {
      this.adjustments.keep(blueprint, standIns, live);
      this.isPaused = live.debugger.isPaused;
      live.letGo();
      // The run waits for its cleanups, in which a mock might go on for ever.
      tree.intercept((node) => node.children.length === 0 && isMocked(node), {
        before: () => "SUCCESS",
      });
      tree.resume();
    });
    while (!signal.aborted) await this.runOnce(tree, signal);
    // Only now, so that the page sees the halt.
    live.detach();
  }

  /** Runs the tree to its end, and waits until it is due to start again. */
  private async runOnce(tree: Tree, signal: AbortSignal): Promise<void> {
    const { feed } = this;
    const { periodMs } = this.options;
    if (feed.state.stopped !== false) feed.update({ stopped: false, trouble: undefined });
    try {
      await tree.run({ periodMs, signal });
      if (feed.state.repeat) return await delay(periodMs, undefined, { signal });
      feed.update({ stopped: true });
    } catch (error) {
      if (signal.aborted) return;
      const uid =
        error instanceof NodeError ? tree.blueprint.nodes.find(({ path }) => path === error.path)?.uid : undefined;
      feed.update({ stopped: true, trouble: { message: this.worded(messageOf(error)), uid } });
    }
    await once(this.nudges, "nudge", { signal }).catch(() => {});
  }

  private showMocks({ blueprint, standIns }: Staged): void {
    const leaves = blueprint.nodes.filter((node) => node.children.length === 0 && standIns?.has(node));
    this.feed.update({ mocks: leaves.map((node) => [node.uid, standIns?.planOf(node) ?? "S"]) });
  }

  private obey(command: Command, staged: Staged, live: LiveTree): void {
    if (command.type === "restart") this.round.abort();
    else if (command.type === "choose") this.choose(command.tree);
    else if (command.type === "repeat") this.feed.update({ repeat: command.on });
    else if (command.type === "plan") this.setPlan(command.uids, command.plan, staged);
    else live.obey(command);
    if (command.type === "set") this.adjustments.noteEdit(command);
    if (command.type === "resume" || command.type === "step" || this.feed.state.repeat) this.nudges.emit("nudge");
  }

  private setPlan(uids: readonly number[], plan: string, staged: Staged): void {
    const { blueprint, standIns } = staged;
    for (const uid of uids) {
      const node = blueprint.nodes[uid - 1];
      if (node === undefined || !standIns?.has(node)) throw new RangeError(`Node ${uid} is not a stand-in.`);
      if (!canFollow(node, plan)) {
        throw new RangeError(`${node.name} is a condition, which is never RUNNING. Give it a plan of S and F.`);
      }
      standIns.setPlan(node.path, plan);
    }
    this.showMocks(staged);
  }
}
