import type { Ros } from "./ros.ts";
import { dataTime, type Time } from "./ros-time.ts";
import type { Topic } from "./topic.ts";
import type { Message, Qos } from "./transport.ts";

interface Vector {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

interface Quaternion extends Vector {
  readonly w: number;
}

/** `std_msgs/msg/Header`. */
export interface Header {
  readonly stamp?: Time;
  readonly frame_id: string;
}

/** `geometry_msgs/msg/PoseStamped`. */
export interface PoseStamped {
  readonly header: Header;
  readonly pose: { readonly position: Vector; readonly orientation: Quaternion };
}

/** Converts coordinates into the frame of its `header`. Its stamp is that of the oldest moving transform in it. */
export interface Transform {
  readonly header: Header;
  readonly translation: Vector;
  readonly rotation: Quaternion;
}

type Motion = Omit<Transform, "header">;

/** Where a frame is in its parent. A static one has no `heardAt`. */
interface Link extends Transform {
  readonly child: string;
  readonly heardAt: number | undefined;
}

const IDENTITY: Motion = { translation: { x: 0, y: 0, z: 0 }, rotation: { x: 0, y: 0, z: 0, w: 1 } };
/** A detector may name a new frame for each thing that it sees. */
const MOST_MOVING_FRAMES = 1000;
const MOST_STATIC_FRAMES = 10_000;
/** A localizer publishes a transform for each scan. The slowest do so about once a second. */
export const TRANSFORM_MAX_AGE_MS = 3000;

function multiply(a: Quaternion, b: Quaternion): Quaternion {
  return {
    x: a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
    y: a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
    z: a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
    w: a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
  };
}

const conjugate = ({ x, y, z, w }: Quaternion): Quaternion => ({ x: -x, y: -y, z: -z, w });

function rotate(rotation: Quaternion, { x, y, z }: Vector): Vector {
  return multiply(multiply(rotation, { x, y, z, w: 0 }), conjugate(rotation));
}

/** `inner` and then `outer`. */
function compose(outer: Motion, inner: Motion): Motion {
  const [a, b] = [outer.translation, rotate(outer.rotation, inner.translation)];
  const translation = { x: a.x + b.x, y: a.y + b.y, z: a.z + b.z };
  return { translation, rotation: multiply(outer.rotation, inner.rotation) };
}

function invert({ translation, rotation }: Motion): Motion {
  const { x, y, z } = rotate(conjugate(rotation), translation);
  return { translation: { x: -x, y: -y, z: -z }, rotation: conjugate(rotation) };
}

/** The same pose, in the frame that `transform` leads to. */
export function transformPose({ pose }: PoseStamped, transform: Transform): PoseStamped {
  // A pose that was written by hand may leave these out.
  const given = {
    translation: { ...IDENTITY.translation, ...pose.position },
    rotation: { ...IDENTITY.rotation, ...pose.orientation },
  };
  const { translation, rotation } = compose(transform, given);
  return { header: transform.header, pose: { position: translation, orientation: rotation } };
}

/** tf2 drops a leading slash too. */
const bare = (frame: string): string => (frame.startsWith("/") ? frame.slice(1) : frame);

function isSound({ translation: p, rotation: q }: Motion): boolean {
  return Number.isFinite(p.x + p.y + p.z) && Math.abs(Math.hypot(q.x, q.y, q.z, q.w) - 1) < 0.01;
}

const motionOf = (links: readonly Link[]): Motion => links.reduce((inner, link) => compose(link, inner), IDENTITY);

/** The latest transform of each of a robot's frames, from the topics `tf` and `tf_static`. */
export class Frames {
  private readonly ros: Ros;
  private readonly topic: Topic;
  /** By child, and in the order in which they were last heard of. */
  private readonly moving = new Map<string, Link>();
  private readonly fixed = new Map<string, Link>();

  /** @internal */
  constructor(ros: Ros) {
    this.ros = ros;
    this.topic = this.follow("tf", { depth: 100 }, this.moving);
    this.follow("tf_static", { durability: "transient_local", depth: 100 }, this.fixed);
  }

