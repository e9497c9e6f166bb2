import type { Transition, Tree } from "../../index.ts";
import type { Ros } from "../../ros/ros.ts";
import { rosTimeOf } from "../../ros/ros-time.ts";
import type { Settings } from "./settings.ts";

const BATCH_MS = 100;

const isSame = (a: Transition, b: Transition): boolean => a.node === b.node && a.from === b.from && a.to === b.to;

export const logPublisher = (ros: Ros) => ros.publisher("behavior_tree_log", "nav2_msgs/msg/BehaviorTreeLog");

/**
 * Publishes a tree's transitions on `behavior_tree_log`, in batches. A tick that only repeats the one before is left
 * out, or a waiting tree would cost a hundred messages a second. Returns the function that sends the rest and stops.
 */
export function publishLog(ros: Ros, tree: Tree, settings: Settings): () => void {
  const publish = logPublisher(ros);
  const hasUids = settings.isSince("jazzy");
  let [last, present]: Transition[][] = [[], []];
  let event_log: object[] = [];
  let cancel: (() => void) | undefined;

  function flush(): void {
    cancel?.();
    cancel = undefined;
    if (event_log.length === 0) return;
    publish({ timestamp: rosTimeOf(ros, settings.parameters.use_sim_time).stamp(), event_log });
    event_log = [];
  }

  function onTick(): void {
    const isRepeat = present.length === last.length && present.every((each, index) => isSame(each, last[index]));
    [last, present] = [present, []];
    if (isRepeat || last.length === 0) return;
    // Nav2 stamps these with the machine's time, in a simulation too.
    const timestamp = rosTimeOf(ros).stamp();
    for (const { node, from, to } of last) {
      const uid = hasUids ? { uid: node.uid } : undefined;
      event_log.push({ timestamp, node_name: node.name, ...uid, previous_status: from, current_status: to });
    }
    cancel ??= ros.session.clock.schedule(flush, BATCH_MS);
  }

  const stop = tree.observe((each) => (settings.logsIdle || each.to !== "IDLE") && present.push(each), { onTick });
  return () => {
    stop();
    onTick();
    flush();
  };
}
