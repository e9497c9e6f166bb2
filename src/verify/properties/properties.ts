import type { NodeRecord } from "../../engine/node-record.ts";
import { select } from "../../stand-ins/select.ts";
import { slotOfKey } from "../entries/entry-plan.ts";
import type { Lessons } from "../lessons.ts";
import { type Claims, isLasting, type Response, type TickView } from "../options.ts";
import type { Simulation, TickEnd } from "../simulation.ts";
import { RAN, STARTED, SUCCEEDED } from "../watches.ts";
import { actionsOf, factOf, isRunning, testOf } from "./facts.ts";
import { Formula, VERBS, type Verb } from "./formula.ts";
import { ALWAYS_ENDS, NO_ERRORS, nameOf } from "./names.ts";
import { type Obligation, obligeToEnd, obligeToRespond } from "./obligations.ts";
import type { Term } from "./terms.ts";
import { type Truth, truthsOf } from "./truths.ts";

/** Hears that a property is violated, at a node if there is one to blame. */
export type OnViolation = (property: string, message: () => string, node?: NodeRecord) => void;

type Violate = (message: () => string, node?: NodeRecord) => void;

/** Nodes that a property names. It says nothing unless one of them can run. */
export interface Subject {
  readonly selector: string;
  readonly nodes: readonly NodeRecord[];
  /** The property may well be that they never do. */
  readonly mayBeAbsent?: boolean;
}

/** Watches a simulation for the properties that one run can violate. */
export class Properties {
  /** By the name of each property. */
  readonly subjects = new Map<string, Subject[]>();
  /** A search has one at most. */
  obligation: (Obligation & { readonly property: string }) | undefined;
  private readonly checks: ((end: TickEnd) => void)[] = [];
  private readonly simulation: Simulation;
  private readonly onViolation: OnViolation;

  constructor(simulation: Simulation, claims: Claims, lessons: Lessons, onViolation: OnViolation) {
    this.simulation = simulation;
    this.onViolation = (...violation) => simulation.isLive && onViolation(...violation);
    for (const [condition, action] of claims.guard ?? []) this.guard(condition, action);
    for (const selectors of claims.exclusive ?? []) this.exclusive(selectors);
    for (const [first, second] of claims.before ?? []) this.before(first, second);
    for (const text of claims.never ?? []) this.never(simulation.terms.formula(text));
    this.always(claims.always ?? {}, lessons);
    for (const response of claims.responds ?? []) this.responds(response, lessons);
    if (claims.alwaysEnds) this.alwaysEnds(lessons);
    if (!isLasting(claims)) this.noErrors();
    simulation.watchHalts();
    simulation.onTickEnd = (end) => {
      for (const check of this.checks) check(end);
      this.obligation?.endTick(end);
    };
  }

  private add(name: string, subjects: Subject[]): Violate {
    this.subjects.set(name, subjects);
    const first = subjects.at(-1)?.nodes[0];
    return (message, node = first) => this.onViolation(name, message, node);
  }

  private subject(selector: string, nodes = select(this.simulation.blueprint, selector)): Subject {
    return { selector, nodes };
  }

  private subjectsOf(term: Term): Subject[] {
    if (!(term instanceof Formula)) return [this.subject(term.selector)];
    const needed = term.subjects();
    const calls = term.calls.filter(({ verb }) => verb !== "status");
    return calls.map(({ selector }) => ({ ...this.subject(selector), mayBeAbsent: !needed.includes(selector) }));
  }

  private noErrors(): void {
    const { records } = this.simulation.blueprint;
    const byPath = new Map<string, NodeRecord | undefined>();
    this.checks.push(({ error }) => {
      if (error === undefined) return;
      const { path } = error;
      if (!byPath.has(path))
        byPath.set(
          path,
          records.find((node) => node.path === path),
        );
      this.onViolation(NO_ERRORS, () => error.message, byPath.get(path));
    });
  }

