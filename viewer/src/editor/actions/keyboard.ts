import { focusTree } from "../../tree/canvas.tsx";
import { moveOf, navigate } from "../../tree/navigation.ts";
import type { Editor } from "../model/editor.ts";
import { TOP } from "../model/picture.ts";
import { askForNode, COMMANDS, commandFor, isPossible, isUndoOrRedo, perform } from "./commands.tsx";
import { chordOf } from "./keys.ts";
import { copy, paste } from "./structure.ts";

/** The arrow that has each meaning while the tree is laid out to the right, which is how commands name them. */
const ARROWS = { previous: "ArrowUp", next: "ArrowDown", parent: "ArrowLeft", child: "ArrowRight" };

/** Serves the keys of the picture. */
export function onTreeKey(editor: Editor, event: KeyboardEvent): void {
  const { scene } = editor;
  const move = moveOf(scene, event.key);
  const chord = chordOf(event, move && ARROWS[move]);
  const { selected } = scene;
  const siblings = selected === undefined ? [] : scene.shape.childrenOf(scene.shape.node(selected).parent);
  const command =
    commandFor(chord) ??
    (chord === ARROWS.child && isPossible(editor, COMMANDS.enter) ? COMMANDS.enter : undefined) ??
    (chord === ARROWS.parent && selected === TOP ? COMMANDS.back : undefined);
  if (command?.isGlobal) return;
  if (command) perform(editor, command);
  else if (/^(Shift\+)?\p{L}$/u.test(chord)) askForNode(editor, undefined, event.key);
  else if (event.shiftKey && selected !== undefined && (move === "next" || move === "previous")) {
    scene.extendTo(siblings[siblings.indexOf(selected) + (move === "next" ? 1 : -1)] ?? selected);
  } else if (chord === "Escape" && (editor.notice || editor.traced))
    editor.set({ notice: undefined, traced: undefined });
  else {
    navigate(scene, event);
    return;
  }
  event.preventDefault();
}

/** Serves the keys that work everywhere. Under a dialog they do nothing: F5 must not reload the page there. */
export function onPageKey(editor: Editor, event: KeyboardEvent): void {
  if (event.defaultPrevented) return;
  const command = commandFor(chordOf(event));
  // The browser's own undo serves searches and dialogs, whose text is not the file's.
  const hasOwnUndo = event.composedPath()[0] instanceof HTMLInputElement;
  if (command?.isGlobal && !(hasOwnUndo && isUndoOrRedo(command))) {
    event.preventDefault();
    if (!editor.dialog) perform(editor, command);
  } else if (event.key === "Escape" && !editor.dialog && !event.isComposing) {
    if (editor.trial) editor.set({ trial: undefined });
    focusTree();
  }
}

/** Cutting, copying and pasting in the picture. */
export function serveClipboard(editor: Editor): void {
  for (const type of ["cut", "copy", "paste"] as const) {
    document.addEventListener(type, (event) => {
      const { clipboardData } = event;
      if (!document.activeElement?.closest("#tree") || clipboardData === null || !editor.picture.tree) return;
      event.preventDefault();
      editor.attempt(() => {
        if (type === "paste") return paste(editor, clipboardData.getData("text/plain"));
        const xml = copy(editor);
        if (xml !== undefined) clipboardData.setData("text/plain", xml);
        if (type === "cut") perform(editor, COMMANDS.delete);
      });
    });
  }
}
