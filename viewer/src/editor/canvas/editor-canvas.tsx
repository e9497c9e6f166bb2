import { useMemo } from "preact/hooks";
import type { Reference } from "../../../../src/language/language.ts";
import type { Box } from "../../../../src/observe/render/layout.ts";
import { Icon } from "../../chrome/icon.tsx";
import { type Area, LEGIBLE_SCALE } from "../../model/camera.ts";
import { useWatched } from "../../model/watched.ts";
import { Canvas, focusTree, uidAt } from "../../tree/canvas.tsx";
import { NodeCard } from "../../tree/node-card.tsx";
import type { Looks } from "../../tree/silhouette.tsx";
import { COMMANDS, isPossible, perform } from "../actions/commands.tsx";
import { onTreeKey } from "../actions/keyboard.ts";
import { openMenu } from "../dialogs/menu.tsx";
import type { Editing } from "../model/editor.ts";
import { TOP } from "../model/picture.ts";
import { drag } from "./drag.ts";

const styleOf = ({ x, y, width, height }: Area) => ({
  left: `${x}px`,
  top: `${y}px`,
  width: `${width}px`,
  height: `${height}px`,
});

function DropMark() {
  useWatched(drag);
  const drop = drag.now?.drop;
  return drop ? <div class={`drop ${drop.relation}`} style={styleOf(drop.area)} /> : null;
}

/** What follows the pointer in a drag. */
export function Carried() {
  useWatched(drag);
  if (drag.now === undefined) return null;
  const { label, x, y, drop } = drag.now;
  return (
    <div class="carried" style={{ translate: `${x + 12}px ${y + 14}px` }}>
      <b>{label}</b> {drop?.relation}
    </div>
  );
}

/** Stands where a child is missing. */
function Vacancy({ box, isDown }: { box: Box; isDown: boolean }) {
  const { x, y, width, height, node } = box;
  const [left, top] = isDown ? [x + width / 2, y + height + 22] : [x + width + 24, y + height / 2];
  return (
    <div
      class="node vacancy"
      data-uid={node.uid}
      title="Add a node"
      style={styleOf({ x: left - 11, y: top - 11, width: 22, height: 22 })}
    >
      <Icon sign="plus" />
    </div>
  );
}

/** The picture of the tree that is being edited. `uses` are those of the name that is traced. */
export function EditorCanvas({ editor, uses }: Editing & { uses: readonly Reference[] }) {
  const { scene, picture, answers, source } = editor;
  const problems = useMemo(() => {
    const worstLast = answers.findings.toSorted((a, b) => b.severity.localeCompare(a.severity));
    return new Map(worstLast.map(({ start, severity }) => [picture.uidAt(start), severity]));
  }, [picture, answers.findings]);
  const roles = useMemo(() => {
    const byNode = new Map<number | undefined, Set<string>>();
    for (const { path, start, role } of uses) {
      const uid = path === source?.path ? picture.uidAt(start) : undefined;
      byNode.set(uid, (byNode.get(uid) ?? new Set<string>()).add(role));
    }
    return byNode;
  }, [picture, uses]);
  const looks = useMemo(
    (): Looks => ({
      edge: () => "idle",
      mark: (uid) =>
        scene.chosen.has(uid)
          ? "selected"
          : problems.get(uid) === "error"
            ? "failure"
            : problems.has(uid)
              ? "halted"
              : undefined,
    }),
    [problems, scene.chosen],
  );

  function card(box: Box) {
    const { uid } = box.node;
    const role = roles.get(uid);
    const look = [uid === TOP && "top", picture.dormant.has(uid) && "dormant", role && "traced"]
      .filter(Boolean)
      .join(" ");
    const isMain = uid === TOP && picture.tree === source?.main;
    return [
      <NodeCard
        key={uid}
        box={box}
        isSelected={scene.chosen.has(uid)}
        isMatch={scene.matches.has(uid)}
        hidden={scene.folded.has(uid) ? picture.shape.descendantCount(uid) : 0}
        problem={problems.get(uid)}
        look={look}
        tag={role ? [...role].join(", ") : picture.switches.has(uid) ? "off" : isMain ? "main" : undefined}
      />,
      picture.element(uid).children.length === 0 && picture.hasRoom(uid) && (
        <Vacancy key={-uid} box={box} isDown={scene.direction === "down"} />
      ),
    ];
  }
  function onPress(event: PointerEvent): void {
    const uid = uidAt(scene, event);
    drag.hasMoved = false;
    if (event.button !== 0 || uid === undefined || uid === TOP) return;
    // When the picture is too small to read, a drag moves the picture, and not a node.
    if (scene.camera.scale < LEGIBLE_SCALE && !scene.chosen.has(uid)) return;
    event.preventDefault();
    focusTree();
    drag.begin(editor, event, { uid });
  }
  function onPick(uid: number | undefined, { shiftKey, ctrlKey, metaKey, target }: MouseEvent): void {
    if (drag.hasMoved) return;
    if (uid !== undefined && shiftKey) scene.extendTo(uid);
    else if (uid !== undefined && (ctrlKey || metaKey)) scene.toggle(uid);
    else scene.select(uid);
    if (uid === undefined) editor.set({ traced: undefined });
    if ((target as Element).closest(".vacancy")) perform(editor, COMMANDS.add);
  }
  function onContextMenu(event: MouseEvent): void {
    event.preventDefault();
    // From the keyboard, it is for the node that is selected.
    const isKey = event.button !== 2 && !event.ctrlKey;
    const uid = isKey ? scene.selected : uidAt(scene, event);
    if (uid === undefined || !scene.chosen.has(uid)) scene.select(uid);
    const box = isKey ? document.getElementById(`node-${uid}`)?.getBoundingClientRect() : undefined;
    openMenu(editor, box ? { x: box.left, y: box.bottom + 6 } : { x: event.x, y: event.y });
  }
  return (
    <Canvas
      scene={scene}
      looks={looks}
      label={picture.shape.outline.id || "Tree"}
      isMultiple
      card={card}
      onKeyDown={(event) => onTreeKey(editor, event)}
      onPick={onPick}
      onOpen={() => perform(editor, isPossible(editor, COMMANDS.enter) ? COMMANDS.enter : COMMANDS.form)}
      onPress={onPress}
      onContextMenu={onContextMenu}
    >
      <DropMark />
    </Canvas>
  );
}
