export { describeFile, type LoadFileOptions, loadFile } from "./load-file.ts";
export { type WorkerActionSpec, type WorkerContext, type WorkerTask, workerAction } from "./worker-action.ts";
export type { SearchOptions } from "./workspace.ts";
