import { keyOf } from "../blackboard/scope.ts";
import { Probe } from "../engine/probe.ts";
import { acrossSwaps } from "../observe/across-swaps.ts";
import { Debugger } from "../observe/debugger.ts";
import { type Outline, outlineOf } from "../observe/outline.ts";
import { watchEvents } from "../observe/watch.ts";
import type { Tree } from "../run/tree.ts";
import { DEBUG_COMMANDS, debug } from "./debugging.ts";
import type { Feed } from "./feed.ts";
import type { Command } from "./protocol.ts";

/** What a page may do to a tree in this process, once that is allowed. */
export const TREE_COMMANDS = [...DEBUG_COMMANDS, "set"] as const;

const MOST_MENTIONED = 300;

/** What was typed for an entry: JSON, or else plain text. Nothing at all unsets it. */
function readValue(text: string): unknown {
  if (text.trim() === "") return undefined;
  try {
    return JSON.parse(text);
  } catch (error) {
    if (/^\s*["[{]/.test(text))
      throw new SyntaxError("That is not valid JSON. If it is text, put it in double quotes.", { cause: error });
    return text;
  }
}

/** A tree in this process, shown through a feed until it is detached. */
export class LiveTree {
  readonly debugger: Debugger;
  outline!: Outline;
  private readonly feed: Feed;
  private readonly tree: Tree;
  private readonly stopWatching: () => void;

  /** `whileHeld` is called now and then while a breakpoint blocks the event loop. */
  constructor(feed: Feed, tree: Tree, whileHeld?: () => void) {
    const { outlet } = feed;
    this.feed = feed;
    this.tree = tree;
    this.debugger = new Debugger(tree, {
      reason: "forced in the viewer",
      wait: (isOver) => {
        outlet.wait(() => {
          // Only from within the wait does Ctrl-C get through, so only from there is the hold announced.
          if (feed.state.held !== this.debugger.held) this.showDebugger();
          whileHeld?.();
          return isOver();
        });
      },
      onHold: (hold) => hold ?? this.showDebugger(),
    });
    feed.onCommand = (command) => this.obey(command);
    feed.onDeserted = () => this.release();
    this.stopWatching = acrossSwaps(tree, (swap) => {
      if (swap !== undefined) feed.flush();
      const stop = this.open();
      if (swap !== undefined) this.showDebugger();
      return stop;
    });
  }

  /** Shows the tree's present blueprint. Returns the function that stops it. */
  private open(): () => void {
    const { feed, tree } = this;
    this.outline = outlineOf(tree.blueprint);
    feed.open(this.outline);
    const hasControls = feed.state.allowed.length > 0;
    const stop = watchEvents(tree, (event) => {
      feed.push(event);
      if (hasControls && event.type === "tick") feed.outlet.serve();
    });
    const addresses = hasControls ? tree.blueprint.layout.addresses.slice(0, MOST_MENTIONED) : [];
    feed.update({ mentioned: addresses.map(({ scope, key }) => ({ scope: scope.path, key })) });
    return stop;
  }

  obey(command: Command): void {
    if (command.type === "set") this.write(command.scope, keyOf(command.key), readValue(command.text));
    else debug(this.debugger, command);
    this.showDebugger();
  }

  detach(): void {
    this.stopWatching();
    this.letGo();
  }

  /** Clears the breakpoints and takes no more commands. What the tree does is still shown. */
  letGo(): void {
    this.release();
    this.feed.onCommand = this.feed.onDeserted = undefined;
  }

  private release(): void {
    this.debugger.release();
    this.showDebugger();
  }

  private showDebugger(): void {
    const { breakpoints, held } = this.debugger;
    if (this.feed.onCommand !== undefined) this.feed.update({ breakpoints, held });
  }

  private write(path: string, key: string, value: unknown): void {
    const probe = new Probe(this.tree);
    const scope = probe.store.layout.scopes.find((each) => each.path === path);
    if (scope === undefined) throw new RangeError(`There is no subtree "${path}".`);
    probe.write(probe.store.slot(scope, key), value);
  }
}
