import { editsBetween } from "../../../../src/xml/edits/index.ts";
import { Button } from "../../chrome/button.tsx";
import type { Editing } from "../model/editor.ts";
import { closeDialog, Dialog } from "./dialog.tsx";

/** A version's text, with the lines marked that the other lacks. It begins a little before the first of them. */
function Version({ title, text, other }: { title: string; text: string; other: string }) {
  const [{ start = 0, end = 0 } = {}] = editsBetween(text, other);
  const from = text.lastIndexOf("\n", start) + 1;
  const others = new Set(other.split("\n"));
  const lines = text.slice(0, from).split("\n").slice(-4, -1);
  const firstChanged = lines.length;
  const changed = text.slice(from, end).split("\n").length;
  lines.push(...text.slice(from).split("\n", changed + 3));
  return (
    <figure>
      <figcaption>{title}</figcaption>
      <pre>
        {lines.map((line, index) =>
          index >= firstChanged && !others.has(line) ? <mark key={index}>{`${line}\n`}</mark> : `${line}\n`,
        )}
      </pre>
    </figure>
  );
}

/** Shows both versions of a file that changed on disk under unsaved work. The choice is for the version that it shows. */
export function Conflict({ editor, path, disk }: Editing & { path: string; disk: string | undefined }) {
  const text = editor.link.files.get(path)?.text ?? "";
  function keep(version: "mine" | "disk"): void {
    const conflict = editor.link.files.get(path)?.conflict;
    if (conflict && conflict.disk !== disk) {
      editor.set({ dialog: <Conflict editor={editor} path={path} disk={conflict.disk} /> });
      return;
    }
    closeDialog(editor);
    if (conflict) editor.link.resolve(path, version);
  }
  const title = `${path} ${disk === undefined ? "was deleted" : "changed"} on disk`;
  return (
    <Dialog editor={editor} title={title} look="sheet conflict">
      <h2>{title}</h2>
      <p class="quiet">You have unsaved work in it too. Nothing is overwritten until you choose, and then save.</p>
      {disk !== undefined && (
        <div class="versions">
          <Version title="Yours" text={text} other={disk} />
          <Version title="On disk" text={disk} other={text} />
        </div>
      )}
      <footer>
        <Button label="Decide later" hint="Esc" onClick={() => closeDialog(editor)} />
        <Button label={disk === undefined ? "Drop my work" : "Take the disk's"} onClick={() => keep("disk")} />
        <Button label="Keep mine" onClick={() => keep("mine")} />
      </footer>
    </Dialog>
  );
}
