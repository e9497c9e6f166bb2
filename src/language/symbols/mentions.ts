import { referencedKey } from "../../blackboard/scope.ts";
import { isPort } from "../../model/ports.ts";
import type { Span } from "../../model/text-edit.ts";
import { MAIN_TREE, takesId } from "../../xml/elements.ts";
import { findAttribute, type XmlElement } from "../../xml/parse.ts";
import type { Mention } from "../language.ts";
import type { Source } from "../sources.ts";
import type { Key } from "./entries.ts";
import type { Project } from "./project.ts";
import { nameSpan, tagSpans, valueSpan } from "./spans.ts";
import { contentsOf, type Model, type Node, portsOf, type Tree } from "./trees.ts";
import { keyIn } from "./uses.ts";

/** What a name stands for. A port of a SubTree is a key of the tree that it runs. */
export type Meaning =
  | { readonly is: "key"; readonly keys: readonly Key[]; readonly defaultOf?: Model }
  | { readonly is: "tree"; readonly id: string; readonly tree: Tree | undefined }
  | { readonly is: "type"; readonly id: string; readonly port?: string };

export interface Name extends Mention {
  meaning(): Meaning;
}

function named(kind: Name["kind"], name: string, { start, end }: Span, meaning: Name["meaning"]): Name {
  return { kind, name, start, end, meaning };
}

export function attributeSpans(element: XmlElement, name: string): Span[] {
  const attribute = findAttribute(element, name);
  return attribute?.value ? [valueSpan(element, attribute)] : [];
}

/** Where a node has its type, or the tree that it runs: in its `ID`, or as its tag. */
export function idSpans({ element, id }: Node): Span[] {
  const isLong = takesId(element.tag);
  // The editor of format 3 wrote both.
  const inAttribute = findAttribute(element, "ID")?.value === id ? attributeSpans(element, "ID") : [];
  return isLong ? inAttribute : [...tagSpans(element), ...inAttribute];
}

const keyOf = (tree: Tree | undefined, name: string): Meaning => ({ is: "key", keys: tree ? [{ tree, name }] : [] });

function inNode(project: Project, node: Node): Name[] {
  const { id, element, tree } = node;
  const keys = project
    .usesAt(node)
    .filter(({ form }) => form !== "default")
    .map((use) => named("key", use.key, use, () => keyOf(tree, use.key)));
  if (node.isSubtree) {
    const callee = project.calleeOf(node);
    return [
      ...idSpans(node).map((span) => named("tree", id, span, () => ({ is: "tree", id, tree: callee }))),
      ...[...project.callOf(node).arguments.values()].flatMap(({ port, span }) =>
        span ? named("port", port, span, () => keyOf(callee, port)) : [],
      ),
      ...keys,
    ];
  }
  return [
    ...idSpans(node).map((span) => named("type", id, span, () => ({ is: "type", id }))),
    ...element.attributes
      .filter(isPort)
      .map((port) => named("port", port.name, nameSpan(port), () => ({ is: "type", id, port: port.name }))),
    ...keys,
  ];
}

/** The keys that the defaults of a model's ports name. */
export function defaultsOf(model: Model) {
  return portsOf(model).flatMap(({ port, name }) => {
    const attribute = findAttribute(port, "default");
    const key = attribute && referencedKey(attribute.value, name.value);
    return attribute && key ? { ...keyIn(port, attribute, key), key, port: name.value, attribute } : [];
  });
}

/** The keys of the nodes that leave a port to its default. */
export function defaultedKeys(project: Project, model: Model, port: string): Key[] {
  return project
    .nodesCalled(model.id)
    .filter((node) => (model.isSubtree ? node.isSubtree && project.callOf(node).model === model : !node.isSubtree))
    .flatMap((node) => project.usesAt(node))
    .flatMap((use) => (use.form === "default" && use.port === port ? { tree: use.node.tree, name: use.key } : []));
}

function inModel(project: Project, model: Model): Name[] {
  const { id, element, isSubtree, source } = model;
  const tree = () => project.treeMeant(id, source);
  return [
    ...attributeSpans(element, "ID").map((span) =>
      isSubtree
        ? named("tree", id, span, () => ({ is: "tree", id, tree: tree() }))
        : named("type", id, span, () => ({ is: "type", id })),
    ),
    ...portsOf(model).map(({ port, name }) =>
      named("port", name.value, valueSpan(port, name), () =>
        isSubtree ? keyOf(tree(), name.value) : { is: "type", id, port: name.value },
      ),
    ),
    ...defaultsOf(model).map((place) =>
      named("key", place.key, place, () => ({
        is: "key",
        keys: defaultedKeys(project, model, place.port),
        defaultOf: model,
      })),
    ),
  ];
}

/** The names that touch a part of a file, in the file's order. */
export function namesAround(project: Project, source: Source, start: number, end: number): Name[] {
  const { trees, models } = contentsOf(source);
  const touches = ({ element }: { element: XmlElement }) => element.offset <= end && element.end >= start;
  const main = findAttribute(source.root, MAIN_TREE)?.value ?? "";
  const names = [
    ...attributeSpans(source.root, MAIN_TREE).map((span) =>
      named("tree", main, span, () => ({ is: "tree", id: main, tree: project.treeMeant(main, source) })),
    ),
    ...trees
      .filter(touches)
      .flatMap((tree) => [
        ...attributeSpans(tree.element, "ID").map((span) =>
          named("tree", tree.id, span, () => ({ is: "tree", id: tree.id, tree })),
        ),
        ...tree.nodes.filter(touches).flatMap((node) => inNode(project, node)),
      ]),
    ...[...models.values()]
      .flat()
      .filter(touches)
      .flatMap((model) => inModel(project, model)),
  ];
  return names.filter((name) => name.start <= end && name.end >= start).sort((a, b) => a.start - b.start);
}

/** The name that a cursor is in, or else at the end of. */
export function nameAt(project: Project, path: string, offset: number): Name | undefined {
  const source = project.sources.at(path);
  return source && namesAround(project, source, offset, offset).at(-1);
}
