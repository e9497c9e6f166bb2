import { type Blueprint, createTree, type Report, type Tree } from "../../index.ts";
import { messageOf } from "../../model/text.ts";
import type { Ros } from "../../ros/ros.ts";
import { bondPublisher, keepBond } from "../../ros/serving/bond.ts";
import { prepareOnce } from "../../ros/serving/job.ts";
import { Lifecycle, type LifecycleState, type LifecycleTransition } from "../../ros/serving/lifecycle.ts";
import { guarded, warn } from "../../ros/serving/served-goal.ts";
import type { GoalEnding, ServedAction } from "../../ros/serving/spec.ts";
import { serveAction, type TreeServer } from "../../ros/serving/tree-server.ts";
import type { Message } from "../../ros/transport.ts";
import type { Nav2Env, Nav2Parameters } from "../env.ts";
import { checkRelease, type Nav2Release } from "../releases.ts";
import { watchRobotPose } from "../robot-pose.ts";
import { robotSpeed } from "../robot-speed.ts";
import { relayGoalPoses } from "./goal-pose.ts";
import { KINDS, type Kind, Navigation } from "./navigation.ts";
import { Settings } from "./settings.ts";
import { logPublisher, publishLog } from "./tree-log.ts";

/** What `createNavigator` takes. */
export interface NavigatorOptions {
  readonly release: Nav2Release;
  /** Gives the tree that a goal or a parameter names. `treeLoader` of `tickwood/node` makes one that reads files. */
  readonly loadTree: (name: string) => Blueprint<never>;
  /** Those of `bt_navigator`, with dots in the names of nested ones. */
  readonly parameters?: Partial<Nav2Parameters>;
  /** The name that the lifecycle manager knows it by; `bt_navigator` unless given. */
  readonly name?: string;
  /** What your own nodes need. It is given `ros` and `parameters`. */
  readonly env?: object;
  /** Called for each goal that a new tree or the running tree begins to work on. */
  readonly onGoal?: (action: string, goal: Message) => void;
  /** Gets each tree before its first tick. A function that it returns is called once the tree has wound down. */
  readonly onTree?: (tree: Tree, action: string) => unknown;
  readonly onEnd?: (action: string, ending: GoalEnding) => void;
  readonly onState?: (state: LifecycleState) => void;
  /** Hears the trees' reports, and why a transition failed, in place of `console.warn`. */
  readonly onReport?: (report: Report) => void;
}

function kindsOf(settings: Settings): Kind[] {
  const known = Object.keys(KINDS);
  return settings.get("navigators", known).map((id) => {
    const plugin = settings.get(`${id}.plugin`, "");
    const byPlugin = Object.entries(KINDS).find(([, { type }]) => plugin.endsWith(`${type}Navigator`))?.[0];
    if (known.includes(byPlugin ?? id)) return (byPlugin ?? id) as Kind;
    const mend = "Take it out of the parameter navigators, and serve its action with serveAction";
    throw new RangeError(`There is no navigator "${id}", only ${known.join(" and ")}. ${mend}.`);
  });
}

/** What Nav2's `bt_navigator` does: a managed node that serves its two actions. */
export class Navigator {
  private readonly ros: Ros;
  private readonly options: NavigatorOptions;
  private readonly name: string;
  private readonly settings: Settings;
  private readonly env: Nav2Env;
  private readonly navigations: readonly Navigation[];
  private readonly lifecycle: Lifecycle;
  /** Made once and kept, since a bridge cannot take an action away. */
  private server: TreeServer | undefined;
  private stopRelaying: (() => void) | undefined;
  private breakBond: (() => void) | undefined;
  private closing: Promise<void> | undefined;

  /** @internal */
  constructor(ros: Ros, options: NavigatorOptions) {
    const { release, loadTree, name = "bt_navigator", env = {} } = options;
    checkRelease(release);
    if (typeof loadTree !== "function")
      throw new TypeError("Give the navigator loadTree, such as treeLoader({ nodes }).");
    this.ros = ros;
    this.options = options;
    this.name = name;
    this.settings = new Settings(release, options.parameters);
    // It may be an instance of a class, so it is not copied.
    this.env = Object.assign(env, { ros, parameters: this.settings.parameters });
    this.navigations = kindsOf(this.settings).map((kind) => new Navigation(kind, this.settings, this.env, loadTree));
    this.lifecycle = new Lifecycle(ros, name, {
      perform: (transition) => this.perform(transition),
      changed: (state) => options.onState?.(state),
      failed: (error) =>
        this.report({ kind: "node", error, message: `${name} did not change its state: ${messageOf(error)}` }),
    });
    ros.servers.add(this);
  }

