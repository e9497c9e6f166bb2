import { type Definition, SCRIPT_ATTRIBUTES } from "../define/definition.ts";
import type { PortModel } from "../model/description.ts";
import { builtinNodes } from "../nodes/index.ts";
import { CATEGORIES } from "../xml/elements.ts";
import { isXmlName, type Markup, markup, writeDocument } from "../xml/markup.ts";
import { modelOf } from "../xml/write-models.ts";

const xs = (tag: string, attributes?: Record<string, string | undefined>, ...content: Markup[]) =>
  markup(`xs:${tag}`, attributes, content);

const documentation = (text: string | undefined) =>
  text ? [xs("annotation", {}, markup("xs:documentation", {}, text))] : [];

const attribute = (name: string, use?: "required") => xs("attribute", { name, type: "xs:string", use });

const element = (name: string, about: string | undefined, ...type: Markup[]) =>
  xs("element", { name }, ...documentation(about), xs("complexType", {}, ...type));

const nodes = (least: number, most = Infinity) =>
  xs("group", { ref: "node", minOccurs: `${least}`, maxOccurs: most === Infinity ? "unbounded" : `${most}` });

const COMMON = xs("attributeGroup", { ref: "common" });
const ANY_ATTRIBUTE = xs("anyAttribute", { processContents: "skip" });

/** Any port may hold a `{key}`, so its type is told in its documentation. */
function portAttribute({ name, direction, type, default: value, description }: PortModel): Markup {
  const about = `${direction}, ${type}${value === undefined ? "" : `, default ${value}`}. ${description ?? ""}`;
  return xs("attribute", { name, type: "xs:string" }, ...documentation(about.trim()));
}

function nodeElement(definition: Definition): Markup {
  const { id, kind, behavior } = definition;
  const children = kind === "control" ? [nodes(behavior.children?.min ?? 1, behavior.children?.max)] : [];
  if (kind === "decorator") children.push(nodes(1, 1));
  const ports = modelOf(definition).ports.filter(({ name }) => isXmlName(name));
  return element(id, behavior.description, ...children, COMMON, ...ports.map(portAttribute));
}

/** `<Action ID="…">` and the like. A schema cannot tell their ports from their ID. */
function explicitElement(category: string): Markup {
  const children = category === "Control" ? [nodes(1)] : category === "Decorator" ? [nodes(1, 1)] : [];
  return element(category, undefined, ...children, attribute("ID", "required"), COMMON, ANY_ATTRIBUTE);
}

function rootElement(): Markup {
  const anything = xs("sequence", {}, xs("any", { processContents: "skip", minOccurs: "0", maxOccurs: "unbounded" }));
  const sections = xs(
    "choice",
    { minOccurs: "0", maxOccurs: "unbounded" },
    element("include", undefined, attribute("path", "required"), attribute("ros_pkg")),
    element("BehaviorTree", undefined, nodes(1, 1), attribute("ID"), ANY_ATTRIBUTE),
    element("TreeNodesModel", undefined, anything),
  );
  return element(
    "root",
    undefined,
    sections,
    attribute("BTCPP_format"),
    attribute("main_tree_to_execute"),
    ANY_ATTRIBUTE,
  );
}

/** An XML Schema for tree files with these nodes and the built-in ones, which gives editors completion. */
export function toXsd(definitions: readonly Definition[]): string {
  const byId = new Map([...builtinNodes, ...definitions].map((definition) => [definition.id, definition]));
  const named = [...byId.values()].filter(({ id }) => isXmlName(id) && !CATEGORIES.has(id));
  const common = ["name", ...SCRIPT_ATTRIBUTES, "_description", "_collapsed", "_format", "_uid", "_fullpath"];
  return writeDocument(
    xs(
      "schema",
      { "xmlns:xs": "http://www.w3.org/2001/XMLSchema" },
      rootElement(),
      xs("attributeGroup", { name: "common" }, ...common.map((name) => attribute(name))),
      xs(
        "group",
        { name: "node" },
        markup("xs:choice", {}, [...named.map(nodeElement), ...[...CATEGORIES].map(explicitElement)]),
      ),
    ),
  );
}