  private guard(condition: string, action: string): void {
    const { simulation } = this;
    const { watches } = simulation;
    const term = simulation.terms.term(condition);
    const actions = actionsOf(action, simulation);
    const violate = this.add(nameOf.guard([condition, action]), [
      ...this.subjectsOf(term),
      this.subject(action, actions),
    ]);
    const isFormula = term instanceof Formula;
    const wanted = isFormula || !term.isNegated;
    const guarded = new Set(actions);
    const holdsAction = (node: NodeRecord): boolean => guarded.has(node) || node.children.some(holdsAction);
    if (!isFormula && select(simulation.blueprint, term.selector).some((node) => node.children.some(holdsAction)))
      throw new RangeError(`"${term.selector}" is not a condition, because ${action} is in it. Name a node that is.`);
    const truths: Truth[] = isFormula
      ? [{ value: testOf(term, simulation), isOpen: () => false, watch: () => () => false }]
      : truthsOf(term.selector, simulation);
    const refusals = truths.map((truth) => truth.watch(!wanted));
    const ran = watches.add(actions, { events: RAN });
    const wasWrong = watches.register(false);
    // What the action finds at its own moment counts, since the condition's inputs may have changed since it was asked.
    const onEvent = (): void => {
      if (wasWrong.seen === 0 && truths.some((truth) => !truth.isOpen() && truth.value() !== wanted)) wasWrong.seen = 1;
    };
    watches.add(actions, { events: RAN, onEvent });
    this.checks.push(() => {
      if (ran.seen === 0) return;
      // One condition that may be wrong is enough, so the others are not worth a fork each.
      const open = truths.find((truth) => truth.isOpen());
      if (wasWrong.seen !== 0 || refusals.some((refused) => refused()) || (open && open.value() !== wanted))
        violate(() => `${action} runs in a tick in which ${isFormula ? condition : term.selector} is ${!wanted}`);
    });
  }

  private exclusive(selectors: readonly string[]): void {
    if (selectors.length < 2) throw new RangeError(`exclusive needs two nodes or more, not only "${selectors}".`);
    const { simulation } = this;
    const groups = selectors.map((selector) => this.subject(selector, actionsOf(selector, simulation)));
    const violate = this.add(nameOf.exclusive(selectors), groups);
    for (const group of groups) {
      const others = groups.filter((other) => other !== group).flatMap(({ nodes }) => nodes);
      const onEvent = (node: NodeRecord): void => {
        const other = others.find((each) => each.index !== node.index && isRunning(each, simulation));
        if (other !== undefined) violate(() => `${node.name} starts while ${other.name} is running`, node);
      };
      simulation.watches.add(group.nodes, { events: STARTED, onEvent });
    }
  }

  private before(first: string, second: string): void {
    const subjects = [this.subject(first), this.subject(second)];
    const violate = this.add(nameOf.before([first, second]), subjects);
    const { watches } = this.simulation;
    const succeeded = watches.add(subjects[0].nodes, { events: SUCCEEDED, lasting: true });
    const onEvent = (node: NodeRecord): void => {
      if (succeeded.seen === 0) violate(() => `${second} starts although ${first} has not succeeded`, node);
    };
    watches.add(subjects[1].nodes, { events: STARTED, onEvent });
  }

  private never(formula: Formula): void {
    const violate = this.add(nameOf.never(formula.text), this.subjectsOf(formula));
    const test = testOf(formula, this.simulation);
    this.checks.push(() => test() && violate(() => "it is true at the end of this run"));
  }

  private responds(response: Response, lessons: Lessons): void {
    const { simulation } = this;
    const property = nameOf.responds(response);
    const [trigger, answer] = [response[0], response[1]].map((text) => this.subjectsOf(simulation.terms.term(text)));
    // A trigger that never comes would make any response right.
    const violate = this.add(property, [...trigger.map(({ selector, nodes }) => ({ selector, nodes })), ...answer]);
    this.obligation = { property, ...obligeToRespond(response, simulation, lessons, violate) };
  }

  private alwaysEnds(lessons: Lessons): void {
    const { records } = this.simulation.blueprint;
    this.add(ALWAYS_ENDS, [{ selector: records[0].name, nodes: records }]);
    this.obligation = { property: ALWAYS_ENDS, ...obligeToEnd(this.simulation, lessons) };
  }

  private always(predicates: NonNullable<Claims["always"]>, lessons: Lessons): void {
    const { simulation } = this;
    const { blueprint, probe } = simulation;
    const answers = new Map<string, () => boolean>();
    const subjects: Subject[] = [];
    for (const question of Object.keys(predicates).length === 0 ? [] : lessons.questions) {
      const [verb, selector] = JSON.parse(question) as [Verb, string];
      answers.set(question, factOf(verb, selector, simulation));
      subjects.push({ ...this.subject(selector), mayBeAbsent: true });
    }
    const known = lessons.count;
    const slots = new Map<string, number>();
    const asking = (verb: string) => (selector: string) => {
      const question = JSON.stringify([verb, selector]);
      lessons.questions.add(question);
      return answers.get(question)?.() ?? false;
    };
    const view = {
      ...Object.fromEntries(VERBS.map((verb) => [verb, asking(verb)])),
      get(key: string): unknown {
        const slot = slots.get(key) ?? slotOfKey(blueprint, key);
        slots.set(key, slot);
        lessons.slots.add(slot);
        return probe.store.read(slot);
      },
    } as Omit<TickView, "status">;
    for (const [name, predicate] of Object.entries(predicates)) {
      const violate = this.add(name, subjects);
      this.checks.push(({ status }) => {
        // An answer that rests on a question which was not yet watched counts for nothing: the search starts again.
        const counts = (): boolean => lessons.count === known && simulation.isLive;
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
