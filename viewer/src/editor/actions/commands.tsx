import { deleteNodes, deleteTree, setMainTree, unwrapNode } from "../../../../src/xml/edits/index.ts";
import type { XmlElement } from "../../../../src/xml/parse.ts";
import type { Sign } from "../../chrome/icon.tsx";
import { toggleTheme } from "../../chrome/theme.ts";
import { focusTree } from "../../tree/canvas.tsx";
import { AddNode } from "../dialogs/add-node.tsx";
import { showConflict } from "../dialogs/conflict.tsx";
import { Picker } from "../dialogs/picker.tsx";
import { TypeForm } from "../dialogs/type-form.tsx";
import type { Editor } from "../model/editor.ts";
import { idOf, typeOffset } from "../model/parsed.ts";
import { isForeign, TOP } from "../model/picture.ts";
import { focusField, focusNextPane, panes } from "../panels/panes.ts";
import { keyLabel } from "./keys.ts";
import {
  askForFile,
  askForTree,
  askToExtract,
  askToRename,
  askWhichTree,
  enter,
  inline,
  leave,
  offerFixes,
} from "./project.tsx";
import { copy, duplicate, nudge, paste, type Relation, toggleOff } from "./structure.ts";

/** Something that the user can ask for: by its keys, from a menu, or by its name. */
export interface Command {
  readonly label: string;
  readonly sign?: Sign;
  /** `Mod` is Ctrl, or ⌘ on a Mac. */
  readonly keys?: readonly string[];
  /** Its keys work in text fields and panels too, and not only in the picture. */
  readonly isGlobal?: boolean;
  readonly can?: (editor: Editor) => unknown;
  readonly run: (editor: Editor) => unknown;
}

const hasFile = ({ source }: Editor) => source;
const hasTree = ({ picture }: Editor) => picture.tree;
const hasNodes = ({ scene: { chosen } }: Editor) => chosen.size > (chosen.has(TOP) ? 1 : 0);
const hasOneNode = (editor: Editor) => editor.scene.chosen.size === 1 && hasNodes(editor);
const current = ({ picture, scene }: Editor) => picture.element(scene.selected ?? TOP);
const isSubtree = (editor: Editor) =>
  hasOneNode(editor) && editor.picture.shape.node(editor.scene.selected as number).category === "SubTree";
const treeOf = ({ picture }: Editor) => picture.tree as XmlElement;

export function askForNode(editor: Editor, relation?: Relation, typed = ""): void {
  if (hasTree(editor)) editor.set({ dialog: <AddNode editor={editor} relation={relation} typed={typed} /> });
}

function remove(editor: Editor): void {
  editor.edit((root) => deleteNodes(root, editor.nodes));
}

/** A file with a conflict cannot be saved until the user has chosen. */
async function save(editor: Editor): Promise<void> {
  await editor.link.save();
  const stuck = [...editor.link.files.values()].find(({ conflict }) => conflict);
  if (stuck && !editor.dialog) showConflict(editor, stuck.path);
}

/** A type that the project does not own keeps its name, so there it is the node that gets one. */
function rename(editor: Editor): unknown {
  const element = current(editor);
  const isFixed = element !== editor.picture.tree && isForeign(editor.answers.types.of(element));
  return isFixed ? focusField("name") : askToRename(editor, typeOffset(element));
}

function toggleTrial(editor: Editor, kind: "run" | "verify"): void {
  const trial = { kind, path: editor.source?.path ?? "", tree: idOf(treeOf(editor)) };
  editor.set({ trial: editor.trial?.kind === kind ? undefined : trial });
}

function goToFinding(editor: Editor, step: 1 | -1): void {
  const { answers, source, scene, picture } = editor;
  const findings = answers.findings.toSorted((a, b) => (a.start - b.start) * step);
  const from = scene.selected === undefined ? -step * Infinity : current(editor).offset;
  const isElsewhere = (start: number) =>
    ![undefined, scene.selected].includes(picture.uidAt(start)) ||
    source?.trees.some((tree) => tree !== picture.tree && tree.offset <= start && start < tree.end);
  const next = findings.find(({ start }) => (start - from) * step > 0 && isElsewhere(start)) ?? findings[0];
  editor.open(source?.path ?? "", next.start);
  focusTree();
}

function findingsHere({ answers, picture, scene }: Editor) {
  return answers.findings.filter(({ start }) => picture.uidAt(start) === scene.selected);
}

