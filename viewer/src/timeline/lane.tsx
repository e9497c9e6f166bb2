import { memo } from "preact/compat";
import { SIGNS } from "../chrome/icon.tsx";
import type { Mark, Track } from "../model/history.ts";
import { countBelow } from "../model/moments.ts";

export const LANE_HEIGHT = 20;
/** The top and the height of each mark, in the order of drawing, so that a rare halt is never painted over. */
const BARS: Readonly<Record<Mark, readonly [number, number]>> = {
  skipped: [9, 2],
  success: [5, 10],
  running: [7, 6],
  failure: [3, 14],
  halted: [1, 18],
};
const LEAST_WIDTH = 3;
/** Cells that are this wide have room for a gap, and for their sign. */
const SIGN_WIDTH = 11;

interface LaneProps {
  readonly track: Track;
  /** The track's length: the track itself is the same object as it grows. */
  readonly count: number;
  /** The places at the left edge and at the right, and the last that has come. */
  readonly from: number;
  readonly to: number;
  readonly end: number;
  /** How long an event lasts: a tick, or no time. */
  readonly unit: number;
  readonly width: number;
}

/** One node's runs and results. Marks that touch are merged, so a million of them are still a few rectangles. */
export const Lane = memo(({ track: { marks, places }, count, from, to, end, unit, width }: LaneProps) => {
  const scale = width / (to - from);
  const hasSigns = unit * scale >= SIGN_WIDTH;
  const spans: Record<Mark, number[]> = { running: [], skipped: [], success: [], failure: [], halted: [] };
  const last = Math.min(countBelow(places, to + unit), count - 1);
  for (let at = Math.max(countBelow(places, from) - 1, 0); at <= last; at++) {
    const mark = marks[at];
    const until = mark !== "running" ? places[at] : at + 1 < count ? places[at + 1] - unit : end;
    if (mark === "running" && until === places[at] - unit) continue;
    const left = (places[at] - unit - from) * scale;
    const right = Math.max((until - from) * scale - (hasSigns ? 1 : 0), left + LEAST_WIDTH);
    const list = spans[mark];
    if (list.length > 0 && left <= list[list.length - 1] + 0.5) list[list.length - 1] = right;
    else list.push(left, right);
  }
  const bars = (Object.keys(BARS) as Mark[]).map((mark) => {
    const [top, height] = BARS[mark];
    const list = spans[mark];
    let path = "";
    const middles: number[] = [];
    for (let at = 0; at < list.length; at += 2) {
      const left = Math.max(list[at], -1);
      if (list[at + 1] > 0) path += `M${left} ${top}H${Math.min(list[at + 1], width)}v${height}H${left}z`;
      if (hasSigns && (mark === "failure" || mark === "halted")) middles.push((list[at] + list[at + 1]) / 2);
    }
    return (
      <g key={mark} data-mark={mark}>
        <path d={path} />
        {middles.map((x) => (
          <path key={x} class="sign" d={SIGNS[mark]} transform={`translate(${x - 5.6} 4.4) scale(.7)`} />
        ))}
      </g>
    );
  });
  return (
    <svg width={width} height={LANE_HEIGHT} aria-hidden="true">
      {bars}
    </svg>
  );
});
