import { COMMANDS, type Command, isPossible, perform } from "../actions/commands.tsx";
import { keyLabel } from "../actions/keys.ts";
import type { Editing, Editor } from "../model/editor.ts";
import { TOP } from "../model/picture.ts";
import { stepThrough } from "./choices.tsx";
import { closeAndDo, Dialog } from "./dialog.tsx";

type Point = { readonly x: number; readonly y: number };

function groupsFor({ scene }: Editor): Command[][] {
  const all = COMMANDS;
  if ((scene.selected ?? TOP) === TOP)
    return [[all.add, all.paste], [all.rename, all.main, all.deleteTree], [all.back]];
  return [
    [all.fix, all.enter],
    [all.add, all.wrap, all.unwrap, all.retype],
    [all.cut, all.copy, all.paste, all.duplicate],
    [all.earlier, all.later],
    [all.extract, all.inline, all.rename],
    [all.switch, all.delete],
  ];
}

function Menu({ editor, at }: Editing & { at: Point }) {
  const groups = groupsFor(editor).map((group) => group.filter((command) => isPossible(editor, command)));
  function onKeyDown(event: KeyboardEvent): void {
    const items = [...(event.currentTarget as Element).querySelectorAll("button")];
    items[stepThrough(event, items.indexOf(event.target as HTMLButtonElement), items.length) ?? -1]?.focus();
  }
  return (
    <Dialog editor={editor} title="Menu" look="menu" at={at} onKeyDown={onKeyDown}>
      <div role="menu">
        {groups.flatMap((group) =>
          group.map((command, index) => (
            <button
              key={command.label}
              type="button"
              role="menuitem"
              aria-label={command.label}
              class={index === 0 ? "first" : undefined}
              onClick={() => closeAndDo(editor, () => perform(editor, command))}
            >
              {command.label}
              <small>{keyLabel(command.keys)}</small>
            </button>
          )),
        )}
      </div>
    </Dialog>
  );
}

/** Offers what can be done with the selection. */
export function openMenu(editor: Editor, at: Point): void {
  if (editor.picture.tree) editor.set({ dialog: <Menu editor={editor} at={at} /> });
}
