import { Presence } from "../presence.ts";
import type { Session } from "../session.ts";
import type { Endpoint } from "../transport.ts";
import type { GoalTerms } from "./evidence.ts";
import { Goal, type GoalFailure, type GoalOwner } from "./goal.ts";
import { GoalList } from "./goal-list.ts";

/** A `return_code` of `action_msgs/srv/CancelGoal`. */
export const CANCEL_REJECTED = 1;

/** The service through which an action's goals are cancelled by UUID, and the request for one of them. */
export function cancelRequest(action: string, uuid: unknown): [service: Endpoint, request: object] {
  return [
    { name: `${action}/_action/cancel_goal`, type: "action_msgs/srv/CancelGoal" },
    // Any other stamp would cancel every goal that is older.
    { goal_info: { goal_id: { uuid }, stamp: { sec: 0, nanosec: 0 } } },
  ];
}

/** All that one connection knows of an action server, and the goals that it has there. */
export class ActionServer {
  readonly session: Session;
  readonly action: Endpoint;
  readonly goals = new Set<Goal>();
  readonly list: GoalList;
  readonly presence: Presence;
  /** Why the last goal that was given up on may still be active, until a later one has its result. */
  unconfirmedStop: string | undefined;
  /** The goals that wait for the answer to one ping. */
  private doubt: { readonly goals: Set<Goal>; readonly since: number; readonly drop: () => void } | undefined;

  constructor(session: Session, action: Endpoint) {
    this.session = session;
    this.action = action;
    this.list = new GoalList(session, action.name, () => {
      for (const goal of this.goals) goal.listChanged();
    });
    this.presence = new Presence(session, "action", action);
  }

  /** What becomes of its goals, if the server is dead. */
  get death(): GoalFailure | undefined {
    const { presence, session, action } = this;
    if (presence.state !== "absent" && presence.silentMs < session.silenceMs) return undefined;
    const sign = presence.state === "absent" ? "went away" : `was silent for ${session.silenceMs} ms`;
    return { kind: "lost", reason: `the action server ${action.name} ${sign} during the goal` };
  }

  send(request: object, owner: GoalOwner, terms: GoalTerms): Goal {
    const goal = new Goal(this, request, owner, terms);
    this.goals.add(goal);
    this.presence.node?.use();
    return goal;
  }

  /** Unlike a bridge's own cancel, this has an answer. The status topic tells what comes of one that is accepted. */
  cancelListed(uuid: unknown, refused: () => void): () => void {
    const { transport, answerMs } = this.session;
    return transport.call(...cancelRequest(this.action.name, uuid), answerMs, (reply) => {
      if ("response" in reply && reply.response.return_code === CANCEL_REJECTED) refused();
    });
  }

  /** A connection that has died unnoticed is as silent as a goal that has, so it is tried before a goal is given up. */
  onceLinkIsProven(goal: Goal): void {
    const { transport, now } = this.session;
    this.doubt ??= {
      goals: new Set(),
      since: now(),
      drop: transport.ping(() => {
        for (const each of this.endDoubt()) each.conclude();
      }),
    };
    this.doubt.goals.add(goal);
  }

  beat(): void {
    if (this.doubt !== undefined && this.session.now() - this.doubt.since > this.session.answerMs) this.endDoubt();
    this.presence.beat();
    for (const goal of this.goals) {
      if (!goal.isOver) this.presence.node?.use();
      goal.beat();
    }
  }

  disconnected(reason: string): void {
    this.endDoubt();
    this.presence.reset();
    this.list.disconnected();
    for (const goal of this.goals) goal.leave(reason);
  }

  connected(): void {
    this.list.connected();
    for (const goal of this.goals) goal.reconnected();
    this.presence.beat();
  }

  private endDoubt(): Iterable<Goal> {
    const { doubt } = this;
    this.doubt = undefined;
    doubt?.drop();
    return doubt?.goals ?? [];
  }
}
