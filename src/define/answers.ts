import { showValue } from "../blackboard/literals.ts";
import { type Code, codeOf, FAILURE, IDLE, RUNNING, SUCCESS } from "../model/status.ts";
import { isThenable } from "../model/thenable.ts";
import { LogicError } from "./errors.ts";
import type { TreeNode } from "./tree-node.ts";

/** The status that work which has ended stands for. Returning nothing is SUCCESS, unless `fail` was called. */
export const outcomeCode = (node: TreeNode, answer: unknown, reason: string | undefined): Code => {
  if (answer === true) return SUCCESS;
  if (answer === false) return FAILURE;
  if (answer === undefined && (node.kind !== "condition" || reason !== undefined)) {
    return reason === undefined ? SUCCESS : FAILURE;
  }
  const code = codeOf(answer);
  if (code > RUNNING) return code;
  throw wrongAnswer(
    node,
    answer,
    node.kind === "condition" ? "a boolean or a result" : "a result, a boolean or nothing",
  );
};

/** The status that a stateful action or a parent returned. */
export const tickCode = (node: TreeNode, answer: unknown): Code => {
  const code = codeOf(answer);
  if (code !== IDLE) return code;
  if (typeof answer === "boolean") return answer ? SUCCESS : FAILURE;
  throw wrongAnswer(node, answer, '"RUNNING", "SUCCESS", "FAILURE", "SKIPPED" or a boolean');
};

export function wrongAnswer(node: TreeNode, answer: unknown, expected: string): LogicError {
  if (isThenable(answer)) {
    // The error below reports this promise; its rejection must not also end the process.
    answer.then(undefined, () => {});
    return new LogicError(
      node,
      "returned a promise, but must answer within its call. Use an asyncAction for that work.",
    );
  }
  if (answer === "RUNNING" && (node.kind === "condition" || node.kind === "syncAction")) {
    const problem = `returned RUNNING, but a ${node.kind} must answer within its call.`;
    return new LogicError(node, `${problem} Use a statefulAction or an asyncAction.`);
  }
  return new LogicError(node, `returned ${showValue(answer)}, but must return ${expected}.`);
}
