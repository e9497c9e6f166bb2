import type { OutlineNode } from "../../../../src/observe/outline.ts";
import { type Card, cardOf } from "../../../../src/observe/render/card.ts";
import type { Arrangement } from "../../../../src/observe/render/layout.ts";
import { Scene } from "../../model/scene.ts";
import type { Shape } from "../../model/shape.ts";

const TOOLS_HEIGHT = 44;

/** Without and with ports. From one picture to the next, nodes that are written alike share their `attributes`. */
const cards = [new WeakMap<object, Card>(), new WeakMap<object, Card>()];

/** An edit measures only the cards that it changed. */
function keptCard(node: OutlineNode, ports: boolean): Card {
  const known = cards[Number(ports)];
  let card = known.get(node.attributes);
  if (card === undefined) {
    card = cardOf(node, ports);
    known.set(node.attributes, card);
  }
  return card;
}

/** A scene in which several nodes may be selected. `selected` is the one that the keys move from. */
export class EditScene extends Scene {
  chosen: ReadonlySet<number> = new Set();
  /** Counts how often `selected` has become another node. A node that only gets another number is the same. */
  turn = 0;
  protected override leastOpeningScale = 0.8;
  protected override card = keptCard;
  private isArrangedByUser = false;

  constructor(...owner: ConstructorParameters<typeof Scene>) {
    super(...owner);
    this.camera.head = TOOLS_HEIGHT;
  }

  override arrange(direction: Arrangement): void {
    this.isArrangedByUser = true;
    super.arrange(direction);
  }

  /** Panels leave the picture little width, so a tree that does not fit is shown as a list. */
  protected override frame(): void {
    if (!this.isArrangedByUser && !this.fitsLegibly()) {
      this.direction = "indented";
      this.rearrange();
    }
    super.frame();
  }

  override show(shape: Shape, renumber?: (uid: number) => number | undefined): void {
    if (renumber === undefined && !this.isArrangedByUser) this.direction = "right";
    const { selected } = this;
    if (renumber) this.keepingInSight(() => super.show(shape, renumber));
    else super.show(shape);
    if (renumber === undefined || (selected !== undefined && this.selected === undefined)) this.turn++;
    this.choose(
      [...this.chosen].flatMap((uid) => renumber?.(uid) ?? []),
      this.selected,
    );
  }

  /** The list of findings grows and shrinks as the user types, and the picture must hold still meanwhile. */
  override resize(width: number, height: number): void {
    const { camera, isFramed } = this;
    const { x, y, scale, showsAll } = camera;
    const mayRearrange = width !== camera.width;
    this.keepingInSight(() => {
      super.resize(width, height);
      if (isFramed) camera.place(showsAll || this.direction === "down" ? camera.x : x, y, scale);
    }, mayRearrange);
  }

  override select(uid: number | undefined): void {
    this.choose(uid === undefined ? [] : [uid]);
  }

  choose(uids: readonly number[], selected = uids.at(-1)): void {
    this.chosen = new Set(uids);
    if (selected !== this.selected) this.turn++;
    super.select(selected);
  }

  toggle(uid: number): void {
    this.choose(this.chosen.has(uid) ? [...this.chosen].filter((each) => each !== uid) : [...this.chosen, uid]);
  }

  /** Selects the siblings from the node that was selected first to this one. Of other parents' nodes, it adds this one. */
  extendTo(uid: number): void {
    const [first = uid] = this.chosen;
    const siblings = this.shape.childrenOf(this.shape.node(uid).parent);
    const [from, to] = [siblings.indexOf(first), siblings.indexOf(uid)];
    if (from < 0) this.choose([...this.chosen, uid]);
    else this.choose(from <= to ? siblings.slice(from, to + 1) : siblings.slice(to, from + 1).reverse());
    this.reveal(uid);
  }

  /** A tree that is wholly in sight stays so for as long as it can, while it grows or a panel opens. */
  private keepingInSight(change: () => void, mayRearrange = true): void {
    const wasInSight = this.isFramed && this.camera.showsAll;
    change();
    const mayBecomeList = mayRearrange && !this.isArrangedByUser && this.direction !== "indented";
    if (wasInSight && !this.camera.showsAll && (mayBecomeList || this.fitsLegibly())) this.frame();
  }
}
