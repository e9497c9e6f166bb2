import type { Definition } from "../../define/definition.ts";
import type { NodeDescription, TreeDescription } from "../../model/description.ts";
import { isPort } from "../../model/ports.ts";
import { descend } from "../../model/walk.ts";
import { nav2Nodes, nav2NodesFor } from "../../nav2/list.ts";
import { type Nav2Release, nav2Releases } from "../../nav2/releases.ts";
import { nav2Of } from "../setup/nav2-nodes.ts";
import { warn } from "../terminal/diagnostics.ts";
import type { LoadingOptions } from "./options.ts";

export const HOW_TO_CHOOSE = `--nav2 ${nav2Releases.join("|")}`;

/** Whether each release has a node of this ID, with the same ports. */
export function isAlikeInAllReleases(id: string): boolean {
  const portsIn = (nav2: Nav2Release) => {
    const { controls, others } = nav2Of({ nav2 });
    const node = [...controls, ...others].find((each) => each.id === id);
    return node && Object.keys(node.ports).join();
  };
  return new Set(nav2Releases.map(portsIn)).size === 1;
}

function fits({ id, attributes }: NodeDescription, nodes: readonly Definition[]): boolean {
  const ports = nodes.find((node) => node.id === id)?.ports;
  return ports !== undefined && attributes.filter(isPort).every(({ name }) => Object.hasOwn(ports, name));
}

const gives = ({ attributes }: NodeDescription, port: string): boolean => attributes.some(({ name }) => name === port);

/** How a node behaves differently in a release, although its XML is the same. */
function dependenceOf(node: NodeDescription, release: Nav2Release): string | undefined {
  if (node.id === "RoundRobin" && release !== "lyrical" && !gives(node, "wrap_around")) {
    return "before Lyrical, RoundRobin starts again after its last child, but here it does not";
  }
  if (/^(Navigate|ComputePath)ThroughPoses$/.test(node.id)) {
    return `${node.id} sends its goals as it gets them, and their type changed in Kilted`;
  }
  return undefined;
}

/** Says on stderr if the trees depend on a release that is not known, or do not fit the one that is. Only `running` nodes can depend on it. */
export function noteRelease(
  options: LoadingOptions,
  trees: readonly TreeDescription[],
  isOwn: (id: string) => boolean,
  running: readonly Definition[],
): void {
  const nav2 = nav2Of(options);
  const nodes = trees.flatMap(({ root }) => descend(root)).filter((node) => !isOwn(node.id) && fits(node, nav2Nodes));
  const askForRelease = (problem: string) => warn(`${problem} Choose with ${HOW_TO_CHOOSE}.`);
  if (nav2.release !== undefined) {
    const known = [...nav2.controls, ...nav2.others];
    // A stand-in takes any port, so a misfit matters only where the robot's nodes run.
    const misfit = running.some((node) => nav2.others.includes(node)) && nodes.find((node) => !fits(node, known));
    if (misfit)
      askForRelease(`The release of Nav2 is set to ${nav2.release}, but this ${misfit.id} is from another release.`);
    return;
  }
  const possible = nav2Releases.filter((release) => nodes.every((node) => fits(node, nav2NodesFor(release))));
  const live = nodes.filter((node) => running.some(({ id }) => id === node.id));
  const reasons = new Set(possible.flatMap((release) => live.flatMap((node) => dependenceOf(node, release) ?? [])));
  if (reasons.size > 0)
    askForRelease(`Nav2's release is not known, and this file depends on it: ${[...reasons].join("; ")}.`);
}
