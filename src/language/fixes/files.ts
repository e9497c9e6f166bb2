import { nearest } from "../../model/suggest.ts";
import { renameTag, setAttributes } from "../../xml/edits/attributes.ts";
import { cut } from "../../xml/edits/changes.ts";
import { deleteChildren } from "../../xml/edits/comments.ts";
import { addTree, deleteTree, editsBetween, setMainTree } from "../../xml/edits/index.ts";
import { type ChildPlace, locate } from "../../xml/edits/places.ts";
import { contentOf, tokensIn } from "../../xml/edits/tokens.ts";
import { migrateText } from "../../xml/migrate.ts";
import { attributeOf } from "../../xml/parse.ts";
import { readModels } from "../../xml/read-models.ts";
import { PLACEHOLDER } from "./nodes.ts";
import {
  ANY,
  DID_YOU_MEAN,
  freeTreeId,
  MOST_CHOICES,
  type Offer,
  type Rule,
  rule,
  type Site,
  treeIdsIn,
} from "./rule.ts";

export function removeElement({ root, element }: Site, title: string): Offer | false {
  return element !== root && { title, edit: () => deleteChildren([locate(root, element) as ChildPlace]) };
}

const createTree = ({ root }: Site, id: string): Offer => ({
  title: `Create the tree ${id}`,
  edit: () => addTree(root, id, PLACEHOLDER),
});

const makeMain = ({ root }: Site, id: string): Offer => ({
  title: `Make ${id} the main tree`,
  edit: () => setMainTree(root, id),
});

function nameTree({ sources, source, root, element }: Site, stem: string): Offer {
  const id = freeTreeId(sources, source, stem);
  return { title: `Call this tree ${id}`, edit: () => setAttributes(root, element, [["ID", id]]) };
}

function declareFormat({ root }: Site): Offer[] {
  return ["4", "3"].map((format) => ({
    title: `Set BTCPP_format="${format}"`,
    edit: () => setAttributes(root, root, [["BTCPP_format", format]]),
  }));
}

function migrate({ sources, source, root }: Site, title: string): Offer {
  const { text } = root.file;
  const models = () => [...new Set([source, ...sources.all()])].flatMap((each) => readModels(each.root));
  return { title, edit: () => editsBetween(text, migrateText(text, { models: models() }).text) };
}

function mendStrayText({ element }: Site): Offer[] {
  const { text } = element.file;
  const strays = [...element.children, element].flatMap((_, index) => {
    const start = element.children[index - 1]?.end ?? contentOf(element).start;
    const end = element.children[index]?.offset ?? contentOf(element).end;
    return tokensIn(text, { start, end }).filter(({ kind }) => kind === "text");
  });
  const allAre = (pattern: RegExp) => strays.every(({ start, end }) => pattern.test(text.slice(start, end)));
  const around = (before: string, after: string) => () =>
    strays.map(({ start, end }) => ({ start, end, text: before + text.slice(start, end) + after }));
  return [
    allAre(/^[A-Za-z_][\w.-]*(\s+[\w.-]+="[^"]*")*\s*\/>$/) && { title: 'Add the missing "<"', edit: around("<", "") },
    allAre(/^(?!.*--[^>]).*-->$/s) && { title: 'Add the missing "<!--"', edit: around("<!-- ", "") },
    allAre(/^(?!.*--)/s) && { title: "Make the text a comment", edit: around("<!-- ", " -->") },
    { title: "Remove the text", edit: () => cut(text, strays, contentOf(element)) },
  ].filter((offer) => offer !== false);
}

const stepsOf = (path: string) => path.split(/[\\/]/);

/** The project's files that have the name of a missing one, or nearly. */
function mendInclude({ sources, source, root, element }: Site): Offer[] {
  const name = stepsOf(attributeOf(element, "path") ?? "").at(-1) ?? "";
  const others = sources.all().flatMap(({ path }) => (path === source.path ? [] : [stepsOf(path)]));
  const names = others.map((steps) => steps.at(-1) as string);
  const meant = names.includes(name) ? name : nearest(name, names);
  const home = stepsOf(source.path).slice(0, -1);
  return others
    .filter((steps) => steps.at(-1) === meant)
    .slice(0, MOST_CHOICES)
    .map((steps) => {
      const shared = steps.findIndex((step, index) => step !== home[index]);
      const path = [...home.slice(shared).fill(".."), ...steps.slice(shared)].join("/");
      return { title: `Include ${path}`, edit: () => setAttributes(root, element, [["path", path]]) };
    });
}

export const FILE_RULES: readonly Rule[] = [
  rule("no-main-tree", DID_YOU_MEAN, makeMain),
  rule("no-main-tree", /^(?!.*Did you mean).*The trees are/, (site) =>
    treeIdsIn(site.root)
      .slice(0, MOST_CHOICES)
      .map((id) => makeMain(site, id)),
  ),
  rule("missing-subtree no-main-tree", /There is no tree "(.+?)"(?:\.| for this| to run)/, createTree),
  rule("duplicate-tree", /The tree "(.+)" is defined twice/, nameTree),
  rule("missing-id", /This tree has no ID/, (site) => nameTree(site, "Main")),
  rule("duplicate-tree unused-tree", /remove (?:one|it)\./, ({ root, element }) => ({
    title: `Remove the tree ${attributeOf(element, "ID") ?? ""}`,
    edit: () => deleteTree(root, element),
  })),
  rule("ambiguous-format unknown-format", ANY, declareFormat),
  rule("other-format", /tickwood migrate/, (site) => migrate(site, "Migrate the file to format 4")),
  rule("old-name", ANY, (site) => migrate(site, "Replace every old name in the file")),
  rule("unknown-element", DID_YOU_MEAN, ({ element }, tag) => ({
    title: `Change ${element.tag} to ${tag}`,
    edit: () => renameTag(element, tag),
  })),
  rule("bad-root", ANY, ({ root }) =>
    treeIdsIn(root).length > 0 ? { title: `Change ${root.tag} to root`, edit: () => renameTag(root, "root") } : [],
  ),
  rule("stray-text", ANY, mendStrayText),
  rule("missing-include", /^Cannot read/, (site) => !attributeOf(site.element, "ros_pkg") && mendInclude(site)),
  rule("missing-include recursive-include", ANY, (site) =>
    site.element.tag === "include" ? removeElement(site, "Remove the include") : [],
  ),
  rule("bad-name", /Remove it\./, (site) => removeElement(site, "Remove the port")),
];
