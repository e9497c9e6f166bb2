import type { NodeKind } from "../../../../src/xml/edits/index.ts";
import { Watched } from "../../model/watched.ts";
import { focusTree, pointOf } from "../../tree/canvas.tsx";
import { DRAG_PIXELS } from "../../tree/gestures.ts";
import { addNode, move, takesChildren } from "../actions/structure.ts";
import type { Editor } from "../model/editor.ts";
import { type Drop, dropAt } from "./drop.ts";

/** This near to the picture's edge, a drag pans it. */
const RIM = 36;
const PAN_PIXELS = 10;

/** A type from the palette, or a node of the picture, which takes the rest of the selection with it. */
export type Load = { readonly kind: NodeKind } | { readonly uid: number };

class Drag extends Watched {
  now: { readonly label: string; readonly x: number; readonly y: number; readonly drop: Drop | undefined } | undefined;
  /** The click that ends a drag is no click. */
  hasMoved = false;

  /** Follows a press. It becomes a drag once it moves, and Esc gives it up. */
  begin(editor: Editor, press: PointerEvent, load: Load): void {
    const { scene, picture } = editor;
    const ended = new AbortController();
    const { signal } = ended;
    let pointer = press;
    this.hasMoved = false;

    const track = (): void => {
      if (signal.aborted) return;
      if (editor.picture.tree !== picture.tree) {
        end();
        return;
      }
      const { x, y } = pointer;
      const { left, right, top, bottom } = (document.getElementById("tree") as HTMLElement).getBoundingClientRect();
      const isOver = x > left && x < right && y > top && y < bottom;
      const push = (at: number, from: number, to: number) =>
        PAN_PIXELS * (Number(at < from + RIM) - Number(at > to - RIM));
      // What comes from the palette crosses the left edge on its way in.
      if (isOver) scene.camera.panBy(push(x, "uid" in load ? left : -Infinity, right), push(y, top, bottom));
      const moving = "uid" in load ? scene.chosen : new Set<number>();
      const drop = isOver
        ? dropAt(editor, pointOf(scene, pointer), "kind" in load && takesChildren(load.kind), moving)
        : undefined;
      const label =
        "kind" in load ? load.kind.id : moving.size > 1 ? `${moving.size} nodes` : picture.shape.node(load.uid).name;
      this.now = { label, x, y, drop };
      this.changed();
    };
    const pan = (): void => {
      track();
      if (!signal.aborted) requestAnimationFrame(pan);
    };
    const end = (): void => {
      ended.abort();
      this.now = undefined;
      this.changed();
    };
    const follow = (event: PointerEvent): void => {
      pointer = event;
      if (this.hasMoved || Math.hypot(event.x - press.x, event.y - press.y) < DRAG_PIXELS) return;
      this.hasMoved = true;
      if ("uid" in load && !scene.chosen.has(load.uid)) scene.select(load.uid);
      pan();
    };
    const giveUp = (event: KeyboardEvent): void => {
      if (event.key !== "Escape") return;
      event.stopPropagation();
      end();
    };
    const release = (): void => {
      if (this.hasMoved) track();
      const drop = this.now?.drop;
      end();
      if (drop === undefined) return;
      const { uid, relation } = drop;
      focusTree();
      editor.attempt(() => {
        if ("kind" in load) addNode(editor, load.kind, uid, relation);
        else if (relation !== "around") move(editor, uid, relation);
      });
    };
    addEventListener("pointermove", follow, { signal });
    addEventListener("pointerup", release, { signal });
    addEventListener("pointercancel", end, { signal });
    addEventListener("keydown", giveUp, { signal, capture: true });
  }
}

/** A page has one pointer that drags. */
export const drag = new Drag();
