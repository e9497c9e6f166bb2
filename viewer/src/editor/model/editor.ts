import type { ComponentChild } from "preact";
import { messageOf } from "../../../../src/model/text.ts";
import type { Span } from "../../../../src/model/text-edit.ts";
import { connectProject } from "../../../../src/viewer-link/editing/connect.ts";
import type { EditedFile, ProjectLink } from "../../../../src/viewer-link/editing/project-link.ts";
import {
  type Edited,
  EditRefused,
  type FileEdit,
  invertEdits,
  offsetAfter,
  type TextEdit,
} from "../../../../src/xml/edits/index.ts";
import type { XmlElement } from "../../../../src/xml/parse.ts";
import { Watched } from "../../model/watched.ts";
import { Answers } from "./answers.ts";
import { EditScene } from "./edit-scene.ts";
import { idOf, type Parsed, parsed, treeAt } from "./parsed.ts";
import { Picture, TOP, type Types } from "./picture.ts";
import { pathsOf, type Spot, UndoHistory } from "./undo.ts";

export interface Notice {
  readonly tone: "plain" | "bad";
  readonly message: string;
}

/** The props of most of the editor's parts. */
export interface Editing {
  readonly editor: Editor;
}

/** Which tree is being edited, and the one way in which its text changes. All else on the page is made from that text. */
export class Editor extends Watched {
  readonly link: ProjectLink;
  readonly scene = new EditScene(this);
  readonly history = new UndoHistory();
  readonly answers: Answers;
  source: Parsed | undefined;
  picture: Picture;
  /** The SubTree nodes through which the user came to this tree. */
  trail: (Spot & { readonly id: string })[] = [];
  /** Where a name stands whose uses are shown. */
  traced: { readonly path: string; readonly offset: number } | undefined;
  /** The part of the text that the user has last asked to see. */
  pointedAt: Span | undefined;
  notice: Notice | undefined;
  dialog: ComponentChild;
  /** Covers the editor while a tree is run or verified. */
  trial: { readonly kind: "run" | "verify"; readonly path: string; readonly tree: string } | undefined;
  private types: Types;
  /** A dialog whose node or tree was taken away while it was open. */
  private orphan: ComponentChild;
  /** What has been done to the shown file since its picture was made. */
  private edits: (readonly TextEdit[])[] = [];

  constructor() {
    super();
    this.link = connectProject(location.href, {
      onChange: () => this.catchUp(),
      onOutsideEdit: (change, before) => this.takeIn(change, before),
    });
    this.answers = new Answers(this.link, () => this.redraw());
    this.types = this.answers.types;
    this.picture = new Picture(undefined, this.types);
  }

  /** At once, or keys that are typed before the next frame would miss the field that is to get them. */
  override changed(): void {
    for (const listener of this.listeners) listener();
  }

  get file(): EditedFile | undefined {
    return this.source && this.link.files.get(this.source.path);
  }

  /** The selected nodes, in the file's order. */
  get nodes(): XmlElement[] {
    const uids = [...this.scene.chosen].filter((uid) => uid !== TOP).sort((a, b) => a - b);
    return uids.map((uid) => this.picture.element(uid));
  }

  get spot(): Spot | undefined {
    const { source, picture } = this;
    const selection = [...this.scene.chosen].map((uid) => picture.element(uid).offset);
    return source && { path: source.path, tree: picture.tree?.offset, selection };
  }

  /** Shows a file: the tree that holds `offset` and the node there, or else its main tree. */
  open(path: string, offset?: number): void {
    const file = this.link.files.get(path);
    if (file === undefined)
      throw new EditRefused(`${path} is not a tree file of this folder, so it cannot be edited here.`);
    const tree = treeAt(parsed(file), offset);
    if (path !== this.source?.path || (tree && tree !== this.picture.tree)) {
      this.trail = [];
      this.notice = undefined;
    }
    this.redraw({ path, tree: tree?.offset, selection: [] });
    const uid = offset === undefined ? undefined : this.picture.uidAt(offset);
    if (uid !== undefined) this.scene.goTo(uid);
  }

  /** Changes texts, as one step of undo. `typedIn` names the field, if the change is a keystroke. */
  change(changes: readonly FileEdit[], { typedIn, selection }: { typedIn?: string; selection?: number[] } = {}): void {
    const real = changes.filter(({ edits }) => edits.length > 0);
    const { spot } = this;
    const step = real.length > 0 && this.history.record({ changes: [this.apply(real)], to: spot }, typedIn);
    this.notice = undefined;
    this.redraw(spot && selection && { path: spot.path, selection });
    if (step) step.from = this.spot;
  }

  /** Makes a structural edit, of the shown file unless another `source` is given, and selects what comes of it. */
  edit(
    operation: (root: XmlElement) => Edited,
    { typedIn, source = this.source }: { typedIn?: string; source?: Parsed } = {},
  ): void {
    const { path, root, problem } = source as Parsed;
    if (problem) throw new EditRefused(`Fix the XML first, at ${path}:${problem.line}. ${problem.message}`);
    const { edits, selected } = operation(root);
    this.change([{ path, edits }], { typedIn, selection: typedIn === undefined ? selected : undefined });
  }

  /** Makes the edits of `work` one step of undo. If it throws, none of them stays. */
  together(work: () => void): void {
    const { past, future } = this.history;
    const { length } = past;
    try {
      work();
    } catch (error) {
      while (past.length > length) {
        this.travel("back");
        future.pop();
      }
      throw error;
    }
    this.history.joinFrom(length);
  }

