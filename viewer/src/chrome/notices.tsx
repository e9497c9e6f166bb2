import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Result } from "../../../src/model/status.ts";
import type { Hold } from "../../../src/observe/debugger.ts";
import { MARKS } from "../model/history.ts";
import { formatMoment, VERBS } from "../model/words.ts";
import type { Page } from "../page.ts";
import { NodeLink } from "../panels/node-link.tsx";
import { Button } from "./button.tsx";
import { Icon, type Sign } from "./icon.tsx";

export function Notice({ tone, sign, children }: { tone: string; sign: Sign; children: ComponentChildren }) {
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Icon sign={sign} />
      {children}
    </div>
  );
}

/** What a notice is made of. One that was closed comes back when its `id` has been away. */
interface News {
  readonly id: string;
  readonly tone: string;
  readonly sign: Sign;
  readonly content: ComponentChildren;
}

function Held({ held, ...page }: Page & { held: Hold }) {
  const force = (result: Result) => () => page.session.send({ type: "resume", result });
  return (
    <>
      <span>
        Held {held.position} <NodeLink {...page} uid={held.uid} />
        {held.status && `, which answered ${held.status}`}
      </span>
      <Button label="Force success" sign="success" onClick={force("SUCCESS")} />
      <Button label="Force failure" sign="failure" onClick={force("FAILURE")} />
    </>
  );
}

function newsOf(page: Page): News[] {
  const { session } = page;
  const { connection, state, refusal, names, history } = session;
  const { held } = state;
  const news: News[] = [];
  const say = (tone: string, sign: Sign, text: string) =>
    news.push({ id: text, tone, sign, content: <span>{text}</span> });
  const faults =
    connection.state === "lost" ? ["The connection is lost. Trying again…"] : [state.trouble?.message, refusal];
  for (const message of new Set(faults)) if (message) say("bad", "warning", message);
  if (connection.state === "open" && names.length === 0)
    say("plain", "warning", "The program shows no tree at present.");
  if (connection.state === "open" && held !== undefined) {
    const id = `held ${held.position} ${held.uid} ${history.length}`;
    news.push({ id, tone: "held", sign: "pause", content: <Held {...page} held={held} /> });
  }
  if (state.stopped && state.kind === "live") say("held", "pause", "Paused between ticks");
  const ending =
    state.stopped && state.kind === "file" && !state.trouble && !session.isInPast ? session.outcomeOf(1) : undefined;
  if (ending) say("plain", ending.mark, `The tree ${VERBS[MARKS[ending.event.to]]} at ${formatMoment(ending.event)}.`);
  const now = history.momentAt(session.cursor);
  if (session.isInPast && now && state.kind !== "recording") {
    const content = (
      <>
        <span>{`Looking back at ${formatMoment(now)}`}</span>
        <Button label="Back to now" hint="l" onClick={() => session.seek(undefined)} />
      </>
    );
    news.push({ id: "past", tone: "plain", sign: "restart", content });
  }
  return news;
}

/** What the user must not miss, over the top of the tree. */
export function Notices(page: Page) {
  const [closed, setClosed] = useState<readonly string[]>([]);
  const news = newsOf(page);
  const ids = news.map(({ id }) => id);
  useLayoutEffect(() => {
    if (!closed.every((id) => ids.includes(id))) setClosed(closed.filter((id) => ids.includes(id)));
    function onKey(event: KeyboardEvent): void {
      // The search field and the list of keys have their own use for it.
      const isTaken = (event.target as Element).matches("[type=search]") || document.querySelector(":popover-open");
      if (event.key === "Escape" && !isTaken) setClosed(ids);
    }
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  });
  return (
    <div class="notices">
      {news
        .filter(({ id }) => !closed.includes(id))
        .map(({ id, tone, sign, content }) => (
          <Notice key={tone === "held" ? tone : id} tone={tone} sign={sign}>
            {content}
            <Button label="Close" sign="failure" hint="Esc" bare onClick={() => setClosed([...closed, id])} />
          </Notice>
        ))}
    </div>
  );
}
