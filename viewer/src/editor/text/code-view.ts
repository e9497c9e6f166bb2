import { acceptCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { xml } from "@codemirror/lang-xml";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, Transaction, type TransactionSpec } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import type { Finding } from "../../../../src/language/language.ts";
import { differences } from "../../../../src/viewer-link/editing/line-diff.ts";
import { editsBetween, type TextEdit } from "../../../../src/xml/edits/index.ts";
import { attributesEnd } from "../../../../src/xml/edits/tokens.ts";
import { askToRename, offerFixes } from "../actions/project.tsx";
import { ignore } from "../model/answers.ts";
import type { Editor } from "../model/editor.ts";
import { TOP } from "../model/picture.ts";
import { assistance } from "./assistance.ts";
import { choose, chosenLines } from "./chosen-lines.ts";
import { LineEnds } from "./line-ends.ts";
import { theme } from "./theme.ts";

const MARGIN = 80;
const MOST_MARKED = 500;

/** The shown file as text. It has no state of its own: typing goes to the editor, and `catchUp` brings all else. */
export class CodeView {
  readonly view: EditorView;
  private readonly editor: Editor;
  private ends = new LineEnds("");
  private shown: {
    path?: string;
    findings?: readonly Finding[];
    chosen?: ReadonlySet<number>;
    pointedAt?: object;
    node?: number;
    travels?: number;
  } = {};

  /** In a shadow root CodeMirror adopts its style sheets, which the page's policy allows. */
  constructor(editor: Editor, root: ShadowRoot) {
    this.editor = editor;
    this.view = new EditorView({ parent: root, root });
  }

  catchUp(): void {
    const { view, shown } = this;
    const { source, answers, scene, picture, pointedAt, history } = this.editor;
    const text = source?.root.file.text ?? "";
    const before = this.ends;
    const ends = text === before.text ? before : new LineEnds(text);
    const isNewFile = source?.path !== shown.path;
    const node = picture.element(scene.selected ?? TOP)?.offset;
    const specs: TransactionSpec[] = [];
    const showAt = (anchor: number, scrollTo = anchor) =>
      specs.push({
        selection: { anchor },
        effects: EditorView.scrollIntoView(scrollTo, { yMargin: MARGIN }),
        sequential: true,
      });
    this.ends = ends;
    this.shown = {
      path: source?.path,
      findings: answers.findings,
      chosen: scene.chosen,
      pointedAt,
      node,
      travels: history.travels,
    };

    if (isNewFile) view.setState(EditorState.create({ doc: ends.plain, extensions: this.extensions(text) }));
    else if (ends !== before) {
      // The cursor goes to what was undone or redone. For a change from elsewhere it stays, and so must the text around it.
      const isTravel = history.travels !== shown.travels;
      const edits = (view.hasFocus && !isTravel ? differences : editsBetween)(before.plain, ends.plain);
      specs.push({ changes: edits.map(({ start, end, text: insert }) => ({ from: start, to: end, insert })) });
      if (view.hasFocus && isTravel && edits.length > 0) showAt(edits[0].start + edits[0].text.length);
    }
    if (answers.findings !== shown.findings && answers.findings.length + (shown.findings?.length ?? 0) > 0) {
      const spans = answers.findings.slice(0, MOST_MARKED).map(({ start, end, severity, message }) => ({
        from: ends.positionOf(start),
        to: ends.positionOf(end),
        severity,
        message,
      }));
      specs.push({ ...setDiagnostics(view.state, spans), sequential: true });
    }
    if (scene.chosen !== shown.chosen || isNewFile) {
      const tags = [...scene.chosen].slice(0, MOST_MARKED).map((uid) => picture.element(uid));
      specs.push({
        effects: choose.of(tags.map((tag) => [ends.positionOf(tag.offset), ends.positionOf(attributesEnd(tag))])),
        sequential: true,
      });
    }
    const wanted =
      pointedAt !== shown.pointedAt ? pointedAt?.start : isNewFile || node !== shown.node ? node : undefined;
    if (wanted !== undefined && !view.hasFocus) {
      const anchor = ends.positionOf(wanted);
      showAt(anchor, ends.plain.lastIndexOf("\n", anchor) + 1);
    }
    // One update, since each makes the browser lay the page out.
    if (specs.length > 0) view.dispatch(...specs, { annotations: Transaction.remote.of(true) });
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
      chosenLines,
      keymap.of([
        { key: "F2", run: atCursor((offset) => askToRename(editor, offset)) },
        { key: "Mod-.", run: atCursor((offset) => offerFixes(editor, findingsAt(offset))) },
        { key: "Tab", run: acceptCompletion },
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
      // A CR and an LF that have come to meet are now one line end, so `catchUp` has a line to take out.
      if (this.ends.plain.length !== state.doc.length) this.ends = new LineEnds(state.doc.toString());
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
