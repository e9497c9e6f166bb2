import type { ComponentChildren } from "preact";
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

function Held(page: Page) {
  const { session } = page;
  const { held } = session.state;
  if (held === undefined) return null;
  return (
    <Notice tone="held" sign="pause">
      <span>
        Held {held.position} <NodeLink {...page} uid={held.uid} />
        {held.status && `, which answered ${held.status}`}
      </span>
      <Button
        label="Force success"
        sign="success"
        onClick={() => session.send({ type: "resume", result: "SUCCESS" })}
      />
      <Button
        label="Force failure"
        sign="failure"
        onClick={() => session.send({ type: "resume", result: "FAILURE" })}
      />
    </Notice>
  );
}

/** What the user must not miss, over the top of the tree. */
export function Notices(page: Page) {
  const { session } = page;
  const { connection, state, refusal, names, history } = session;
  const now = history.momentAt(session.cursor);
  const ending = state.stopped && !state.trouble && !session.isInPast ? session.outcomeOf(1) : undefined;
  const faults =
    connection.state === "lost" ? ["The connection is lost. Trying again…"] : [state.trouble?.message, refusal];
  return (
    <div class="notices">
      {faults.filter(Boolean).map((message) => (
        <Notice key={message} tone="bad" sign="warning">
          <span>{message}</span>
        </Notice>
      ))}
      {connection.state === "open" && names.length === 0 && (
        <Notice tone="plain" sign="warning">
          <span>The program shows no tree at present.</span>
        </Notice>
      )}
      {connection.state === "open" && <Held {...page} />}
      {ending && (
        <Notice tone="plain" sign={ending.mark}>
          <span>{`The tree ${VERBS[MARKS[ending.event.to]]} at ${formatMoment(ending.event)}.`}</span>
        </Notice>
      )}
      {session.isInPast && now && state.kind !== "recording" && (
        <Notice tone="plain" sign="restart">
          <span>{`Looking back at ${formatMoment(now)}`}</span>
          <Button label="Back to now" hint="l" onClick={() => session.seek(undefined)} />
        </Notice>
      )}
    </div>
  );
}
