// Nav2 publishes a nav2_msgs/msg/BehaviorTreeLog after each tick in which a status changed.

import { type Code, STATUSES, type Status } from "../../model/status.ts";
import { codecOf, type Field } from "../../ros/cdr.ts";

export const LOG_TYPE = "nav2_msgs/msg/BehaviorTreeLog";

/** A node's change of status, as Nav2 logged it. */
export interface Change {
  /** Microseconds since 1970 by the robot's wall clock, in a simulation too. */
  readonly micros: number;
  readonly name: string;
  /** From Jazzy on: its number in depth-first order, as in an outline. */
  readonly uid: number | undefined;
  readonly from: Code;
  readonly to: Code;
  /** It is the first of its message, or the first after those that were held back. */
  leads: boolean;
  /** Some are known to be missing before it. */
  followsGap: boolean;
}

interface StatusChange {
  readonly timestamp: { readonly sec: number; readonly nanosec: number };
  readonly node_name: string;
  readonly uid?: number;
  readonly previous_status: Status;
  readonly current_status: Status;
}

const field = (name: string, type: Field["type"] = "string"): Field => ({ name, type });
const TIMESTAMP = field("timestamp", [field("sec", "int32"), field("nanosec", "uint32")]);

function logCodec(...uid: Field[]) {
  const change = [TIMESTAMP, field("node_name"), ...uid, field("previous_status"), field("current_status")];
  return codecOf([TIMESTAMP, { ...field("event_log", change), length: "any" }]);
}

const isSound = (change: StatusChange) =>
  STATUSES.includes(change.previous_status) && STATUSES.includes(change.current_status);

/** The changes on one topic, in the order in which they happened. */
export class TreeLog {
  readonly changes: Change[] = [];
  hasGap = false;
  private hasResets = false;
  private readonly codecs;
  /** Each name is kept once. */
  private readonly names = new Map<string, string>();
  /** By uid: the last change. */
  private readonly latest = new Map<number, StatusChange>();

  /** `definition` is the type as the bag has it. It is empty if the recorder did not find it, and then either may fit. */
  constructor(definition: string) {
    const [plain, numbered] = [logCodec(), logCodec(field("uid", "uint16"))];
    this.codecs = definition === "" ? [plain, numbered] : [/^\s*uint16\s+uid\b/m.test(definition) ? numbered : plain];
  }

  add(message: Uint8Array): void {
    const fresh = this.joinResults(this.decode(message)).map((change, index) => this.changeOf(change, index === 0));
    if (fresh.length === 0) return;
    fresh[0].followsGap = this.hasGap;
    this.hasGap = false;
    // A navigator holds the end of a goal back until its next one, and the other navigator may have run meanwhile.
    const { changes } = this;
    const latest = changes.at(-1)?.micros ?? 0;
    const heldBack = fresh.findIndex(({ micros }) => micros >= latest);
    if (heldBack > 0) fresh[heldBack].leads = true;
    let place = changes.length;
    while (heldBack > 0 && place > 0 && changes[place - 1].micros > fresh[0].micros) place--;
    const between = changes.splice(place);
    for (const part of [fresh.splice(0, heldBack), between, fresh]) for (const change of part) changes.push(change);
  }

  /** A form is ruled out only by a message that fits a later one, so a damaged message does not spoil the rest. */
  private decode(message: Uint8Array): StatusChange[] {
    for (const [index, codec] of this.codecs.entries()) {
      try {
        const changes = codec.read(message).event_log as StatusChange[];
        if (!changes.every(isSound)) continue;
        this.codecs.splice(0, index);
        return changes;
      } catch {
        // The message is too short for this form.
      }
    }
    throw new Error("a message has a form that no release of Nav2 writes");
  }

  /**
   * From Jazzy on, a control such as RecoveryNode resets itself just before it gives its result. That looks like a
   * halt and a new run, so the two are made one change. A log without resets has only the second.
   */
  private joinResults(changes: readonly StatusChange[]): StatusChange[] {
    const joined: StatusChange[] = [];
    for (const change of changes) {
      const { uid, node_name, previous_status: from, current_status: to } = change;
      const last = uid === undefined ? undefined : this.latest.get(uid);
      const mayEnd = from === "IDLE" && (to === "SUCCESS" || to === "FAILURE") && last?.node_name === node_name;
      const followsReset =
        mayEnd && last === joined.at(-1) && last.previous_status === "RUNNING" && last.current_status === "IDLE";
      if (followsReset) joined.pop();
      const ends = followsReset || (mayEnd && last.current_status === "RUNNING" && !this.hasResets);
      joined.push(ends ? { ...change, previous_status: "RUNNING" } : change);
      if (uid !== undefined) this.latest.set(uid, change);
      this.hasResets ||= to === "IDLE";
    }
    return joined;
  }

  private changeOf(
    { timestamp, node_name, uid, previous_status, current_status }: StatusChange,
    leads: boolean,
  ): Change {
    if (!this.names.has(node_name)) this.names.set(node_name, node_name);
    return {
      micros: timestamp.sec * 1e6 + Math.floor(timestamp.nanosec / 1000),
      name: this.names.get(node_name) as string,
      uid,
      from: STATUSES.indexOf(previous_status),
      to: STATUSES.indexOf(current_status),
      leads,
      followsGap: false,
    };
  }
}
