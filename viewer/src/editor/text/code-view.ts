import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { xml } from "@codemirror/lang-xml";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import type { Finding } from "../../../../src/language/language.ts";
import { editsBetween, type TextEdit } from "../../../../src/xml/edits/index.ts";
import { askToRename, offerFixes } from "../actions/project.tsx";
import { ignore } from "../model/answers.ts";
import type { Editor } from "../model/editor.ts";
import { endOfStartTag } from "../model/parsed.ts";
import { assistance } from "./assistance.ts";
import { LineEnds } from "./line-ends.ts";
import { theme } from "./theme.ts";

const CHOSEN = Decoration.line({ class: "cm-chosen" });
const MOST_MARKED = 500;

/** The shown file as text. It has no state of its own: typing goes to the editor, and `catchUp` brings all else. */
export class CodeView {
  readonly view: EditorView;
  private readonly editor: Editor;
  private readonly marks = new Compartment();
  private ends = new LineEnds("");
  private shown: {
    path?: string;
    findings?: readonly Finding[];
    chosen?: ReadonlySet<number>;
    pointedAt?: object;
    from?: number;
  } = {};

  /** In a shadow root CodeMirror adopts its style sheets, which the page's policy allows. */
  constructor(editor: Editor, root: ShadowRoot) {
    this.editor = editor;
    this.view = new EditorView({ parent: root, root });
  }

  catchUp(): void {
    const { view, shown } = this;
    const { source, answers, scene, picture, pointedAt } = this.editor;
    const text = source?.root.file.text ?? "";
    const isNewText = text !== this.ends.text;
    if (source?.path !== shown.path) {
      this.ends = new LineEnds(text);
      view.setState(EditorState.create({ doc: this.ends.plain, extensions: this.extensions(text) }));
    } else if (isNewText) {
      const before = this.ends.plain;
      this.ends = new LineEnds(text);
      const [{ start, end, text: insert } = { start: 0, end: 0, text: "" }] = editsBetween(before, this.ends.plain);
      const cursor = view.hasFocus && { selection: { anchor: start + insert.length }, scrollIntoView: true };
      view.dispatch({ changes: { from: start, to: end, insert }, annotations: Transaction.remote.of(true), ...cursor });
    }
    const { ends } = this;
    const { doc } = view.state;
    if (answers.findings !== shown.findings || isNewText) {
      const spans = answers.findings.slice(0, MOST_MARKED).map(({ start, end, severity, message }) => ({
        from: ends.positionOf(start),
        to: ends.positionOf(end),
        severity,
        message,
      }));
      view.dispatch(setDiagnostics(view.state, spans));
    }
    const element = picture.element(scene.selected ?? 1);
    const from = pointedAt !== shown.pointedAt ? pointedAt?.start : element?.offset;
    if (scene.chosen !== shown.chosen || source?.path !== shown.path || pointedAt !== shown.pointedAt) {
      const lines = [...scene.chosen].slice(0, MOST_MARKED).flatMap((uid) => {
        const node = picture.element(uid);
        const [first, last] = [node.offset, endOfStartTag(node)].map(
          (offset) => doc.lineAt(ends.positionOf(offset)).number,
        );
        return Array.from({ length: last - first + 1 }, (_, index) => CHOSEN.range(doc.line(first + index).from));
      });
      const anchor = ends.positionOf(from ?? 0);
      const isMoved = !view.hasFocus && from !== undefined && (from !== shown.from || source?.path !== shown.path);
      view.dispatch({
        effects: [
          this.marks.reconfigure(EditorView.decorations.of(Decoration.set(lines, true))),
          ...(isMoved ? [EditorView.scrollIntoView(doc.lineAt(anchor).from, { yMargin: 80 })] : []),
        ],
        selection: isMoved ? { anchor } : undefined,
        annotations: Transaction.remote.of(true),
      });
    }
    this.shown = {
      path: source?.path,
      findings: answers.findings,
      chosen: scene.chosen,
      pointedAt,
      from: element?.offset,
    };
  }

  private extensions(text: string): Extension {
    const { editor } = this;
    const atCursor = (act: (offset: number) => unknown) => () => {
      editor.attempt(() => act(this.ends.offsetOf(this.view.state.selection.main.head)));
      return true;
    };
    const findingsAt = (offset: number) =>
      editor.answers.findings.filter(({ start, end }) => start <= offset && offset <= end);
    return [
      lineNumbers(),
      // It would close a tag that the user is about to end with "/>", or that has its closing tag already.
      xml({ autoCloseTags: false }),
      bracketMatching(),
      indentOnInput(),
      indentUnit.of(/^(\t| +)(?=<)/m.exec(text)?.[1] ?? "  "),
      theme,
      assistance(editor, () => this.ends),
      this.marks.of([]),
      keymap.of([
        { key: "F2", run: atCursor((offset) => askToRename(editor, offset)) },
        { key: "Mod-.", run: atCursor((offset) => offerFixes(editor, findingsAt(offset))) },
        ...defaultKeymap,
        ...searchKeymap,
        indentWithTab,
      ]),
      EditorView.contentAttributes.of({ "aria-label": "XML" }),
      EditorView.updateListener.of((update) => this.hear(update)),
    ];
  }

  private hear({ changes, docChanged, selectionSet, state, transactions }: ViewUpdate): void {
    const { editor, ends } = this;
    const path = editor.source?.path;
    if (path === undefined || transactions.some((each) => each.annotation(Transaction.remote))) return;
    if (docChanged) {
      const edits: TextEdit[] = [];
      changes.iterChanges((from, to, _from, _to, inserted) => {
        const start = ends.offsetOf(from);
        edits.push({ start, end: ends.offsetOf(to), text: ends.spell(inserted.toString(), start) });
      });
      editor.change([{ path, edits }], { typedIn: `text of ${path}` });
      this.ends = new LineEnds(editor.source?.root.file.text ?? "");
    }
    if (docChanged || selectionSet) this.pointAt(path, this.ends.offsetOf(state.selection.main.head));
  }

  /** Selects the node that the cursor is in, and traces the key that it is on. */
  private async pointAt(path: string, offset: number): Promise<void> {
    const { editor } = this;
    const { from, text } = this.view.state.doc.lineAt(this.ends.positionOf(offset));
    const start = this.ends.offsetOf(from);
    // In the blanks at either end of a line, the cursor means the node of that line.
    editor.open(path, Math.max(Math.min(offset, start + text.trimEnd().length - 1), start + text.search(/\S|$/)));
    const { source } = editor;
    const mention = await editor.link.ask("mentionAt", path, offset).catch(ignore);
    if (editor.source === source)
      editor.set({ traced: mention?.kind === "key" ? { path, offset: mention.start } : undefined });
  }
}
