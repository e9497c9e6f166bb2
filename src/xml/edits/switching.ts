import { EditRefused } from "../../model/text-edit.ts";
import { findAttribute, type XmlElement } from "../parse.ts";
import { setAttributes } from "./attributes.ts";
import { type Change, type Edited, select } from "./changes.ts";
import { neutralAnswer } from "./neutral-answer.ts";
import { type ChildPlace, locateBranches } from "./places.ts";
import { formatOf } from "./style.ts";
import { isWrapper, restructured, switchedOffBranch, wrapperMarkup } from "./switches.ts";
import { unwrap, wrap } from "./wrapping.ts";

/** They are asked no later than `_skipIf`, so a node that has one of them is not stopped by that alone. */
const EARLY_SCRIPTS = ["_failureIf", "_successIf", "_skipIf"];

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
  if (isOn)
    return restructured(
      root,
      places.flatMap((place) => switchOn(root, place)),
    );
  const done = new Set<XmlElement>();
  const isOff = (node: XmlElement) => done.has(node) || switchedOffBranch(node) !== undefined;
  return restructured(
    root,
    places.flatMap((place) => {
      const { element } = place;
      if (isOff(element)) return select(element);
      const answer = neutralAnswer(place, format, isOff);
      if (answer instanceof EditRefused) throw answer;
      done.add(element);
      if (answer !== "SKIPPED" || EARLY_SCRIPTS.some((name) => findAttribute(element, name)))
        return wrap([place], wrapperMarkup(root, format, answer));
      return [select(element), ...setAttributes(root, element, [["_skipIf", "true"]])];
    }),
  );
}
