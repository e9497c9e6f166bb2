// What reaches beyond one tree: other files, and edits that the server works out.

import type { Finding, Language } from "../../../../src/language/language.ts";
import type { EditedFile } from "../../../../src/viewer-link/editing/project-link.ts";
import { addTree, EditRefused, type FileEdit, newFileText } from "../../../../src/xml/edits/index.ts";
import type { XmlElement } from "../../../../src/xml/parse.ts";
import { Picker } from "../dialogs/picker.tsx";
import { Prompt } from "../dialogs/prompt.tsx";
import type { Editor } from "../model/editor.ts";
import { idOf, type Parsed, parsed, typeOffset } from "../model/parsed.ts";

const count = (number: number, thing: string) => `${number} ${thing}${number === 1 ? "" : "s"}`;

function checkUnchanged({ link }: Editor, before: ReadonlyMap<string, EditedFile>): void {
  if ([...before].some(([path, { text }]) => link.files.get(path)?.text !== text))
    throw new EditRefused("The text has just changed. Try again.");
}

/** Asks, and makes sure that the answer still fits the texts. */
async function ask<Question extends keyof Language>(
  editor: Editor,
  question: Question,
  ...about: Parameters<Language[Question]>
): Promise<ReturnType<Language[Question]>> {
  const { files } = editor.link;
  const answer = await editor.link.ask(question, ...about);
  checkUnchanged(editor, files);
  return answer;
}

/** Offsets that a dialog holds are good only while the text stays. */
function pathIfUnchanged(editor: Editor, source: Parsed | undefined): string {
  if (source === undefined || editor.source !== source)
    throw new EditRefused("The file has changed. Close this, and try again.");
  return source.path;
}

export function askForFile(editor: Editor, initial = ""): void {
  const onSubmit = (name: string) => createFile(editor, name);
  editor.set({
    dialog: (
      <Prompt
        editor={editor}
        title="New file"
        label="Its name, within the folder"
        verb="Create"
        initial={initial}
        onSubmit={onSubmit}
      />
    ),
  });
}

