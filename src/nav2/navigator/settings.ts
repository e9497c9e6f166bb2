import { type Nav2Parameters, parametersOf } from "../env.ts";
import { type Nav2Release, releaseOf } from "../releases.ts";

const PREFIXES = [
  ...["assisted_teleop", "backup", "compute_path", "dock_robot", "drive_on_heading", "follow_object", "follow_path"],
  ...["nav_thru_poses", "nav_to_pose", "spin", "undock_robot", "wait"],
];

/** `bt_navigator`'s parameters for one release, checked and with Nav2's defaults. */
export class Settings {
  readonly release: Nav2Release;
  readonly parameters: Nav2Parameters;
  readonly periodMs: number;
  /** 0 for no bond. */
  readonly heartbeatMs: number;
  readonly startsActive: boolean;
  readonly alwaysReloads: boolean;
  /** Where subtrees are found, and trees that a goal names by their ID. */
  readonly treeFolders: readonly string[];
  readonly logsIdle: boolean;
  /** Whether a goal of one action takes over from that of the other. */
  readonly preemptsOther: boolean;
  /** The entries in which nodes leave their error codes. */
  readonly errorCodes: readonly string[];
  /** What every tree starts with. */
  readonly entries: Readonly<Record<string, unknown>>;

  constructor(release: Nav2Release, given: Partial<Nav2Parameters> = {}) {
    this.release = release;
    this.parameters = parametersOf({ parameters: given });
    this.periodMs = this.get("bt_loop_duration", 10);
    if (!(this.periodMs > 0)) throw new RangeError(`The parameter bt_loop_duration is above 0, not ${this.periodMs}.`);
    this.heartbeatMs = 1000 * this.get("bond_heartbeat_period", 0.25);
    this.startsActive = this.get("autostart_node", false);
    this.treeFolders = this.get("bt_search_directories", []);
    this.alwaysReloads = this.get("always_reload_bt_xml", false);
    this.logsIdle = this.get("bt_log_idle_transitions", true);
    this.preemptsOther = this.get("allow_navigator_preemption", false);
    this.errorCodes = this.isSince("kilted")
      ? this.get("error_code_name_prefixes", PREFIXES).map((prefix) => `${prefix}_error_code`)
      : this.get("error_code_names", ["follow_path_error_code", "compute_path_error_code"]);
    this.entries = {
      server_timeout: this.parameters.default_server_timeout,
      ...(this.isSince("lyrical") && { cancel_timeout: this.get("default_cancel_timeout", 50) }),
      bt_loop_duration: this.periodMs,
      wait_for_service_timeout: this.get("wait_for_service_timeout", 1000),
      initial_pose_received: false,
    };
  }

  isSince(release: Nav2Release): boolean {
    return releaseOf(this.release).since(release);
  }

  /** A parameter, which must be of the kind that its default is. A list holds strings. */
  get(name: string, fallback: number): number;
  get(name: string, fallback: boolean): boolean;
  get(name: string, fallback: string): string;
  get(name: string, fallback: readonly string[]): readonly string[];
  get(name: string, fallback: unknown): unknown {
    const value = this.parameters[name] ?? fallback;
    const isList = Array.isArray(fallback);
    const fits = isList
      ? Array.isArray(value) && value.every((item) => typeof item === "string")
      : typeof value === typeof fallback;
    if (fits) return value;
    const kind = isList ? "list of strings" : typeof fallback;
    throw new TypeError(`The parameter ${name} is a ${kind}, not ${JSON.stringify(value)}.`);
  }

  /** The key of one of an action's entries. From Lyrical on, the parameter for it stands under the action's name. */
  keyOf(action: string, entry: string): string {
    const name = `${entry}_blackboard_id`;
    return this.get(`${action}.${name}`, this.get(name, entry));
  }
}
