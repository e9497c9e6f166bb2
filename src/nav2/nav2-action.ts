import { type Context, type Inputs, inout, input, type LeafDefinition, output, type Ports, t } from "../index.ts";
import type { RosEnv } from "../ros/needs.ts";
import { type RosActionSpec, rosAction } from "../ros/ros-action.ts";

// Error codes that all of Nav2's actions share.
const NONE = 0;
const GOAL_REJECTED = 1;
const SEND_GOAL_FAILURE = 2;

export const optionalText = input(t.string, { optional: true });

/** Nav2's own limit is some milliseconds, which no bridge meets, so this one can only lengthen ours. */
export const serverTimeout = input(t.unsigned, { optional: true, description: "Milliseconds to wait, if over 4,000" });

/** Nav2's recoveries count themselves in this entry. */
export const recoveryPorts = {
  number_recoveries: inout(t.integer, { default: "{number_recoveries}", optional: true }),
};

export function countRecovery({ inputs, outputs }: Context<typeof recoveryPorts>): void {
  outputs.number_recoveries = (inputs.number_recoveries ?? 0) + 1;
}

/**
 * The fields whose value is not the default of their port. A bridge refuses a field that the robot's version of Nav2
 * lacks, so one that came after Humble is sent only when the tree asks for it.
 */
export function changedFields<P extends Ports>(ports: P, inputs: Inputs<P>): object {
  const values: Readonly<Record<string, unknown>> = inputs;
  const changed = Object.keys(ports).filter(
    (name) => values[name] !== undefined && values[name] !== ports[name].default,
  );
  return Object.fromEntries(changed.map((name) => [name, values[name]]));
}

const commonPorts = {
  server_name: optionalText,
  server_timeout: serverTimeout,
  error_code_id: output(t.unsigned),
  error_msg: output(t.string),
};

type Common = typeof commonPorts;

interface Nav2ActionSpec<P extends Ports> extends Omit<RosActionSpec<P>, "type" | "server" | "ports"> {
  readonly ports: P;
  /** The action's name, unless `server_name` gives another. */
  readonly server: string;
  /** The action's UNKNOWN error code, for a failure that the server gives no code for. */
  readonly unknownCode: number;
}

/** Defines a node for the action of `nav2_msgs` that is named as the node is, with the ports that all of them have. */
export function nav2Action<P extends Ports>(id: string, own: Nav2ActionSpec<P>): LeafDefinition<P & Common, RosEnv> {
  // Each half sees only its own ports.
  const spec = own as unknown as Nav2ActionSpec<Common>;
  const definition = rosAction<Common>(id, {
    ...spec,
    type: `nav2_msgs/action/${id}`,
    ports: { ...own.ports, ...commonPorts },
    server: (inputs) => inputs.server_name || spec.server,
    acceptMs: (inputs) => inputs.server_timeout ?? 0,
    onResult(context, result) {
      context.outputs.error_code_id = NONE;
      context.outputs.error_msg = "";
      return spec.onResult?.(context, result);
    },
    onFailure(context, failure) {
      const { kind, reason, result } = failure;
      const codes = { canceled: NONE, rejected: GOAL_REJECTED, unsent: SEND_GOAL_FAILURE };
      context.outputs.error_code_id =
        kind === "aborted" || kind === "lost" ? (result?.error_code ?? spec.unknownCode) : codes[kind];
      context.outputs.error_msg = result?.error_msg || reason;
      spec.onFailure?.(context, failure);
    },
  });
  return definition as unknown as LeafDefinition<P & Common, RosEnv>;
}