  get state(): LifecycleState {
    return this.lifecycle.state;
  }

  /** Configures and activates it, as a lifecycle manager would. Rejects if a default tree cannot be loaded. */
  async activate(): Promise<void> {
    if (this.state === "unconfigured") await this.lifecycle.change("configure");
    if (this.state !== "active") await this.lifecycle.change("activate");
  }

  /** Stops the robot, aborts its goal, and takes the actions and services away. `ros.close()` does this too. */
  close(): Promise<void> {
    this.closing ??= this.lifecycle.close().then(async () => {
      this.stopRelaying?.();
      await this.server?.close();
      this.ros.servers.delete(this);
    });
    return this.closing;
  }

  /** `await using` closes the navigator. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private readonly report = (report: Report): void => (this.options.onReport ?? warn)(report);

  private async perform(transition: LifecycleTransition): Promise<void> {
    if (transition === "configure") this.configure();
    else if (transition === "activate") await this.getReady();
    else if (transition === "cleanup") for (const navigation of this.navigations) navigation.forget();
    else {
      await this.server?.halt(`${this.name} is ${transition === "shutdown" ? "shutting down" : "being deactivated"}`);
      this.breakBond?.();
      this.breakBond = undefined;
    }
  }

  private configure(): void {
    const { ros, navigations } = this;
    if (this.server !== undefined) return;
    // Publishers are made early, so that subscribers have found them before the first message.
    logPublisher(ros);
    if (this.settings.heartbeatMs > 0) bondPublisher(ros);
    robotSpeed(this.env);
    this.server = serveAction(ros, ...navigations.map((navigation) => this.actionOf(navigation)));
    if (navigations.some(({ name }) => name === "navigate_to_pose"))
      this.stopRelaying = relayGoalPoses(ros, this.report);
  }

  /** Loads the default trees and finds their servers, so that the first goal need not wait. */
  private async getReady(): Promise<void> {
    const { ros, env, settings } = this;
    this.server?.reset();
    const trees = this.navigations.map((each) => createTree(each.blueprintOf() as Blueprint, { env }));
    await Promise.all([...trees.map((tree) => prepareOnce(ros, tree)), this.firstPose()]);
    if (settings.heartbeatMs > 0) this.breakBond = keepBond(ros, this.name, settings.heartbeatMs);
  }

  private firstPose(): Promise<void> {
    const { ros } = this;
    const isReady = watchRobotPose(ros, {}, this.env) ?? (() => true);
    const start = ros.session.now();
    return ros.until(() => ros.fault !== undefined || isReady(ros.session.now() - start));
  }

  private actionOf(navigation: Navigation): ServedAction {
    const { ros, settings, options } = this;
    const { name } = navigation;
    const takenUp = <T>(goal: Message, outcome: T): T => {
      guarded(action, "onGoal", () => options.onGoal?.(name, goal));
      return outcome;
    };
    const action: ServedAction = {
      name,
      type: `nav2_msgs/action/${KINDS[name].type}`,
      periodMs: settings.periodMs,
      reject: () => (this.state === "active" ? undefined : `${this.name} is ${this.state}, and not active`),
      tree: (goal) => {
        const other = this.server?.active?.name;
        if (other !== undefined && !settings.preemptsOther) throw new Error(`${other} has a goal. Cancel that first`);
        return takenUp(goal, navigation.tree(goal));
      },
      update: (tree, goal) => takenUp(goal, navigation.update(tree, goal)),
      feedback: (tree) => navigation.feedback(tree),
      result: (ending) => navigation.result(ending),
      onTree(tree) {
        navigation.started(tree);
        const release = guarded(action, "onTree", () => options.onTree?.(tree, name));
        const stopLog = publishLog(ros, tree, settings);
        return () => {
          stopLog();
          if (typeof release === "function") release();
        };
      },
      onEnd: (ending) => options.onEnd?.(name, ending),
      onReport: this.report,
    };
    return action;
  }
}

/**
 * Takes the place of Nav2's `bt_navigator`. It starts unconfigured, and waits for a lifecycle manager. Without one,
 * await its `activate()`.
 */
export function createNavigator(ros: Ros, options: NavigatorOptions): Navigator {
  return new Navigator(ros, options);
}
