import type { Mention, Reference } from "../../../../src/language/language.ts";
import { Button } from "../../chrome/button.tsx";
import { askToRename } from "../actions/project.tsx";
import type { Editing } from "../model/editor.ts";
import { rove } from "./panes.ts";

const MOST_LISTED = 100;
const GROUPS: readonly (readonly [heading: string, roles: readonly Reference["role"][]])[] = [
  ["Written by", ["writes", "updates"]],
  ["Read by", ["reads", "updates"]],
  ["Passed on by", ["passes"]],
  ["Also named by", ["uses", "declares"]],
];

/** Who writes and who reads a key, in the whole project. */
export function Uses({ editor, mention, uses }: Editing & { mention: Mention; uses: readonly Reference[] }) {
  const { traced } = editor;
  function rename(): Promise<void> | undefined {
    if (traced?.path !== editor.source?.path) editor.open(traced?.path ?? "", traced?.offset);
    return traced && askToRename(editor, traced.offset);
  }
  return (
    <section class="uses" aria-label={`Uses of ${mention.name}`} data-pane=".item" onKeyDown={rove}>
      <h2>
        <code class="spacer">{`{${mention.name}}`}</code>
        <Button label="Rename the key" sign="edit" bare onClick={() => editor.attempt(rename)} />
        <Button label="Close" sign="failure" hint="Esc" bare onClick={() => editor.set({ traced: undefined })} />
      </h2>
      <ul>
        {GROUPS.map(([heading, roles], place) => {
          const members = uses.filter(({ role }) => roles.includes(role));
          return (
            (members.length > 0 || place < 2) && (
              <li key={heading}>
                <h3>{heading}</h3>
                {members.length === 0 && <p class="hint">No known node.</p>}
                {members.slice(0, MOST_LISTED).map(({ path, start, line, node, tree, attribute }, index) => (
                  <button
                    key={index}
                    type="button"
                    class="item"
                    title={`${path}:${line}`}
                    onClick={() => editor.attempt(() => editor.open(path, start))}
                  >
                    <b>{node?.name ?? path}</b>
                    <small>{[attribute, tree && `in ${tree}`].filter(Boolean).join(" ")}</small>
                  </button>
                ))}
                {members.length > MOST_LISTED && <p class="hint">{`…and ${members.length - MOST_LISTED} more.`}</p>}
              </li>
            )
          );
        })}
      </ul>
    </section>
  );
}
