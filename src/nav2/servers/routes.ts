import { type Context, type Inputs, input, output, t } from "../../index.ts";
import type { Message } from "../../ros/transport.ts";
import { durationType, EMPTY_PATH, pathType, poseType, type Route, routeType, ZERO } from "../poses.ts";
import { nav2Action } from "./nav2-action.ts";
import { isPause } from "./planning.ts";

const EMPTY_ROUTE: Route = Object.freeze({ header: EMPTY_PATH.header, route_cost: 0, nodes: [], edges: [] });

const endPorts = {
  start_id: input(t.unsigned, { optional: true }),
  goal_id: input(t.unsigned, { optional: true }),
  start: input(poseType, { optional: true }),
  goal: input(poseType, { optional: true }),
  use_start: input(t.boolean, { default: false }),
  use_poses: input(t.boolean, { default: false }),
};

const routePorts = { route: output(routeType), path: output(pathType) };

type End = keyof typeof endPorts;

/** The inputs that say where a route starts and ends: two nodes of the graph, or poses. */
function endsOf({ use_poses, use_start }: Inputs<typeof endPorts>): End[] {
  return use_poses ? (use_start ? ["start", "goal"] : ["goal"]) : ["start_id", "goal_id"];
}

const routing = {
  unknownCode: 400,
  canStart({ inputs, fail }: Context<typeof endPorts>) {
    const missing = endsOf(inputs).find((name) => inputs[name] === undefined);
    return missing === undefined || fail(`its input "${missing}" is missing`);
  },
  goal: ({ inputs }: Context<typeof endPorts>) => ({
    ...Object.fromEntries(endsOf(inputs).map((name) => [name, inputs[name]])),
    use_poses: inputs.use_poses,
    use_start: inputs.use_poses && inputs.use_start,
  }),
};

const planPorts = { ...routePorts, planning_time: output(durationType) };

function writePlan({ outputs }: Context<typeof planPorts>, result?: Message): void {
  outputs.route = result?.route ?? EMPTY_ROUTE;
  outputs.path = result?.path ?? EMPTY_PATH;
  outputs.planning_time = result?.planning_time ?? ZERO;
}

/** Plans a route on the graph of the route server. Unless it succeeds, its outputs are emptied. */
export const ComputeRoute = nav2Action("ComputeRoute", () => ({
  description: "Plans a route on a graph.",
  server: "compute_route",
  onResultLost: "resend",
  ports: { ...endPorts, ...planPorts },
  ...routing,
  onResult: writePlan,
  onFailure: (context) => writePlan(context),
  onHalted(context) {
    if (!isPause(context)) writePlan(context);
  },
}));

const trackPorts = {
  ...routePorts,
  last_node_id: output(t.unsigned),
  next_node_id: output(t.unsigned),
  current_edge_id: output(t.unsigned),
  rerouted: output(t.boolean),
  execution_duration: output(durationType),
};

function writeTrack({ outputs }: Context<typeof trackPorts>, feedback?: Message): void {
  outputs.route = feedback?.route ?? EMPTY_ROUTE;
  outputs.path = feedback?.path ?? EMPTY_PATH;
  outputs.last_node_id = feedback?.last_node_id ?? 0;
  outputs.next_node_id = feedback?.next_node_id ?? 0;
  outputs.current_edge_id = feedback?.current_edge_id ?? 0;
  outputs.rerouted = feedback?.rerouted ?? false;
}

/** Plans a route, and tells of the robot's way along it until its end. New ends replace the running goal. */
export const ComputeAndTrackRoute = nav2Action("ComputeAndTrackRoute", () => ({
  description: "Plans a route on a graph, and tracks the robot along it.",
  server: "compute_and_track_route",
  ports: { ...endPorts, ...trackPorts },
  ...routing,
  replaceOn: Object.keys(endPorts) as End[],
  canReplace: ({ inputs }) => endsOf(inputs).every((name) => inputs[name] !== undefined),
  onFeedback: writeTrack,
  onResult(context, result) {
    writeTrack(context);
    context.outputs.execution_duration = result.execution_duration;
  },
  onFailure(context) {
    writeTrack(context);
    context.outputs.execution_duration = ZERO;
  },
}));
