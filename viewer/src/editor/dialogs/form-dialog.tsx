import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../../../src/model/text.ts";
import { Button } from "../../chrome/button.tsx";
import type { Editing } from "../model/editor.ts";
import { closeDialog, Dialog } from "./dialog.tsx";

interface FormDialogProps extends Editing {
  readonly title: string;
  readonly verb: string;
  readonly isWide?: boolean;
  readonly onSubmit: () => unknown;
  readonly children: ComponentChildren;
}

/** A form that stays open, with what was typed, until its `onSubmit` has done its work. */
export function FormDialog({ editor, title, verb, isWide, onSubmit, children }: FormDialogProps) {
  const [refusal, setRefusal] = useState<string>();
  const [isBusy, setBusy] = useState(false);
  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    setBusy(true);
    try {
      const { dialog } = editor;
      await editor.guarded(onSubmit)();
      if (editor.dialog === dialog) closeDialog(editor);
    } catch (error) {
      setRefusal(messageOf(error));
      setBusy(false);
    }
  }
  return (
    <Dialog editor={editor} title={title} look={isWide ? "sheet wide" : "sheet"}>
      <form onSubmit={(event) => (isBusy ? event.preventDefault() : submit(event))}>
        <h2>{title}</h2>
        {children}
        {refusal && (
          <p class="refusal" role="alert">
            {refusal}
          </p>
        )}
        <footer>
          <Button label="Cancel" hint="Esc" onClick={() => closeDialog(editor)} />
          <button type="submit" class="button primary">
            {verb}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
