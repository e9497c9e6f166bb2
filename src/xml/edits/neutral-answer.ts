import { EditRefused } from "../../model/text-edit.ts";
import type { Format } from "../detect-format.ts";
import { typeOf } from "../elements.ts";
import { attributeOf, type XmlElement } from "../parse.ts";
import type { ChildPlace } from "./places.ts";

/** What a branch that is off answers. */
export type Answer = "SUCCESS" | "FAILURE" | "SKIPPED" | "RUNNING";

/** A Parallel must still be able to reach its counts, and should reach neither early. */
function answerInParallel(parallel: XmlElement, format: Format, staying: number): Answer {
  const count = (names: string[], usual: number) =>
    Number(names.map((name) => attributeOf(parallel, name)).find(Boolean) ?? usual);
  const successes = count(["success_count", "success_threshold", "threshold"], -1);
  const failures = count(["failure_count", "failure_threshold"], attributeOf(parallel, "threshold") ? -1 : 1);
  const absolute = (value: number) => (value < 0 ? parallel.children.length + value + 1 : value);
  if (!(successes >= 0)) return format === 4 ? "SKIPPED" : "SUCCESS";
  if (successes > staying) return "SUCCESS";
  if (successes + absolute(failures) > staying + 1) return "FAILURE";
  return format === 4 ? "SKIPPED" : "RUNNING";
}

/**
 * The answer with which a node's parent goes on as if the node were not there; `isOff` tells of its siblings. That is
 * mostly SKIPPED, which format 3 lacks. Where there is none, the reason is returned.
 */
export function neutralAnswer(
  { element, parent, index }: ChildPlace,
  format: Format,
  isOff: (node: XmlElement) => boolean,
): Answer | EditRefused {
  const { children } = parent.element;
  const type = typeOf(parent.element);
  const stays = (child: XmlElement) => child !== element && !isOff(child);
  if (index === 0 && (type === "IfThenElse" || type === "WhileDoElse")) {
    return new EditRefused(
      `<${type}> cannot choose without its condition. Switch off one of its branches, or all of it.`,
    );
  }
  if (type === "Parallel") return answerInParallel(parent.element, format, children.filter(stays).length);
  if (parent.depth === 1 || type === "KeepRunningUntilFailure") return format === 4 ? "SKIPPED" : "SUCCESS";
  if (format === 4 && children.findLast(stays)) return "SKIPPED";
  if (format === 3 && (/Fallback|RoundRobin/.test(type) || (type === "RecoveryNode" && index > 0))) return "FAILURE";
  if (format === 3 && (type.includes("Sequence") || children.length > 1)) return "SUCCESS";

  // The parent only hands the answer on.
  const answer = neutralAnswer(parent as ChildPlace, format, isOff);
  if (answer !== "SUCCESS" && answer !== "FAILURE") return answer;
  if (attributeOf(parent.element, answer === "SUCCESS" ? "num_cycles" : "num_attempts") === "-1")
    return new EditRefused(`<${type}> would repeat for ever if its child were off. Switch off the <${type}> instead.`);
  return (type === "Inverter") === (answer === "SUCCESS") ? "FAILURE" : "SUCCESS";
}
