import { parseBoolean } from "../../blackboard/literals.ts";
import { isPrivateKey } from "../../define/subtree.ts";
import { type Diagnostic, diagnostic } from "../../model/diagnostic.ts";
import { isPort } from "../../model/ports.ts";
import { placeOf, removeAttributes } from "../elements.ts";
import { attributeOf, findAttribute, type XmlAttribute, type XmlElement } from "../parse.ts";
import { rename } from "./old-names.ts";

/** A value of a plain SubTree that is most likely not meant as the name of an entry. */
const NO_KEY = /^([+-]?\.?\d|(true|false|=)$)|[{}\s;,"']/i;

/** `${key}` is an older `{key}`. */
export const withoutDollar = (value: string) => (value[0] === "$" ? value.replace(/^\$(?=\{[^{}]+\}$)/, "") : value);

export const inBraces = (key: string) => (key.startsWith("{") ? key : `{${key}}`);

/** Format 3 has no private keys, so an attribute that starts with `_` is a port too, unless it is the engine's own. */
export const isRemapping = ({ name }: { readonly name: string }) => isPort({ name }) || isPrivateKey(name);

/** The entry that a port's value seems to name. */
const meantKey = ({ name, value }: XmlAttribute) => (value === "=" ? name : /^\$?\{(.+)\}$/.exec(value)?.[1]);

function warn(element: XmlElement, port: XmlAttribute, problem: string, problems: Diagnostic[]): void {
  const message = `${port.name}="${port.value}" ${problem}`;
  problems.push(diagnostic("warning", "format3-value", placeOf(element, port), message));
}

function isOn(element: XmlElement, name: string, problems: Diagnostic[]): boolean {
  const setting = findAttribute(element, name);
  const value = parseBoolean(setting?.value || "false");
  if (setting && value === undefined) {
    const message = `${name} is "${setting.value}". Use true or false.`;
    problems.push(diagnostic("error", "bad-literal", placeOf(element, setting), message));
    setting.value = "false";
  }
  return value === true;
}

/** Each tag has its own word for sharing the blackboard, and ignores the others. */
function dropOtherSharing(element: XmlElement, problems: Diagnostic[]): void {
  const own = element.tag === "SubTreePlus" ? "__autoremap" : "__shared_blackboard";
  const isOther = ({ name }: XmlAttribute) => name !== own && /^(__?autoremap|__shared_blackboard)$/.test(name);
  for (const setting of element.attributes.filter((each) => isOther(each) && parseBoolean(each.value)))
    warn(element, setting, `does nothing on a <${element.tag}> of format 3. Write ${own}="true".`, problems);
  removeAttributes(element, isOther);
}

function shareBlackboard(element: XmlElement, problems: Diagnostic[]): void {
  for (const port of element.attributes.filter(isRemapping)) {
    const key = meantKey(port) ?? (NO_KEY.test(port.value) ? undefined : port.value);
    if (port.value === "" || key === port.name) continue;
    const value = key === undefined ? port.value : `{${key}}`;
    const plus = `<SubTreePlus ID="${attributeOf(element, "ID")}" ${port.name}="${value}" __autoremap="true"/>`;
    warn(
      element,
      port,
      `does nothing together with __shared_blackboard. Remove it or, to pass it, write ${plus}.`,
      problems,
    );
  }
  removeAttributes(element, isRemapping);
  (findAttribute(element, "__shared_blackboard") as XmlAttribute).name = "_autoremap";
}

/** Each value is the name of an entry, whatever it looks like. */
function remapToKeys(element: XmlElement, problems: Diagnostic[]): void {
  removeAttributes(element, ({ name, value }) => name === "__shared_blackboard" || value === "");
  for (const port of element.attributes.filter(isRemapping)) {
    const { name, value } = port;
    const key = meantKey(port);
    if (NO_KEY.test(value)) {
      const fix =
        key === undefined
          ? "To pass the value, use <SubTreePlus>, and put the keys of its other ports in braces."
          : `Write ${name}="${key}".`;
      warn(
        element,
        port,
        `passes an entry that is called "${value}", as a <SubTree> does in format 3. ${fix}`,
        problems,
      );
      port.key = value;
    }
    port.value = `{${key ?? value}}`;
  }
}

function upgradePlus(element: XmlElement, problems: Diagnostic[]): void {
  isOn(element, "__autoremap", problems);
  for (const port of element.attributes.filter(isRemapping)) {
    if (port.value === "=") warn(element, port, `passes the text "=". Write ${port.name}="{${port.name}}".`, problems);
    port.value = withoutDollar(port.value);
  }
}

/** Makes a SubTree of format 4 out of a SubTree, a SubTreePlus, or a node that has a tree's ID for its type. */
export function upgradeSubtree(element: XmlElement, problems: Diagnostic[]): void {
  element.writtenTag = element.tag;
  dropOtherSharing(element, problems);
  if (element.tag === "SubTreePlus") upgradePlus(element, problems);
  else if (isOn(element, "__shared_blackboard", problems)) shareBlackboard(element, problems);
  else remapToKeys(element, problems);
  element.tag = "SubTree";
  rename(element);
}

/** Format 3 ran a subtree with no defaults: those in its model only served the editor, and are kept as a note. */
export function upgradeSubtreeModel(model: XmlElement): void {
  model.tag = "SubTree";
  model.children = model.children.filter((port) => !attributeOf(port, "name")?.startsWith("__"));
  for (const port of model.children) {
    const fallback = findAttribute(port, "default");
    if (fallback && !findAttribute(port, "_default")) fallback.name = "_default";
  }
}
