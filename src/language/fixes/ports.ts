import { referencedKey } from "../../blackboard/scope.ts";
import { isPort } from "../../model/ports.ts";
import { checkName, cutAttributes, renameTag, setAttributes } from "../../xml/edits/attributes.ts";
import { edited } from "../../xml/edits/changes.ts";
import type { TextEdit } from "../../xml/edits/index.ts";
import { findAttribute, type XmlAttribute, type XmlElement } from "../../xml/parse.ts";
import type { PortType } from "../language.ts";
import {
  ANY,
  DID_YOU_MEAN,
  inPlaces,
  likeNodes,
  namesIn,
  type Offer,
  type Rule,
  rule,
  type Site,
  typeAt,
} from "./rule.ts";

/** The nodes with an attribute that the finding speaks for. */
function holders(site: Site, name: string): XmlElement[] {
  const nodes = site.finding.message.includes("The same goes for more places") ? likeNodes(site) : [site.element];
  return nodes.filter((node) => findAttribute(node, name));
}

function renamed({ name, offset }: XmlAttribute, text: string): TextEdit {
  checkName(text);
  return { start: offset, end: offset + name.length, text };
}

function rename(site: Site, name: string, old = site.attribute?.name ?? ""): Offer {
  const nodes = holders(site, old).filter((node) => !findAttribute(node, name));
  return {
    title: `Change ${old} to ${name}${inPlaces(nodes)}`,
    edit: () => nodes.map((node) => renamed(findAttribute(node, old) as XmlAttribute, name)),
  };
}

function remove(site: Site): Offer {
  const name = site.attribute?.name ?? "";
  const nodes = holders(site, name);
  return {
    title: `Remove ${name}${inPlaces(nodes)}`,
    edit: () => nodes.flatMap((node) => setAttributes(site.root, node, [[name, undefined]])),
  };
}

/** Whether the attribute is a misspelling of a required port. */
function isNeeded(site: Site): boolean {
  const meant = DID_YOU_MEAN.exec(site.finding.message)?.[1] ?? "";
  const port = typeAt(site)?.ports.find(({ name }) => name === meant);
  return port?.isRequired === true && !findAttribute(site.element, meant);
}

/** Sets an attribute, in the place of the one that is at fault if that is another. */
export function write({ root, element, attribute }: Site, name: string, value: string): Offer {
  const replaced = attribute && attribute.name !== name ? [attribute] : [];
  return {
    title: `${attribute ? "Write" : "Set"} ${name}="${value}"`,
    edit: () => edited([...setAttributes(root, element, [[name, value]]), ...cutAttributes(element, replaced)]),
  };
}

/** A value that loads. If it is a key that nothing writes, the next finding says so. */
function firstValue(name: string, port: PortType | undefined): string {
  return port?.default || port?.choices?.[0] || (port?.isScript ? "true" : port?.namesKey ? name : `{${name}}`);
}

function addPorts(site: Site, list: string): Offer {
  const ports = typeAt(site)?.ports ?? [];
  const values = namesIn(list).map(
    (name) =>
      [
        name,
        firstValue(
          name,
          ports.find((port) => port.name === name),
        ),
      ] as const,
  );
  return {
    title: `Add ${values.map(([name, value]) => `${name}="${value}"`).join(" ")}`,
    edit: () => edited(setAttributes(site.root, site.element, values)),
  };
}

function toSubTreePlus({ root, element, attribute }: Site): Offer {
  const keys = element.attributes.filter(
    (port) =>
      port !== attribute && isPort(port) && /^[_\p{L}]/u.test(port.value) && !/^(true|false)$/i.test(port.value),
  );
  const values = keys.map(({ name, value }) => [name, `{${referencedKey(value, name) ?? value}}`] as const);
  return {
    title: "Change SubTree to SubTreePlus, which passes values",
    edit: () =>
      edited([
        ...renameTag(element, "SubTreePlus"),
        ...setAttributes(root, element, [...values, ["__shared_blackboard", undefined]]),
      ]),
  };
}

export const PORT_RULES: readonly Rule[] = [
  rule("unknown-port model-port unknown-attribute", DID_YOU_MEAN, (site, name) => rename(site, name)),
  rule("unknown-port old-name", /(?:Write|is now called) (\w+)\./, (site, name) => rename(site, name)),
  rule("missing-remap", /does not pass "(.+?)",.* Is "(.+)" a misspelling/, rename),
  rule("missing-id", /ID="Name"/, (site) => {
    const slip = site.element.attributes.find(({ name, value }) => /^id$/i.test(name) && value !== "");
    return slip && rename(site, "ID", slip.name);
  }),
  rule(
    "output-literal missing-remap format3-value unwritten-key other-format",
    /(?:Write|Add|use|Did you mean) ([^\s"<]+)="([^"]*)"(?:[.?]$| or a value| if that)/,
    write,
  ),
  rule("format3-value", /use <SubTreePlus>/, toSubTreePlus),
  rule("missing-input always-throws", /(?:needs|lacks) the port (".+?")/, addPorts),
  rule("missing-input", /leaves out (.+) of its model/, addPorts),
  rule("format3-value", /has no (\w+), so it never matches/, addPorts),
  rule("unknown-port model-port unknown-attribute duplicate-name", ANY, (site) => !isNeeded(site) && remove(site)),
  rule("bad-literal bad-script always-throws format3-value other-format", /[Rr]emove (?:it|the attribute)\b/, remove),
];
