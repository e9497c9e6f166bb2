import type { Session } from "../model/session.ts";
import { formatDate, formatTimeOfDay } from "../model/words.ts";

const LABEL_PIXELS = 90;
/** From a quarter of a minute on, a clock has round numbers of its own. */
const CLOCK_STEPS = [15, 30, 60, 120, 300, 600, 1800, 3600].map((seconds) => seconds * 1000);

/** Round numbers from `from` to `to`, as far apart as their labels need. */
function roundNumbers(from: number, to: number, width: number, isClock: boolean): number[] {
  const least = Math.max(((to - from) * LABEL_PIXELS) / width, 1);
  const power = 10 ** Math.floor(Math.log10(least));
  const decimal = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const step = (isClock && least > 10_000 && CLOCK_STEPS.find((each) => each >= least)) || decimal;
  const first = Math.floor(from / step) + 1;
  return Array.from({ length: Math.max(Math.floor(to / step) - first + 1, 0) }, (_, index) => (first + index) * step);
}

interface RulerProps {
  readonly session: Session;
  readonly from: number;
  readonly to: number;
  readonly unit: number;
  readonly width: number;
}

/** Tick numbers or, where `unit` is 0, seconds; or the time of day of either. */
export function Ruler({ session: { lead, showsTimeOfDay }, from, to, unit, width }: RulerProps) {
  const { history } = lead;
  const wallAt = (place: number) =>
    history.moments.wallAt((unit > 0 && history.momentAt(history.cursorAt(place))) || { tick: 0, time: place });
  const isClock = showsTimeOfDay && unit === 0;
  const origin = isClock ? wallAt(from) - from : 0;
  function label(number: number) {
    const place = number - origin;
    const wall = isClock ? number : wallAt(place);
    const isKnown = history.moments.knowsTimeOfDay && (unit === 0 || place <= history.end);
    const left = `${((place - unit - from) * width) / (to - from)}px`;
    return (
      <span key={number} title={isKnown ? formatDate(wall) : undefined} style={{ left }}>
        {showsTimeOfDay ? isKnown && formatTimeOfDay(wall) : unit > 0 ? place : `${place / 1000} s`}
      </span>
    );
  }
  return (
    <div class="ruler" aria-hidden="true">
      {roundNumbers(from + origin, to + origin, width, isClock).map(label)}
    </div>
  );
}
