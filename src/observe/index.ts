export { parseBtlog } from "./btlog.ts";
export { formatChromeTrace } from "./chrome-trace.ts";
export {
  type Breakpoint,
  type DebugControls,
  Debugger,
  type DebuggerOptions,
  type Hold,
  type Position,
} from "./debugger.ts";
export type {
  ErrorEvent,
  LossEvent,
  RecordedHalt,
  TickEvent,
  TransitionEvent,
  TreeEvent,
  WriteEvent,
} from "./events.ts";
export { writtenValue } from "./events.ts";
export type { Setup } from "./exact/setup.ts";
export { type RecordedPort, type RecordedType, recordPort, sourceOf, type TreeSource } from "./exact/tree-source.ts";
export { type Outline, type OutlineNode, type OutlinePort, outlineOf } from "./outline.ts";
export { type Preview, preview, previewText } from "./preview.ts";
export { Recording, record } from "./recording.ts";
export { formatRecording, parseRecording } from "./recording-format.ts";
export type { Direction, RenderOptions } from "./render/layout.ts";
export { renderMermaid } from "./render/mermaid.ts";
export { renderSvg } from "./render/svg.ts";
export { renderText } from "./render/text.ts";
export { type NodeStatistics, statisticsOf, watchStatistics } from "./statistics.ts";
export { type ConsoleLoggerOptions, consoleLogger, jsonLinesLogger, type LoggerOptions } from "./text-loggers.ts";
export { type WatchOptions, watchEvents } from "./watch.ts";
