import { basename, join, posix } from "node:path";
import { type Target, targets } from "../../../model/target.ts";
import { type Nav2Release, nav2Releases } from "../../../nav2/releases.ts";
import { type Clue, type Survey, textOf } from "./survey.ts";

/** A value, and what points to it. */
export interface Guess<Value> {
  readonly value: Value;
  readonly why: string;
  /** What else it may be, with the likeliest first. */
  readonly rivals?: readonly Value[];
}

const NEWEST = targets[targets.length - 1];

/** The ways in which a build asks for a release of BehaviorTree.CPP. */
const PINS = [
  /behaviortree[._]cpp(?:\.git)?["']?\s+(?:version:|GIT_TAG)\s*["']?v?(\d+)\.(\d+)/i,
  /behaviortree\.cpp\/(?:archive\/(?:refs\/tags\/)?)?v?(\d+)\.(\d+)/i,
  /(?:-b|--branch)[ =]v?(\d+)\.(\d+)\S*\s.*behaviortree\.cpp/i,
  /find_package\(\s*behaviortree_cpp\s+(\d+)\.(\d+)/i,
  /version_\w*eq?="(\d+)\.(\d+)[^>]*>\s*behaviortree_cpp\s*</,
];

/** Nav2's own versions, by the release that they belong to. */
const NAV2_VERSIONS: Readonly<Record<string, Nav2Release>> = {
  "1.1": "humble",
  "1.3": "jazzy",
  "1.4": "kilted",
  "1.5": "lyrical",
};

/** The nearest release that is a target. */
function targetOf(major: string, minor: string): Target {
  if (Number(major) < 4) return "btcpp-3.8";
  return targets.find((name) => name === `btcpp-${major}.${Math.max(5, Number(minor))}`) ?? NEWEST;
}

function pinnedTarget(root: string, { setup, libraries }: Survey): Guess<Target> | undefined {
  for (const folder of libraries) {
    const [, major, minor] = /<version>(\d+)\.(\d+)/.exec(textOf(join(root, folder, "package.xml"))) ?? [];
    if (major) return { value: targetOf(major, minor), why: `${folder} holds BehaviorTree.CPP ${major}.${minor}` };
  }
  for (const { path, text } of setup) {
    const [, major, minor] = PINS.map((pin) => pin.exec(text)).find(Boolean) ?? [];
    if (major) return { value: targetOf(major, minor), why: `${path} asks for BehaviorTree.CPP ${major}.${minor}` };
  }
  return undefined;
}

const isOfFormat4 = ({ text }: Clue) => /BTCPP_format\s*=\s*["']4/.test(text);

export function guessTarget(root: string, found: Survey): Guess<Target> {
  const pinned = pinnedTarget(root, found);
  if (pinned !== undefined) return pinned;
  const builds = found.setup.filter(({ path }) => !path.startsWith(".github/"));
  const naming = (pattern: RegExp) => [...builds, ...found.cpp].find(({ text }) => pattern.test(text));
  const [old, current] = [naming(/behaviortree_cpp_v3/), naming(/behaviortree_(cpp|ros2)\b/)];
  const ofFormat4 = found.trees.filter(isOfFormat4).length;
  const isMostly4 = ofFormat4 * 2 >= found.trees.length;
  if (old && !(current && isMostly4)) return { value: "btcpp-3.8", why: `${old.path} uses behaviortree_cpp_v3` };
  if (!current && found.cpp.length === 0 && found.setup.some(({ path }) => path === "package.json")) {
    return { value: "tickwood", why: "there is a package.json, and no C++ that uses BehaviorTree.CPP" };
  }
  // Early releases of 3 had the name that 4 has now.
  const looksOld = found.trees.some(({ text }) => /SequenceStar|BlackboardCheck|SubTreePlus|\$\{/.test(text));
  const looksNew = found.cpp.some(({ text }) => /\bNodeConfig\b|behaviortree_ros2|groot2/.test(text));
  if (ofFormat4 === 0 && !looksNew && (looksOld || !current)) {
    return { value: "btcpp-3.8", why: 'no tree has BTCPP_format="4"' };
  }
  const sign = current ? `${current.path} uses BehaviorTree.CPP 4` : 'the trees have BTCPP_format="4"';
  const rivals = targets.filter((name) => name.startsWith("btcpp-4") && name !== NEWEST).reverse();
  return { value: NEWEST, why: sign, rivals };
}

const USES_NAV2 = /[<"](ComputePath(ToPose|ThroughPoses)|PipelineSequence|RecoveryNode)\b/;

/**
 * The folders whose trees are all for the other format's engine, in a repository that has both. Nav2 brings its own
 * BehaviorTree.CPP 3 up to Humble.
 */
export function foldersOfOtherEngine({ trees, setup, cpp }: Survey, target: Target): string[] {
  const isOld = target === "btcpp-3.8";
  const otherLibrary = isOld ? /behaviortree_(cpp|ros2)\b/ : /behaviortree_cpp_v3/;
  const hasOther = cpp.some(({ text }) => otherLibrary.test(text));
  const hasOldNav2 = !isOld && setup.flatMap(releasesIn).every((name) => name === "humble");
  const isOthers = (tree: Clue) =>
    isOfFormat4(tree) === isOld && (hasOther || (hasOldNav2 && USES_NAV2.test(tree.text)));
  if (target === "tickwood" || trees.every((tree) => isOfFormat4(tree) === isOld)) return [];
  const folders = new Set(trees.filter(isOthers).map(({ path }) => posix.dirname(path)));
  return [...folders].filter(
    (folder) => folder !== "." && trees.every((tree) => !tree.path.startsWith(`${folder}/`) || isOthers(tree)),
  );
}

const releasesIn = ({ text }: Clue): Nav2Release[] => nav2Releases.filter((name) => RegExp(`\\b${name}\\b`).test(text));

/** Nothing if the trees seem not to use Nav2. Its `value` is absent if nothing tells the release. */
export function guessNav2({ setup, trees }: Survey, target: Target): Guess<Nav2Release | undefined> | undefined {
  const manifests = setup.filter(({ path }) => basename(path) === "package.xml");
  const isUsed =
    manifests.some(({ text }) => />\s*nav2_(behavior_tree|bt_navigator)\s*</.test(text)) ||
    trees.some(({ text }) => USES_NAV2.test(text));
  if (!isUsed) return undefined;
  const own = manifests.find(({ text }) => text.includes("<name>nav2_behavior_tree</name>"));
  const version = /<version>(\d+\.\d+)/.exec(own?.text ?? "")?.[1] ?? "";
  if (own && version in NAV2_VERSIONS)
    return { value: NAV2_VERSIONS[version], why: `${own.path} belongs to Nav2 ${version}` };
  if (target === "btcpp-3.8") return { value: "humble", why: "it is the last release on BehaviorTree.CPP 3" };
  const [named, another] = new Set(setup.flatMap(releasesIn).filter((name) => name !== "humble"));
  if (named && !another) {
    return { value: named, why: `${setup.find((clue) => releasesIn(clue).includes(named))?.path} names it` };
  }
  const sourced = nav2Releases.find((name) => name === process.env.ROS_DISTRO);
  return {
    value: sourced,
    why: sourced ? "it is ROS_DISTRO" : "nothing shows the release, so the ports of all releases are allowed",
  };
}
