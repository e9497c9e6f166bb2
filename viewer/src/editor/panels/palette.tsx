import { useMemo, useState } from "preact/hooks";
import type { NodeType } from "../../../../src/language/language.ts";
import { Icon } from "../../chrome/icon.tsx";
import { focusTree } from "../../tree/canvas.tsx";
import { COMMANDS } from "../actions/commands.tsx";
import { addNode } from "../actions/structure.ts";
import { drag } from "../canvas/drag.ts";
import { COMMON, originOf, typeChoices } from "../dialogs/add-node.tsx";
import { matching } from "../dialogs/choices.tsx";
import type { Editing } from "../model/editor.ts";
import { CommandButton } from "./command-button.tsx";
import { rove } from "./panes.ts";

const HEADINGS = ["Common", "This project", "Subtrees", "Controls", "Decorators", "Actions", "Conditions", "Nav2"];

function headingOf({ id, category, origin }: NodeType): string {
  if (COMMON.includes(id)) return "Common";
  if (category === "SubTree") return "Subtrees";
  return origin === "built-in" ? `${category}s` : origin === "nav2" ? "Nav2" : "This project";
}

/** The nodes that the file may use. A click adds one at the selection, and a drag where it is let go. */
export function Palette({ editor }: Editing) {
  const [query, setQuery] = useState("");
  function add(type: NodeType): void {
    if (editor.picture.tree === undefined) return;
    focusTree();
    editor.attempt(() => addNode(editor, type));
  }
  const [best, list] = useMemo(() => {
    const found = matching(typeChoices(editor, add), query);
    const groups =
      query.trim() === ""
        ? HEADINGS.map((heading) => ({ heading, items: found.filter(({ type }) => headingOf(type) === heading) }))
        : [{ heading: "", items: found }];
    const rows = groups
      .filter(({ items }) => items.length > 0)
      .map(({ heading, items }) => (
        <li key={heading}>
          {heading && <h3>{heading}</h3>}
          {items.map(({ type, icon, description, take }) => (
            <button
              key={`${type.category} ${type.id}`}
              type="button"
              class={`item ${type.category}`}
              tabIndex={-1}
              aria-label={type.id}
              title={[originOf(type), description].filter(Boolean).join("\n")}
              onPointerDown={(event) => event.button === 0 && drag.begin(editor, event, { kind: type })}
              onClick={({ detail }) => (detail === 0 || !drag.hasMoved) && take()}
            >
              <Icon path={icon} />
              <b>{type.id}</b>
              <small>{!heading && type.origin === "nav2" && "Nav2"}</small>
            </button>
          ))}
        </li>
      ));
    return [found[0], <ul key="list">{rows.length > 0 ? rows : <li class="hint">No node matches.</li>}</ul>];
  }, [editor.answers.types, editor.picture.shape.outline.id, query]);
  return (
    <section class="palette" aria-label="Palette" data-pane="input" onKeyDown={rove}>
      <h2>
        <span class="spacer">Nodes</span>
        <CommandButton editor={editor} command={COMMANDS.declare} bare />
      </h2>
      <input
        type="search"
        aria-label="Search the palette"
        placeholder="Search"
        value={query}
        onInput={(event) => setQuery(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          best?.take();
        }}
      />
      {list}
    </section>
  );
}
