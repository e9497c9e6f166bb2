import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { titleOf } from "../../../src/observe/render/card.ts";
import { Button } from "../chrome/button.tsx";
import { useSize } from "../chrome/use-size.ts";
import { countBelow, placeOf, type Track } from "../model/history.ts";
import type { Session } from "../model/session.ts";
import { formatDuration, formatMoment } from "../model/words.ts";
import type { Page } from "../page.ts";
import { LANE_HEIGHT, Lane } from "./lane.tsx";
import { usePlayback } from "./playback.ts";
import { Ruler } from "./ruler.tsx";

/** The style sheet agrees with this. */
const NAME_WIDTH = 190;
/** How much is shown at the least, and of a live tree unless the user zooms: in ticks, or else in milliseconds. */
const SPANS = { ticks: { least: 30, live: 150 }, time: { least: 2, live: 30_000 } };

/** The stretch of places to show. It stays where it `was` while the cursor is within it. */
function windowOf(session: Session, zoom: number, was: number) {
  const { history, cursor } = session;
  const unit = history.hasTicks ? 1 : 0;
  const placeAt = (at: number) => {
    const event = history.momentAt(at);
    return event === undefined || (history.hasTicks && event.tick === 0) ? 0 : placeOf(event);
  };
  const end = placeAt(history.length);
  const start = (history.stepPlaces[0] ?? end) - unit;
  const now = placeAt(cursor);
  const { least, live } = history.hasTicks ? SPANS.ticks : SPANS.time;
  // Without a unit, the last event would lie on the very edge.
  const whole = Math.max((end - start) * (unit > 0 ? 1 : 1.01), least);
  const usual = session.state.kind === "recording" ? whole : Math.min(live, whole);
  const span = Math.min(Math.max(usual / zoom, least), whole);
  const wanted = !session.isInPast ? Infinity : now - unit >= was && now <= was + span ? was : now - span / 2;
  const from = Math.max(Math.min(wanted, start + whole - span, end - span * (unit > 0 ? 1 : 0.99)), start);
  return { from, to: from + span, end, now, unit, canGrow: span < whole, canShrink: span > least };
}

function Transport({ session }: Page) {
  const { history, cursor, isInPast } = session;
  const { steps } = history;
  const [isPlaying, setPlaying] = usePlayback(session);
  const now = history.momentAt(cursor);
  const step = history.hasTicks ? "tick" : "transition";
  const moment = now === undefined || (steps.length === 0 && now.tick === 0) ? "No ticks yet" : formatMoment(now);
  return (
    <>
      <Button label={`Previous ${step}`} sign="previous" hint="," bare onClick={() => session.step(-1)} />
      {session.state.kind === "recording" && (
        <Button
          label={isPlaying ? "Stop" : "Play"}
          sign={isPlaying ? "pause" : "running"}
          bare
          onClick={() => setPlaying(!isPlaying)}
        />
      )}
      <Button label={`Next ${step}`} sign="next" hint="." bare disabled={!isInPast} onClick={() => session.step(1)} />
      <span class="moment">
        <b>{moment}</b> {now !== undefined && now.tick > 0 && <span class="quiet">{formatDuration(now.time)}</span>}
      </span>
      <input
        type="range"
        aria-label="Timeline"
        aria-valuetext={moment}
        max={steps.length - (steps.at(-1) === history.length ? 1 : 0)}
        value={countBelow(steps, cursor)}
        onInput={(event) => session.seek(steps[event.currentTarget.valueAsNumber])}
      />
      <Button
        label={session.state.kind === "recording" ? "End" : "Live"}
        hint="l"
        pressed={!isInPast}
        onClick={() => (isInPast ? session.seek(undefined) : session.step(-1))}
      />
    </>
  );
}

/** A lane for each action that has been ticked, to scrub through. Only the lanes on the screen are drawn. */
export function Timeline(page: Page) {
  const { session, scene } = page;
  const { history } = session;
  const ref = useRef<HTMLDivElement>(null);
  const lastFrom = useRef(0);
  const [size, setSize] = useState({ width: 0, height: 0 });
  const [scroll, setScroll] = useState(0);
  const [zoom, setZoom] = useState(1);
  const [showsConditions, setShowsConditions] = useState(true);
  useSize(ref, (width, height) => setSize({ width, height }));

  const lanes = session.shape.outline.nodes.filter(
    ({ uid, category }) =>
      history.tracks[uid] !== undefined &&
      (category === "Action" || (showsConditions && category === "Condition") || uid === scene.selected),
  );
  const watched = scene.selected ?? scene.followed;
  useLayoutEffect(() => {
    const top = lanes.findIndex(({ uid }) => uid === watched) * LANE_HEIGHT;
    if (top >= 0 && (top < scroll || top > scroll + size.height - LANE_HEIGHT)) {
      ref.current?.scrollTo({ top: top - size.height / 2 });
    }
  }, [watched, size.height]);

  const { now, canGrow, canShrink, ...shown } = windowOf(session, zoom, lastFrom.current);
  const { from, to, unit } = shown;
  lastFrom.current = from;
  const width = Math.max(size.width - NAME_WIDTH, 1);
  const scale = width / (to - from);
  const first = Math.floor(scroll / LANE_HEIGHT);

  function scrub(event: PointerEvent): void {
    const strip = event.currentTarget as HTMLElement;
    if (event.type === "pointerdown") strip.setPointerCapture(event.pointerId);
    if (!strip.hasPointerCapture(event.pointerId)) return;
    const x = Math.min(Math.max(event.x - strip.getBoundingClientRect().left, 1), width);
    session.seek(history.cursorAt(from + x / scale));
  }

  return (
    <section class="timeline" aria-label="History">
      <div class="transport">
        <Transport {...page} />
        <Button
          label="Conditions"
          hint="give them lanes"
          pressed={showsConditions}
          onClick={() => setShowsConditions(!showsConditions)}
        />
        <Button label="Show more time" sign="minus" bare disabled={!canGrow} onClick={() => setZoom(zoom / 3)} />
        <Button label="Show less time" sign="plus" bare disabled={!canShrink} onClick={() => setZoom(zoom * 3)} />
      </div>
      {history.steps.length > 0 && <Ruler {...shown} width={width} />}
      <div class="lanes" ref={ref} onScroll={(event) => setScroll(event.currentTarget.scrollTop)}>
        <div style={{ height: `${lanes.length * LANE_HEIGHT}px` }}>
          {lanes.slice(first, first + Math.ceil(size.height / LANE_HEIGHT) + 1).map((node, index) => {
            const { uid } = node;
            const name = titleOf(node);
            const track = history.tracks[uid] as Track;
            const style = { top: `${(first + index) * LANE_HEIGHT}px` };
            return (
              <div key={uid} class={uid === scene.selected ? "lane selected" : "lane"} style={style}>
                <button type="button" title={name} onClick={() => scene.goTo(uid)}>
                  {name}
                </button>
                <Lane track={track} count={track.marks.length} {...shown} width={width} />
              </div>
            );
          })}
          <div class="strip" onPointerDown={scrub} onPointerMove={scrub}>
            {history.steps.length > 0 && (
              <span style={{ left: `${(now - unit - from) * scale - 1}px`, width: `${unit * scale + 1}px` }} />
            )}
          </div>
        </div>
      </div>
    </section>
  );
}
