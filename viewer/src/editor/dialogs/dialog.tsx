import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Editing, Editor } from "../model/editor.ts";

/** Closes the dialog at once, so that the next key goes to where the focus was. */
export function closeDialog(editor: Editor): void {
  document.querySelector("dialog")?.close();
  editor.set({ dialog: undefined });
}

export function closeAndDo(editor: Editor, action: () => unknown): void {
  const guarded = editor.guarded(action);
  closeDialog(editor);
  editor.attempt(guarded);
}

interface DialogProps extends Editing {
  readonly title: string;
  readonly look: string;
  /** Where its corner goes, if not in the middle. */
  readonly at?: { readonly x: number; readonly y: number };
  readonly onKeyDown?: (event: KeyboardEvent) => void;
  readonly children: ComponentChildren;
}

/** Holds the focus until Esc, or a press outside it. */
export function Dialog({ editor, title, look, at, onKeyDown, children }: DialogProps) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current as HTMLDialogElement;
    if (dialog.open) return;
    dialog.showModal();
    if (at === undefined) return;
    dialog.style.left = `${Math.max(Math.min(at.x, innerWidth - dialog.offsetWidth - 8), 0)}px`;
    dialog.style.top = `${Math.max(Math.min(at.y, innerHeight - dialog.offsetHeight - 8), 0)}px`;
  });
  return (
    <dialog
      ref={ref}
      class={look}
      aria-label={title}
      onKeyDown={onKeyDown}
      onCancel={(event) => {
        event.preventDefault();
        closeDialog(editor);
      }}
      onPointerDown={(event) => event.target === ref.current && closeDialog(editor)}
    >
      <div>{children}</div>
    </dialog>
  );
}
