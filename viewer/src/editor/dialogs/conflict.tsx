import { SourceFile } from "../../../../src/model/source.ts";
import { changedLines } from "../../../../src/viewer-link/editing/line-diff.ts";
import { Button } from "../../chrome/button.tsx";
import type { Editing, Editor } from "../model/editor.ts";
import { closeDialog, Dialog } from "./dialog.tsx";

const CONTEXT_LINES = 2;
const MOST_STRETCHES = 200;

/** Where the two versions differ: each stretch of lines, between those that they share. */
function Versions({ mine, disk }: { mine: string; disk: string }) {
  const file = new SourceFile("", mine);
  const stretches = changedLines(mine, disk);
  return (
    <div class="versions">
      <h3>Yours</h3>
      <h3>On disk</h3>
      {stretches.slice(0, MOST_STRETCHES).map(({ start, end, text }) => {
        const { line } = file.position(start);
        const numbers = Array.from({ length: Math.min(CONTEXT_LINES, line - 1) }, (_, index) => line - 1 - index);
        const before = numbers.reverse().map((number) => `${file.line(number)}\n`);
        return [mine.slice(start, end), text].map((version, side) => (
          <pre key={`${start} ${side}`}>
            {before}
            <mark>{version}</mark>
            {end < mine.length && file.line(file.position(end).line)}
          </pre>
        ));
      })}
      {stretches.length > MOST_STRETCHES && <p>{`…and ${stretches.length - MOST_STRETCHES} more places.`}</p>}
    </div>
  );
}

/** Shows both versions of a file that changed on disk under unsaved work. The choice is for the version that it shows. */
function Conflict({ editor, path, disk }: Editing & { path: string; disk: string | undefined }) {
  const text = editor.link.files.get(path)?.text ?? "";
  function keep(version: "mine" | "disk"): void {
    const conflict = editor.link.files.get(path)?.conflict;
    if (conflict && conflict.disk !== disk) {
      showConflict(editor, path);
      return;
    }
    closeDialog(editor);
    if (conflict === undefined) return;
    editor.open(path);
    editor.link.resolve(path, version);
  }
  const title = `${path} ${disk === undefined ? "was deleted" : "changed"} on disk`;
  return (
    <Dialog editor={editor} title={title} look="sheet conflict">
      <h2>{title}</h2>
      <p class="quiet">
        You also have unsaved changes in it. Nothing is overwritten until you choose a version and save.
      </p>
      {disk !== undefined && <Versions mine={text} disk={disk} />}
      <footer>
        <Button label="Decide later" hint="Esc" onClick={() => closeDialog(editor)} />
        <Button
          label={disk === undefined ? "Discard my changes" : "Use the file on disk"}
          onClick={() => keep("disk")}
        />
        <Button label="Keep my version" onClick={() => keep("mine")} />
      </footer>
    </Dialog>
  );
}

export function showConflict(editor: Editor, path: string): void {
  editor.set({ dialog: <Conflict editor={editor} path={path} disk={editor.link.files.get(path)?.conflict?.disk} /> });
}
