import type { SourceKind } from "../../../src/viewer-link/protocol.ts";
import LOGO from "../logo.svg";
import type { Scene } from "../model/scene.ts";
import type { Session } from "../model/session.ts";
import { inFocus, type Page } from "../page.ts";
import { Button } from "./button.tsx";
import { Icon } from "./icon.tsx";
import { toggleTheme } from "./theme.ts";

export { LOGO };

const KINDS: Readonly<Record<SourceKind, string>> = {
  live: "Live",
  file: "File",
  recording: "Recording",
  groot2: "Groot2",
  temporal: "Temporal",
};
const HOW_TO_ALLOW: Partial<Record<SourceKind, string>> = {
  live: "To set breakpoints, give serveViewer the option { controls: true }.",
  groot2: "To set breakpoints, start tickwood view with --controls.",
};

function tagOf({ state, runs, hasEnded, isSilent, connection, showsEarlier }: Session): string {
  if (showsEarlier) return "Earlier";
  if (state.kind === "recording") return runs.length > 1 ? "Replay" : KINDS.recording;
  if (hasEnded) return "Ended";
  return connection.state === "lost" ? "Not connected" : isSilent ? "No answer" : KINDS[state.kind];
}

function Controls({ session }: Page) {
  const { kind, allowed, held, stopped, repeat } = session.state;
  if (kind === "recording" || session.hasEnded) return null;
  if (allowed.length === 0 && kind !== "file") {
    return (
      <span class="tag" title={HOW_TO_ALLOW[kind]}>
        Watching only
      </span>
    );
  }
  const disabled = !session.allows("step");
  const step = (until: "node" | "tick") => () => session.send({ type: "step", until });
  const isStill = held !== undefined || stopped;
  return (
    <div class="group" role="toolbar" aria-label="Debugger">
      <Button
        label={!isStill ? "Pause" : held || kind === "live" ? "Continue" : "Run"}
        sign={isStill ? "running" : "pause"}
        hint="c"
        disabled={disabled}
        onClick={() => session.togglePause()}
      />
      {session.stopsAtNodes && <Button label="Step" sign="step" hint="s" disabled={disabled} onClick={step("node")} />}
      <Button label="Tick" sign="next" hint="t" disabled={disabled} onClick={step("tick")} />
      {kind === "file" && (
        <>
          <Button
            label="Restart"
            sign="restart"
            disabled={disabled}
            onClick={() => session.send({ type: "restart" })}
          />
          <Button
            label="Repeat"
            sign="repeat"
            hint="start again when the tree ends"
            pressed={repeat}
            disabled={disabled}
            onClick={() => session.send({ type: "repeat", on: !repeat })}
          />
        </>
      )}
    </div>
  );
}

function TreeChoice({ session }: Page) {
  const { choices = [], chosen } = session.state;
  if (choices.length === 0) return null;
  return (
    <select
      aria-label="Tree to run"
      value={chosen ?? ""}
      disabled={!session.allows("choose")}
      onChange={(event) => session.send({ type: "choose", tree: event.currentTarget.value })}
    >
      {chosen === undefined && <option value="">Choose a tree to run</option>}
      {choices.map((tree) => (
        <option key={tree} value={tree}>
          {tree}
        </option>
      ))}
    </select>
  );
}

export function Search({ scene }: { scene: Scene }) {
  const { query, matches, selected } = scene;
  const place = [...matches].indexOf(selected ?? 0) + 1;
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Enter") scene.goToMatch(event.shiftKey);
    else if (event.key === "Escape") {
      scene.search("");
      document.getElementById(`${scene.idPrefix}tree`)?.focus();
    }
  }
  return (
    <label class="finder">
      <Icon sign="search" />
      <input
        id="search"
        type="search"
        aria-label="Search"
        placeholder="Search nodes, ports, keys"
        autocomplete="off"
        value={query}
        onInput={(event) => scene.search(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {query.trim() === "" ? <kbd>/</kbd> : <output>{`${place > 0 ? `${place} of ` : ""}${matches.size}`}</output>}
    </label>
  );
}

export function Header(page: Page) {
  const { session } = page;
  const { names, name } = session;
  return (
    <header>
      {!page.isGuest && <img src={LOGO} alt="Tickwood" width="22" height="22" />}
      {names.length > 1 ? (
        <select aria-label="Tree" value={name} onChange={(event) => session.showTree(event.currentTarget.value)}>
          {names.map((each) => (
            <option key={each} value={each}>
              {each}
            </option>
          ))}
        </select>
      ) : (
        <h1>{names[0] ?? "Tickwood"}</h1>
      )}
      <TreeChoice {...page} />
      {names.length > 0 && <span class="tag">{tagOf(session)}</span>}
      {names.length > 0 && <Controls {...page} />}
      <span class="spacer" />
      <Search {...inFocus(page)} />
      <Button label="Light or dark" sign="theme" hint="d" bare onClick={toggleTheme} />
      <button type="button" class="button bare" aria-label="Keys" title="Keys (?)" popovertarget="keys">
        <Icon sign="keys" />
      </button>
    </header>
  );
}
