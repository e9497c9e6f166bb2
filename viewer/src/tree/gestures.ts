import type { Scene } from "../model/scene.ts";

/** A press that moves less than this is a click. */
export const DRAG_PIXELS = 4;
const ZOOM_PER_PIXEL = 0.002;
/** A pinch on a touchpad comes as a wheel with Ctrl, in small steps. */
const PINCH_GAIN = 5;
const LARGEST_STEP = 150;

/** Makes dragging pan the scene, and the wheel and a pinch zoom it. A drag ends in a click, which `hasDragged` tells. */
export function addGestures(element: HTMLElement, scene: Scene): { readonly hasDragged: boolean } {
  const state = { hasDragged: false };
  const { camera } = scene;
  const pointers = new Map<number, PointerEvent>();

  function zoom(factor: number, { clientX, clientY }: MouseEvent): void {
    const { left, top } = element.getBoundingClientRect();
    camera.zoomBy(factor, clientX - left, clientY - top);
  }

  element.addEventListener("pointerdown", (event) => {
    state.hasDragged = false;
    if (event.button < 2 && !event.defaultPrevented) pointers.set(event.pointerId, event);
  });
  for (const type of ["pointerup", "pointercancel", "pointerleave"] as const) {
    element.addEventListener(type, (event) => pointers.delete(event.pointerId));
  }
  element.addEventListener("pointermove", (event) => {
    const { pointerId } = event;
    const last = pointers.get(pointerId);
    if (last === undefined) return;
    const distance = (from: MouseEvent, to: MouseEvent) => Math.hypot(to.x - from.x, to.y - from.y);
    if (!element.hasPointerCapture(pointerId) && distance(last, event) < DRAG_PIXELS) return;
    state.hasDragged = true;
    element.setPointerCapture(pointerId);
    pointers.set(pointerId, event);
    scene.onLookElsewhere();
    const other = [...pointers.values()].find((each) => each.pointerId !== pointerId);
    if (other === undefined) camera.panBy(event.x - last.x, event.y - last.y);
    else zoom(distance(other, event) / Math.max(distance(other, last), 1), other);
  });
  element.addEventListener(
    "wheel",
    (event) => {
      const { deltaX, deltaY, shiftKey, ctrlKey } = event;
      event.preventDefault();
      // A list scrolls, as lists do.
      if (scene.direction === "indented" && !ctrlKey && !event.metaKey) {
        scene.onLookElsewhere();
        camera.panBy(shiftKey ? -(deltaX || deltaY) : -deltaX, shiftKey ? 0 : -deltaY);
      } else if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) {
        scene.onLookElsewhere();
        // With Shift, some systems report a wheel's turn as sideways.
        camera.panBy(shiftKey ? 0 : -deltaX, shiftKey ? -(deltaY || deltaX) : -deltaY);
      } else {
        const step = Math.min(Math.max(deltaY * (ctrlKey ? PINCH_GAIN : 1), -LARGEST_STEP), LARGEST_STEP);
        zoom(Math.exp(-step * ZOOM_PER_PIXEL), event);
      }
    },
    { passive: false },
  );
  return state;
}
