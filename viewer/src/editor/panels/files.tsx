import { memo } from "preact/compat";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { iconOf } from "../../../../src/observe/render/icons.ts";
import type { EditedFile } from "../../../../src/viewer-link/editing/project-link.ts";
import type { XmlElement } from "../../../../src/xml/parse.ts";
import { Icon } from "../../chrome/icon.tsx";
import { focusTree } from "../../tree/canvas.tsx";
import { COMMANDS } from "../actions/commands.tsx";
import type { Editing } from "../model/editor.ts";
import { idOf, parsed } from "../model/parsed.ts";
import { CommandButton } from "./command-button.tsx";
import { rove } from "./panes.ts";

const TREE_ICON = iconOf({ category: "SubTree", id: "" });

const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);

const FileRows = memo(
  ({ editor, file, isOpen, shown }: Editing & { file: EditedFile; isOpen: boolean; shown?: XmlElement }) => {
    const { path, isUnsaved, conflict } = file;
    const { trees, main } = parsed(file);
    function open(offset?: number): void {
      editor.open(path, offset);
      focusTree();
    }
    return (
      <li>
        <button
          type="button"
          class="item file"
          title={path}
          tabIndex={isOpen && !shown ? 0 : -1}
          aria-current={isOpen && !shown}
          onClick={() => open()}
        >
          <Icon sign={conflict ? "warning" : "file"} />
          <b>{path.slice(folderOf(path).length)}</b>
          <span class="spacer" />
          {isUnsaved && <span class="unsaved" role="img" aria-label="unsaved" />}
        </button>
        {trees.map((tree, index) => (
          <button
            key={index}
            type="button"
            class="item tree"
            title={idOf(tree)}
            tabIndex={tree === shown ? 0 : -1}
            aria-current={tree === shown}
            onClick={() => open(tree.offset)}
          >
            <Icon path={TREE_ICON} />
            <b>{idOf(tree) || "No ID"}</b>
            <small>{tree === main && "main"}</small>
          </button>
        ))}
      </li>
    );
  },
);

/** The project's files, each with its trees. */
export function Files({ editor }: Editing) {
  const { link, source, picture } = editor;
  const paths = [...link.files.keys()];
  const sorted = useMemo(
    () =>
      paths.toSorted(
        (a, b) => folderOf(a).localeCompare(folderOf(b)) || a.localeCompare(b, undefined, { numeric: true }),
      ),
    [paths.join("\0")],
  );
  const files = sorted.map((path) => link.files.get(path) as EditedFile);
  useLayoutEffect(() => {
    document.querySelector(".files [aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [source?.path, picture.shape.outline.id]);
  return (
    <section class="files" aria-label="Files" data-pane=".item[tabindex='0']">
      <h2>
        <span class="spacer">Files</span>
        <CommandButton editor={editor} command={COMMANDS.newTree} bare />
        <CommandButton editor={editor} command={COMMANDS.newFile} bare />
      </h2>
      <ul onKeyDown={rove}>
        {files.map((file, index) => {
          const isOpen = file.path === source?.path;
          const folder = folderOf(file.path);
          return [
            folder !== folderOf(files[index - 1]?.path ?? "") && (
              <li key={folder}>
                <h3 title={folder}>{folder}</h3>
              </li>
            ),
            <FileRows
              key={file.path}
              editor={editor}
              file={file}
              isOpen={isOpen}
              shown={isOpen ? picture.tree : undefined}
            />,
          ];
        })}
      </ul>
    </section>
  );
}
