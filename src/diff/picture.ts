import { addTo } from "../model/collections.ts";
import type { NodeCategory } from "../model/description.ts";
import type { OutlineNode } from "../observe/outline.ts";
import { type CardLine, cardOf, linesOf, oneLine } from "../observe/render/card.ts";
import { layOut, type RenderOptions } from "../observe/render/layout.ts";
import { drawCard, writeSvg } from "../observe/render/svg.ts";
import { categoryByChildren } from "../xml/elements.ts";
import { type Change, type FieldChange, fullLabelOf, type Item, labelOf, SIGNS } from "./change.ts";
import type { Comparison, Side } from "./comparison.ts";
import type { ForestNode } from "./forest.ts";
import type { NodeChange } from "./tree-changes.ts";

// Each look differs in its outline and its words too, for readers who do not see the colours.
const STYLE = `
.verdict{font-weight:700}
.before{fill:#b3261e;text-decoration:line-through}
.after{fill:#116b34;font-weight:600}
.added g .card{fill:#e7f7ec;stroke:#1a7f45;stroke-width:2.5}.added .verdict{fill:#116b34}
.removed g .card{fill:#fdeeed;stroke:#b3261e;stroke-width:1.5;stroke-dasharray:5 3}.removed .verdict{fill:#b3261e}
.removed .name{text-decoration:line-through}
.changed g .card{fill:#fff8e3;stroke:#a66a00;stroke-width:2}.changed .verdict{fill:#805200}
.moved g .card{fill:#eaf1fe;stroke:#2467d6;stroke-width:2}.moved .verdict,.left .verdict{fill:#1c54b0}
.left g .card{fill:#fff;stroke:#2467d6;stroke-width:1.5;stroke-dasharray:1.5 3}
.skipped g .card{fill:#fff;stroke:none}.skipped .name{fill:#5b6675;font-weight:400}.skipped .icon,.plain .icon{display:none}
`;

/** A node of the picture, which has the new trees, and what is gone in the place that it had. */
interface Figure {
  readonly item: Pick<Item, "id" | "name" | "attributes">;
  /** Only nodes have one. */
  readonly category?: NodeCategory;
  look?: "added" | "removed" | "changed" | "moved" | "left" | "skipped";
  readonly notes: CardLine[];
  fields?: readonly FieldChange[];
  children: Figure[];
  /** How many nodes below it are left out. */
  folded?: number;
}

const verdict = (text: string): CardLine => ({ kind: "verdict", text: oneLine(text) });
const plain = (id: string, children: Figure[] = []): Figure => ({ item: { id, attributes: {} }, notes: [], children });

function figureOf({ forest }: Side, node: ForestNode, categories: ReadonlyMap<string, string>): Figure {
  const item = forest.item(node);
  if (node.parent === 0)
    return { item: { ...item, id: `Tree ${item.id}` }, category: "SubTree", notes: [], children: [] };
  const byShape = categoryByChildren(node.element.children.length);
  return {
    item,
    category: (node.category ?? categories.get(node.id) ?? byShape) as NodeCategory,
    notes: [],
    children: [],
  };
}

/** The trees of both versions in one. */
class Overlay {
  readonly trees: Figure[];
  private readonly figures = new Map<ForestNode, Figure>();
  private readonly comparison: Comparison;
  private readonly categories: ReadonlyMap<string, string>;

  constructor(comparison: Comparison, changes: readonly NodeChange[], categories: ReadonlyMap<string, string>) {
    const { old, now } = comparison;
    this.comparison = comparison;
    this.categories = categories;
    for (const node of now.forest.nodes) {
      const figure = figureOf(now, node, categories);
      if (!now.partnerOf(node)) figure.look = "added";
      this.figures.set(node, figure);
      this.figures.get(now.forest.node(node.parent))?.children.push(figure);
    }
    for (const node of old.forest.nodes) if (old.partnerOf(node)) this.addGhosts(node);
    const gone = old.forest.trees.filter((tree) => !old.partnerOf(tree));
    this.trees = [...now.forest.trees.map((tree) => this.figureFor(tree)), ...gone.map((tree) => this.ghostOf(tree))];
    for (const change of changes) this.mark(change);
  }

