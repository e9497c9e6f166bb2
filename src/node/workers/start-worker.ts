import { createRequire } from "node:module";
import { type MessagePort, Worker, type WorkerOptions } from "node:worker_threads";

/**
 * Starts one of the package's own workers. `entry` is a name from "imports" in package.json, which finds the built
 * file from any chunk. The program's own flags, such as loaders and `--input-type`, are not meant for it.
 */
export function startWorker(
  entry: string,
  data: unknown,
  transferList: MessagePort[] = [],
  more?: WorkerOptions,
): Worker {
  const options = { workerData: data, transferList, execArgv: [], trackUnmanagedFds: false, ...more };
  return new Worker(createRequire(import.meta.url).resolve(entry), options);
}
