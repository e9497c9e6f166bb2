// Before 4.10, BehaviorTree.CPP sizes its reply to TRANSITIONS before it takes the lock on them. Those that come in
// between are written past the reply's end, which can crash the program, and are sent as zeros. So such a program's
// recording is paused for that request. STATUS takes the same lock, and so waits out a transition that is under way.

import { type Connection, Refusal } from "./connection.ts";
import { STATUS, TOGGLE_RECORDING, TRANSITIONS } from "./protocol.ts";

export interface Poll {
  readonly statuses: Buffer;
  /** Those since the last poll. */
  readonly transitions: Buffer;
}

/** With `pauses`, the recording starts anew afterwards, and lacks what happened in that moment. */
export async function poll(connection: Connection, pauses: boolean): Promise<Poll> {
  const [statuses, transitions] = pauses
    ? (await connection.askAll([TOGGLE_RECORDING, "stop"], [STATUS], [TRANSITIONS], [TOGGLE_RECORDING, "start"])).slice(
        1,
      )
    : await connection.askAll([STATUS], [TRANSITIONS]);
  if (statuses instanceof Refusal) throw statuses;
  return { statuses, transitions: transitions instanceof Refusal ? Buffer.alloc(0) : transitions };
}
