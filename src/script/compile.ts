import type { KeyResolver } from "../blackboard/scope.ts";
import type { Store } from "../blackboard/store.ts";
import type { Chain, Expression, ScriptAst } from "./ast.ts";
import {
  CALCULATE,
  COMPARE,
  COMPARE_ON,
  CREATE,
  KEEP,
  LOAD,
  type Names,
  NEGATE,
  NONE,
  NOT,
  run,
  runner,
  Step,
  TEST,
} from "./machine.ts";
import { ARITHMETIC, COMPARISONS, DIVIDE, MULTIPLY, XOR } from "./operators.ts";
import { ScriptError } from "./script-error.ts";

/** A compiled script. It holds no state, so every tree of a blueprint shares it. */
export type Script<T = unknown> = (store: Store) => T;

/** A step that goes on to `next`. If all that `next` does is write, the new step does that itself. */
function before(next: Step | undefined, action: number): Step {
  return next?.action === KEEP && next.from === NONE ? copy(next, action) : new Step(action, next, next);
}

/** Like {@link before}, for a boolean result. If all that `next` does is branch on it, the new step does that itself. */
function booleanBefore(next: Step | undefined, action: number): Step {
  return isBranch(next) ? new Step(action, next.next, next.ifFalse) : before(next, action);
}

function isBranch(step: Step | undefined): step is Step {
  return step?.action === TEST && step.from === NONE && step.to === NONE;
}

function isNumericStep({ action, operator, constant, to, update, next }: Step): boolean {
  if (typeof constant !== "number") return false;
  if (action !== CALCULATE) return action === COMPARE && to === NONE;
  if (operator > DIVIDE || update > NONE) return false;
  return to !== NONE || (next?.action === CALCULATE && next.numeric && next.from === NONE);
}

/** Several steps may lead to one, so a step, which has no `from` yet, is copied before more work is folded into it. */
function copy(step: Step, action = step.action): Step {
  const twin = new Step(action, step.next, step.ifFalse);
  // `Object.assign` takes longer than all the rest of compiling.
  twin.numeric = step.numeric;
  twin.operator = step.operator;
  twin.slot = step.slot;
  twin.inner = step.inner;
  twin.constant = step.constant;
  twin.to = step.to;
  twin.update = step.update;
  return twin;
}

/** Builds a script's steps from last to first, so that each step can be given the ones that follow it. */
class Compiler {
  readonly names: Names;
  private readonly resolver: KeyResolver;
  /** Counts what has to wait for a tick. An operand that adds nothing to it is a constant. */
  private unknowns = 0;

  constructor(resolver: KeyResolver) {
    this.resolver = resolver;
    this.names = { enums: resolver.enums, keys: new Map() };
  }

  /** The first of the steps that compute `expression` and then go on to `last`. */
  steps(expression: Expression, last: Step | undefined): Step {
    let node = expression;
    let next = last;
    // Down to the operand that is computed first.
    while (node.kind !== "literal" && node.kind !== "name") {
      if (node.kind === "assignment") {
        next = new Step(KEEP, next, next);
        next.to = this.slot(node.key);
        if (node.value.kind === "literal") this.resolver.assigns?.(node.key, node.value.value);
        next.update = node.operator === ":=" ? CREATE : ARITHMETIC.indexOf(node.operator[0]);
        node = node.value;
      } else if (node.kind === "conditional") {
        next = new Step(TEST, this.steps(node.ifTrue, next), this.steps(node.ifFalse, next));
        node = node.test;
      } else if (node.kind === "unary") {
        next = node.operator === "!" ? booleanBefore(next, NOT) : before(next, NEGATE);
        next.operator = node.operator === "~" ? XOR : MULTIPLY;
        node = node.operand;
      } else {
        next = node.kind === "logic" ? this.logic(node, next) : this.operations(node, next);
        node = node.operands[0];
      }
    }
    const constant = node.kind === "literal" ? node.value : this.names.enums.get(node.name);
    const slot = node.kind === "name" && constant === undefined ? this.slot(node.name) : NONE;
    if (slot !== NONE && next?.from === NONE) {
      next = copy(next);
      next.from = slot;
      if (next.numeric) next.shortcut = next.action;
    } else {
      next = before(next, LOAD);
      next.slot = slot;
      next.constant = constant;
    }
    return next;
  }

  private slot(key: string): number {
    const slot = this.resolver.slot(key);
    this.names.keys.set(slot, key);
    this.unknowns++;
    return slot;
  }

  /** The steps after the first operand of `&&` or `||`. */
  private logic({ operators, operands }: Chain, next: Step | undefined): Step {
    const end = isBranch(next) ? next : new Step(TEST, next, next);
    let test = end;
    for (let i = operators.length; i > 0; i--) {
      const undecided = this.steps(operands[i], test);
      test = operators[0] === "&&" ? new Step(TEST, undecided, end.ifFalse) : new Step(TEST, end.next, undecided);
    }
    return test;
  }

  /** The steps after the first operand of a comparison or of arithmetic. */
  private operations({ kind, operators, operands }: Chain, next: Step | undefined): Step {
    const compares = kind === "comparison";
    let step = compares ? booleanBefore(next, COMPARE) : before(next, CALCULATE);
    for (let i = operators.length; ; i--) {
      step.operator = (compares ? COMPARISONS : ARITHMETIC).indexOf(operators[i - 1]);
      this.setOperand(step, operands[i]);
      step.numeric = isNumericStep(step);
      if (i === 1) return step;
      step = compares ? new Step(COMPARE_ON, step, next) : before(step, CALCULATE);
    }
  }

  private setOperand(step: Step, operand: Expression): void {
    const unknowns = this.unknowns;
    const inner = this.steps(operand, undefined);
    if (unknowns === this.unknowns) {
      try {
        // It mentions no entry, so it needs no store.
        step.constant = run(inner, undefined, undefined as never, this.names);
        return;
      } catch {
        // The error belongs to the tick that gets this far, if one does.
        this.unknowns++;
      }
    }
    if (operand.kind === "name") step.slot = inner.slot;
    else step.inner = inner;
  }
}

function compile(ast: ScriptAst, keys: KeyResolver, last: Step | undefined): Script {
  const compiler = new Compiler(keys);
  const first = ast.reduceRight((next: Step | undefined, statement) => compiler.steps(statement, next), last);
  return first === undefined ? () => undefined : runner(first, compiler.names);
}

/** A function that runs the statements and returns the value of the last. */
export function compileScript(ast: ScriptAst, keys: KeyResolver): Script {
  return compile(ast, keys, undefined);
}

/** Like {@link compileScript}, with the value as a boolean. */
export function compileTest(ast: ScriptAst, keys: KeyResolver): Script<boolean> {
  if (ast.length === 0) throw new ScriptError("The condition is empty. Write one, such as count > 0, or remove it.", 0);
  return compile(ast, keys, new Step(TEST, undefined, undefined)) as Script<boolean>;
}
