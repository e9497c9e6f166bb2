export { type StandIn, type StandInOptions, StandIns } from "../stand-ins/stand-ins.ts";
export {
  checkLifecycle,
  type LifecycleOptions,
  type LifecycleProblem,
  type LifecycleReport,
} from "./check-lifecycle.ts";
export { Coverage, type CoverageData, type Ending, type NodeCoverage } from "./coverage.ts";
export { type Mock, type MockAnswer, type MockContext, type Mocks, mock, substitute } from "./mocks.ts";
export { substitutionRules } from "./substitution-rules.ts";
export { type GivenInputs, type TestNode, type TestNodeOptions, testNode } from "./test-node.ts";
export { type Counts, type TestTree, type TestTreeOptions, testTree } from "./test-tree.ts";
export { Trace } from "./trace.ts";
export { VirtualClock } from "./virtual-clock.ts";
