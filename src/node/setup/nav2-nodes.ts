import type { Definition } from "../../define/definition.ts";
import { nav2Nodes, nav2NodesFor } from "../../nav2/list.ts";
import type { Nav2Release } from "../../nav2/releases.ts";
import type { Settings } from "../project/settings.ts";
import { chosenRelease, controlsOf } from "./nav2-release.ts";

/** Nav2's nodes, as a command is to take them. */
export interface Nav2 {
  readonly release: Nav2Release | undefined;
  readonly controls: readonly Definition[];
  /** Those that need a robot. */
  readonly others: readonly Definition[];
}

export function nav2Of(options: Pick<Settings, "nav2">): Nav2 {
  const release = chosenRelease(options);
  const controls = controlsOf(release);
  const nodes = release === undefined ? nav2Nodes : nav2NodesFor(release);
  return { release, controls, others: nodes.filter(({ id }) => !controls.some((control) => control.id === id)) };
}
