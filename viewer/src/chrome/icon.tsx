/** Strokes on a grid of 16 by 16. Each status has a shape of its own, so none is told by colour alone. */
export const SIGNS = {
  running: "M5 3.5v9L12.5 8z",
  success: "M3.5 8.5l3 3 6-7",
  failure: "M4 4l8 8M12 4l-8 8",
  halted: "M4.5 4.5h7v7h-7z",
  skipped: "M3.5 4.5L7 8l-3.5 3.5M9 4.5L12.5 8 9 11.5",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  step: "M8 2v7M5 6.5l3 3 3-3M8 13.4v.1",
  next: "M4 3.5v9L10 8zM12.5 3.5v9",
  previous: "M12 3.5v9L6 8zM3.5 3.5v9",
  restart: "M3 8a5 5 0 1 0 1.6-3.7L3 6M3 2.5V6h3.5",
  repeat: "M3 7.5V7a2.5 2.5 0 0 1 2.5-2.5H13M11 2.5l2 2-2 2M13 8.5V9a2.5 2.5 0 0 1-2.5 2.5H3M5 9.5l-2 2 2 2",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.5 10.5l3 3",
  follow: "M8 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM8 1.5V4M8 12v2.5M1.5 8H4M12 8h2.5M8 8v.1",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  ports: "M6 4h7.5M6 8h7.5M6 12h7.5M2.8 4h.1M2.8 8h.1M2.8 12h.1",
  turn: "M2.5 4.5H9a2.5 2.5 0 0 1 2.5 2.5v6.5M9 11l2.5 2.5L14 11",
  unfold: "M5 5.5l3-3 3 3M5 10.5l3 3 3-3M3 8h10",
  theme: "M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7z",
  edit: "M3 13l.6-3L11 2.6l2.4 2.4L6 12.4z",
  keys: "M2 4h12v8H2zM5 9.5h6M5 6.5h.1M8 6.5h.1M11 6.5h.1",
  warning: "M8 2.5L14 13H2zM8 6.5v3M8 11.2v.1",
  indent: "M2.5 3h7M4 5.5v7h3M4 8h3M9.5 8h4M9.5 12.5h4",
  undo: "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  redo: "M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9",
  back: "M13 8H3M7 4L3 8l4 4",
  wrap: "M5 2.5H2.5v11H5M11 2.5h2.5v11H11M6.5 6.5h3v3h-3z",
  duplicate: "M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1",
  power: "M8 2v6M4.8 4.2a5 5 0 1 0 6.4 0",
  trash: "M3 4.5h10M6.5 2.5h3M4.5 4.5l.5 9h6l.5-9",
  extract: "M7 3H2.5v10.5H13V9M10 2.5h3.5V6M13.5 2.5l-6 6",
  file: "M4 2h5l3.5 3.5V14H4zM9 2v3.5h3.5",
  shield: "M8 2l5 2v4c0 3-2.3 5-5 6-2.7-1-5-3-5-6V4zM6 8l1.5 1.5L10 6.5",
  code: "M5.5 4.5L2 8l3.5 3.5M10.5 4.5L14 8l-3.5 3.5",
  sidebar: "M2 3h12v10H2zM6 3v10",
  up: "M4 10l4-4 4 4",
  down: "M4 6l4 4 4-4",
  clock: "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zM8 5v3l2 1.5",
  fork: "M2 8h4.5M6.5 8L11 3.5h3M6.5 8l4.5 4.5h3",
  more: "M3.5 8h.1M8 8h.1M12.5 8h.1",
  input: "M2.5 8h8M7.5 5l3 3-3 3M13.5 3.5v9",
  output: "M5.5 8h8M10.5 5l3 3-3 3M2.5 3.5v9",
  inout: "M2.5 8h11M5.5 5l-3 3 3 3M10.5 5l3 3-3 3",
} as const;

export type Sign = keyof typeof SIGNS;

/** A sign, or any other `path` on the same grid. */
export function Icon({ sign, path }: { sign?: Sign; path?: string }) {
  return (
    <svg class={`icon ${sign ?? "kind"}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={sign === undefined ? path : SIGNS[sign]} />
    </svg>
  );
}
