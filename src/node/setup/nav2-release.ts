import type { Definition } from "../../define/definition.ts";
import { nav2Controls } from "../../nav2/controls/list.ts";
import { type Nav2Release, nav2Releases, releaseOf, variantOf } from "../../nav2/releases.ts";
import type { Settings } from "../project/settings.ts";

export function chosenRelease({ nav2 = process.env.ROS_DISTRO }: Pick<Settings, "nav2">): Nav2Release | undefined {
  return nav2Releases.find((name) => name === nav2);
}

/** The controls that need no robot. Each release has them all, so that ROS_DISTRO takes none from a tree without ROS. */
export function controlsOf(release: Nav2Release | undefined): readonly Definition[] {
  return nav2Controls.map((control) => variantOf(control, releaseOf(release)));
}
