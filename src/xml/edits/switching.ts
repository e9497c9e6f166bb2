import type { Format } from "../detect-format.ts";
import { typeOf } from "../elements.ts";
import type { Markup } from "../markup.ts";
import { attributeOf, findAttribute, type XmlElement } from "../parse.ts";
import { setAttributes } from "./attributes.ts";
import { type Change, type Edited, edited, select } from "./changes.ts";
import { nodeMarkup } from "./new-elements.ts";
import { type ChildPlace, locateBranches } from "./places.ts";
import { formatOf } from "./style.ts";
import { EditRefused } from "./text-edit.ts";
import { unwrap, wrap } from "./wrapping.ts";

/** What a branch that is off answers. */
type Answer = "SUCCESS" | "FAILURE" | "SKIPPED" | "RUNNING";

const WRAPPER_NAME = "switched off";
/** They are asked no later than `_skipIf`, so a node that has one of them is not stopped by that alone. */
const EARLY_SCRIPTS = ["_failureIf", "_successIf", "_skipIf"];

function isWrapper(node: XmlElement): boolean {
  if (node.children.length !== 1 || attributeOf(node, "name") !== WRAPPER_NAME) return false;
  const type = typeOf(node);
  if (type === "Precondition") return attributeOf(node, "if") === "false";
  return type === "BlackboardCheckInt" && attributeOf(node, "value_A") === "0" && attributeOf(node, "value_B") === "1";
}

/** For an element that switches a branch off, that branch: the node itself, or the one within a wrapper. */
export function switchedOffBranch(node: XmlElement): XmlElement | undefined {
  if (isWrapper(node)) return node.children[0];
  return attributeOf(node, "_skipIf")?.trim() === "true" ? node : undefined;
}

/** A Parallel must still be able to reach its counts, and should reach neither early. */
function answerInParallel(parallel: XmlElement, format: Format, staying: number): Answer {
  const count = (names: string[], usual: number) =>
    Number(names.map((name) => attributeOf(parallel, name)).find(Boolean) ?? usual);
  const successes = count(["success_count", "success_threshold", "threshold"], -1);
  const failures = count(["failure_count", "failure_threshold"], 1);
  const absolute = (value: number) => (value < 0 ? parallel.children.length + value + 1 : value);
  if (format === 4 && (successes < 0 || staying === 0)) return "SKIPPED";
  if (!(absolute(successes) <= staying)) return "SUCCESS";
  if (absolute(successes) + absolute(failures) > staying + 1) return "FAILURE";
  return format === 4 ? "SKIPPED" : "RUNNING";
}

/** The answer with which a node's parent goes on as if the node were not there. `isOff` tells of its siblings. */
function neutralAnswer(place: ChildPlace, format: Format, isOff: (node: XmlElement) => boolean): Answer {
  const { parent, index } = place;
  const { children } = parent.element;
  const type = typeOf(parent.element);
  const unless4 = (answer: Answer) => (format === 4 ? "SKIPPED" : answer);
  if (index === 0 && (type === "IfThenElse" || type === "WhileDoElse")) {
    throw new EditRefused(
      `<${type}> cannot choose without its condition. Switch off one of its branches, or all of it.`,
    );
  }
  if (type === "Parallel") {
    const staying = children.filter((child) => child !== place.element && !isOff(child));
    return answerInParallel(parent.element, format, staying.length);
  }
  if (parent.depth === 1 || type === "KeepRunningUntilFailure") return unless4("SUCCESS");
  const isSeries = /Sequence|Fallback|RoundRobin/.test(type);
  if (children.length > 1 || (isSeries && format === 3)) {
    return unless4(/Fallback|RoundRobin/.test(type) || (type === "RecoveryNode" && index > 0) ? "FAILURE" : "SUCCESS");
  }
  const answer = neutralAnswer(parent as ChildPlace, format, isOff);
  const rounds = answer === "SUCCESS" ? "num_cycles" : answer === "FAILURE" ? "num_attempts" : undefined;
  if (rounds && attributeOf(parent.element, rounds) === "-1")
    throw new EditRefused(`<${type}> would go round for ever with its child off. Switch off the <${type}> instead.`);
  if (type !== "Inverter" || rounds === undefined) return answer;
  return answer === "SUCCESS" ? "FAILURE" : "SUCCESS";
}

function wrapperFor(root: XmlElement, format: Format, answer: Answer): Markup {
  const id = format === 4 ? "Precondition" : "BlackboardCheckInt";
  const ports =
    format === 4 ? { if: "false", else: answer } : { value_A: "0", value_B: "1", return_on_mismatch: answer };
  return nodeMarkup(root, { id, category: "Decorator" }, Object.entries({ name: WRAPPER_NAME, ...ports }));
}

function switchOn(root: XmlElement, place: ChildPlace): Change[] {
  const { element } = place;
  if (isWrapper(element)) return [...unwrap(place), select(element.children[0])];
  return [
    select(element),
    ...(switchedOffBranch(element) ? setAttributes(root, element, [["_skipIf", undefined]]) : []),
  ];
}

/**
 * Switches branches off or on. In format 4 that is `_skipIf="true"`. Format 3 lacks it, and a node may have conditions
 * of its own, so there the branch goes into a decorator that never runs it. `format` is as for `insertXml`.
 */
export function switchNodes(
  root: XmlElement,
  nodes: readonly XmlElement[],
  isOn: boolean,
  format = formatOf(root),
): Edited {
  const switches = locateBranches(root, nodes).map(({ element, parent }) =>
    isWrapper(parent.element) ? parent.element : element,
  );
  const places = locateBranches(root, switches);
  if (isOn) return edited(places.flatMap((place) => switchOn(root, place)));
  const done = new Set<XmlElement>();
  const isOff = (node: XmlElement) => done.has(node) || switchedOffBranch(node) !== undefined;
  return edited(
    places.flatMap((place) => {
      const { element } = place;
      if (isOff(element)) return select(element);
      const answer = neutralAnswer(place, format, isOff);
      done.add(element);
      if (answer !== "SKIPPED" || EARLY_SCRIPTS.some((name) => findAttribute(element, name)))
        return wrap([place], wrapperFor(root, format, answer));
      return [select(element), ...setAttributes(root, element, [["_skipIf", "true"]])];
    }),
  );
}
