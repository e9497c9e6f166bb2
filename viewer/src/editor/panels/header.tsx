import { LOGO, Search } from "../../chrome/header.tsx";
import { COMMANDS, isPossible } from "../actions/commands.tsx";
import { leave } from "../actions/project.tsx";
import type { Editing } from "../model/editor.ts";
import { CommandButton } from "./command-button.tsx";
import { panes } from "./panes.ts";

export function Header({ editor }: Editing) {
  const { link, source, trail, picture, trial } = editor;
  const unsaved = [...link.files.values()].filter(({ isUnsaved }) => isUnsaved).length;
  return (
    <header>
      <img src={LOGO} alt="Tickwood" width="22" height="22" />
      <CommandButton editor={editor} command={COMMANDS.sidebar} bare />
      <nav aria-label="Trail">
        <span class="quiet" title={(trail[0] ?? source)?.path}>
          {(trail[0] ?? source)?.path.split("/").at(-1) ?? link.facts?.name}
        </span>
        {trail.map(({ id }, index) => (
          <button key={index} type="button" class="link" onClick={() => editor.attempt(() => leave(editor, index))}>
            {id}
          </button>
        ))}
        {picture.tree && <h1>{picture.shape.outline.id || "No ID"}</h1>}
      </nav>
      {link.facts && (
        <span class="tag" title="The engine that these trees are for">
          {link.facts.target}
        </span>
      )}
      <span class="spacer" />
      <Search scene={editor.scene} />
      <div class="group">
        <CommandButton editor={editor} command={COMMANDS.undo} bare />
        <CommandButton editor={editor} command={COMMANDS.redo} bare />
      </div>
      <div class="group">
        <CommandButton editor={editor} command={COMMANDS.xml} pressed={panes.state.xml} />
        <CommandButton editor={editor} command={COMMANDS.run} pressed={trial?.kind === "run"} />
        <CommandButton editor={editor} command={COMMANDS.verify} pressed={trial?.kind === "verify"} />
        <span class={isPossible(editor, COMMANDS.save) ? "save due" : "save"}>
          <CommandButton
            editor={editor}
            command={{
              ...COMMANDS.save,
              label: unsaved === 0 ? "Saved" : unsaved === 1 ? "Save" : `Save ${unsaved} files`,
            }}
          />
        </span>
      </div>
      <div class="group">
        <CommandButton editor={editor} command={COMMANDS.theme} bare />
        <CommandButton editor={editor} command={COMMANDS.list} bare />
      </div>
    </header>
  );
}
