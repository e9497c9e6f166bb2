import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { type Box, edgeTo } from "../../../src/observe/render/layout.ts";
import { useSize } from "../chrome/use-size.ts";
import { type Area, LEGIBLE_SCALE } from "../model/camera.ts";
import type { Scene } from "../model/scene.ts";
import { useWatched } from "../model/watched.ts";
import { addGestures } from "./gestures.ts";
import { Minimap } from "./minimap.tsx";
import { type Drawn, Silhouette } from "./silhouette.tsx";

/** Nodes are drawn this far around the screen, and the drawn part moves in steps of it, so most frames only shift it. */
const OVERSCAN = 400;
/** So few are all drawn, for screen readers and the browser's own search. */
const FEW_CARDS = 400;
/** Below this, edges would only blur the silhouette. */
const EDGE_SCALE = 0.03;

/** How far a click from afar may miss. */
const AIM_PIXELS = 2;

/** Whether a box, or the edge that leads to it, reaches into `area`. */
function touches(area: Area, box: Box, other = box): boolean {
  return (
    Math.min(box.x, other.x) < area.x + area.width &&
    Math.max(box.x + box.width, other.x + other.width) > area.x &&
    Math.min(box.y, other.y) < area.y + area.height &&
    Math.max(box.y + box.height, other.y + other.height) > area.y
  );
}

function widen({ x, y, width, height }: Area, step: number): Area {
  const start = (value: number) => (Math.floor(value / step) - 1) * step;
  const length = (value: number) => (Math.ceil(value / step) + 3) * step;
  return { x: start(x), y: start(y), width: length(width), height: length(height) };
}

/** The point of the layout that is under the pointer. */
export function pointOf({ camera, idPrefix }: Scene, { clientX, clientY }: MouseEvent): { x: number; y: number } {
  const { left, top } = (document.getElementById(`${idPrefix}tree`) as HTMLElement).getBoundingClientRect();
  return { x: (clientX - left - camera.x) / camera.scale, y: (clientY - top - camera.y) / camera.scale };
}

/** The node under the pointer. From afar there are no cards to hit, so the layout is asked. */
export function uidAt(scene: Scene, event: MouseEvent): number | undefined {
  const { scale } = scene.camera;
  if (scale >= LEGIBLE_SCALE)
    return Number((event.target as Element).closest<HTMLElement>(".node")?.dataset.uid) || undefined;
  const { x, y } = pointOf(scene, event);
  const reach = AIM_PIXELS / scale;
  const aim = { x: x - reach, y: y - reach, width: 2 * reach, height: 2 * reach };
  return [...scene.layout.boxes.values()].find((box) => touches(aim, box))?.node.uid;
}

export function focusTree(): void {
  document.getElementById("tree")?.focus();
}

function Edges({ scene: { layout }, looks, area }: Drawn & { area: Area }) {
  const edges = useMemo(
    () =>
      [...layout.boxes.values()]
        .filter((box) => touches(area, box, box.parent))
        .map((box) => ({ uid: box.node.uid, path: edgeTo(box, layout.direction) })),
    [layout, area],
  );
  const paths = useMemo(() => {
    const byLook = { idle: "", ticked: "", running: "" };
    for (const { uid, path } of edges) byLook[looks.edge(uid)] += path;
    return Object.entries(byLook);
  }, [edges, looks]);
  return (
    <g class="edges">
      {paths.map(([look, path]) => (
        <path key={look} class={look} d={path} />
      ))}
    </g>
  );
}

interface CanvasProps extends Drawn {
  readonly label: string;
  readonly isMultiple?: boolean;
  readonly card: (box: Box) => ComponentChildren;
  /** Drawn over the cards, in the layout's measures. */
  readonly children?: ComponentChildren;
  readonly onKeyDown: (event: KeyboardEvent) => void;
  /** A click that ends no drag, and is on no handle for folding. */
  readonly onPick: (uid: number | undefined, event: MouseEvent) => void;
  readonly onOpen: (uid: number) => void;
  /** It keeps the press from panning if it prevents the default. */
  readonly onPress?: (event: PointerEvent) => void;
  readonly onContextMenu?: (event: MouseEvent) => void;
}

/** A tree's picture. Only what is near the screen is drawn, so its size hardly matters. */
export function Canvas(props: CanvasProps) {
  const { scene, looks } = props;
  const { camera, layout, selected } = scene;
  const ref = useRef<HTMLDivElement>(null);
  const gestures = useRef<ReturnType<typeof addGestures>>(undefined);
  useWatched(camera);
  useSize(ref, (width, height) => scene.resize(width, height));
  useLayoutEffect(() => {
    gestures.current = addGestures(ref.current as HTMLElement, scene);
    if (scene.inFocus === scene) ref.current?.focus();
  }, []);
  const isLegible = camera.scale >= LEGIBLE_SCALE;
  const near = widen(camera.area, isLegible ? OVERSCAN : OVERSCAN * 8);
  const area = useMemo(() => near, Object.values(near));
  const boxes = useMemo(
    () =>
      [...layout.boxes.values()].filter(
        (box) => layout.boxes.size <= FEW_CARDS || touches(area, box) || box.node.uid === selected,
      ),
    [layout, area, selected],
  );

  function onClick(event: MouseEvent): void {
    const uid = uidAt(scene, event);
    ref.current?.focus();
    if (gestures.current?.hasDragged) return;
    if (uid !== undefined && (event.target as Element).matches(".fold")) scene.toggleFold(uid);
    else props.onPick(uid, event);
  }
  function onDoubleClick(event: MouseEvent): void {
    const uid = uidAt(scene, event);
    if (uid === undefined || (event.target as Element).matches(".fold")) return;
    if (isLegible) props.onOpen(uid);
    else scene.goTo(uid);
  }

  return (
    <>
      <div
        id={`${scene.idPrefix}tree`}
        ref={ref}
        role="tree"
        tabIndex={0}
        class={`tree-canvas ${layout.direction}`}
        aria-label={props.label}
        aria-multiselectable={props.isMultiple}
        aria-activedescendant={isLegible && selected !== undefined ? `${scene.idPrefix}node-${selected}` : undefined}
        onKeyDown={props.onKeyDown}
        onClick={onClick}
        onDblClick={onDoubleClick}
        onPointerDownCapture={props.onPress}
        onContextMenu={props.onContextMenu}
      >
        <div class="world" style={{ transform: `translate(${Math.round(camera.x)}px, ${Math.round(camera.y)}px)` }}>
          <div style={{ transform: `scale(${camera.scale})` }}>
            <svg aria-hidden="true" style={isLegible ? undefined : { "--hair": `${0.7 / camera.scale}px` }}>
              {camera.scale > EDGE_SCALE && <Edges scene={scene} looks={looks} area={area} />}
              {!isLegible && <Silhouette scene={scene} looks={looks} least={3 / camera.scale} />}
            </svg>
            {isLegible && boxes.map(props.card)}
            {props.children}
          </div>
        </div>
      </div>
      {layout.boxes.size > 0 && <Minimap scene={scene} looks={looks} />}
    </>
  );
}