  travel(way: "back" | "on"): void {
    this.history.travel(way, (step) => {
      const { to, from, isOutside } = step;
      const changes = step.changes.toReversed().map((each) => this.apply(each));
      const paths = [...new Set(pathsOf(step))];
      const where = paths.length > 3 ? `${paths.length} files` : paths.join(", ");
      const message = `${way === "back" ? "Undid" : "Redid"} a change in ${where}${isOutside ? " that came from the disk or another page" : ""}.`;
      this.notice = isOutside || paths.some((path) => path !== to?.path) ? { tone: "plain", message } : undefined;
      this.redraw(to);
      return { changes, to: from, from: to, isOutside };
    });
  }

  /** What carries out the open dialog's work, unless that would now fall on another node. */
  guarded(action: () => unknown): () => unknown {
    if (this.dialog !== this.orphan) return action;
    return () => {
      throw new EditRefused("The file has changed, and what you had selected is gone. Select a node, and try again.");
    };
  }

  /** Does what the user asked for, and tells them if it cannot be done. */
  async attempt(action: () => unknown): Promise<void> {
    try {
      await action();
    } catch (error) {
      this.tell("bad", messageOf(error));
    }
  }

  tell(tone: Notice["tone"], message: string): void {
    this.set({ notice: { tone, message } });
  }

  set(state: Partial<Pick<Editor, "notice" | "dialog" | "trial" | "traced" | "trail" | "pointedAt">>): void {
    Object.assign(this, state);
    this.changed();
  }

  /** Makes the picture again if its text or its types have changed, and goes to `wanted`. */
  redraw(wanted?: Spot): void {
    const { scene, picture: earlier, source: before, edits } = this;
    const file = this.link.files.get(wanted?.path ?? before?.path ?? "");
    const source = file && parsed(file);
    const isSameFile = source?.path === before?.path;
    const moved = (offset: number | undefined) =>
      edits.reduce((at, each) => (at === undefined ? at : offsetAfter(at, each)), isSameFile ? offset : undefined);
    const same =
      treeAt(source, moved(earlier.tree?.offset)) ??
      source?.trees.find((tree) => isSameFile && earlier.tree && idOf(tree) === idOf(earlier.tree));
    const tree = treeAt(source, wanted?.tree ?? wanted?.selection[0]) ?? same ?? source?.main ?? source?.trees[0];
    this.edits = [];
    this.source = source;
    this.answers.turnTo(source?.path);
    if (tree !== earlier.tree || this.types !== this.answers.types) {
      this.types = this.answers.types;
      const picture = new Picture(tree, this.types, earlier);
      this.picture = picture;
      const renumber = (uid: number) => picture.uidStartingAt(moved(earlier.element(uid).offset));
      scene.show(picture.shape, tree !== undefined && tree === same ? renumber : undefined);
    }
    const uids = wanted?.selection.flatMap((offset) => this.picture.uidStartingAt(offset) ?? []) ?? [];
    if (uids.length > 0) {
      scene.choose(uids);
      scene.reveal(uids[uids.length - 1]);
    }
    this.changed();
  }

  /** Returns the edits that take these back. */
  private apply(changes: readonly FileEdit[]): FileEdit[] {
    const { link } = this;
    const inverse = changes.map(({ path, edits }) => {
      const file = link.files.get(path);
      if (file === undefined) throw new EditRefused(`That would change ${path}, which is not in this folder.`);
      return { path, edits: invertEdits(file.text, edits) };
    });
    for (const change of changes) this.follow(change);
    link.change(changes);
    return inverse;
  }

  /** Moves each stored offset in a file, so that it still points at the same words. */
  private follow({ path, edits }: FileEdit): void {
    if (path === this.source?.path) {
      this.edits.push(edits);
      this.answers.shift(edits);
    }
    const moved = (offset: number) => offsetAfter(offset, edits) ?? [];
    this.trail = this.trail.map((spot) =>
      spot.path === path
        ? { ...spot, tree: offsetAfter(spot.tree ?? 0, edits), selection: spot.selection.flatMap(moved) }
        : spot,
    );
    const offset = this.traced?.path === path ? offsetAfter(this.traced.offset, edits) : this.traced?.offset;
    this.traced = offset === undefined ? undefined : this.traced && { ...this.traced, offset };
  }

  /** Undo passes over a file that the user has neither changed nor in sight, or a save would quietly revert it. */
  private takeIn({ path, edits }: FileEdit, before: string): void {
    if (path === this.source?.path || this.history.touches(path)) {
      const spot = { path, tree: edits[0].start, selection: [] };
      const changes = [[{ path, edits: invertEdits(before, edits) }]];
      this.history.record({ changes, to: spot, from: spot, isOutside: true }, `outside of ${path}`);
      this.notice = undefined;
    }
    this.follow({ path, edits });
  }

  private catchUp(): void {
    // A change of ours is drawn by its maker, once all its parts are made.
    queueMicrotask(() => {
      this.history.forgetMissing((path) => this.link.files.has(path));
      const { turn, shape } = this.scene;
      this.redraw();
      if (this.scene.turn !== turn && shape.outline.nodes.length > 0) this.orphan = this.dialog;
    });
    this.answers.refresh();
  }
}
