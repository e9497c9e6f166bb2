import type { Ros } from "../ros.ts";
import type { Message } from "../transport.ts";
import { Offers } from "./offers.ts";

/** The ids of `lifecycle_msgs/msg/State`. */
const STATES = {
  unconfigured: 1,
  inactive: 2,
  active: 3,
  finalized: 4,
  configuring: 10,
  cleaningup: 11,
  shuttingdown: 12,
  activating: 13,
  deactivating: 14,
};

/** The state of a managed node. */
export type LifecycleState = keyof typeof STATES;

/** What a manager may ask of a node. */
export type LifecycleTransition = "configure" | "cleanup" | "activate" | "deactivate" | "shutdown";

/** An arrow of the state machine, with its id in `lifecycle_msgs/msg/Transition`. */
interface Arrow {
  readonly id: number;
  readonly label: string;
  readonly from: LifecycleState;
  readonly to: LifecycleState;
}

const REQUESTS: readonly Arrow[] = [
  { id: 1, label: "configure", from: "unconfigured", to: "configuring" },
  { id: 2, label: "cleanup", from: "inactive", to: "cleaningup" },
  { id: 3, label: "activate", from: "inactive", to: "activating" },
  { id: 4, label: "deactivate", from: "active", to: "deactivating" },
  { id: 5, label: "shutdown", from: "unconfigured", to: "shuttingdown" },
  { id: 6, label: "shutdown", from: "inactive", to: "shuttingdown" },
  { id: 7, label: "shutdown", from: "active", to: "shuttingdown" },
];

const outcomes = (id: number, from: LifecycleState, success: LifecycleState, failure: LifecycleState): Arrow[] => [
  { id, label: "transition_success", from, to: success },
  { id: id + 1, label: "transition_failure", from, to: failure },
];

const ARROWS: readonly Arrow[] = [
  ...REQUESTS,
  ...outcomes(10, "configuring", "inactive", "unconfigured"),
  ...outcomes(20, "cleaningup", "unconfigured", "inactive"),
  ...outcomes(30, "activating", "active", "inactive"),
  ...outcomes(40, "deactivating", "inactive", "active"),
  ...outcomes(50, "shuttingdown", "finalized", "finalized"),
];

const stateMessage = (label: LifecycleState) => ({ id: STATES[label], label });

function arrowMessage({ id, label, from, to }: Arrow): object {
  return { transition: { id, label }, start_state: stateMessage(from), goal_state: stateMessage(to) };
}

/** What a managed node does. */
export interface Managed {
  /** Does the work of a transition. A throw makes it fail. */
  perform(transition: LifecycleTransition): void | Promise<void>;
  changed(state: LifecycleState): void;
  /** Hears why a transition that came over ROS failed, which its caller is not told. */
  failed(error: unknown): void;
}

/** The state machine of a managed node, with its services and its topic of events. */
export class Lifecycle {
  state: LifecycleState = "unconfigured";
  private readonly managed: Managed;
  private readonly offers: Offers;
  private readonly publish: (event: object) => unknown;
  private changing: Promise<unknown> | undefined;

  constructor(ros: Ros, node: string, managed: Managed) {
    this.managed = managed;
    this.offers = new Offers(ros);
    this.publish = ros.publisher(`${node}/transition_event`, "lifecycle_msgs/msg/TransitionEvent");
    const serve = (name: string, type: string, answer: (request: Message) => object) =>
      this.offers.add(`${node}/${name}`, `lifecycle_msgs/srv/${type}`, (serving, service) =>
        serving.offerService(service, answer),
      );
    const listing = (arrows: readonly Arrow[]) => ({ available_transitions: arrows.map(arrowMessage) });
    serve("change_state", "ChangeState", ({ transition }) => this.obey(transition ?? {}));
    serve("get_available_states", "GetAvailableStates", () => ({
      available_states: (Object.keys(STATES) as LifecycleState[]).map(stateMessage),
    }));
    serve("get_available_transitions", "GetAvailableTransitions", () => listing(this.arrows));
    serve("get_transition_graph", "GetAvailableTransitions", () => listing(ARROWS));
    // Last, since a manager starts as soon as it sees this one.
    serve("get_state", "GetState", () => ({ current_state: stateMessage(this.state) }));
  }

  /** Makes a transition, given by its label or its id. Rejects if the state has none such, or if it fails. */
  async change(wanted: string | number): Promise<void> {
    const request = REQUESTS.find(({ id, label, from }) => from === this.state && (wanted === id || wanted === label));
    if (request === undefined) throw new Error(`There is no transition ${wanted} from the state ${this.state}.`);
    this.follow(request);
    const [success, failure] = this.arrows;
    const perform = async () => this.managed.perform(request.label as LifecycleTransition);
    const changing = perform().then(
      () => this.follow(success),
      (error) => {
        this.follow(failure);
        throw error;
      },
    );
    this.changing = changing.catch(() => {});
    await changing;
  }

  /** Shuts the node down once any transition is over, and takes the services away. */
  async close(): Promise<void> {
    while (REQUESTS.some(({ to }) => to === this.state)) await this.changing;
    if (this.state !== "finalized") await this.change("shutdown");
    await this.offers.withdrawAfterReplies();
  }

  private get arrows(): Arrow[] {
    return ARROWS.filter(({ from }) => from === this.state);
  }

  /** As in rclcpp, a label counts before an id. */
  private async obey({ id, label }: Message): Promise<object> {
    try {
      await this.change(label || id);
      return { success: true };
    } catch (error) {
      this.managed.failed(error);
      return { success: false };
    }
  }

  private follow(arrow: Arrow): void {
    this.state = arrow.to;
    this.publish(arrowMessage(arrow));
    this.managed.changed(arrow.to);
  }
}
