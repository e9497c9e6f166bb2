import type { Endpoint, Reply } from "../transport.ts";

/** Unless both are true, a bridge reads nothing from a connection while a goal or a call is open on it. */
const THREAD_SETTINGS = ["send_action_goals_in_new_thread", "call_services_in_new_thread"];
const NEEDED = THREAD_SETTINGS.map((name) => `${name}:=true`).join(" ");

export function settingsRequest(bridgeNode: string): [service: Endpoint, request: object] {
  const name = `${bridgeNode.replace(/^\/?/, "/")}/get_parameters`;
  return [{ name, type: "rcl_interfaces/srv/GetParameters" }, { names: THREAD_SETTINGS }];
}

/** For a server that takes the connection and then says nothing, which the network alone would not explain. */
export function unansweredHint({ name }: Endpoint): string {
  return `The socket opened, but ${name} gave no answer. It needs a rosbridge whose services_glob allows that call, started with ${NEEDED}`;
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
    const mend = `Give the name of its node as bridgeNode, or --ros-node, allow that call in its services_glob, and start it with ${NEEDED}`;
    return { goalFault: `${problem}. ${mend}`, callsBlock: true };
  }
  const [goals, calls] = THREAD_SETTINGS.map((_, index) => reply.response.values?.[index]?.bool_value === true);
  const fault = `the bridge cannot cancel a goal, so none is sent. Start rosbridge with ${NEEDED}`;
  return { goalFault: goals && calls ? undefined : fault, callsBlock: !calls };
}
