import { condition, input, t } from "../index.ts";

function errorCodeIn(id: string, server: string, codes: readonly number[]) {
  return condition(id, {
    description: `Succeeds if a recovery could mend the ${server}'s error.`,
    ports: { error_code: input(t.unsigned, { default: 0 }) },
    tick: ({ inputs }) => codes.includes(inputs.error_code),
  });
}

/** SUCCESS for the controller's UNKNOWN, PATIENCE_EXCEEDED, FAILED_TO_MAKE_PROGRESS and NO_VALID_CONTROL. */
export const WouldAControllerRecoveryHelp = errorCodeIn(
  "WouldAControllerRecoveryHelp",
  "controller",
  [100, 104, 105, 106],
);

/** SUCCESS for the planner's UNKNOWN, TIMEOUT and NO_VALID_PATH, whether to one pose or through several. */
export const WouldAPlannerRecoveryHelp = errorCodeIn(
  "WouldAPlannerRecoveryHelp",
  "planner",
  [200, 207, 208, 300, 307, 308],
);
