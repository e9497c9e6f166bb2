import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Result } from "../../../src/model/status.ts";
import type { Hold } from "../../../src/observe/debugger.ts";
import type { Moment } from "../model/moments.ts";
import type { Session } from "../model/session.ts";
import { formatThrown, VERBS } from "../model/words.ts";
import { inFocus, type Page } from "../page.ts";
import { NodeLink } from "../panels/node-link.tsx";
import { When } from "../panels/when.tsx";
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

function plain(tone: string, sign: Sign, text: string): News {
  return { id: text, tone, sign, content: <span>{text}</span> };
}

/** How the program and the way to it are doing. */
function newsOfProgram(session: Session): News | undefined {
  const { connection, state, names, hasEnded, isSilent, earlier, showsEarlier } = session;
  if (showsEarlier || (earlier && connection.state === "open" && !hasEnded && !isSilent)) {
    const [thing, news] = session.hasRestarted ? ["run", "A new run has begun."] : ["tree", "The tree has changed."];
    const label = `Show the ${showsEarlier ? "new" : "earlier"} ${thing}`;
    const content = (
      <>
        <span>{showsEarlier ? `${news} This is the earlier ${thing}.` : news}</span>
        <Button label={label} onClick={() => session.toggleEarlier()} />
      </>
    );
    return { id: `earlier ${showsEarlier} ${earlier?.history.end}`, tone: "plain", sign: "restart", content };
  }
  if (state.kind === "recording") return undefined;
  if (hasEnded) return plain("plain", "power", "The program ended. This page still shows all that it did.");
  if (connection.state === "lost") {
    return plain("bad", "warning", "The connection is lost. The program may have ended. Trying again…");
  }
  if (isSilent) return plain("bad", "pause", "The program does not answer. It may be suspended, or busy.");
  if (connection.state === "open" && names.length === 0) {
    return plain("plain", "warning", "The program shows no tree now.");
  }
  return undefined;
}

function newsOf(page: Page): News[] {
  const { session, scene } = page;
  const { connection, state, refusal, run, parting, isInPast } = session;
  const { held, trouble } = state;
  const { now, freshFault } = run;
  const news = [newsOfProgram(session) ?? []].flat();
  const add = (id: string, tone: string, sign: Sign, text: ComponentChildren, button?: ComponentChildren) =>
    news.push({
      id,
      tone,
      sign,
      content: (
        <>
          <span>{text}</span>
          {button}
        </>
      ),
    });
  const at = (moment: Moment) => <When session={session} at={moment} />;

  const faults = connection.state === "lost" && state.kind !== "recording" ? [] : [trouble?.message, refusal];
  for (const message of new Set(faults)) if (message) news.push(plain("bad", "warning", message));
  if (freshFault && trouble?.uid === undefined && (held === undefined || isInPast)) {
    const { event } = freshFault;
    const text = (
      <>
        <NodeLink {...page} uid={event.uid} /> threw at {at(event)}: {formatThrown(event)}
      </>
    );
    add(`threw ${event.uid} ${event.message}`, "bad", "warning", text);
  }
  if (state.ending) news.push(plain("warning", "warning", state.ending));
  if (state.outcome && !isInPast) news.push(plain("plain", state.outcome.mark, state.outcome.message));
  if (parting) {
    const back = !session.isAtParting && <Button label="Go there" onClick={() => scene.goToParting()} />;
    add(
      "parting",
      "held",
      "fork",
      <>
        <b>At {at(parting)}:</b> {parting.message}
      </>,
      back,
    );
  }
  if (connection.state === "open" && held !== undefined) {
    const id = `held ${held.position} ${held.uid} ${run.history.length}`;
    news.push({ id, tone: "held", sign: "pause", content: <Held {...page} held={held} /> });
  }
  if (state.stopped && state.kind === "live") news.push(plain("held", "pause", "Paused between ticks"));
  const ending = state.stopped && state.kind === "file" && !trouble && !isInPast ? run.outcomeOf(1) : undefined;
  if (ending)
    add(
      `ended ${ending.index}`,
      "plain",
      ending.mark,
      <>
        The tree {VERBS[ending.mark]} at {at(ending.event)}.
      </>,
    );
  if (isInPast && now && state.kind !== "recording" && !session.hasEnded) {
    const back = <Button label="Back to now" hint="l" onClick={() => session.seek(undefined)} />;
    add("past", "plain", "restart", <>Looking back at {at(now)}</>, back);
  }
  return news;
}

/** What the user must not miss, over the top of the tree. */
export function Notices(page: Page) {
  const [closed, setClosed] = useState<readonly string[]>([]);
  const news = newsOf(inFocus(page));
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
          <Notice key={id.startsWith("held ") ? tone : id} tone={tone} sign={sign}>
            {content}
            <Button label="Close" sign="failure" hint="Esc" bare onClick={() => setClosed([...closed, id])} />
          </Notice>
        ))}
    </div>
  );
}
