import { type PortType, t } from "../index.ts";
import type { Header, PoseStamped } from "../ros/frames.ts";
import type { Time } from "../ros/ros-time.ts";
import { messageType } from "./message-type.ts";
import type { Release } from "./releases.ts";

/** `nav_msgs/msg/Path`. */
export interface Path {
  readonly header: Header;
  readonly poses: readonly PoseStamped[];
}

/** Several poses: an array up to Nav2's Jazzy release, and `nav_msgs/msg/Goals` from Kilted on. */
export type Goals = readonly PoseStamped[] | { readonly header: Header; readonly goals: readonly PoseStamped[] };

/** `nav2_msgs/msg/Route`. */
export interface Route {
  readonly header: Header;
  readonly route_cost: number;
  readonly nodes: readonly { readonly nodeid: number; readonly position: PoseStamped["pose"]["position"] }[];
  readonly edges: readonly object[];
}

export const ZERO: Time = { sec: 0, nanosec: 0 };
const BILLION = 1_000_000_000n;
const POSE_FORM = "stamp;frame;x;y;z;qx;qy;qz;qw";
const POSE_FIELDS = 9;
const HEADER_FIELDS = 2;

export const EMPTY_PATH: Path = Object.freeze({ header: { stamp: ZERO, frame_id: "" }, poses: [] });

/** A pose in the plane. `yaw` is in radians. */
export function poseAt(x: number, y: number, yaw = 0, frame = "map"): PoseStamped {
  const orientation = { x: 0, y: 0, z: Math.sin(yaw / 2), w: Math.cos(yaw / 2) };
  return { header: { stamp: ZERO, frame_id: frame }, pose: { position: { x, y, z: 0 }, orientation } };
}

export function duration(seconds: number): Time {
  const sec = Math.floor(seconds);
  return { sec, nanosec: Math.min(Math.round((seconds - sec) * 1e9), 999_999_999) };
}

export function posesOf(goals: Goals): readonly PoseStamped[] {
  return "goals" in goals ? goals.goals : goals;
}

/** Other poses, in the form that `goals` has. */
export function withPoses(goals: Goals, poses: readonly PoseStamped[]): Goals {
  return "goals" in goals ? { header: goals.header, goals: poses } : poses;
}

/** In the form that the servers of a release take. For an unknown one, they stay as they are. */
export function goalsFor(release: Release, goals: Goals): Goals {
  if (!release.since("kilted")) return posesOf(goals);
  if (!release.isKnown || "goals" in goals) return goals;
  return { header: goals[0]?.header ?? EMPTY_PATH.header, goals };
}

function fieldsOf(text: string): string[] {
  const fields = text.split(";").map((field) => field.trim());
  return fields.at(-1) === "" ? fields.slice(0, -1) : fields;
}

function parseHeader([stamp, frame_id]: readonly string[]): Header {
  if (!/^\d+$/.test(stamp))
    throw new TypeError(`expected a stamp in nanoseconds, such as 0, not "${stamp.slice(0, 60)}"`);
  return { stamp: { sec: Number(BigInt(stamp) / BILLION), nanosec: Number(BigInt(stamp) % BILLION) }, frame_id };
}

function parseCoordinate(field: string): number {
  const value = t.number.parse(field, new Map());
  if (!Number.isFinite(value)) throw new TypeError(`expected a finite number in a pose, not ${field}`);
  return value;
}

function parsePose(fields: readonly string[]): PoseStamped {
  const [x, y, z, qx, qy, qz, w] = fields.slice(HEADER_FIELDS).map(parseCoordinate);
  return { header: parseHeader(fields), pose: { position: { x, y, z }, orientation: { x: qx, y: qy, z: qz, w } } };
}

function parsePoses(fields: readonly string[]): PoseStamped[] {
  return Array.from({ length: fields.length / POSE_FIELDS }, (_, index) =>
    parsePose(fields.slice(index * POSE_FIELDS, (index + 1) * POSE_FIELDS)),
  );
}

function miscounted(form: string, fields: readonly string[]): never {
  const found = fields.length === 1 ? "is 1 field" : `are ${fields.length} fields`;
  throw new TypeError(`expected ${form}, but there ${found}. The pose at x = 2, y = 1 is "0;map;2;1;0;0;0;0;1"`);
}

function formatHeader({ stamp = ZERO, frame_id }: Header): string {
  return `${BigInt(stamp.sec) * BILLION + BigInt(stamp.nanosec)};${frame_id}`;
}

function formatPose({ header, pose: { position: p, orientation: q } }: PoseStamped): string {
  return [formatHeader(header), p.x, p.y, p.z ?? 0, q?.x ?? 0, q?.y ?? 0, q?.z ?? 0, q?.w ?? 1].join(";");
}

/** A bridge fills a missing field with 0, which would send the robot to the origin. */
function isPose(value: unknown): boolean {
  const { header, pose } = (value ?? {}) as Partial<PoseStamped>;
  const position = pose?.position;
  return typeof header?.frame_id === "string" && Number.isFinite(position?.x) && Number.isFinite(position?.y);
}

/** The port type of a pose. As text it is `stamp;frame;x;y;z;qx;qy;qz;qw`, or JSON after `json:`. */
export const poseType: PortType<PoseStamped> = messageType("geometry_msgs::msg::PoseStamped", {
  is: isPose,
  format: formatPose,
  parse(text) {
    const fields = fieldsOf(text);
    return fields.length === POSE_FIELDS ? parsePose(fields) : miscounted(`the 9 fields ${POSE_FORM}`, fields);
  },
});

/** The port type of several poses. As text they follow one another; `stamp;frame;` before them makes them `Goals`. */
export const goalsType: PortType<Goals> = messageType<Goals>("nav_msgs::msg::Goals", {
  is(value) {
    const poses = (value as { goals?: unknown } | null)?.goals ?? value;
    return Array.isArray(poses) && poses.every(isPose);
  },
  format: (goals) =>
    [...("goals" in goals ? [formatHeader(goals.header)] : []), ...posesOf(goals).map(formatPose)].join(";"),
  parse(text) {
    const fields = fieldsOf(text);
    if (fields.length % POSE_FIELDS === 0) return parsePoses(fields);
    if (fields.length % POSE_FIELDS !== HEADER_FIELDS) miscounted(`${POSE_FORM} for each pose`, fields);
    return { header: parseHeader(fields), goals: parsePoses(fields.slice(HEADER_FIELDS)) };
  },
});

/** The port type of a path. As text it is `stamp;frame;` and then its poses. */
export const pathType: PortType<Path> = messageType<Path>("nav_msgs::msg::Path", {
  // A path is read on every tick, so its poses are not checked one by one.
  is: (value) => Array.isArray((value as Path | null)?.poses) && typeof (value as Path).header === "object",
  format: ({ header, poses }) => [formatHeader(header), ...poses.map(formatPose)].join(";"),
  parse(text) {
    const fields = fieldsOf(text);
    if (fields.length % POSE_FIELDS !== HEADER_FIELDS)
      miscounted(`stamp;frame and then ${POSE_FORM} for each pose`, fields);
    return { header: parseHeader(fields), poses: parsePoses(fields.slice(HEADER_FIELDS)) };
  },
});

/** The port type of a route. As text it is JSON. */
export const routeType: PortType<Route> = messageType<Route>("nav2_msgs::msg::Route", {
  is: (value) => Array.isArray((value as Route | null)?.nodes),
});

export const durationType: PortType<Time> = messageType<Time>("builtin_interfaces::msg::Duration");
