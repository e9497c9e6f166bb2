// What the thread of a log runs. It is an entry of the build, and serves one log after another.

import { parentPort, workerData } from "node:worker_threads";
import { RingReader } from "./byte-ring.ts";
import { serveJob } from "./serve-job.ts";

const ring = new RingReader(workerData);
parentPort?.on("message", (job) => serveJob(job, ring));
