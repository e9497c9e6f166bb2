import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { LoadError } from "../../model/diagnostic.ts";
import { messageOf } from "../../model/text.ts";
import { bytesOf, KEEP, type Kept, MOST_BYTES, type TreeText } from "../../temporal/protocol.ts";
import { describeFile } from "../files/load-file.ts";
import { type StepContext, serveStep } from "./step.ts";

/** What `treeWorker` takes. */
export interface TreeWorkerOptions {
  /** The module that exports the workflows. The worker then loads Tickwood once, and not for each workflow. */
  readonly workflowsPath?: string | URL;
  /** The folder of the tree files. Trees in code need none. */
  readonly folder?: string | URL;
  /** The functions of the activity nodes, by name. */
  // biome-ignore lint/suspicious/noExplicitAny: `ActivitiesOf` gives each its own inputs.
  readonly activities?: Readonly<Record<string, (inputs: any, step: StepContext) => unknown>>;
}

const pathOf = (given: string | URL): string => resolve(given instanceof URL ? fileURLToPath(given) : given);

/** Gives the function that reads a tree file and its includes. It parses them again only after one has changed. */
function treeReader(given: TreeWorkerOptions["folder"]): (file: string) => TreeText[] {
  const folder = given && pathOf(given);
  const known = new Map<string, TreeText[]>();

  function isCurrent({ name, text }: TreeText): boolean {
    try {
      return readFileSync(resolve(folder as string, name), "utf8") === text;
    } catch {
      return false;
    }
  }

  return (file) => {
    if (!folder) throw new Error(`The worker cannot read ${file}. Give treeWorker() the folder of the trees.`);
    const path = resolve(folder, file);
    const within = relative(folder, path);
    if (within.split(sep)[0] === ".." || isAbsolute(within)) throw new Error(`${file} is not in ${folder}.`);
    const last = known.get(path);
    if (last?.every(isCurrent)) return last;
    const { origin, included = [], diagnostics = [] } = describeFile(path);
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    if (errors.length > 0) throw new LoadError(errors);
    const files = [origin?.file ?? [], included].flat();
    const texts = files.map(({ name, text }) => ({ name: relative(folder, name).replaceAll(sep, "/"), text }));
    known.set(path, texts);
    return texts;
  };
}

/**
 * The options of a Temporal worker that runs trees, their activities, or both. Spread them into those of
 * `Worker.create`. The activities send heartbeats by themselves, so a halt reaches them in about a second.
 */
export function treeWorker({ workflowsPath, folder, activities = {} }: TreeWorkerOptions = {}): {
  workflowsPath?: string;
  bundlerOptions?: { preloadModules: string[] };
  activities: object;
  maxHeartbeatThrottleInterval: number;
} {
  const read = treeReader(folder);

  async function keep(value: unknown, file?: string): Promise<Kept<unknown>> {
    const id = randomUUID();
    try {
      const kept = { id, value, files: file === undefined ? undefined : read(file) };
      const bytes = bytesOf(kept);
      if (bytes <= MOST_BYTES) return kept;
      return {
        id,
        problem: `The tree takes ${bytes} bytes, and Temporal keeps ${MOST_BYTES} at most. Split it into workflows.`,
      };
    } catch (error) {
      return { id, problem: messageOf(error) };
    }
  }

  const steps = Object.entries(activities).map(([name, work]) => {
    if (typeof work !== "function") throw new TypeError(`The activity ${name} must be a function.`);
    return [name, serveStep(work.bind(activities))];
  });
  const bundlerOptions = { preloadModules: ["tickwood", "tickwood/temporal"] };
  return {
    ...(workflowsPath && { workflowsPath: pathOf(workflowsPath), bundlerOptions }),
    activities: { ...Object.fromEntries(steps), [KEEP]: keep },
    maxHeartbeatThrottleInterval: 1000,
  };
}
