import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { type Box, edgeTo } from "../../../src/observe/render/layout.ts";
import { useSize } from "../chrome/use-size.ts";
import { type Area, LEGIBLE_SCALE } from "../model/camera.ts";
import { useWatched } from "../model/watched.ts";
import type { Page } from "../page.ts";
import { addGestures } from "./gestures.ts";
import { Minimap } from "./minimap.tsx";
import { navigate } from "./navigation.ts";
import { NodeCard } from "./node-card.tsx";
import { Silhouette } from "./silhouette.tsx";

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

function Edges({ session, scene, area }: Page & { area: Area }) {
  const { layout } = scene;
  const edges = useMemo(
    () =>
      [...layout.boxes.values()]
        .filter((box) => touches(area, box, box.parent))
        .map((box) => ({ uid: box.node.uid, path: edgeTo(box, layout.direction) })),
    [layout, area],
  );
  const paths = useMemo(() => {
    const looks = { idle: "", ticked: "", running: "" };
    for (const { uid, path } of edges) {
      const outcome = session.outcomeOf(uid);
      looks[outcome?.mark === "running" ? "running" : outcome?.isFresh ? "ticked" : "idle"] += path;
    }
    return Object.entries(looks);
  }, [edges, session.history, session.cursor]);
  return (
    <g class="edges">
      {paths.map(([look, path]) => (
        <path key={look} class={look} d={path} />
      ))}
    </g>
  );
}

function Cards({ session, scene, area }: Page & { area: Area }) {
  const { layout, selected } = scene;
  const { breakpoints, problems, held, trouble } = session.state;
  const boxes = useMemo(
    () =>
      [...layout.boxes.values()].filter(
        (box) => layout.boxes.size <= FEW_CARDS || touches(area, box) || box.node.uid === selected,
      ),
    [layout, area, selected],
  );
  const severities = useMemo(
    () => new Map(problems?.toReversed().flatMap(({ uids, severity }) => uids.map((uid) => [uid, severity] as const))),
    [problems],
  );
  return boxes.map((box) => {
    const { uid } = box.node;
    const outcome = session.outcomeOf(uid);
    return (
      <NodeCard
        key={uid}
        box={box}
        mark={outcome?.mark}
        isFresh={outcome?.isFresh === true}
        why={outcome?.event.halt?.message ?? outcome?.event.reason}
        isSelected={uid === selected}
        isMatch={scene.matches.has(uid)}
        hidden={scene.folded.has(uid) ? session.shape.descendantCount(uid) : 0}
        breakpoint={breakpoints?.find((point) => point.uid === uid)}
        held={held?.uid === uid && !session.isInPast ? held.position : undefined}
        problem={trouble?.uid === uid ? "error" : severities.get(uid)}
      />
    );
  });
}

/** The tree itself. Only what is near the screen is drawn, so its size hardly matters. */
export function TreeView(page: Page) {
  const { session, scene } = page;
  const { camera, layout, selected } = scene;
  const ref = useRef<HTMLDivElement>(null);
  const gestures = useRef<ReturnType<typeof addGestures>>(undefined);
  useWatched(camera);
  useSize(ref, (width, height) => scene.resize(width, height));
  useLayoutEffect(() => {
    gestures.current = addGestures(ref.current as HTMLElement, scene);
    ref.current?.focus();
  }, []);
  const isLegible = camera.scale >= LEGIBLE_SCALE;
  const near = widen(camera.area, isLegible ? OVERSCAN : OVERSCAN * 8);
  const area = useMemo(() => near, Object.values(near));

  /** From afar there are no cards to hit, so the layout is asked. */
  function uidAt({ target, x, y }: MouseEvent): number | undefined {
    if (isLegible) return Number((target as Element).closest<HTMLElement>(".node")?.dataset.uid) || undefined;
    const { left, top } = (ref.current as HTMLElement).getBoundingClientRect();
    const { scale } = camera;
    const size = (2 * AIM_PIXELS) / scale;
    const aim = {
      x: (x - left - camera.x - AIM_PIXELS) / scale,
      y: (y - top - camera.y - AIM_PIXELS) / scale,
      width: size,
      height: size,
    };
    return [...layout.boxes.values()].find((box) => touches(aim, box))?.node.uid;
  }
  function onClick(event: MouseEvent): void {
    const uid = uidAt(event);
    ref.current?.focus();
    if (uid === undefined || gestures.current?.hasDragged) return;
    if ((event.target as Element).matches(".fold")) scene.toggleFold(uid);
    else scene.select(uid);
  }
  function onDoubleClick(event: MouseEvent): void {
    const uid = uidAt(event);
    if (uid === undefined || (event.target as Element).matches(".fold")) return;
    if (isLegible) scene.toggleFold(uid);
    else scene.goTo(uid);
  }

  return (
    <>
      <div
        id="tree"
        ref={ref}
        role="tree"
        tabIndex={0}
        class={layout.direction}
        aria-label={session.name || "Tree"}
        aria-activedescendant={isLegible && selected !== undefined ? `node-${selected}` : undefined}
        onKeyDown={(event) => navigate(scene, event)}
        onClick={onClick}
        onDblClick={onDoubleClick}
      >
        <div class="world" style={{ transform: `translate(${Math.round(camera.x)}px, ${Math.round(camera.y)}px)` }}>
          <div style={{ transform: `scale(${camera.scale})` }}>
            <svg aria-hidden="true" style={isLegible ? undefined : { "--hair": `${0.7 / camera.scale}px` }}>
              {camera.scale > EDGE_SCALE && <Edges {...page} area={area} />}
              {!isLegible && <Silhouette {...page} least={3 / camera.scale} />}
            </svg>
            {isLegible && <Cards {...page} area={area} />}
          </div>
        </div>
      </div>
      {layout.boxes.size > 0 && <Minimap {...page} />}
    </>
  );
}
