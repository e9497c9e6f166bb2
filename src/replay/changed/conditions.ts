import { type NodeRecord, POLICY } from "../../engine/node-record.ts";
import { addTo } from "../../model/collections.ts";
import { type Code, FAILURE, IDLE, RUNNING, SUCCESS } from "../../model/status.ts";
import { isStandIn } from "../../stand-ins/stand-ins.ts";
import type { Stage } from "./stage.ts";

export const BY_FAILURE_IF = "its _failureIf is true";

const isResult = (status: Code): boolean => status === SUCCESS || status === FAILURE;

/** Finds the mark that answers a condition at the present time. */
export class Conditions {
  private readonly stage: Stage;
  /** By type: the recorded nodes. */
  private readonly byType = new Map<string, number[]>();
  private readonly agreements = new Map<string, boolean>();

  constructor(stage: Stage) {
    this.stage = stage;
    for (const { uid, id } of stage.tape.outline.nodes) {
      if (stage.tape.isLeaf(uid)) addTo(this.byType, id, uid);
    }
  }

  /** Whether the condition had no data at this time. */
  waits(node: NodeRecord): boolean {
    const { cursor, tape, pairs, now } = this.stage;
    const old = pairs.oldOf[node.uid];
    const mark = cursor.next(old);
    if (mark >= 0 && tape.to(mark) === RUNNING) {
      if (!cursor.endsAtOnce(mark, now)) return true;
      // In C++ it was an action that blocked until it had its answer.
      cursor.take(mark);
      return false;
    }
    const hasAnswer = cursor.hasCome(mark, now) && tape.to(mark) !== IDLE;
    return !hasAnswer && tape.wasRunning(old, mark < 0 ? cursor.limit : mark);
  }

  /** The mark with the answer, or else why there is none. */
  find(node: NodeRecord): number | string {
    const { stage } = this;
    const { cursor, tape, inputs } = stage;
    const old = stage.pairs.oldOf[node.uid];
    const next = cursor.next(old);
    const mark = next >= 0 && isResult(tape.to(next)) && !this.mayBeScripts(node, next) ? next : -1;
    const difference = mark < 0 ? undefined : inputs.difference(node, old, mark);
    if (!tape.hasTicks) return this.findWithoutTicks(node, old, mark);
    const repeat = this.findRepeat(node, old);
    if (repeat !== undefined && (mark < 0 || !this.isTurnOf(mark))) return repeat;
    if (mark >= 0 && difference === undefined) return mark;
    const found = this.findAgain(node, old) ?? this.findTwin(node, old) ?? this.findBetween(node, old);
    if (found !== undefined) return found;
    if (old === 0) return "is not in the recording";
    if (difference !== undefined) return `is asked with ${difference}`;
    return "is asked, but the recorded run did not ask it at this time";
  }

  /** The answer that a leaf gave in the ticks on both sides of this one, if that was the same. */
  findBetween(node: NodeRecord, old: number): number | undefined {
    const { stepIndex, step } = this.stage;
    const [before, after] = [
      this.answerIn(node, old, stepIndex - 1),
      this.answerIn(node, old, stepIndex + (step ? 1 : 0)),
    ];
    if (before === undefined || after === undefined) return undefined;
    if (this.stage.tape.to(before) !== this.stage.tape.to(after)) return undefined;
    this.stage.infer("Where % had the same answer in the ticks before and after, it was given that answer.", node);
    return before;
  }

  /** A result that was not reset is not logged again. That it was asked is known only where its parents are as they were. */
  findRepeat(node: NodeRecord, old: number): number | undefined {
    const { cursor, tape, pairs, comparison, inputs, step } = this.stage;
    if (cursor.held(old) === IDLE) return undefined;
    let { parent } = node;
    while (parent !== undefined && pairs.oldOf[parent.uid] === 0) parent = parent.parent;
    if (parent === undefined || pairs.oldOf[parent.uid] !== tape.outline.nodes[old - 1].parent) return undefined;
    if (parent.form !== POLICY || pairs.isEdited(parent.uid, () => false) || comparison.hasStrayed(parent))
      return undefined;
    const isSame = step === undefined || inputs.differenceInStep(node, old, cursor.step) === undefined;
    const last = tape.lastOf(old, cursor.front);
    return isSame && !this.mayBeScripts(node, last) ? last : undefined;
  }

