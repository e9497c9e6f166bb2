import type { Definition, Ports } from "../index.ts";

/** The releases of Nav2 that Tickwood knows, oldest first. */
export const nav2Releases = ["humble", "jazzy", "kilted", "lyrical"] as const;

/** A release of Nav2, by the name of its ROS 2 distribution. */
export type Nav2Release = (typeof nav2Releases)[number];

export function checkRelease(release: string): void {
  if (nav2Releases.includes(release as Nav2Release)) return;
  throw new RangeError(
    `${JSON.stringify(release)} is not a known release of Nav2. Use one of ${nav2Releases.join(", ")}.`,
  );
}

/** The release that a node is defined for. If it is not known, the node has the ports of all and acts as the newest. */
export interface Release {
  readonly isKnown: boolean;
  /** Whether it is, or may be, that release or a later one. */
  since(first: Nav2Release): boolean;
  /** Whether it is, or may be, that release or an earlier one. */
  until(last: Nav2Release): boolean;
}

export function releaseOf(name: Nav2Release | undefined): Release {
  const age = (other: Nav2Release) =>
    name === undefined ? 0 : nav2Releases.indexOf(name) - nav2Releases.indexOf(other);
  return { isKnown: name !== undefined, since: (first) => age(first) >= 0, until: (last) => age(last) <= 0 };
}

/** Ports that only some releases have. Where they are missing, inputs read as `undefined` and outputs must not be written. */
export function portsIf<P extends Ports>(hasThem: boolean, ports: P): P {
  return hasThem ? ports : ({} as P);
}

type Variants = { readonly variantFor?: (release: Release) => Definition };

/** Defines a node that differs between releases. The definition that it returns is for an unknown one. */
export function byRelease<Typed extends Definition>(define: (release: Release) => Typed): Typed {
  return Object.assign(define(releaseOf(undefined)), { variantFor: define });
}

export function variantOf<Env>(definition: Definition<Env>, release: Release): Definition<Env> {
  return ((definition as Variants).variantFor?.(release) ?? definition) as Definition<Env>;
}
