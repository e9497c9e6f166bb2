import type { NodeRecord } from "../../engine/node-record.ts";
import { ScriptCondition } from "../../nodes/scripts.ts";
import type { Expression } from "../../script/ast.ts";
import { compileTest } from "../../script/compile.ts";
import { parseScript } from "../../script/parser.ts";
import { select } from "../../stand-ins/select.ts";
import { slotOfKey } from "../entries/entry-plan.ts";
import { textOf } from "../free-nodes.ts";
import type { Lessons } from "../lessons.ts";
import type { Claims, TickView } from "../options.ts";
import type { Simulation, TickEnd } from "../simulation.ts";
import { FAILED, FALSE, HALTED, RAN, STARTED, SUCCEEDED, TRUE } from "../watches.ts";

export const NO_ERRORS = "no errors";
const EVENTS = { started: STARTED, ran: RAN, succeeded: SUCCEEDED, failed: FAILED, halted: HALTED };

/** Hears that a property is violated. Errors differ by their `site`, the path of the node that threw. */
export type OnViolation = (property: string, message: () => string, site?: string) => void;

/** A condition that a property asks about. */
interface Truth {
  /** Evaluates the scripts among it now, and remembers a false one. */
  sample(): void;
  /** At the end of a tick: whether it was true whenever it was asked. Of those that nobody has asked, `most` are now. */
  holds(most?: number): boolean;
}

function assigns(syntax: unknown): boolean {
  if (typeof syntax !== "object" || syntax === null) return false;
  return (syntax as Expression).kind === "assignment" || Object.values(syntax).some(assigns);
}

/** Watches a simulation for the properties that one run can violate. */
export class Properties {
  readonly names: string[] = [];
  private readonly checks: ((end: TickEnd) => void)[] = [];
  private readonly simulation: Simulation;
  private readonly onViolation: OnViolation;

  constructor(simulation: Simulation, claims: Claims, lessons: Lessons, onViolation: OnViolation) {
    this.simulation = simulation;
    this.onViolation = (...violation) => simulation.isLive && onViolation(...violation);
    for (const [condition, action] of claims.guard ?? []) this.guard(condition, action);
    for (const selectors of claims.exclusive ?? []) this.exclusive(selectors);
    for (const [first, second] of claims.before ?? []) this.before(first, second);
    this.always(claims.always ?? {}, lessons);
    simulation.watchHalts();
    simulation.onTickEnd = (end) => {
      const { error } = end;
      if (error !== undefined) this.onViolation(NO_ERRORS, () => error.message, error.path);
      for (const check of this.checks) check(end);
    };
  }

  private add(name: string): (message: () => string) => void {
    if (!this.names.includes(name)) this.names.push(name);
    return (message) => this.onViolation(name, message);
  }

  private select(selector: string): NodeRecord[] {
    return select(this.simulation.blueprint, selector);
  }

  private isRunning({ index }: NodeRecord): boolean {
    const { tree } = this.simulation;
    return tree.status(tree.blueprint.nodes[index]) === "RUNNING";
  }

  /** A parent is RUNNING even while it only asks its conditions, so it stands for the actions in it. */
  private actions(selector: string): NodeRecord[] {
    const isAction = ({ index, kind }: NodeRecord): boolean => {
      const free = this.simulation.free[index];
      return free === undefined ? kind === "action" : free.kind !== "condition";
    };
    const within = (node: NodeRecord): NodeRecord[] =>
      node.children.length > 0 ? node.children.flatMap(within) : isAction(node) ? [node] : [];
    const actions = this.select(selector).flatMap((node) => {
      const isCondition = (this.simulation.free[node.index]?.kind ?? node.kind) === "condition";
      return node.children.length > 0 || isCondition ? within(node) : node;
    });
    if (actions.length === 0) throw new RangeError(`There is no action in "${selector}". Name an action.`);
    return [...new Set(actions)];
  }

  private scriptOf(node: NodeRecord): () => boolean {
    const { store } = this.simulation.probe;
    const text = textOf(node.description, node.bindings[0]);
    const script = node.bindings[0].link === undefined ? undefined : parseScript(text);
    if (script === undefined || assigns(script)) {
      throw new RangeError(`${node.path} cannot be asked unless it is ticked. Give it a script that only reads.`);
    }
    const test = compileTest(script, node.scope);
    return () => {
      try {
        return test(store);
      } catch {
        return false;
      }
    };
  }

