import type { Store } from "../../blackboard/store.ts";
import type { Context } from "../../define/context.ts";
import { type Definition, define } from "../../define/definition.ts";
import { t } from "../../define/t.ts";
import type { Guards, NodeRecord } from "../../engine/node-record.ts";
import { FAILURE, IDLE, RUNNING, SKIPPED, SUCCESS } from "../../model/status.ts";
import { messageOf } from "../../model/text.ts";
import { withoutRequired } from "../../stand-ins/rebuild.ts";
import type { Stage } from "./stage.ts";

const TESTS = /^(_(failureIf|successIf|skipIf|while)|if)$/;

/** Runs the scripts of a tree whose entries may be unknown. An unknown entry is unset, so a script that reads it throws. */
export class Scripts {
  private readonly stage: Stage;
  /** The keys that the program seems to write too, because the log does not fit the values that the scripts gave them. */
  private readonly doubted: Set<string>;

  constructor(stage: Stage, doubted: Set<string>) {
    this.stage = stage;
    this.doubted = doubted;
  }

  /** Puts itself around each script of a node that is about to be played. */
  watch(node: NodeRecord): void {
    const { guards } = node;
    for (const name of Object.keys(guards ?? {}) as (keyof Guards)[]) {
      const script = guards?.[name];
      if (guards && script) guards[name] = this.wrap(node, name, script) as Guards["_while"];
    }
    node.bindings = node.bindings.map((binding) => {
      const { link, type, name } = binding;
      if (link === undefined || (type !== t.script && type !== t.test)) return binding;
      return {
        ...binding,
        link: (store: Store) => {
          const wrapped = this.wrap(node, name, link(store) as () => unknown, type === t.test);
          return () => wrapped(store);
        },
      };
    });
  }

  private wrap(node: NodeRecord, name: string, script: (store: Store) => unknown, isTest = TESTS.test(name)) {
    const { stage } = this;
    const text = stage.textOf(node, name) ?? "";
    const slots: number[] = [];
    const slot = (key: string) => slots[slots.push(stage.probe.store.slot(node.scope, key)) - 1];
    (isTest ? t.test : t.script).link?.(text, { enums: node.scope.enums, slot });
    const keys = slots.map((each) => stage.probe.store.address(each).key);
    const isEdited = stage.pairs.isEdited(node.uid, (attribute) => attribute === name);
    const isGiven = slots.every((each) => stage.given.has(each));

    return (store: Store): unknown => {
      if (stage.isPriming) return isTest && !/If$/.test(name);
      if (!stage.entries.hasUnknowns) return script(store);
      let [value, problem]: [unknown, string?] = [undefined, undefined];
      try {
        value = script(store);
        if (!isGiven && keys.some((key) => this.doubted.has(key))) problem = "The program changes its entries too.";
      } catch (error) {
        problem = messageOf(error);
      }
      const isChecked = isTest && !stage.tape.hasTicks;
      if (problem === undefined && !isChecked) {
        if (isTest && stage.isBlind && !isGiven)
          stage.infer("For the tests of %, the entries have the values that the tree's scripts gave them.", node);
        return value;
      }
      const logged = isTest && stage.isBlind && !isEdited ? this.outcome(node, name) : undefined;
      if (problem === undefined && (logged === value || (value === false && this.mayAnswer(node, name)))) return value;
      if (logged !== undefined) {
        if (problem === undefined) for (const key of keys) this.doubted.add(key);
        stage.infer(
          "The log has no blackboard, so the outcomes of the tests on % were guessed from what happened next.",
          node,
        );
        return logged;
      }
      if (isTest || isEdited) {
        const unknown = keys.find((key, index) => store.read(slots[index]) === undefined || this.doubted.has(key));
        if (unknown === undefined) throw new Error(problem);
        const message = `The ${name} of ${node.name} reads {${unknown}}, whose value at this time is not in the recording.`;
        return stage.ask(node, { message, needs: "entry", key: unknown });
      }
      for (const each of slots) stage.entries.forget(each);
      return undefined;
    };
  }

  /** A leaf's own answer looks in a log like that of its script. */
  private mayAnswer(node: NodeRecord, name: string): boolean {
    return node.children.length === 0 && (name === "_failureIf" || name === "_successIf");
  }

  /** What a test gave in the recording, to judge by what its node did next. */
  private outcome(node: NodeRecord, name: string): boolean | undefined {
    const { stage } = this;
    const { tape, cursor, probe, comparison } = stage;
    const old = stage.pairs.oldOf[node.uid];
    probe.flush();
    const mark = cursor.nextWithin(old);
    const isNext = cursor.isNext(mark);
    const own = isNext && tape.uid(mark) === old ? tape.to(mark) : IDLE;
    if (name === "code") {
      const result = own === SUCCESS || own === FAILURE ? own : cursor.held(old);
      return result === IDLE ? undefined : result === SUCCESS;
    }
    const isRunning = probe.statusOf(node) === RUNNING;
    if (comparison.hasStrayed(isRunning ? node : (node.parent ?? node))) return undefined;
    if (name === "if") {
      const hasCome = comparison.hasJustStarted(node) || cursor.hasCome(mark, stage.now);
      return isNext && hasCome && tape.uid(mark) !== old && tape.to(mark) !== IDLE;
    }
    if (name === "_failureIf" || name === "_successIf") {
      const isRepeat = !isNext && node.children.length > 0;
      return (isRepeat ? cursor.held(old) : own) === (name === "_failureIf" ? FAILURE : SUCCESS);
    }
    if (isRunning) return !this.isHaltedBy(old, mark);
    const isSkipped = own === SKIPPED || (!isNext && cursor.held(old) === IDLE);
    return isSkipped === (name === "_skipIf");
  }

  /** Whether the `_while` of a running node halted it. */
  private isHaltedBy(old: number, mark: number): boolean {
    const { tape, cursor, now } = this.stage;
    const own = cursor.next(old);
    if (own < 0 || tape.to(own) !== IDLE) return false;
    if (tape.hasTicks) return tape.detail(own).halt?.kind === "while" && tape.detail(own).halt?.uid === old;
    return tape.to(mark) === IDLE && cursor.isNext(own) && cursor.hasCome(mark, now);
  }
}

/** SetBlackboard for a log that has no blackboard: to copy an unknown entry makes another one unknown, and is no failure. */
export function blindCopier({ id, kind, definition, behavior }: NodeRecord): Definition {
  const tick = (context: Context) =>
    context.inputs.output_key === undefined ? undefined : behavior.tick?.(context, undefined);
  return define(id, kind, { ...behavior, ports: withoutRequired(definition.ports), tick });
}
