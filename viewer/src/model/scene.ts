import { cardOf } from "../../../src/observe/render/card.ts";
import { type Arrangement, type Layout, layOut } from "../../../src/observe/render/layout.ts";
import { Camera, COMFORTABLE_SCALE, LEGIBLE_SCALE } from "./camera.ts";
import { Shape } from "./shape.ts";
import type { Watched } from "./watched.ts";

/** A tree with more nodes opens with its subtrees folded. */
const MANY_NODES = 150;
const OPENING_MARGIN = 28;

/** How a tree is looked at: its layout, and what is folded, selected and searched for. */
export class Scene {
  readonly camera = new Camera();
  /** Begins the ids of its elements, for a page that has two scenes. */
  idPrefix = "";
  shape = new Shape({ id: "", nodes: [], models: [] });
  layout: Layout = layOut(this.shape.outline);
  folded = new Set<number>();
  selected: number | undefined;
  direction: Arrangement = "right";
  showsPorts = false;
  query = "";
  matches: ReadonlySet<number> = new Set();
  /** A tree opens whole if that leaves it at least this large. */
  protected leastOpeningScale = 0.6;
  protected card = cardOf;
  protected isFramed = false;
  private readonly owner: Pick<Watched, "changed">;

  constructor(owner: Pick<Watched, "changed">) {
    this.owner = owner;
  }

  /** The scene that tools and panels are about, on a page that has two. */
  get inFocus(): Scene {
    return this;
  }

  /** Shows another tree. With `renumber` it is a new version, which keeps its folds, selection and place on the screen. */
  show(shape: Shape, renumber?: (uid: number) => number | undefined): void {
    this.shape = shape;
    if (renumber) {
      this.folded = new Set([...this.folded].flatMap((uid) => renumber(uid) ?? []));
      this.selected = this.selected && renumber(this.selected);
    } else {
      this.folded = new Set(shape.outline.nodes.length > MANY_NODES ? this.subtrees() : []);
      this.selected = undefined;
      this.isFramed = false;
    }
    this.matches = new Set(shape.search(this.query));
    this.rearrange(1);
    this.frameOnce();
  }

  resize(width: number, height: number): void {
    const { camera } = this;
    camera.panBy((width - camera.width) / 2, (height - camera.height) / 2);
    camera.width = width;
    camera.height = height;
    this.frameOnce();
  }

  select(uid: number | undefined): void {
    this.selected = uid;
    this.owner.changed();
  }

  /** Selects a node, and unfolds and pans until it can be read. */
  goTo(uid: number): void {
    this.select(uid);
    if (this.reveal(uid)) this.onLookElsewhere();
  }

  /** The user has moved the camera. */
  onLookElsewhere(): void {}

  toggleFold(uid: number): void {
    if (this.shape.childrenOf(uid).length === 0) return;
    if (!this.folded.delete(uid)) this.folded.add(uid);
    this.rearrange(uid);
  }

  /** Unfolds everything or, if nothing is folded, folds every subtree. */
  toggleAllFolds(): void {
    this.folded = new Set(this.folded.size > 0 ? [] : this.subtrees());
    this.rearrange();
  }

  arrange(direction: Arrangement): void {
    this.direction = direction;
    this.rearrange();
    this.frame();
  }

  togglePorts(): void {
    this.showsPorts = !this.showsPorts;
    this.rearrange();
  }

  fit(): void {
    const { camera, layout } = this;
    camera.centerOn(layout.width / 2, layout.height / 2, camera.scaleToFit(layout));
  }

  search(query: string): void {
    this.query = query;
    this.matches = new Set(this.shape.search(query));
    const [first] = this.matches;
    if (first !== undefined) this.goTo(first);
    this.owner.changed();
  }

  /** Goes to the match after the selected node, or before it, and round again at the end. */
  goToMatch(isBackwards: boolean): void {
    const matches = isBackwards ? [...this.matches].reverse() : [...this.matches];
    const from = this.selected ?? 0;
    const next = matches.find((uid) => (isBackwards ? uid < from : uid > from)) ?? matches[0];
    if (next !== undefined) this.goTo(next);
  }

  private subtrees(): number[] {
    const isFoldable = (uid: number) => uid > 1 && this.shape.childrenOf(uid).length > 0;
    return this.shape.outline.nodes.flatMap(({ uid, category }) =>
      category === "SubTree" && isFoldable(uid) ? uid : [],
    );
  }

  protected fitsLegibly(): boolean {
    return this.camera.scaleToFit(this.layout) >= this.leastOpeningScale;
  }

  private frameOnce(): void {
    if (!this.isFramed && this.camera.width > 0 && this.layout.boxes.size > 0) this.frame();
  }

  /** Shows the whole tree if it can then be read, and else its beginning. */
  protected frame(): void {
    const { camera, layout } = this;
    const root = layout.boxes.get(1);
    this.isFramed = true;
    if (root === undefined || this.fitsLegibly()) this.fit();
    else {
      const scale = this.direction === "indented" ? 1 : COMFORTABLE_SCALE;
      const x = this.direction === "down" ? camera.width / 2 - (root.x + root.width / 2) * scale : OPENING_MARGIN;
      camera.place(x, camera.head + OPENING_MARGIN, scale);
      camera.bringIntoView(root, { instantly: true });
    }
  }

  /** Returns whether the node was out of sight. */
  reveal(uid: number, { instantly = false, zooms = true } = {}): boolean {
    const { camera } = this;
    const closed = this.shape.ancestorsOf(uid).filter((node) => this.folded.delete(node.uid));
    if (closed.length > 0) this.rearrange(closed[0].uid);
    const box = this.layout.boxes.get(uid);
    if (box === undefined) return false;
    const { x, y, width, height } = camera.area;
    if (zooms && camera.scale < LEGIBLE_SCALE) {
      camera.centerOn(box.x + box.width / 2, box.y + box.height / 2, COMFORTABLE_SCALE);
      return true;
    }
    camera.bringIntoView(box, { instantly });
    return box.x < x || box.y < y || box.x > x + width || box.y > y + height;
  }

  /** Lays the tree out again. `anchor`, or else the first node on the screen, stays where it is. */
  protected rearrange(anchor?: number): void {
    const { camera, direction, folded, layout: earlier } = this;
    const layout = layOut(this.shape.outline, { direction, folded, ports: this.showsPorts, card: this.card });
    const { x, y } = camera.area;
    const stays = () =>
      [...earlier.boxes.values()].find((box) => box.x > x && box.y > y && layout.boxes.has(box.node.uid));
    const before = anchor === undefined ? (stays() ?? earlier.boxes.get(1)) : earlier.boxes.get(anchor);
    const after = before && layout.boxes.get(before.node.uid);
    this.layout = camera.extent = layout;
    if (before && after) camera.panBy((before.x - after.x) * camera.scale, (before.y - after.y) * camera.scale);
    this.owner.changed();
  }
}
