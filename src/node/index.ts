export { checkFiles, type FileCheck } from "./files/check-files.ts";
export { describeFile, type LoadFileOptions, loadFile } from "./files/load-file.ts";
export { type MigrateFileOptions, migrateFile } from "./files/migrate-file.ts";
export type { SearchOptions } from "./files/workspace.ts";
export { type FileLogger, type RecordOptions, recordToFile } from "./logs/file-logger.ts";
export { type OpenRecordingOptions, openRecording } from "./logs/open-recording.ts";
export { type ShowOptions, serveViewer, type Viewer, type ViewerOptions } from "./viewer/serve.ts";
export { type WorkerActionSpec, type WorkerContext, type WorkerTask, workerAction } from "./workers/worker-action.ts";
