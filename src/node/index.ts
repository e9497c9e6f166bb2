export { checkFiles, type FileCheck } from "./check-files.ts";
export { type FileLogger, type RecordOptions, recordToFile } from "./file-logger.ts";
export { describeFile, type LoadFileOptions, loadFile } from "./load-file.ts";
export { migrateFile } from "./migrate-file.ts";
export { type OpenRecordingOptions, openRecording } from "./open-recording.ts";
export { type ShowOptions, serveViewer, type Viewer, type ViewerOptions } from "./viewer/serve.ts";
export { type WorkerActionSpec, type WorkerContext, type WorkerTask, workerAction } from "./worker-action.ts";
export type { SearchOptions } from "./workspace.ts";
