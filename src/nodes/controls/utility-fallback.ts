import type { PortType } from "../../blackboard/port-type.ts";
import { input } from "../../blackboard/ports.ts";
import { control } from "../../define/parents.ts";
import { t } from "../../define/t.ts";

const numbers = t.array(t.number);

/** One script for each child, with `;` between them; or an array of numbers in an entry. */
const scoreList: PortType<() => readonly number[]> = {
  ...(t.script as PortType<never>),
  accept(value) {
    const scores = numbers.accept(value);
    return () => scores;
  },
  link(text, keys) {
    const links = text.split(";").flatMap((part) => (part.trim() === "" ? [] : (t.script.link?.(part, keys) ?? [])));
    return (store) => {
      const scripts = links.map((link) => link(store));
      return () => numbers.accept(scripts.map((script) => script()));
    };
  },
};

/**
 * A ReactiveFallback in the order of its children's scores, highest first, which it works out on every tick.
 * A tie goes to the running child, and then to the earlier one.
 */
export const UtilityFallback = control("UtilityFallback", {
  description: "Tries its children from the highest score down, on every tick.",
  ports: { scores: input(scoreList, { description: "A script for each child, with ; between them" }) },
  tick({ children, inputs }) {
    const scores = inputs.scores();
    if (scores.length !== children.length || scores.some(Number.isNaN)) {
      throw new RangeError(
        `Its scores are ${scores.join(";")}, but it needs a number for each of ${children.length} children.`,
      );
    }
    const running = scores.findIndex((_, index) => children.status(index) === "RUNNING");
    const order = [...scores.keys()].sort(
      (a, b) => scores[b] - scores[a] || Number(b === running) - Number(a === running),
    );
    const options = { displaces: running < 0 ? [] : [running] };
    let answered = false;
    for (const index of order) {
      const status = children.tick(index, options);
      if (status === "RUNNING" || status === "SUCCESS") return status;
      answered ||= status === "FAILURE";
      children.reset(index);
    }
    return answered ? "FAILURE" : "SKIPPED";
  },
});