  private figureFor(node: ForestNode): Figure {
    return this.figures.get(node) as Figure;
  }

  /** What is gone, or a trace of what has moved. A wrapper stands alone, since what it held is still there. */
  private ghostOf(node: ForestNode): Figure {
    const { old } = this.comparison;
    const figure = figureOf(old, node, this.categories);
    const partner = old.partnerOf(node);
    if (partner) {
      const { line, tree } = this.comparison.now.forest.item(partner);
      const isFar = old.partnerOf(old.forest.node(node.tree))?.uid !== partner.tree;
      const notes = [verdict(`> moved away, to ${isFar ? `${tree}, ` : ""}line ${line}`)];
      return { ...figure, item: { ...figure.item, attributes: {} }, look: "left", notes };
    }
    figure.look = "removed";
    figure.children = old.forest
      .childrenOf(node)
      .flatMap((child) => (old.staying.has(child) ? [] : this.ghostOf(child)));
    this.figures.set(node, figure);
    return figure;
  }

  /** Puts the ghosts of a kept node's children after the neighbours that they had. */
  private addGhosts(keeper: ForestNode): void {
    const { old, now } = this.comparison;
    const home = old.partnerOf(keeper) as ForestNode;
    const followers = new Map<Figure | undefined, Figure[]>();
    let last: Figure | undefined;
    for (const child of old.forest.childrenOf(keeper)) {
      if (!old.staying.has(child)) addTo(followers, last, this.ghostOf(child));
      const held = old.wrappers.has(child) ? old.forest.branchOf(child) : [child];
      const post = held.findLast((node) => old.staying.has(node) && old.keeperOf(node) === keeper);
      let top = post && old.partnerOf(post);
      while (top && top.parent !== home.uid) top = now.forest.node(top.parent);
      if (top) last = this.figureFor(top);
    }
    if (followers.size === 0) return;
    const figure = this.figureFor(home);
    figure.children = [undefined, ...figure.children].flatMap((child) =>
      [child ?? [], followers.get(child) ?? []].flat(),
    );
  }

  private mark({ change, old, now }: NodeChange): void {
    const { kind } = change;
    const isAboutOld = kind === "removed" || kind === "unwrapped";
    const figure = this.figureFor((isAboutOld ? old : now) as ForestNode);
    const from = change.old?.tree === change.new?.tree ? "" : `${change.old?.tree}, `;
    const words = {
      added: "added",
      removed: "removed",
      changed: "changed",
      renamed: `renamed from ${change.old?.id}`,
      moved: `moved here from ${from}line ${change.old?.line}`,
      wrapped: "added as a wrapper",
      unwrapped: "removed; what it held stays",
      extracted: "extracted into this subtree",
      inlined: `inlined from ${change.holder?.id}`,
    };
    figure.notes.push(verdict(`${SIGNS[kind]} ${words[kind]}`));
    figure.fields ??= change.fields;
    figure.look ??= kind === "changed" || kind === "renamed" ? "changed" : "moved";
  }
}

const sizeOf = ({ children }: Figure): number => children.reduce((sum, child) => sum + sizeOf(child), 1);

function fold(figure: Figure): Figure {
  const count = sizeOf(figure) - 1;
  return Object.assign(figure, { folded: count, children: [] });
}

