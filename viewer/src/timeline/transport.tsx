import { Button } from "../chrome/button.tsx";
import { countBelow } from "../model/moments.ts";
import type { Session } from "../model/session.ts";
import { readMoment } from "../model/typed-moment.ts";
import { formatDuration, formatMoment, formatOwnMoment } from "../model/words.ts";
import { When } from "../panels/when.tsx";
import { usePlayback } from "./playback.ts";

/** Goes through ticks or, where nobody counts those, through time. */
function Slider({ session, label }: { session: Session; label: string }) {
  const { lead } = session;
  const { history, cursor, place } = lead;
  const { steps, stepPlaces, hasTicks } = history;
  const range = hasTicks
    ? { max: steps.length - (steps.at(-1) === history.length ? 1 : 0), value: countBelow(steps, cursor) }
    : { min: stepPlaces[0] ?? 0, max: history.end, value: place, step: "any" };
  function slide({ valueAsNumber: value, max }: HTMLInputElement): void {
    if (hasTicks) session.seek(steps[value], lead);
    // The browser rounds the value.
    else session.seekPlace(value > Number(max) - 0.001 ? Infinity : value);
  }
  return (
    <input
      type="range"
      aria-label="Timeline"
      aria-valuetext={label}
      {...range}
      onInput={(event) => slide(event.currentTarget)}
    />
  );
}

function GoTo({ session }: { session: Session }) {
  function onKeyDown(event: KeyboardEvent): void {
    const input = event.currentTarget as HTMLInputElement;
    if (event.key === "Escape") input.blur();
    if (event.key !== "Enter") return;
    const { history } = session.lead;
    const moment = readMoment(input.value, history);
    input.setCustomValidity(typeof moment === "string" ? moment : "");
    if (typeof moment === "string") input.reportValidity();
    else session.seekPlace(history.placeOf(moment));
  }
  return (
    <input
      id="go-to"
      type="text"
      aria-label="Go to"
      title="Go to a time of day, a tick, or a time such as 3.25 s (g)"
      placeholder="Go to a time"
      autocomplete="off"
      onInput={(event) => event.currentTarget.setCustomValidity("")}
      onKeyDown={onKeyDown}
    />
  );
}

/** The moment that is shown, and the ways to another. */
export function Transport({ session }: { session: Session }) {
  const { lead, isInPast, showsTimeOfDay } = session;
  const { history, now } = lead;
  const [isPlaying, setPlaying] = usePlayback(session);
  const step = history.hasTicks ? "tick" : "transition";
  const isRecording = session.state.kind === "recording";
  const hasBegun = now !== undefined && (history.steps.length > 0 || now.tick > 0);
  return (
    <>
      <Button label={`Previous ${step}`} sign="previous" hint="," bare onClick={() => session.step(-1)} />
      {isRecording && (
        <Button
          label={isPlaying ? "Stop" : "Play"}
          sign={isPlaying ? "pause" : "running"}
          bare
          onClick={() => setPlaying(!isPlaying)}
        />
      )}
      <Button label={`Next ${step}`} sign="next" hint="." bare disabled={!isInPast} onClick={() => session.step(1)} />
      <span class="moment">
        <b>{hasBegun ? <When session={session} at={now} /> : "No ticks yet"}</b>{" "}
        {hasBegun && (history.hasTicks || showsTimeOfDay) && (
          <span class="quiet">{showsTimeOfDay ? formatOwnMoment(now) : formatDuration(now.time)}</span>
        )}
      </span>
      <Slider session={session} label={hasBegun ? formatMoment(session, now) : "No ticks yet"} />
      <Button
        label={isRecording || session.hasEnded ? "End" : "Live"}
        hint="l"
        pressed={!isInPast}
        onClick={() => (isInPast ? session.seek(undefined) : session.step(-1))}
      />
      <GoTo session={session} />
      <Button
        label="Time of day"
        sign="clock"
        hint={history.moments.knowsTimeOfDay ? "w" : "it is not known"}
        bare
        pressed={showsTimeOfDay}
        disabled={!history.moments.knowsTimeOfDay}
        onClick={() => session.toggleTimeOfDay()}
      />
    </>
  );
}
