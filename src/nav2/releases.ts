/** The releases of Nav2 that Tickwood knows, oldest first. */
export const nav2Releases = ["humble", "jazzy", "kilted", "lyrical"] as const;

/** A release of Nav2, by the name of its ROS 2 distribution. */
export type Nav2Release = (typeof nav2Releases)[number];

export function checkRelease(release: string): void {
  if (nav2Releases.includes(release as Nav2Release)) return;
  throw new RangeError(
    `${JSON.stringify(release)} is no known release of Nav2. Use one of ${nav2Releases.join(", ")}.`,
  );
}