  /** The transform that takes coordinates in `source` to `target`, or why there is none. Age counts from arrival. */
  lookup(target: string, source: string, maxAgeMs = TRANSFORM_MAX_AGE_MS): Transform | string {
    const [up, down] = [this.linksAbove(bare(source)), this.linksAbove(bare(target))];
    const rootOf = (links: Link[], frame: string) => links.at(-1)?.header.frame_id ?? bare(frame);
    if (rootOf(up, source) !== rootOf(down, target)) return this.whyApart(target, source);
    while (up.length > 0 && up.at(-1) === down.at(-1)) {
      up.pop();
      down.pop();
    }
    const moving = [...up, ...down].filter(({ heardAt }) => heardAt !== undefined);
    const [oldest] = moving.sort((a, b) => Number(a.heardAt) - Number(b.heardAt));
    if (oldest !== undefined && dataTime(this.ros) - Number(oldest.heardAt) > maxAgeMs) {
      const link = `from "${oldest.header.frame_id}" to "${oldest.child}"`;
      return this.ros.fault ?? `the last transform ${link} on ${this.topic.name} is older than ${maxAgeMs} ms`;
    }
    const header = { stamp: oldest?.header.stamp ?? { sec: 0, nanosec: 0 }, frame_id: target };
    return { header, ...compose(invert(motionOf(down)), motionOf(up)) };
  }

  /** `pose` in `frame`, or why that is not known. */
  poseIn(frame: string, pose: PoseStamped, maxAgeMs?: number): PoseStamped | string {
    if (pose.header.frame_id === frame) return pose;
    const transform = this.lookup(frame, pose.header.frame_id, maxAgeMs);
    return typeof transform === "string" ? transform : transformPose(pose, transform);
  }

  private follow(name: string, qos: Qos, links: Map<string, Link>): Topic {
    const topic = this.ros.topic(name, "tf2_msgs/msg/TFMessage", qos);
    const isMoving = links === this.moving;
    const receive = ({ transforms }: Message): void => {
      const heardAt = isMoving ? dataTime(this.ros) : undefined;
      for (const { header, child_frame_id, transform } of transforms) {
        const [child, frame_id] = [bare(child_frame_id), bare(header.frame_id)];
        if (child === frame_id || !isSound(transform)) continue;
        this.moving.delete(child);
        this.fixed.delete(child);
        links.set(child, { ...transform, header: { stamp: header.stamp, frame_id }, child, heardAt });
        if (links.size > (isMoving ? MOST_MOVING_FRAMES : MOST_STATIC_FRAMES))
          links.delete(links.keys().next().value as string);
      }
    };
    if (topic.latest !== undefined) receive(topic.latest);
    topic.listeners.add(receive);
    return topic;
  }

  /** From a frame to its root. Publishers that disagree can make a loop, which ends it too. */
  private linksAbove(frame: string): Link[] {
    const links = new Set<Link>();
    const linkOf = (child: string) => this.moving.get(child) ?? this.fixed.get(child);
    for (let link = linkOf(frame); link !== undefined && !links.has(link); link = linkOf(link.header.frame_id)) {
      links.add(link);
    }
    return [...links];
  }

  private whyApart(target: string, source: string): string {
    const links = [...this.moving.values(), ...this.fixed.values()];
    const known = new Set(links.flatMap(({ child, header }) => [child, header.frame_id]));
    const unknown = [target, source].find((frame) => !known.has(bare(frame)));
    if (unknown === undefined) return `no transforms connect the frames "${target}" and "${source}"`;
    return this.topic.fault(Infinity) ?? `no transform on ${this.topic.name} names the frame "${unknown}"`;
  }
}

const buffers = new WeakMap<Ros, Frames>();

/** The frames of a connection's robot. The first call subscribes, so lookups fail until messages have come. */
export function framesOf(ros: Ros): Frames {
  const frames = buffers.get(ros) ?? new Frames(ros);
  buffers.set(ros, frames);
  return frames;
}
