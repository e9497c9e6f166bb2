import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { titleOf } from "../../../src/observe/render/card.ts";
import { Button } from "../chrome/button.tsx";
import { useSize } from "../chrome/use-size.ts";
import type { Track } from "../model/history.ts";
import type { RunScene } from "../model/run-scene.ts";
import type { Session } from "../model/session.ts";
import { SIDES } from "../model/words.ts";
import type { Page } from "../page.ts";
import { NodeName } from "../panels/node-link.tsx";
import { LANE_HEIGHT, Lane } from "./lane.tsx";
import { Ruler } from "./ruler.tsx";
import { Transport } from "./transport.tsx";

/** The names of the lanes take this many pixels, but no more than this part of a narrow screen. */
const NAMES = { width: 220, part: 0.38 };
/** How much is shown at the least, and of a live tree unless the user zooms: in ticks, or else in milliseconds. */
const SPANS = { ticks: { least: 30, live: 150 }, time: { least: 2, live: 30_000 } };
/** Only the last errors are flagged, for a tree that throws in every tick. */
const MOST_FLAGS = 100;

/** The stretch of places to show. It stays where it `was` while the cursor is within it. */
function windowOf({ lead, state }: Session, zoom: number, was: number) {
  const { history, place: now } = lead;
  const { end } = history;
  const unit = history.hasTicks ? 1 : 0;
  const start = (history.stepPlaces[0] ?? end) - unit;
  const { least, live } = history.hasTicks ? SPANS.ticks : SPANS.time;
  // Without a unit, the last event would lie on the very edge.
  const whole = Math.max((end - start) * (unit > 0 ? 1 : 1.01), least);
  const usual = state.kind === "recording" ? whole : Math.min(live, whole);
  const span = Math.min(Math.max(usual / zoom, least), whole);
  const wanted = !lead.isInPast ? Infinity : now - unit >= was && now <= was + span ? was : now - span / 2;
  const from = Math.max(Math.min(wanted, start + whole - span, end - span * (unit > 0 ? 1 : 0.99)), start);
  return { from, to: from + span, now, unit, canGrow: span < whole, canShrink: span > least };
}

/** The nodes that have lanes. A replayed node's lane lies under that of the recorded one. */
function lanesOf(first: RunScene, showsConditions: boolean): { scene: RunScene; uid: number }[] {
  const own = (scene: RunScene) =>
    scene.run.shape.outline.nodes
      .filter(
        ({ uid, category }) =>
          scene.run.history.tracks[uid] !== undefined &&
          (category === "Action" || (showsConditions && category === "Condition") || uid === scene.selected),
      )
      .map(({ uid }) => ({ scene, uid, rank: uid }));
  const { twin } = first;
  if (twin === undefined) return own(first);
  let rank = 0;
  const replayed = own(twin).map((lane) => {
    rank = twin.twinOf(lane.uid) ?? rank;
    return { ...lane, rank };
  });
  return [...own(first), ...replayed].sort((a, b) => a.rank - b.rank);
}

/** The places of what must not be missed: errors, the parting of two runs, and the end of a recording that is cut off. */
function flagsOf({ runs, lead, parting, state }: Session): [kind: string, place: number][] {
  const flags = runs.flatMap(({ history }) =>
    history.errors.slice(-MOST_FLAGS).map((index): [string, number] => ["threw", history.placeOf(history.at(index))]),
  );
  if (parting) flags.push(["parting", lead.history.placeOf(parting)]);
  if (state.ending) flags.push(["cut-off", runs[0].history.end]);
  return flags;
}

