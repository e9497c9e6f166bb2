import { Fragment, render } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { useWatched } from "../model/watched.ts";
import { focusTree } from "../tree/canvas.tsx";
import { ViewTools } from "../tree/view-tools.tsx";
import { onPageKey, serveClipboard } from "./actions/keyboard.ts";
import { Carried, EditorCanvas } from "./canvas/editor-canvas.tsx";
import { keepAddress } from "./model/address.ts";
import { type Editing, Editor } from "./model/editor.ts";
import { TOP } from "./model/picture.ts";
import { useAnswer } from "./model/use-answer.ts";
import { Files } from "./panels/files.tsx";
import { Findings } from "./panels/findings.tsx";
import { Form } from "./panels/form.tsx";
import { Header } from "./panels/header.tsx";
import { EditTools, Notices, Welcome } from "./panels/overlays.tsx";
import { Palette } from "./panels/palette.tsx";
import { panes } from "./panels/panes.ts";
import { Tips } from "./panels/tips.tsx";
import { Trial } from "./panels/trial.tsx";
import { Uses } from "./panels/uses.tsx";
import { XmlPane } from "./text/xml-pane.tsx";
import "./style.css";

const NO_USES: never[] = [];

function App({ editor }: Editing) {
  useWatched(editor);
  useWatched(panes);
  const { link, source, picture, scene, traced, trial } = editor;
  const trace = useAnswer(
    () =>
      traced &&
      Promise.all([
        link.ask("mentionAt", traced.path, traced.offset),
        link.ask("references", traced.path, traced.offset),
      ]),
    [traced],
  );
  const [mention, uses = NO_USES] = (traced && trace?.[0]?.kind === "key" && trace) || [];
  const title = `${editor.file?.isUnsaved ? "• " : ""}${source ? `${source.path} · ` : ""}Tickwood`;
  if (document.title !== title) document.title = title;
  // When what had the focus goes away, the keys must still lead somewhere.
  useLayoutEffect(() => {
    if (document.hasFocus() && document.activeElement?.matches("body, :disabled")) focusTree();
  });
  const uid = scene.selected ?? TOP;
  return (
    <>
      <Header editor={editor} />
      <div class="workbench" inert={trial !== undefined}>
        {panes.state.sidebar && (
          <div class="shelf">
            <Files editor={editor} />
            <Palette editor={editor} />
          </div>
        )}
        <div class="middle">
          <div class="views">
            <main data-pane="#tree">
              <EditorCanvas editor={editor} uses={uses} />
              {picture.tree ? (
                [<EditTools key="edit" editor={editor} />, <ViewTools key="view" scene={scene} />]
              ) : (
                <Welcome editor={editor} />
              )}
              <Notices editor={editor} />
            </main>
            {panes.state.xml && link.files.size > 0 && <XmlPane editor={editor} />}
          </div>
          {source && <Findings editor={editor} />}
        </div>
        <aside>
          <section class="details" aria-label="Node" data-pane="textarea, button">
            {scene.chosen.size > 1 && (
              <p class="several">{`${scene.chosen.size} nodes are selected. This is the last of them.`}</p>
            )}
            {picture.tree && <Form key={scene.turn} editor={editor} uid={uid} />}
            {picture.tree && uid === TOP && <Tips />}
          </section>
          {mention && <Uses editor={editor} mention={mention} uses={uses} />}
        </aside>
      </div>
      {trial && <Trial key={trial.kind} editor={editor} trial={trial} />}
      <Fragment key={editor.dialog}>{editor.dialog}</Fragment>
      <Carried />
    </>
  );
}

export function startEditor(): void {
  const editor = new Editor();
  keepAddress(editor);
  serveClipboard(editor);
  document.addEventListener("keydown", (event) => onPageKey(editor, event));
  // A click on a tool leaves the keys with the picture.
  document.addEventListener(
    "click",
    ({ target, detail }) => detail > 0 && (target as Element).closest("header button, .view-tools") && focusTree(),
    { capture: true },
  );
  // Unsaved work is safe with the server. Only while that is away would leaving lose it.
  addEventListener("beforeunload", (event) => {
    const { state, files } = editor.link;
    if (state !== "open" && [...files.values()].some(({ isUnsaved }) => isUnsaved)) event.preventDefault();
  });
  document.body.className = "editing";
  render(<App editor={editor} />, document.body);
}