function listCommands(editor: Editor): void {
  const choices = Object.values<Command>(COMMANDS)
    .filter((command) => command.run !== listCommands && isPossible(editor, command))
    .map((command) => ({ label: command.label, keys: keyLabel(command.keys), take: () => command.run(editor) }));
  editor.set({ dialog: <Picker editor={editor} title="Commands" choices={choices} /> });
}

/** Keeps the names, and gives each command the full type. */
const named = <Name extends string>(commands: Record<Name, Command>) => commands;

export const COMMANDS = named({
  add: { label: "Add a node", sign: "plus", keys: ["Insert"], can: hasTree, run: (editor) => askForNode(editor) },
  wrap: { label: "Wrap", sign: "wrap", keys: ["Mod+G"], can: hasNodes, run: (editor) => askForNode(editor, "around") },
  unwrap: {
    label: "Unwrap",
    keys: ["Mod+Shift+G"],
    can: (editor) => hasOneNode(editor) && current(editor).children.length > 0,
    run: (editor) => editor.edit((root) => unwrapNode(root, current(editor))),
  },
  retype: {
    label: "Change the type",
    sign: "repeat",
    keys: ["F4"],
    can: hasOneNode,
    run: (editor) => askForNode(editor, "instead"),
  },
  duplicate: {
    label: "Duplicate",
    sign: "duplicate",
    keys: ["Mod+D"],
    can: hasNodes,
    run: duplicate,
  },
  switch: { label: "Switch off or on", sign: "power", keys: ["Mod+/"], can: hasNodes, run: toggleOff },
  delete: { label: "Delete", sign: "trash", keys: ["Delete", "Backspace"], can: hasNodes, run: remove },
  // The keys of these three are the browser's, which then needs no permission.
  cut: {
    label: "Cut",
    can: hasNodes,
    async run(editor) {
      await navigator.clipboard.writeText(copy(editor) ?? "");
      remove(editor);
    },
  },
  copy: { label: "Copy as XML", can: hasNodes, run: (editor) => navigator.clipboard.writeText(copy(editor) ?? "") },
  paste: { label: "Paste", can: hasTree, run: async (editor) => paste(editor, await navigator.clipboard.readText()) },
  earlier: { label: "Move earlier", keys: ["Alt+ArrowUp"], can: hasNodes, run: (editor) => nudge(editor, "previous") },
  later: { label: "Move later", keys: ["Alt+ArrowDown"], can: hasNodes, run: (editor) => nudge(editor, "next") },
  outward: {
    label: "Move out of the parent",
    keys: ["Alt+ArrowLeft"],
    can: hasNodes,
    run: (editor) => nudge(editor, "parent"),
  },
  inward: {
    label: "Move into the node before",
    keys: ["Alt+ArrowRight"],
    can: hasNodes,
    run: (editor) => nudge(editor, "child"),
  },
  siblings: {
    label: "Select all siblings",
    keys: ["Mod+A"],
    can: hasNodes,
    run: ({ scene }) => scene.choose(scene.shape.childrenOf(scene.shape.node(scene.selected ?? TOP).parent)),
  },
  form: {
    label: "Edit the ports",
    keys: ["Enter"],
    can: hasTree,
    run: () => focusField(),
  },
  extract: {
    label: "Extract as a subtree",
    sign: "extract",
    keys: ["Mod+E"],
    can: hasNodes,
    run: (editor) => askToExtract(editor, current(editor)),
  },
  inline: {
    label: "Inline the subtree",
    keys: ["Mod+I"],
    can: isSubtree,
    run: (editor) => inline(editor, current(editor)),
  },
  enter: {
    label: "Go into the subtree",
    keys: ["Mod+Enter"],
    can: isSubtree,
    run: (editor) => enter(editor, current(editor)),
  },
  back: {
    label: "Go back",
    sign: "back",
    keys: ["Mod+Shift+Enter"],
    can: ({ trail }) => trail.length,
    run: (editor) => leave(editor),
  },
  rename: {
    label: "Rename",
    sign: "edit",
    keys: ["F2"],
    can: hasTree,
    run: rename,
  },
  fix: {
    label: "Fix",
    keys: ["Mod+."],
    can: (editor) => findingsHere(editor).length,
    run: (editor) => offerFixes(editor, findingsHere(editor)),
  },
  nextFinding: {
    label: "Next finding",
    keys: ["F8"],
    isGlobal: true,
    can: ({ answers }) => answers.findings.length,
    run: (editor) => goToFinding(editor, 1),
  },
  previousFinding: {
    label: "Previous finding",
    keys: ["Shift+F8"],
    isGlobal: true,
    can: ({ answers }) => answers.findings.length,
    run: (editor) => goToFinding(editor, -1),
  },
  declare: {
    label: "Declare a node type",
    sign: "plus",
    can: hasFile,
    run: (editor) => editor.set({ dialog: <TypeForm editor={editor} /> }),
  },
  newTree: { label: "New tree", sign: "plus", can: hasFile, run: (editor) => askForTree(editor) },
  newFile: { label: "New file", sign: "file", run: (editor) => askForFile(editor) },
  main: {
    label: "Make this the main tree",
    can: ({ picture, source }) => picture.tree && picture.tree !== source?.main,
    run: (editor) => editor.edit((root) => setMainTree(root, idOf(treeOf(editor)))),
  },
  deleteTree: {
    label: "Delete this tree",
    sign: "trash",
    can: hasTree,
    run: (editor) => editor.edit((root) => deleteTree(root, treeOf(editor))),
  },
  goTo: { label: "Go to a tree", keys: ["Mod+P"], isGlobal: true, run: askWhichTree },
  search: {
    label: "Search this tree",
    keys: ["/", "Mod+F"],
    can: hasTree,
    run: () => document.getElementById("search")?.focus(),
  },
  undo: {
    label: "Undo",
    sign: "undo",
    keys: ["Mod+Z"],
    isGlobal: true,
    can: ({ history }) => history.past.length,
    run: (editor) => editor.travel("back"),
  },
  redo: {
    label: "Redo",
    sign: "redo",
    keys: ["Mod+Shift+Z", "Mod+Y"],
    isGlobal: true,
    can: ({ history }) => history.future.length,
    run: (editor) => editor.travel("on"),
  },
  save: {
    label: "Save",
    keys: ["Mod+S"],
    isGlobal: true,
    can: ({ link }) => [...link.files.values()].some(({ isUnsaved }) => isUnsaved),
    run: save,
  },
  revert: {
    label: "Discard this file's unsaved changes",
    can: ({ file }) => file?.isUnsaved,
    run: ({ link, source }) => link.resolve(source?.path ?? "", "disk"),
  },
  run: {
    label: "Run",
    sign: "running",
    keys: ["F5"],
    isGlobal: true,
    can: hasTree,
    run: (editor) => toggleTrial(editor, "run"),
  },
  verify: {
    label: "Verify",
    sign: "shield",
    keys: ["F7"],
    isGlobal: true,
    can: hasTree,
    run: (editor) => toggleTrial(editor, "verify"),
  },
  xml: { label: "XML", sign: "code", keys: ["Mod+\\"], isGlobal: true, run: () => panes.toggle("xml") },
  sidebar: {
    label: "Files and palette",
    sign: "sidebar",
    keys: ["Mod+B"],
    isGlobal: true,
    run: () => panes.toggle("sidebar"),
  },
  nextPane: { label: "Next panel", keys: ["F6"], isGlobal: true, run: () => focusNextPane(1) },
  previousPane: { label: "Previous panel", keys: ["Shift+F6"], isGlobal: true, run: () => focusNextPane(-1) },
  zoomIn: { label: "Zoom in", keys: ["+", "="], run: ({ scene }) => scene.camera.zoomStep(1) },
  zoomOut: { label: "Zoom out", keys: ["-"], run: ({ scene }) => scene.camera.zoomStep(-1) },
  fit: { label: "Show the whole tree", keys: ["0"], run: ({ scene }) => scene.fit() },
  theme: { label: "Light or dark", sign: "theme", run: toggleTheme },
  list: { label: "All commands and keys", sign: "keys", keys: ["Mod+K", "F1"], isGlobal: true, run: listCommands },
});

export const commandFor = (chord: string): Command | undefined =>
  Object.values(COMMANDS).find(({ keys }) => keys?.includes(chord));

export const isUndoOrRedo = (command: Command): boolean => command === COMMANDS.undo || command === COMMANDS.redo;

export function isPossible(editor: Editor, { can }: Command): boolean {
  return can === undefined || Boolean(can(editor));
}

export function perform(editor: Editor, command: Command): void {
  if (isPossible(editor, command)) editor.attempt(() => command.run(editor));
}
