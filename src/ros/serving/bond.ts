import type { Ros } from "../ros.ts";

const HEARTBEAT_TIMEOUT_S = 4;

/**
 * Sends the heartbeats of a bond, by which a lifecycle manager knows that `id` lives. Like Nav2's servers, it does not
 * check that the manager lives. Returns the function that breaks the bond.
 */
export function keepBond(ros: Ros, id: string, periodMs: number): () => void {
  const publish = bondPublisher(ros);
  const instance_id = Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(16)).join("-");
  const status = { id, instance_id, heartbeat_timeout: HEARTBEAT_TIMEOUT_S, heartbeat_period: periodMs / 1000 };
  let cancel: () => void;
  function beat(): void {
    cancel = ros.session.clock.schedule(beat, periodMs);
    publish({ ...status, active: true });
  }
  beat();
  return () => {
    cancel();
    publish({ ...status, active: false });
  };
}

export const bondPublisher = (ros: Ros) => ros.publisher("bond", "bond/msg/Status", { depth: 5 });
