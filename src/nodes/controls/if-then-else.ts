import { control } from "../../define/parents.ts";

/** Asks its first child once, then runs the second on SUCCESS or the third on FAILURE. With no third, that is FAILURE. */
export const IfThenElse = control("IfThenElse", {
  description: "Asks its first child once, then runs the second or the third.",
  children: { min: 2, max: 3 },
  next(index, result, childCount) {
    if (index > 0 || result === "SKIPPED") return result;
    return result === "SUCCESS" ? 1 : childCount === 3 ? 2 : result;
  },
});
