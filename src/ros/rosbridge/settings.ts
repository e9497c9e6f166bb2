import type { Endpoint, Reply } from "../transport.ts";

/** Unless both are true, a bridge reads nothing from a connection while a goal or a call is open on it. */
const THREAD_SETTINGS = ["send_action_goals_in_new_thread", "call_services_in_new_thread"];

export function settingsRequest(bridgeNode: string): [service: Endpoint, request: object] {
  const name = `${bridgeNode.replace(/^\/?/, "/")}/get_parameters`;
  return [{ name, type: "rcl_interfaces/srv/GetParameters" }, { names: THREAD_SETTINGS }];
}

/** What a bridge's settings mean for us. */
export interface Settings {
  /** Why no goal may be sent. */
  readonly goalFault: string | undefined;
  /** Whether an open service call keeps the bridge from reading. */
  readonly callsBlock: boolean;
}

export function readSettings(reply: Reply): Settings {
  if ("error" in reply) {
    const problem = `the bridge's settings cannot be read, so it may be unable to cancel a goal (${reply.error})`;
    return { goalFault: `${problem}. Give the name of its node as bridgeNode, or --ros-node`, callsBlock: true };
  }
  const [goals, calls] = THREAD_SETTINGS.map((_, index) => reply.response.values?.[index]?.bool_value === true);
  const mend = THREAD_SETTINGS.map((name) => `${name}:=true`).join(" ");
  const fault = `the bridge cannot cancel a goal, so none is sent. Start rosbridge with ${mend}`;
  return { goalFault: goals && calls ? undefined : fault, callsBlock: !calls };
}