  private truth(selector: string): Truth {
    const { watches, conditions, free } = this.simulation;
    const nodes = this.select(selector);
    const scripts = nodes.filter(({ index, definition }) => definition === ScriptCondition && !free[index]);
    const agreements = new Set(nodes.flatMap(({ index }) => conditions.agreements[index] ?? []));
    if (scripts.length + agreements.size === 0) {
      const mend =
        free[nodes[0].index] && nodes[0].children.length === 0
          ? "Declare it as one (--condition)."
          : "Name a leaf that is.";
      throw new RangeError(`"${selector}" is not a condition. ${mend}`);
    }
    const tests = scripts.map((node) => this.scriptOf(node));
    const scripted = watches.add(scripts, { events: FAILED });
    const asked = [...agreements].map((agreement) => ({
      agreement,
      watch: watches.add(agreement.members, { events: TRUE | FALSE }),
    }));
    return {
      sample() {
        if (!tests.every((test) => test())) scripted.seen |= FAILED;
      },
      holds(most = Infinity) {
        if (scripted.seen !== 0 || asked.some(({ watch }) => (watch.seen & FALSE) !== 0)) return false;
        const unasked = asked.filter(({ watch }) => watch.seen === 0).slice(0, most);
        return unasked.every(({ agreement }) => conditions.ask(agreement) === "SUCCESS");
      },
    };
  }

  private guard(condition: string, action: string): void {
    const violate = this.add(`guard ${condition}:${action}`);
    const { watches } = this.simulation;
    const truth = this.truth(condition);
    const actions = this.actions(action);
    const ran = watches.add(actions, { events: RAN });
    watches.add(actions, { events: RAN, onEvent: truth.sample });
    this.checks.push(() => {
      // One condition that may be false is enough, so the others are not worth a fork each.
      if (ran.seen !== 0 && !truth.holds(1)) violate(() => `${action} runs in a tick in which ${condition} is false`);
    });
  }

  private exclusive(selectors: readonly string[]): void {
    if (selectors.length < 2) throw new RangeError(`exclusive needs two nodes or more, not only "${selectors}".`);
    const violate = this.add(`exclusive ${selectors.join(",")}`);
    const groups = selectors.map((selector) => this.actions(selector));
    for (const group of groups) {
      const others = groups.filter((other) => other !== group).flat();
      const onEvent = (node: NodeRecord): void => {
        const other = others.find((each) => each.index !== node.index && this.isRunning(each));
        if (other !== undefined) violate(() => `${node.name} starts while ${other.name} is running`);
      };
      this.simulation.watches.add(group, { events: STARTED, onEvent });
    }
  }

  private before(first: string, second: string): void {
    const violate = this.add(`before ${first}:${second}`);
    const { watches } = this.simulation;
    const succeeded = watches.add(this.select(first), { events: SUCCEEDED, lasting: true });
    const onEvent = (): void => {
      if (succeeded.seen === 0) violate(() => `${second} starts although ${first} has not succeeded`);
    };
    watches.add(this.select(second), { events: STARTED, onEvent });
  }

  private always(predicates: NonNullable<Claims["always"]>, lessons: Lessons): void {
    const { blueprint, watches, probe } = this.simulation;
    const answers = new Map<string, () => boolean>();
    for (const question of lessons.questions) {
      const [verb, selector] = JSON.parse(question) as [keyof typeof EVENTS | "holds" | "running", string];
      if (verb === "holds") {
        const truth = this.truth(selector);
        answers.set(question, () => {
          truth.sample();
          return truth.holds();
        });
      } else if (verb === "running") {
        const nodes = this.select(selector);
        answers.set(question, () => nodes.some((node) => this.isRunning(node)));
      } else {
        const watch = watches.add(this.select(selector), { events: EVENTS[verb] });
        answers.set(question, () => watch.seen !== 0);
      }
    }
    const known = lessons.count;
    const slots = new Map<string, number>();
    const asking = (verb: string) => (selector: string) => {
      const question = JSON.stringify([verb, selector]);
      lessons.questions.add(question);
      return answers.get(question)?.() ?? false;
    };
    const view = {
      ...Object.fromEntries([...Object.keys(EVENTS), "holds", "running"].map((verb) => [verb, asking(verb)])),
      get(key: string): unknown {
        const slot = slots.get(key) ?? slotOfKey(blueprint, key);
        slots.set(key, slot);
        lessons.slots.add(slot);
        return probe.store.read(slot);
      },
    } as Omit<TickView, "status">;
    for (const [name, predicate] of Object.entries(predicates)) {
      const violate = this.add(name);
      this.checks.push(({ status }) => {
        // An answer that rests on a question which was not yet watched counts for nothing: the search starts again.
        const counts = (): boolean => lessons.count === known && this.simulation.isLive;
        let answer: unknown = true;
        try {
          answer = predicate({ ...view, status });
        } catch (error) {
          if (counts()) throw error;
        }
        if (counts() && typeof answer !== "boolean") throw new TypeError(`"${name}" must return a boolean.`);
        if (counts() && !answer) violate(() => `"${name}" is false`);
      });
    }
  }
}
