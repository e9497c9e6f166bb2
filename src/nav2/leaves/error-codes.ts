import { condition, input, t } from "../../index.ts";

const error_code = input(t.unsigned, { default: 0 });

function errorCodeIn(id: string, server: string, codes: readonly number[]) {
  return condition(id, {
    description: `Succeeds if a recovery could mend the ${server}'s error.`,
    // Nav2 declares the second port, and ignores it.
    ports: { error_code, error_codes_to_check: input(t.any, { optional: true }) },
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

/** SUCCESS for the route server's UNKNOWN, TIMEOUT and NO_VALID_ROUTE. */
export const WouldARouteRecoveryHelp = errorCodeIn("WouldARouteRecoveryHelp", "route server", [400, 404, 405]);

/** SUCCESS for the smoother's UNKNOWN, TIMEOUT, SMOOTHED_PATH_IN_COLLISION and FAILED_TO_SMOOTH_PATH. */
export const WouldASmootherRecoveryHelp = errorCodeIn("WouldASmootherRecoveryHelp", "smoother", [500, 502, 503, 504]);

/** SUCCESS if `error_code` is one of `error_codes_to_check`. */
export const AreErrorCodesPresent = condition("AreErrorCodesPresent", {
  description: "Succeeds if an error code is one of several.",
  ports: { error_code, error_codes_to_check: input(t.array(t.integer)) },
  tick: ({ inputs }) => inputs.error_codes_to_check.includes(inputs.error_code),
});
