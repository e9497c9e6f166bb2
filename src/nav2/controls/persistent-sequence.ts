import { control, inout, t } from "../../index.ts";

/** A Sequence that keeps its place in an entry, so that it outlasts a halt and others can move it. */
export const PersistentSequence = control("PersistentSequence", {
  description: "A Sequence whose place is a blackboard entry.",
  ports: { current_child_idx: inout(t.unsigned, { description: "The index of the child to run" }) },
  onEdit({ inputs, outputs, place, lost }) {
    const before = Number(inputs.current_child_idx ?? 0);
    const index = place(before);
    if (index !== before) outputs.current_child_idx = index;
    return lost === "FAILURE" ? lost : true;
  },
  tick({ children, inputs, outputs }) {
    let index = inputs.current_child_idx;
    // If somebody has moved the place, the old child stops before the new one starts.
    if (index < children.length && children.status(index) !== "RUNNING") {
      for (let other = 0; other < children.length; other++) {
        if (children.status(other) === "RUNNING") children.reset(other);
      }
    }
    let status: "SUCCESS" | "FAILURE" = "SUCCESS";
    while (index < children.length && status === "SUCCESS") {
      const answer = children.tick(index);
      if (answer === "RUNNING") return answer;
      if (answer === "FAILURE") status = answer;
      else outputs.current_child_idx = ++index;
    }
    outputs.current_child_idx = 0;
    return status;
  },
});
