import { useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../../../../src/model/text.ts";
import type { PropertyVerdict } from "../../../../src/viewer-link/editing/project-link.ts";
import { Button } from "../../chrome/button.tsx";
import { Icon } from "../../chrome/icon.tsx";
import { onPageKey } from "../actions/keyboard.ts";
import type { Editing, Editor } from "../model/editor.ts";

const MARKS = { holds: "success", violated: "failure", incomplete: "halted" } as const;

interface Outcome {
  readonly url?: string;
  readonly verdicts?: readonly PropertyVerdict[];
  readonly trouble?: string;
}

async function carryOut({ link }: Editor, { kind, path, tree }: NonNullable<Editor["trial"]>): Promise<Outcome> {
  if (kind === "run") return { url: await link.run(path, tree) };
  const verdicts = await link.verify(path, tree);
  return { verdicts, url: verdicts.find(({ url }) => url)?.url };
}

/** A run under mocks, or the verdicts with a counterexample, in the viewer's own page. */
export function Trial({ editor, trial }: Editing & { trial: NonNullable<Editor["trial"]> }) {
  const [outcome, setOutcome] = useState<Outcome>();
  const { url, verdicts, trouble } = outcome ?? {};
  useLayoutEffect(() => {
    carryOut(editor, trial).then(setOutcome, (error) => setOutcome({ trouble: messageOf(error) }));
    return () => editor.link.stop();
  }, []);
  function onLoad({ contentWindow, contentDocument }: HTMLIFrameElement): void {
    function onKey(event: KeyboardEvent): void {
      // Esc is the viewer's own while it has something to close.
      const isLeaving =
        event.key === "Escape" &&
        (event.target as Element).matches("body, #tree") &&
        !contentDocument?.querySelector(":popover-open");
      if (!isLeaving && !/^F\d$/.test(event.key)) return;
      focus();
      onPageKey(editor, event);
    }
    contentWindow?.addEventListener("keydown", onKey, { capture: true });
    contentWindow?.focus();
  }
  const isRun = trial.kind === "run";
  return (
    <section class="trial" aria-label={isRun ? "Run" : "Verify"}>
      <h2>
        <Button label="Back to editing" sign="back" hint="Esc" onClick={() => editor.set({ trial: undefined })} />
        {isRun
          ? `${trial.tree} runs with mocks. Nothing real moves.`
          : outcome
            ? `The results of verifying ${trial.tree}`
            : `Verifying ${trial.tree}…`}
      </h2>
      {trouble && (
        <p class="refusal" role="alert">
          {trouble}
        </p>
      )}
      {verdicts && (
        <ul>
          {verdicts.map((each) => (
            <li key={each.property} class="why" data-mark={MARKS[each.verdict]}>
              <Icon sign={each.verdict === "incomplete" ? "warning" : MARKS[each.verdict]} />
              <div class="spacer">
                <p>
                  <b>{each.verdict}:</b> {each.property}
                </p>
                {each.reasons.map((reason) => (
                  <p key={reason} class="quiet">
                    {reason}
                  </p>
                ))}
              </div>
              {each.url && (
                <Button
                  label="Counterexample"
                  sign="running"
                  pressed={each.url === url}
                  onClick={() => setOutcome({ verdicts, url: each.url })}
                />
              )}
            </li>
          ))}
          {!url && <li class="quiet">To verify more, list properties under "verify" in tickwood.json.</li>}
        </ul>
      )}
      {url && (
        <iframe
          key={url}
          title="The viewer"
          src={isRun ? url : `${url}#play`}
          onLoad={(event) => onLoad(event.currentTarget)}
        />
      )}
    </section>
  );
}
