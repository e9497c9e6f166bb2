import { type LeafDefinition, output, type Ports, t } from "../../index.ts";
import type { RosEnv } from "../../ros/needs.ts";
import { type RosActionSpec, rosAction } from "../../ros/ros-action.ts";
import { optionalText, serverTimeout } from "../ports.ts";
import { byRelease, type Nav2Release, portsIf, type Release } from "../releases.ts";
import { ownerOf } from "./owners.ts";
import { noteParameters, patienceMs } from "./patience.ts";

// Error codes that all of Nav2's actions share.
const NONE = 0;
const GOAL_REJECTED = 1;
const SEND_GOAL_FAILURE = 2;

function commonPorts(hasCode: boolean, hasMessage: boolean) {
  return {
    server_name: optionalText,
    server_timeout: serverTimeout,
    ...portsIf(hasCode, { error_code_id: output(t.unsigned) }),
    ...portsIf(hasMessage, { error_msg: output(t.string) }),
  };
}

type Common = ReturnType<typeof commonPorts>;

export interface Nav2ActionSpec<P extends Ports> extends Omit<RosActionSpec<P>, "type" | "server" | "ports"> {
  readonly ports: P;
  /** The action's name, unless `server_name` gives another. */
  readonly server: string;
  /** The action's UNKNOWN error code, for a failure that the server gives no code for. */
  readonly unknownCode: number;
  /** The first releases with the ports `error_code_id` and `error_msg`, if not Jazzy and Kilted. */
  readonly errorsSince?: readonly [Nav2Release, Nav2Release];
}

function define(id: string, release: Release, spec: Nav2ActionSpec<Common>): LeafDefinition<Common, RosEnv> {
  const [hasCode, hasMessage] = (spec.errorsSince ?? (["jazzy", "kilted"] as const)).map(release.since);
  function writeError(outputs: { error_code_id?: number; error_msg?: string }, code: number, message: string): void {
    if (hasCode) outputs.error_code_id = code;
    if (hasMessage) outputs.error_msg = message;
  }
  return rosAction<Common>(id, {
    onResultLost: spec.onResult === undefined ? "succeed" : "fail",
    givesFeedback: true,
    ...spec,
    type: `nav2_msgs/action/${id}`,
    ports: { ...spec.ports, ...commonPorts(hasCode, hasMessage) },
    server: (inputs) => inputs.server_name || spec.server,
    node: (inputs) => ownerOf(inputs.server_name || spec.server),
    acceptMs: patienceMs,
    canStart(context, env) {
      noteParameters(context.inputs, env);
      return spec.canStart?.(context, env) ?? true;
    },
    onResult(context, result) {
      writeError(context.outputs, NONE, "");
      return spec.onResult?.(context, result);
    },
    onFailure(context, failure) {
      const { kind, reason, result } = failure;
      const codes = { canceled: NONE, rejected: GOAL_REJECTED, unsent: SEND_GOAL_FAILURE };
      const code = kind === "aborted" || kind === "lost" ? (result?.error_code ?? spec.unknownCode) : codes[kind];
      writeError(context.outputs, code, result?.error_msg || reason);
      return spec.onFailure?.(context, failure);
    },
  });
}

/** Defines a node for the action of `nav2_msgs` that is named as the node is, with the ports that all of them have. */
export function nav2Action<P extends Ports>(
  id: string,
  specFor: (release: Release) => Nav2ActionSpec<P>,
): LeafDefinition<P & Common, RosEnv> {
  // `define` and the spec each use only their own ports, so the casts are safe.
  const definition = byRelease((release) => define(id, release, specFor(release) as unknown as Nav2ActionSpec<Common>));
  return definition as unknown as LeafDefinition<P & Common, RosEnv>;
}
