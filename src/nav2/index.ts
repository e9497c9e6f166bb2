export { nav2Controls } from "./controls/list.ts";
export { NonblockingSequence } from "./controls/nonblocking-sequence.ts";
export { PersistentSequence } from "./controls/persistent-sequence.ts";
export { PipelineSequence } from "./controls/pipeline-sequence.ts";
export { RateController } from "./controls/rate-controller.ts";
export { RecoveryNode } from "./controls/recovery-node.ts";
export { RoundRobin } from "./controls/round-robin.ts";
export { SingleTrigger } from "./controls/single-trigger.ts";
