// What each edit means, on plain objects that know nothing of text. An operation makes the real edit, does the same to
// the model, and says what should then be selected, and whether it may add or remove comments.
import * as edits from "../../../src/xml/edits/index.ts";
import { parse } from "./editing.ts";

const WITH_ID = ["Action", "Condition", "Control", "Decorator", "SubTree", "SubTreePlus"];

export function modelOf(element, parent = undefined) {
  const { tag, offset, file, text } = element;
  const attributes = Object.fromEntries(element.attributes.map(({ name, value }) => [name, value]));
  const end = file.text.indexOf(">", element.attributes.at(-1)?.end ?? offset) + 1;
  const model = { element, parent, tag, attributes, text, startTag: file.text.slice(offset, end), children: [] };
  model.children = element.children.map((child) => modelOf(child, model));
  return model;
}

export const all = (model) => [model, ...model.children.flatMap(all)];
const isIn = (inner, outer) => inner === outer || (inner.parent !== undefined && isIn(inner.parent, outer));
const isWrapper = (model) => model.attributes.name === "switched off" && model.children.length === 1;

/** What two models must share. Which of its two forms a new node takes is a matter of style. */
export function meaningOf(model, isNode = false) {
  const { tag, text } = model;
  const children = model.children.map((child) => meaningOf(child, isNode || tag === "BehaviorTree"));
  const hasId = isNode && WITH_ID.includes(tag) && "ID" in model.attributes;
  const isSwitch = model.attributes.name === "switched off";
  const attributes = Object.entries(model.attributes).filter(([name]) => !(isNode && name === "ID"));
  const type = !hasId ? tag : tag.startsWith("SubTree") ? `tree ${model.attributes.ID}` : model.attributes.ID;
  if (isSwitch) return { type: "switch", children };
  if (isNode || tag === "BehaviorTree") return { type, attributes, children };
  return { type, attributes: attributes.sort(), text: text.replace(/\s/g, ""), children };
}

const made = (tag, attributes = {}, children = []) => ({ tag, attributes, children, text: "" });
const ofKind = ({ id, category }, children = []) => made(category, { ID: id }, children);
const copy = (model) => ({ ...model, element: undefined, isShifted: true, children: model.children.map(copy) });

function replace(model, ...others) {
  model.parent.children.splice(model.parent.children.indexOf(model), 1, ...others);
}

function shift(models) {
  for (const model of models.flatMap(all)) model.isShifted = true;
  return models;
}

function setAttribute(model, name, value) {
  model.startTag = undefined;
  if (value === undefined) delete model.attributes[name];
  else model.attributes[name] = value;
}

const KINDS = [
  { id: "Sequence", category: "Control" },
  { id: "Fallback", category: "Control" },
  { id: "Inverter", category: "Decorator" },
  { id: "Dock", category: "Action" },
  { id: "arm.Move", category: "Action" },
  { id: "Go & see", category: "SubTree" },
] as const;
const VALUES = [undefined, "", "a && b < 3", "x := 1;\n      y := 3", `it's "so"`, "&amp;", "a &lt", "🤖 é", "{goal}"];
const PASTED = [
  "<A/>",
  "<Sequence><A x='1'/><Inverter><B/></Inverter></Sequence><C/>",
  "<!-- pasted -->\r\n\t\t<Fallback>\r\n\t\t\t<A code='a;\r\n b'\r\n\t\t\t   y='2'/> <!-- too -->\r\n\t\t</Fallback>\r\n",
];