async function createFile(editor: Editor, name: string): Promise<void> {
  const { link } = editor;
  const path = (/\.\w+$/.test(name) ? name : `${name}.xml`).replaceAll("\\", "/").replace(/^\.\//, "");
  const words = path.replace(/^.*\/|\.\w+$/g, "").match(/[\p{L}\d]+/gu) ?? [];
  const id = words.map((word) => word[0].toUpperCase() + word.slice(1)).join("");
  await link.create(path, newFileText(/^\p{L}/u.test(id) ? id : "Main", link.facts?.target === "btcpp-3.8" ? 3 : 4));
  editor.open(path);
}

export function askForTree(editor: Editor, initial = "", onMade?: () => void): void {
  function onSubmit(id: string): void {
    editor.edit((root) => addTree(root, id));
    onMade?.();
  }
  editor.set({
    dialog: (
      <Prompt
        editor={editor}
        title={`New tree in ${editor.source?.path}`}
        label="Its ID"
        verb="Create"
        initial={initial}
        onSubmit={onSubmit}
      />
    ),
  });
}

/** Goes to the tree that a SubTree runs, or offers to make it. */
export async function enter(editor: Editor, node: XmlElement): Promise<void> {
  const { source, trail, picture } = editor;
  if (source === undefined || picture.tree === undefined) return;
  const [{ path }, from, within] = [source, idOf(picture.tree), node.offset - picture.tree.offset];
  const id = idOf(node) || node.tag;
  function keepTrail(): void {
    // Making the tree may have moved the node.
    const tree = parsed(editor.link.files.get(path) as EditedFile).trees.find((each) => idOf(each) === from);
    const selection = tree ? [tree.offset + within] : [];
    editor.set({ trail: [...trail, { path, tree: tree?.offset, selection, id: from }] });
  }
  const here = source.trees.find((tree) => idOf(tree) === id);
  const [place] = here
    ? [{ path: source.path, start: here.offset }]
    : await ask(editor, "definitions", source.path, typeOffset(node));
  const file = place && editor.link.files.get(place.path);
  if (place === undefined || (file && !parsed(file).trees.some((tree) => idOf(tree) === id)))
    return askForTree(editor, id, keepTrail);
  editor.open(place.path, place.start);
  keepTrail();
}

/** Goes back to the SubTree at that place of the trail. */
export function leave(editor: Editor, index = editor.trail.length - 1): void {
  const spot = editor.trail[index];
  editor.trail = editor.trail.slice(0, index);
  editor.redraw(spot);
}

function applyAndTell(editor: Editor, changes: readonly FileEdit[], done: string): void {
  editor.change(changes);
  editor.tell("plain", `${done} in ${count(changes.length, "file")}.`);
}

/** Renames whatever is named at `offset` of the shown file. */
export async function askToRename(editor: Editor, offset: number): Promise<void> {
  const { source } = editor;
  const mention = await ask(editor, "mentionAt", pathIfUnchanged(editor, source), offset);
  if (mention === undefined) throw new EditRefused("There is no key, tree, node type or port here to rename.");
  const kind = mention.kind === "type" ? "node type" : mention.kind;
  async function onSubmit(name: string): Promise<void> {
    if (name === mention?.name) return;
    const changes = await ask(editor, "rename", pathIfUnchanged(editor, source), offset, name);
    applyAndTell(editor, changes, `Renamed ${count(changes.flatMap(({ edits }) => edits).length, "place")}`);
  }
  editor.set({
    dialog: (
      <Prompt
        editor={editor}
        title={`Rename the ${kind} ${mention.name}`}
        label="Its new name, in the whole project"
        verb="Rename"
        initial={mention.name}
        onSubmit={onSubmit}
      />
    ),
  });
}

export function askToExtract(editor: Editor, { offset }: XmlElement): void {
  const { source } = editor;
  if (editor.scene.chosen.size > 1) throw new EditRefused("A tree has one node at its top. Wrap these nodes first.");
  async function onSubmit(id: string): Promise<void> {
    const { scene } = editor;
    const uid = scene.selected;
    editor.change(await ask(editor, "extract", pathIfUnchanged(editor, source), offset, id));
    scene.select(uid);
  }
  editor.set({
    dialog: (
      <Prompt
        editor={editor}
        title="Extract as a subtree"
        label="The new tree's ID"
        verb="Extract"
        initial=""
        onSubmit={onSubmit}
      />
    ),
  });
}

export async function inline(editor: Editor, { offset }: XmlElement): Promise<void> {
  const uid = editor.scene.selected;
  editor.change(await ask(editor, "inline", pathIfUnchanged(editor, editor.source), offset));
  editor.scene.select(uid);
}

export async function offerFixes(editor: Editor, findings: readonly Finding[]): Promise<void> {
  const { files } = editor.link;
  const path = pathIfUnchanged(editor, editor.source);
  const fixes = (await Promise.all(findings.map((finding) => ask(editor, "fixes", path, finding)))).flat();
  if (fixes.length === 0) return editor.tell("plain", "There is no automatic fix here.");
  const choices = fixes.map(({ title, changes }) => ({
    label: title,
    take() {
      checkUnchanged(editor, files);
      editor.change(changes);
    },
  }));
  editor.set({ dialog: <Picker editor={editor} title="Fixes" choices={choices} /> });
}

export function askWhichTree(editor: Editor): void {
  const choices = [...editor.link.files.values()].flatMap((file) =>
    parsed(file).trees.map((tree) => ({
      label: idOf(tree),
      detail: file.path,
      take: () => editor.open(file.path, tree.offset),
    })),
  );
  editor.set({ dialog: <Picker editor={editor} title="Go to a tree" choices={choices} /> });
}
