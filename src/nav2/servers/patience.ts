import type { RosEnv } from "../../ros/needs.ts";
import { type Nav2Env, parametersOf } from "../env.ts";

interface Inputs {
  readonly server_timeout: number | undefined;
}

/** The callback for a time limit gets only the node's inputs, so the `env` is looked up by them. */
const envs = new WeakMap<Inputs, Nav2Env>();

export function noteParameters(inputs: Inputs, env: RosEnv): void {
  envs.set(inputs, env);
}

/** How long a server may take to answer: the port's time or the parameter's, but no less than the connection's. */
export function patienceMs(inputs: Inputs): number {
  const env = envs.get(inputs) as Nav2Env;
  return Math.max(inputs.server_timeout ?? parametersOf(env).default_server_timeout, env.ros.session.answerMs);
}