/** Folds what has not changed, but for the neighbours of what has. Returns whether anything in the branch has. */
function prune(figure: Figure, context = 1): boolean {
  const { children, look } = figure;
  const changed = children.map((child) => prune(child));
  if (!changed.includes(true)) {
    if (look !== undefined) (children.length > 1 ? [figure] : children).forEach(fold);
    return look !== undefined;
  }
  const shown: Figure[] = [];
  let run: Figure[] = [];
  const endRun = () => {
    shown.push(
      ...(run.length > 1 ? [{ ...plain(`… ${run.length} unchanged`), look: "skipped" as const }] : run.map(fold)),
    );
    run = [];
  };
  for (const [index, child] of children.entries()) {
    if (changed.slice(Math.max(index - context, 0), index + context + 1).includes(true)) {
      endRun();
      shown.push(changed[index] ? child : fold(child));
    } else run.push(child);
  }
  endRun();
  figure.children = shown;
  return true;
}

function outsideFigure(change: Change): Figure {
  const { kind, subject, message, fields, below = [] } = change;
  const item = (change.new ?? change.old) as Item;
  const isShort = kind !== "changed" && (subject === "model" || subject === "include");
  const lines = below.map((each): CardLine => ({ kind: "port", text: oneLine(fullLabelOf(each, true)) }));
  const look = kind === "added" || kind === "removed" ? kind : "changed";
  const title = isShort
    ? { id: `${subject} ${labelOf(item, true)}`, attributes: item.attributes }
    : plain(message).item;
  return { item: title, look, notes: [verdict(`${SIGNS[kind]} ${kind}`), ...lines], fields, children: [] };
}

function linesFor({ look, notes, fields = [], folded }: Figure, node: OutlineNode): CardLine[] {
  const line = (kind: CardLine["kind"], sign: string, name: string, text?: string) =>
    text === undefined ? [] : [{ kind, text: oneLine(`${sign} ${name.replace(/^\((.*)\)$/, "$1")}=${text}`) }];
  const changed = fields.flatMap(({ name, old, new: now }) => [
    ...line("before", "-", name, old),
    ...line("after", "+", name, now),
  ]);
  const names = new Set(fields.map(({ name }) => name));
  const rest = linesOf({ ...node, attributes: node.attributes.filter(([name]) => !names.has(name)) });
  const isAlong = notes.length === 0 && (look === "added" || look === "removed");
  const hidden = folded ? [{ kind: "type" as const, text: `… ${folded} below, unchanged` }] : [];
  return [...(isAlong ? [verdict(`${SIGNS[look]} ${look}`)] : notes), ...changed, ...rest, ...hidden];
}

/** What a picture of a diff is made from. */
export interface PictureSource {
  readonly title: string;
  readonly comparison: Comparison;
  readonly inTrees: readonly NodeChange[];
  readonly outside: readonly Change[];
  /** The category of each type of node that is known. */
  readonly categories: ReadonlyMap<string, string>;
}

/** The new trees as an SVG document, with each change marked in words, and with what has not changed folded. */
export function renderPicture(source: PictureSource, { direction }: Pick<RenderOptions, "direction"> = {}): string {
  const { trees } = new Overlay(source.comparison, source.inTrees, source.categories);
  const root = plain(source.title, [...trees, ...source.outside.map(outsideFigure)]);
  if (!prune(root, 0)) Object.assign(root, { children: [], notes: [verdict("No change to the trees")] });
  const nodes: OutlineNode[] = [];
  const drawn: { figure: Figure; lines: CardLine[] }[] = [];
  (function add(figure: Figure, parent: number): void {
    const { item, category = "Action" } = figure;
    const uid = nodes.length + 1;
    const attributes = Object.entries(item.attributes);
    const node = { uid, parent, id: item.id, name: item.name || item.id, category, attributes, scope: "" };
    nodes.push(node);
    drawn[uid] = { figure, lines: linesFor(figure, node) };
    for (const child of figure.children) add(child, uid);
  })(root, 0);
  const card = (node: OutlineNode) => cardOf(node, true, drawn[node.uid].lines);
  return writeSvg(source.title, layOut({ id: source.title, nodes, models: [] }, { direction, card }), STYLE, (box) => {
    const { figure, lines } = drawn[box.node.uid];
    return `<g class="${figure.look ?? "same"}${figure.category ? "" : " plain"}">${drawCard(box, lines)}</g>`;
  });
}
