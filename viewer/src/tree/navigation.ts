import type { Scene } from "../model/scene.ts";

const MOVES = {
  right: { ArrowLeft: "parent", ArrowRight: "child", ArrowUp: "previous", ArrowDown: "next" },
  down: { ArrowUp: "parent", ArrowDown: "child", ArrowLeft: "previous", ArrowRight: "next" },
} as const;

/** The way through the tree that an arrow key stands for. */
export function moveOf({ direction }: Scene, key: string): "parent" | "child" | "previous" | "next" | undefined {
  return MOVES[direction === "down" ? direction : "right"][key as keyof (typeof MOVES)["right"]];
}

/** The sibling on that side or, at the end of a row, that of the nearest ancestor that has one. In a list, the next row. */
function beside(scene: Scene, uid: number, side: number): number | undefined {
  if (scene.direction === "indented") {
    const rows = [...scene.layout.boxes.keys()];
    return rows[rows.indexOf(uid) + side];
  }
  for (let box = scene.layout.boxes.get(uid); box?.parent !== undefined; box = box.parent) {
    const siblings = box.parent.children;
    const sibling = siblings[siblings.indexOf(box) + side];
    if (sibling !== undefined) return sibling.node.uid;
  }
  return undefined;
}

/** Serves the keys that move through the tree while it has the focus. */
export function navigate(scene: Scene, event: KeyboardEvent): void {
  const { key } = event;
  const box = scene.layout.boxes.get(scene.selected ?? 0);
  const move = moveOf(scene, key);
  if (event.altKey || event.metaKey || scene.layout.boxes.size === 0) return;
  if (key === "Escape") scene.select(undefined);
  else if (key === "Home" || (move !== undefined && box === undefined)) scene.goTo(1);
  else if (box === undefined) return;
  else if (key === " " || key === "Enter" || (move === "child" && scene.folded.has(box.node.uid))) {
    scene.toggleFold(box.node.uid);
  } else if (move === undefined) return;
  else {
    const near = move === "parent" ? box.parent : box.children[0];
    const isSideways = move === "next" || move === "previous";
    scene.goTo((isSideways ? beside(scene, box.node.uid, move === "next" ? 1 : -1) : near?.node.uid) ?? box.node.uid);
  }
  event.preventDefault();
}
