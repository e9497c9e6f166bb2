import { nearest } from "../../model/suggest.ts";
import { isName, parseScript } from "../../script/parser.ts";
import { ScriptError } from "../../script/script-error.ts";
import { setAttributes } from "../../xml/edits/attributes.ts";
import { isSubtreeTag, nodesBelow, nodesOf } from "../../xml/elements.ts";
import { escapeAttribute } from "../../xml/escape.ts";
import { attributeOf } from "../../xml/parse.ts";
import { mentionsIn } from "../symbols/index.ts";
import { write } from "./ports.ts";
import { ANY, inPlaces, likeNodes, MOST_CHOICES, type Offer, type Rule, rule, type Site, typeAt } from "./rule.ts";

/** Changes each use of the key in the tree, though only the first is reported. */
function changeKey({ sources, source, section }: Site, key: string, meant: string): Offer {
  const ports = new Set(nodesBelow(section).flatMap(({ attributes }) => attributes.map(({ offset }) => offset)));
  const uses = mentionsIn(sources, source.path, section.offset, section.end).filter(
    ({ kind, name, start }) => kind === "key" && name.replace(/^@/, "") === key && !ports.has(start),
  );
  const { text } = section.file;
  return {
    title: `Change ${key} to ${meant}${inPlaces(uses)}`,
    edit: () =>
      uses.map(({ start, end }) => ({
        start: text[start] === "@" ? start + 1 : start,
        end,
        text: escapeAttribute(meant),
      })),
  };
}

/** What a value that does not fit its port was likely meant to be; else all that the port takes, if that is little. */
function likelyValues(site: Site, name: string, value: string): readonly string[] {
  const { message } = site.finding;
  const listed = /true or false|SUCCESS, FAILURE or RUNNING/.exec(message)?.[0].split(/, | or /);
  const choices = typeAt(site)?.ports.find((port) => port.name === name)?.choices ?? listed;
  const word = value.trim();
  const meant = nearest(word, choices ?? site.sources.enums);
  if (meant !== undefined) return [meant];
  const key = word.replace(/^\$?\{*|\}*$/g, "");
  if (key !== word && isName(key)) return [`{${key}}`];
  if (choices) return choices.length <= MOST_CHOICES ? choices : [];
  if (/^-?\d+\.0+$/.test(word)) return [word.replace(/\.0+$/, "")];
  if (/^-?\d+,\d+$/.test(word) && /number such as|double|float/.test(message)) return [word.replace(",", ".")];
  return isName(word) ? [`{${word}}`] : [];
}

function changeValue(site: Site): Offer[] {
  const { root, element, attribute, finding } = site;
  // The fault is then in another node's value.
  if (attribute === undefined || finding.message.includes("its SubTree gives")) return [];
  const { name, value } = attribute;
  const nodes =
    finding.code === "model-value" ? likeNodes(site).filter((node) => attributeOf(node, name) === value) : [element];
  return likelyValues(site, name, value).map((meant) => ({
    title: `Write ${name}="${meant}"${inPlaces(nodes)}`,
    edit: () => nodes.flatMap((node) => setAttributes(root, node, [[name, meant]])),
  }));
}

function parses(script: string): boolean {
  try {
    return parseScript(script).length > 0;
  } catch (error) {
    if (error instanceof ScriptError) return false;
    throw error;
  }
}

/** Fixes each match of `slip` in a script. It does not look inside quoted text. */
function inScript(title: string, slip: RegExp, mend: (found: string) => string): Rule["offer"] {
  const pattern = new RegExp(`(${slip.source})|'[^']*'|"[^"]*"`, "giu");
  return ({ root, element, attribute }) => {
    const script = attribute?.value.replace(pattern, (all, found) => (found === undefined ? all : mend(found))) ?? "";
    if (attribute === undefined || !parses(script)) return undefined;
    return { title, edit: () => setAttributes(root, element, [[attribute.name, script]]) };
  };
}

const OPERATORS: Readonly<Record<string, string>> = { and: "&&", or: "||", not: "!" };
const operatorFor = (word: string) => OPERATORS[word.trim().toLowerCase()];
const singleQuoted = (text: string) => `'${text.slice(1, -1)}'`;

/** The advice is about the SubTree that passes the literal. */
function asDouble({ root }: Site, port: string, literal: string): Offer {
  const nodes = nodesOf(root).filter((node) => isSubtreeTag(node.tag) && attributeOf(node, port) === literal);
  return {
    title: `Write ${port}="${literal}.0"${inPlaces(nodes)}`,
    edit: () => nodes.flatMap((node) => setAttributes(root, node, [[port, `${literal}.0`]])),
  };
}

export const VALUE_RULES: readonly Rule[] = [
  rule("similar-key", /names the key "(.+?)", which .* Did you mean "(.+)"\?/, changeKey),
  rule("bad-literal model-value always-throws", ANY, changeValue),
  rule("format3-value", /which is no /, changeValue),
  rule("always-throws", /has (\w+)=.* Write (\d+) or less, or -1/, (site, name, most) =>
    ["-1", most].map((count) => write(site, name, count)),
  ),
  rule("type-conflict", /Write (\S+)="(-?\d+)\.0"\./, asDouble),
  rule(
    "bad-script",
    /entry without braces/,
    inScript("Remove the braces", /\$?\{[^{}]*\}/, (key) => key.replace(/[${}]/g, "")),
  ),
  rule(
    "bad-script",
    /Write &&, \|\| or !/,
    inScript("Write &&, || and ! for and, or and not", /(?<![\p{L}\d_@])(?:and\b|or\b|not\b\s*)/u, operatorFor),
  ),
  rule("bad-script", /Use straight quotes/, inScript("Use straight quotes", /[‘“][^’”]*[’”]/, singleQuoted)),
  rule("bad-script", /text in single quotes/, inScript("Use single quotes", /"[^"']*"/, singleQuoted)),
  rule(
    "bad-script",
    /Join texts with \+/,
    inScript("Join the texts with +", /\.\./, () => "+"),
  ),
  rule(
    "bad-script",
    /ends with ";"/,
    inScript("Remove the last ;", /\s*;\s*$/, () => ""),
  ),
  rule(
    "unwritten-key",
    /Write (?:true|false)\./,
    inScript("Write true and false in small letters", /\b(?:True|False)\b/, (word) => word.toLowerCase()),
  ),
];
