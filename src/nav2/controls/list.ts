import type { Definition } from "../../index.ts";
import { NonblockingSequence } from "./nonblocking-sequence.ts";
import { PersistentSequence } from "./persistent-sequence.ts";
import { PipelineSequence } from "./pipeline-sequence.ts";
import { RateController } from "./rate-controller.ts";
import { RecoveryNode } from "./recovery-node.ts";
import { RoundRobin } from "./round-robin.ts";
import { SingleTrigger } from "./single-trigger.ts";

/** Nav2's controls and decorators that need no ROS. */
export const nav2Controls: readonly Definition<unknown>[] = [
  NonblockingSequence,
  PersistentSequence,
  PipelineSequence,
  RateController,
  RecoveryNode,
  RoundRobin,
  SingleTrigger,
];