  /** A node may repeat its result, be reset, and be asked again within one tick. Its parent's start is then before its mark. */
  private isTurnOf(mark: number): boolean {
    const { cursor, tape } = this.stage;
    const parent = cursor.next(tape.outline.nodes[tape.uid(mark) - 1].parent);
    return parent < 0 || parent > mark;
  }

  private findWithoutTicks(node: NodeRecord, old: number, mark: number): number | string {
    const { cursor, tape } = this.stage;
    if (mark >= 0 && (cursor.held(old) === IDLE || cursor.isNext(mark))) return mark;
    const last = tape.lastOf(old, mark < 0 ? cursor.limit : mark);
    if (last < 0 || !isResult(tape.to(last))) return "is asked, but the log has no answer of it here";
    this.stage.infer("Where the log has no new answer of %, its last answer was used.", node);
    return last;
  }

  private findAgain(node: NodeRecord, old: number): number | undefined {
    const mark = this.stage.step && this.answerIn(node, old, this.stage.stepIndex);
    if (mark !== undefined) this.stage.infer("Where % was asked again within a tick, it kept its answer.", node);
    return mark;
  }

  /** A condition that remembers, such as Nav2's GoalUpdated, has answers of its own. */
  private findTwin(node: NodeRecord, old: number): number | undefined {
    const { stage } = this;
    const type = stage.tape.recording.source?.types.find(({ id }) => id === node.id);
    const { behavior, definition } = stage.original.records[node.index];
    if (type?.callbacks.includes("memory") || (behavior.memory && !isStandIn(definition))) return undefined;
    const answers = (this.byType.get(node.id) ?? []).flatMap((twin) => {
      const mark = twin !== old && stage.step ? this.answerIn(node, twin, stage.stepIndex) : undefined;
      return mark !== undefined && this.agree(node, old, twin) ? mark : [];
    });
    if (answers.length === 0 || answers.some((mark) => stage.tape.to(mark) !== stage.tape.to(answers[0])))
      return undefined;
    stage.infer("% got the answers that a condition of the same type and inputs gave in the same tick.", node);
    return answers[0];
  }

  /** Whether two recorded nodes never answered otherwise within one tick. */
  private agree(node: NodeRecord, old: number, twin: number): boolean {
    const { tape } = this.stage;
    const key = `${old} ${twin}`;
    const differs = (mark: number): boolean => {
      const other = isResult(tape.to(mark)) ? this.answerIn(node, twin, tape.stepAt(mark), false) : undefined;
      return other !== undefined && tape.to(other) !== tape.to(mark);
    };
    if (!this.agreements.has(key)) this.agreements.set(key, !tape.marksOf[old].some(differs));
    return this.agreements.get(key) === true;
  }

  /** The last answer of `old` in a step, if it had the inputs that `node` has now. */
  private answerIn(node: NodeRecord, old: number, index: number, checksInputs = true): number | undefined {
    const { tape, inputs } = this.stage;
    const step = tape.steps[index];
    const mark = step === undefined ? -1 : tape.lastOf(old, step.end);
    if (mark < 0 || mark < step.first || !isResult(tape.to(mark)) || this.mayBeScripts(node, mark)) return undefined;
    return checksInputs && inputs.difference(node, old, mark) !== undefined ? undefined : mark;
  }

  /** Whether a recorded result may be that of a `_failureIf` or a `_successIf`, and so not the condition's own. */
  private mayBeScripts(node: NodeRecord, mark: number): boolean {
    const { tape, pairs, cursor } = this.stage;
    if (!tape.hasTicks) return false;
    if (tape.to(mark) === FAILURE) return tape.detail(mark).reason === BY_FAILURE_IF;
    const old = tape.uid(mark);
    if (!tape.outline.nodes[old - 1].attributes.some(([name]) => name === "_successIf")) return false;
    return (
      old !== pairs.oldOf[node.uid] || mark >= cursor.limit || pairs.isEdited(node.uid, (name) => name === "_successIf")
    );
  }
}
