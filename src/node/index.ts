export { checkFiles, type FileCheck } from "./check-files.ts";
export { describeFile, type LoadFileOptions, loadFile } from "./load-file.ts";
export { migrateFile } from "./migrate-file.ts";
export { type WorkerActionSpec, type WorkerContext, type WorkerTask, workerAction } from "./worker-action.ts";
export type { SearchOptions } from "./workspace.ts";
