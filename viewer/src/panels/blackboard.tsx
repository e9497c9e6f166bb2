import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { keyOf } from "../../../src/blackboard/scope.ts";
import type { WriteEvent } from "../../../src/observe/events.ts";
import { titleOf } from "../../../src/observe/render/card.ts";
import { Button } from "../chrome/button.tsx";
import type { Session } from "../model/session.ts";
import { formatMoment } from "../model/words.ts";
import type { Page } from "../page.ts";
import { Value } from "./value.tsx";

const MOST_SHOWN = 300;

interface Draft {
  readonly scope: string;
  readonly key: string;
  readonly text: string;
}

type Entry = Pick<WriteEvent, "scope" | "key"> & Partial<WriteEvent>;

const BLANK: Draft = { scope: "", key: "", text: "" };

/** A value that was cut short, or spelled out, must not be written back as if it were whole. */
function draftOf({ scope, key, value }: Entry): Draft {
  const text = JSON.stringify(value) ?? "";
  return { scope, key, text: /…|"\[(circular|function|getter|unreadable|\d+ bytes)\]"/.test(text) ? "" : text };
}

/** When an entry was last written, and by which node. */
function originOf(session: Session, { tick, time, by }: Entry): string | undefined {
  if (tick === undefined || !(tick || time)) return undefined;
  const writer = session.shape.node(by ?? 0);
  return `Written at ${formatMoment(session, { tick, time: time ?? 0 })}${writer ? ` by ${titleOf(writer)}` : ""}`;
}

interface EditorProps extends Page {
  /** The entry whose Edit was last pressed. */
  readonly chosen: Draft;
}

function Editor({ session, chosen }: EditorProps) {
  const [draft, setDraft] = useState(chosen);
  const value = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => setDraft(chosen), [chosen]);
  useLayoutEffect(() => {
    if (draft !== chosen || chosen === BLANK) return;
    value.current?.focus();
    value.current?.select();
  }, [draft, chosen]);
  const scopes = [...new Set(session.shape.outline.nodes.map(({ scope }) => scope))];
  const edit = (field: keyof Draft) => (event: Event) =>
    setDraft({ ...draft, [field]: (event.currentTarget as HTMLInputElement).value });
  function submit(event: Event): void {
    event.preventDefault();
    const blank = { ...BLANK, scope: draft.scope };
    session.send({ type: "set", ...draft, key: draft.key.trim() }, () =>
      setDraft((now) => (now === blank ? { ...draft } : now)),
    );
    setDraft(blank);
  }
  return (
    <form class="editor" onSubmit={submit}>
      {scopes.length > 1 && (
        <select aria-label="Scope" value={draft.scope} onChange={edit("scope")}>
          {scopes.slice(0, MOST_SHOWN).map((scope) => (
            <option key={scope} value={scope}>
              {scope || "Main"}
            </option>
          ))}
        </select>
      )}
      <input type="text" aria-label="Key" placeholder="key" required value={draft.key} onInput={edit("key")} />
      <input
        ref={value}
        type="text"
        aria-label="Value"
        placeholder="JSON or text"
        value={draft.text}
        onInput={edit("text")}
      />
      <button type="submit" class="button">
        {draft.key !== "" && draft.text.trim() === "" ? "Unset" : "Set"}
      </button>
    </form>
  );
}

/** Every blackboard as it was at the cursor. */
export function Blackboard(page: Page) {
  const { session } = page;
  const { history, cursor } = session;
  const [chosen, choose] = useState(BLANK);
  const [filter, setFilter] = useState("");
  const unset = (session.state.mentioned ?? []).filter(
    ({ scope, key }) => history.writeAt(scope, key, cursor)?.value === undefined,
  );
  const all: Entry[] = [...history.entriesAt(cursor), ...unset];
  const order = (a: string, b: string) => (a < b ? -1 : Number(a > b));
  const entries = all
    .filter(({ scope, key }) => `${scope}/${key}`.toLowerCase().includes(keyOf(filter).toLowerCase()))
    .sort(
      (a, b) =>
        order(a.scope, b.scope) || Number(a.value === undefined) - Number(b.value === undefined) || order(a.key, b.key),
    );
  const now = history.momentAt(cursor);
  const isEditable = session.allows("set");
  return (
    <>
      {(all.length > 12 || filter !== "") && (
        <input
          type="search"
          aria-label="Filter"
          placeholder="Filter"
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      )}
      <ul class="rows entries" aria-label="Entries">
        {entries.slice(0, MOST_SHOWN).flatMap((entry, index) => [
          entry.scope !== (entries[index - 1]?.scope ?? "") && (
            <li key={entry.scope} class="heading">
              {entry.scope}
            </li>
          ),
          <li
            key={`${entry.scope}\0${entry.key}`}
            class={entry.tick && entry.tick === now?.tick ? "written" : undefined}
          >
            <b title={originOf(session, entry)}>{entry.key}</b>
            <span class="spacer">
              <Value value={entry.value} />
            </span>
            {isEditable && (
              <Button label={`Edit ${entry.key}`} sign="edit" bare onClick={() => choose(draftOf(entry))} />
            )}
          </li>,
        ])}
        {entries.length > MOST_SHOWN && (
          <li class="quiet">{`${entries.length - MOST_SHOWN} more. Filter to see them.`}</li>
        )}
        {all.length === 0 && (
          <li class="quiet">{session.knowsEntries ? "No entries." : "The recording holds no entries."}</li>
        )}
      </ul>
      {isEditable && <Editor {...page} chosen={chosen} />}
    </>
  );
}
