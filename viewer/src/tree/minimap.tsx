import { type Drawn, Silhouette } from "./silhouette.tsx";

const LONGEST_SIDE = 150;
const SHORTEST_SIDE = 56;

/** The whole tree in small, with a frame around what is on the screen. A press moves the frame. */
export function Minimap(drawn: Drawn) {
  const { layout, camera } = drawn.scene;
  const { x, y, width, height } = camera.area;
  if (camera.showsAll) return null;
  const scale = LONGEST_SIDE / Math.max(layout.width, layout.height);
  // A long thin tree is stretched, or it would be a line.
  const size = {
    width: Math.max(layout.width * scale, SHORTEST_SIDE),
    height: Math.max(layout.height * scale, SHORTEST_SIDE),
  };
  const [scaleX, scaleY] = [size.width / layout.width, size.height / layout.height];
  function moveTo(event: PointerEvent): void {
    if (event.buttons !== 1) return;
    const map = event.currentTarget as HTMLElement;
    const { left, top } = map.getBoundingClientRect();
    map.setPointerCapture(event.pointerId);
    drawn.scene.onLookElsewhere();
    camera.centerOn((event.x - left) / scaleX, (event.y - top) / scaleY);
  }
  const frame = `translate(${x * scaleX}px, ${y * scaleY}px)`;
  return (
    <div class="minimap">
      <div onPointerDown={moveTo} onPointerMove={moveTo}>
        <svg {...size} aria-hidden="true" viewBox={`0 0 ${layout.width} ${layout.height}`} preserveAspectRatio="none">
          <Silhouette {...drawn} least={1.5 / scale} most={2 * LONGEST_SIDE} />
        </svg>
        <span style={{ transform: frame, width: `${width * scaleX}px`, height: `${height * scaleY}px` }} />
      </div>
    </div>
  );
}
