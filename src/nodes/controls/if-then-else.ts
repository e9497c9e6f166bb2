import { control } from "../../define/parents.ts";

/** Asks its first child once, then runs the second on SUCCESS or the third on FAILURE. With no third, that is FAILURE. */
export const IfThenElse = control("IfThenElse", {
  description: "Asks its first child once, then runs the second or the third.",
  children: { min: 2, max: 3 },
  waits: true,
  tick({ children }) {
    const known = children.status(0);
    const answer = known === "SUCCESS" || known === "FAILURE" ? known : children.tick(0);
    if (answer === "SUCCESS") return children.tick(1);
    return answer === "FAILURE" && children.length === 3 ? children.tick(2) : answer;
  },
});