/** A lane for each action that has been ticked, to scrub through. Only the lanes on the screen are drawn. */
export function Timeline({ session, scene: first }: Page) {
  const { history } = session.lead;
  const ref = useRef<HTMLDivElement>(null);
  const lastFrom = useRef(0);
  const [size, setSize] = useState({ width: 0, height: 0 });
  const [scroll, setScroll] = useState(0);
  const [zoom, setZoom] = useState(1);
  const [showsConditions, setShowsConditions] = useState(true);
  useSize(ref, (width, height) => setSize({ width, height }));

  const lanes = lanesOf(first, showsConditions);
  const { inFocus } = first;
  const watched = inFocus.selected ?? inFocus.followed;
  useLayoutEffect(() => {
    const top = lanes.findIndex(({ scene, uid }) => scene === inFocus && uid === watched) * LANE_HEIGHT;
    if (top >= 0 && (top < scroll || top > scroll + size.height - LANE_HEIGHT)) {
      ref.current?.scrollTo({ top: top - size.height / 2 });
    }
  }, [watched, size.height]);

  const { now, canGrow, canShrink, ...shown } = windowOf(session, zoom, lastFrom.current);
  const { from, to, unit } = shown;
  lastFrom.current = from;
  const nameWidth = Math.round(Math.min(NAMES.width, size.width * NAMES.part));
  const width = Math.max(size.width - nameWidth, 1);
  const scale = width / (to - from);
  const topmost = Math.floor(scroll / LANE_HEIGHT);

  function scrub(event: PointerEvent): void {
    const strip = event.currentTarget as HTMLElement;
    if (event.type === "pointerdown") strip.setPointerCapture(event.pointerId);
    if (!strip.hasPointerCapture(event.pointerId)) return;
    const x = Math.min(Math.max(event.x - strip.getBoundingClientRect().left, 1), width);
    session.seekPlace(from + x / scale);
  }

  function lane({ scene, uid }: (typeof lanes)[number], index: number) {
    const { shape, history } = scene.run;
    const track = history.tracks[uid] as Track;
    const title = [titleOf(shape.node(uid)), shape.surnameOf(uid), scene.twin && SIDES[scene.side]];
    return (
      <div
        key={`${scene.side} ${uid}`}
        class={uid === scene.selected ? "lane selected" : "lane"}
        data-side={scene.twin && SIDES[scene.side]}
        style={{ top: `${(topmost + index) * LANE_HEIGHT}px` }}
      >
        <button type="button" title={title.filter(Boolean).join(" · ")} onClick={() => scene.goTo(uid)}>
          <NodeName shape={shape} uid={uid} />
        </button>
        <Lane track={track} count={track.marks.length} {...shown} end={history.end} width={width} />
      </div>
    );
  }

  return (
    <section class="timeline" aria-label="History" style={{ "--names": `${nameWidth}px` }}>
      <div class="transport">
        <Transport session={session} />
        <Button
          label="Conditions"
          hint="show them in the timeline"
          pressed={showsConditions}
          onClick={() => setShowsConditions(!showsConditions)}
        />
        <Button label="Show a longer time" sign="minus" bare disabled={!canGrow} onClick={() => setZoom(zoom / 3)} />
        <Button label="Show a shorter time" sign="plus" bare disabled={!canShrink} onClick={() => setZoom(zoom * 3)} />
      </div>
      {history.steps.length > 0 && <Ruler session={session} {...shown} width={width} />}
      <div class="lanes" ref={ref} onScroll={(event) => setScroll(event.currentTarget.scrollTop)}>
        <div style={{ height: `${lanes.length * LANE_HEIGHT}px` }}>
          {lanes.slice(topmost, topmost + Math.ceil(size.height / LANE_HEIGHT) + 1).map(lane)}
          <div class="strip" onPointerDown={scrub} onPointerMove={scrub}>
            {flagsOf(session).map(([kind, place], index) => (
              <hr key={index} class={kind} style={{ left: `${(place - from) * scale - 2}px` }} />
            ))}
            {history.steps.length > 0 && (
              <span style={{ left: `${(now - unit - from) * scale - 1}px`, width: `${unit * scale + 1}px` }} />
            )}
          </div>
        </div>
      </div>
    </section>
  );
}
