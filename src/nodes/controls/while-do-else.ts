import { control } from "../../define/parents.ts";

const CONDITION = { displaces: "later" } as const;

/** An IfThenElse that asks its first child on every tick, and halts one branch before it starts the other. */
export const WhileDoElse = control("WhileDoElse", {
  description: "Asks its first child on every tick, and runs the second or the third.",
  children: { min: 2, max: 3 },
  tick({ children }) {
    const answer = children.tick(0, CONDITION);
    if (answer === "RUNNING" || answer === "SKIPPED") return answer;
    const branch = answer === "SUCCESS" ? 1 : 2;
    if (children.length === 3) children.reset(3 - branch);
    return branch < children.length ? children.tick(branch) : "FAILURE";
  },
});
