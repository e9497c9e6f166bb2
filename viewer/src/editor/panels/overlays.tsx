// What lies over the picture.

import { Button } from "../../chrome/button.tsx";
import { Notice } from "../../chrome/notices.tsx";
import { focusTree } from "../../tree/canvas.tsx";
import { COMMANDS } from "../actions/commands.tsx";
import { askForFile } from "../actions/project.tsx";
import { showConflict } from "../dialogs/conflict.tsx";
import { openMenu } from "../dialogs/menu.tsx";
import type { Editing } from "../model/editor.ts";
import { CommandButton } from "./command-button.tsx";

export function EditTools({ editor }: Editing) {
  const { wrap, duplicate, extract, add, back } = COMMANDS;
  return (
    // The focus goes to the picture first, so that it is there again after a dialog.
    <div class="edit-tools group" role="toolbar" aria-label="Edit" onClickCapture={focusTree}>
      {editor.trail.length > 0 && <CommandButton editor={editor} command={back} bare />}
      <CommandButton editor={editor} command={add} />
      {[wrap, duplicate, COMMANDS.switch, extract, COMMANDS.delete].map((command) => (
        <CommandButton key={command.label} editor={editor} command={command} bare />
      ))}
      <Button
        label="More"
        sign="more"
        hint="Shift+F10"
        bare
        onClick={({ currentTarget }) => {
          const { left, bottom } = (currentTarget as Element).getBoundingClientRect();
          openMenu(editor, { x: left, y: bottom + 8 });
        }}
      />
    </div>
  );
}

export function Notices({ editor }: Editing) {
  const { link, notice, source } = editor;
  return (
    <div class="notices">
      {link.state === "lost" && (
        <Notice tone="bad" sign="warning">
          <span>
            The server cannot be reached. You can keep editing. This page keeps your work, and sends it when the server
            is back.
          </span>
        </Notice>
      )}
      {link.notice && (
        <Notice tone="bad" sign="warning">
          <span>{link.notice}</span>
        </Notice>
      )}
      {[...link.files.values()].map(
        ({ path, conflict }) =>
          conflict && (
            <Notice key={path} tone="bad" sign="warning">
              <span>{`${path} ${conflict.disk === undefined ? "was deleted" : "changed"} on disk, and has unsaved work.`}</span>
              <Button label="Compare" onClick={() => showConflict(editor, path)} />
            </Notice>
          ),
      )}
      {notice ? (
        <Notice tone={notice.tone} sign={notice.tone === "bad" ? "warning" : "success"}>
          <span>{notice.message}</span>
          <Button label="Close" sign="failure" hint="Esc" bare onClick={() => editor.set({ notice: undefined })} />
        </Notice>
      ) : (
        source?.problem && (
          <Notice tone="plain" sign="warning">
            <span>{`The XML has a mistake at line ${source.problem.line}. The picture shows what can be read.`}</span>
          </Notice>
        )
      )}
    </div>
  );
}

/** Stands in for the picture where there is no file, or the file has no tree. */
export function Welcome({ editor }: Editing) {
  const { link, source } = editor;
  const wanted = link.facts?.wanted;
  if (link.facts === undefined) return null;
  return (
    <div class="welcome">
      <h2>
        {source
          ? `${source.path} has no tree`
          : wanted
            ? `${wanted} does not exist yet`
            : "There is no tree file here yet"}
      </h2>
      <button
        type="button"
        class="button primary"
        ref={(button) => {
          if (document.activeElement?.matches("body, #tree")) button?.focus();
        }}
        onClick={() => (source ? COMMANDS.newTree.run(editor) : askForFile(editor, wanted ?? "mission.xml"))}
      >
        {source ? "Add a tree" : "Create a file"}
      </button>
    </div>
  );
}