/** The operations that make sense in a file, each of which makes its own random choices. */
export function operationsOn(top, { below, oneIn, pick }) {
  const root = top.element;
  const trees = top.children.filter(({ tag }) => tag === "BehaviorTree");
  const nodes = trees.flatMap((tree) => all(tree).slice(1));
  const node = pick(nodes);
  const some = Array.from({ length: 1 + below(3) }, () => pick(oneIn(2) ? nodes : (node?.parent.children ?? [])));
  const outermost = (list) =>
    nodes.filter((each) => list.includes(each) && !list.some((other) => other !== each && isIn(each, other)));
  const branches = outermost(some);
  const elements = some.map((each) => each?.element);
  const parent = pick([...trees, ...nodes]);
  const slot = { parent: parent?.element, index: below((parent?.children.length ?? 0) + 1) };
  const kind = pick(KINDS);
  const xml = pick(PASTED);
  const fromXml = () => unpinned(modelOf(parse(`<all>${xml}</all>`)).children);
  const unpinned = (models) =>
    models.map((each) => ({ ...each, element: undefined, startTag: undefined, children: unpinned(each.children) }));

  function put(models) {
    parent.children.splice(slot.index, 0, ...models);
    return models;
  }

  const always = {
    addTree() {
      const id = `Tree ${below(1e9)}`;
      const after = oneIn(2) ? pick(trees) : undefined;
      const body = oneIn(2) ? xml : undefined;
      const result = edits.addTree(root, id, body, after?.element);
      const tree = made("BehaviorTree", { ID: id }, body ? fromXml() : []);
      const previous = after ?? trees.at(-1) ?? top.children.findLast(({ tag }) => tag === "include");
      top.children.splice(top.children.indexOf(previous) + 1, 0, tree);
      if (trees.length === 1 && trees[0].attributes.ID && !top.attributes.main_tree_to_execute)
        setAttribute(top, "main_tree_to_execute", trees[0].attributes.ID);
      return { result, selected: [tree], adds: true };
    },
    declare() {
      const ports = ["goal", "speed", "x"]
        .filter(() => oneIn(2))
        .map((name) => ({
          name,
          direction: pick(["input", "output"]),
          type: pick([undefined, "std::vector<int>"]),
          description: pick([undefined, "Where & <how>"]),
        }));
      const model = { id: pick(["Drive", "Dock"]), category: pick(["Action", "Condition"]), ports };
      const result = edits.declareNode(root, model);
      if (!top.children.some(({ tag }) => tag === "TreeNodesModel")) top.children.push(made("TreeNodesModel"));
      const sections = top.children.filter(({ tag }) => tag === "TreeNodesModel");
      const old = sections.flatMap(({ children }) => children).find(({ attributes }) => attributes.ID === model.id);
      const children = ports.map(({ name, direction, type, description = "" }) => ({
        ...made(`${direction}_port`, type ? { name, type } : { name }),
        text: description,
      }));
      const entry = { ...ofKind(model, children), text: old?.text ?? "" };
      if (old) replace(old, entry);
      else sections.at(-1).children.push(entry);
      return { result, selected: [entry], removes: true };
    },
  };

  const withTree = {
    add() {
      const result = edits.insertXml(root, slot, edits.nodeXml(root, kind, [["name", `"a" & 'b'`]]));
      return { result, selected: put([made(kind.category, { ID: kind.id, name: `"a" & 'b'` })]) };
    },
    paste: () => ({ result: edits.insertXml(root, slot, xml), selected: put(fromXml()), adds: true }),
    setMain() {
      const result = edits.setMainTree(root, "Main");
      setAttribute(top, "main_tree_to_execute", "Main");
      return { result };
    },
    deleteTree() {
      if (trees.length < 2) return withTree.add();
      const tree = pick(trees);
      const { ID } = tree.attributes;
      const result = edits.deleteTree(root, tree.element);
      replace(tree);
      for (const entry of top.children
        .filter(({ tag }) => tag === "TreeNodesModel")
        .flatMap(({ children }) => children))
        if (entry.tag.startsWith("SubTree") && entry.attributes.ID === ID) replace(entry);
      if (top.attributes.main_tree_to_execute === ID) setAttribute(top, "main_tree_to_execute", undefined);
      return { result, removes: true };
    },
  };

  const withNode = {
    copyAndPaste() {
      const result = edits.insertXml(root, slot, edits.copyNodes(root, elements));
      return { result, selected: put(branches.map(copy)), adds: true };
    },
    move() {
      if (branches.some((branch) => isIn(parent, branch)))
        return { refused: () => edits.moveNodes(root, elements, slot) };
      const result = edits.moveNodes(root, elements, slot);
      const selected = put(shift(branches).map((branch) => ({ ...branch })));
      for (const branch of branches) replace(branch);
      return { result, selected };
    },
    wrap() {
      if (branches.some((branch) => branch.parent !== branches[0].parent))
        return { refused: () => edits.wrapNodes(root, elements, kind) };
      const wrapper = ofKind(kind, shift(branches));
      for (const branch of branches) replace(branch, ...(branch === branches[0] ? [wrapper] : []));
      return { result: edits.wrapNodes(root, elements, kind), selected: [wrapper] };
    },
    unwrap() {
      if (node.children.length === 0) return { refused: () => edits.unwrapNode(root, node.element) };
      replace(node, ...shift(node.children));
      return { result: edits.unwrapNode(root, node.element), selected: node.children };
    },
    changeType() {
      setAttribute(node, "ID", kind.id);
      node.tag = kind.category;
      return { result: edits.changeType(root, node.element, kind), selected: [node] };
    },
    duplicate() {
      const selected = [...new Set(branches.map((branch) => branch.parent))].flatMap((each) => {
        const siblings = branches.filter((branch) => branch.parent === each);
        const copies = siblings.map(copy);
        replace(siblings.at(-1), siblings.at(-1), ...copies);
        return copies;
      });
      return { result: edits.duplicateNodes(root, elements), selected, adds: true };
    },
    delete() {
      for (const branch of branches) replace(branch);
      return { result: edits.deleteNodes(root, elements), removes: true };
    },
    replace() {
      const selected = fromXml();
      replace(node, ...selected);
      return { result: edits.replaceNode(root, node.element, xml), selected, adds: true, removes: true };
    },
    setAttribute() {
      const name = pick(["goal", "code", ...Object.keys(node.attributes).filter((each) => each !== "ID")]);
      const value = oneIn(3) ? `(${node.attributes[name] ?? ""}) && c` : pick(VALUES);
      setAttribute(node, name, value);
      return { result: edits.setAttributeText(root, node.element, name, value), selected: [node] };
    },
  };

  const switching = {
    /** Which of its two forms a switch takes is left open here. The tests of switching run them. */
    switchOff() {
      if (edits.switchedOffBranch(node.element) || isWrapper(node.parent)) {
        const off = isWrapper(node.parent) ? node.parent : node;
        if (!edits.switchedOffBranch(off.element)) return withNode.delete();
        const result = edits.switchNodes(root, [node.element], true);
        if (isWrapper(off)) replace(off, ...shift(off.children));
        else setAttribute(off, "_skipIf", undefined);
        return { result, selected: isWrapper(off) ? off.children : [off] };
      }
      const result = edits.switchNodes(root, [node.element], false);
      if (result.edits.some(({ text }) => text.includes("switched off")))
        replace(node, made("Decorator", { name: "switched off" }, shift([node])));
      else setAttribute(node, "_skipIf", "true");
      return { result, switchesOff: true };
    },
  };
  return Object.entries({ ...always, ...(trees.length > 0 && withTree), ...(node && { ...withNode, ...switching }) });
}
