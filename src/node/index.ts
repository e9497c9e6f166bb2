export { type WorkerActionSpec, type WorkerContext, type WorkerTask, workerAction } from "./worker-action.ts";
