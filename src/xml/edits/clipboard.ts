import { attempt, type Diagnostic } from "../../model/diagnostic.ts";
import { SourceFile } from "../../model/source.ts";
import { EditRefused } from "../../model/text-edit.ts";
import { detectFormat, type Format } from "../detect-format.ts";
import { MAIN_TREE, nodesBelow } from "../elements.ts";
import { migrateText } from "../migrate.ts";
import { attributeOf, childrenNamed, parseXml, type XmlElement } from "../parse.ts";
import { checkName } from "./attributes.ts";
import { type Content, carried, laidOut } from "./layout.ts";
import { checkDepth, locateBranches } from "./places.ts";
import { formatOf } from "./style.ts";
import { contentOf, tokensIn, withLineEnds } from "./tokens.ts";

const isSection = ({ tag }: XmlElement) => tag === "TreeNodesModel" || tag === "include";

/** XML for the clipboard: the branches with their comments, at the margin. */
export function copyNodes(root: XmlElement, nodes: readonly XmlElement[]): string {
  const branches = locateBranches(root, nodes).map((place) => carried(place, "").text);
  return withLineEnds(branches.join("\n"), "\n");
}

function parse(text: string): XmlElement {
  const problems: Diagnostic[] = [];
  const element = attempt(problems, () => parseXml(new SourceFile("<clipboard>", text)));
  if (element) return element;
  const [{ line, message }] = problems;
  const plain = message.replace(/^Found <\/clipboard> while/, "The text ends while");
  throw new EditRefused(`This is not valid XML. Line ${line}: ${plain}`);
}

const textOf = ({ file, offset, end }: XmlElement) => file.text.slice(offset, end);

/** The element whose children are the nodes: the main tree of a file, or whatever else holds them. */
function holderIn(file: XmlElement): XmlElement {
  const trees = childrenNamed(file, "BehaviorTree");
  const main = attributeOf(file, MAIN_TREE);
  return trees.find((tree) => attributeOf(tree, "ID") === main) ?? trees[0] ?? file;
}

/** The same in format 4, if it is plainly of format 3 and can be migrated. */
function upgraded(file: XmlElement): XmlElement | undefined {
  const isWhole = file.tag === "root";
  const hasTrees = holderIn(file) !== file;
  const { start, end } = contentOf(file);
  const inner = file.file.text.slice(start, end);
  const declared = /^\d/.exec(attributeOf(file, "BTCPP_format") ?? "")?.[0];
  const body = hasTrees ? inner : `<BehaviorTree>${inner}</BehaviorTree>`;
  const text =
    isWhole && hasTrees ? textOf(file) : `<root${declared ? ` BTCPP_format="${declared}"` : ""}>${body}</root>`;
  return attempt([], () => {
    // A whole file of format 4 says so. A few nodes cannot.
    const { format, isUnsure } = detectFormat(parse(text), isWhole ? undefined : 4);
    return format === 3 && !isUnsure ? parse(migrateText(text, {}).text) : undefined;
  });
}

/** The nodes in a text from any program, with their comments, for a place at `depth` in the file of `root`. */
export function pasted(root: XmlElement, depth: number, xml: string, format: Format = formatOf(root)): Content {
  const all = parse(`<clipboard>${xml}</clipboard>`);
  const file = childrenNamed(all, "root")[0] ?? all;
  const holder = holderIn((format === 4 && upgraded(file)) || file);
  const nodes = holder.children.filter((child) => !isSection(child));
  if (nodes.length === 0) throw new EditRefused("This text has no nodes. Copy some as XML, such as <Sequence/>.");
  const stray = holder.text.trim();
  if (stray)
    throw new EditRefused(`The text "${stray.slice(0, 40)}" stands outside the nodes. Copy whole elements only.`);
  checkDepth(depth, nodes);
  const names = nodesBelow(holder).flatMap(({ tag, attributes }) => [tag, ...attributes.map(({ name }) => name)]);
  for (const name of new Set(names)) checkName(name);
  const sections = holder.children.filter(isSection);
  const tokens = tokensIn(holder.file.text, contentOf(holder)).filter(
    ({ kind, start }) => kind !== "other" && !sections.some(({ offset, end }) => offset <= start && start < end),
  );
  return laidOut(holder.file.text, tokens);
}
