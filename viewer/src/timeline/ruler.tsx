const LABEL_PIXELS = 90;

/** Round places from `from` to `to`, as far apart as their labels need. */
function roundPlaces(from: number, to: number, width: number): number[] {
  const least = Math.max(((to - from) * LABEL_PIXELS) / width, 1);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const first = Math.floor(from / step) + 1;
  return Array.from({ length: Math.max(Math.floor(to / step) - first + 1, 0) }, (_, index) => (first + index) * step);
}

/** Tick numbers or, where `unit` is 0, seconds. */
export function Ruler({ from, to, unit, width }: { from: number; to: number; unit: number; width: number }) {
  return (
    <div class="ruler" aria-hidden="true">
      {roundPlaces(from, to, width).map((place) => (
        <span key={place} style={{ left: `${((place - unit - from) * width) / (to - from)}px` }}>
          {unit > 0 ? place : `${place / 1000} s`}
        </span>
      ))}
    </div>
  );
}
