import { basename, join, posix } from "node:path";
import { entriesIn, isCppFile, isFile, isPassedOver, isXmlFile } from "../../files/folders.ts";
import { quietly, readBytes } from "../../files/read-text.ts";

/** A file that may say something about a project. Its path is from the project's folder, with slashes. */
export interface Clue {
  readonly path: string;
  readonly text: string;
}

/** What is in a folder and below it. */
export interface Survey {
  readonly trees: readonly Clue[];
  /** Files that have models and no trees. */
  readonly models: readonly Clue[];
  /** C++ that uses BehaviorTree.CPP. */
  readonly cpp: readonly Clue[];
  /** Manifests, build files, and what sets up CI and containers. */
  readonly setup: readonly Clue[];
  /** The folders that are not the team's own source: builds, tests, and the samples of BehaviorTree.ROS2. */
  readonly passedOver: readonly string[];
  /** The folders that hold a copy of BehaviorTree.CPP. They are passed over too. */
  readonly libraries: readonly string[];
}

const NOT_SOURCE = ["COLCON_IGNORE", "AMENT_IGNORE", "CATKIN_IGNORE", "CMakeCache.txt"];
const SETUP = /^(package\.(xml|json)|CMakeLists\.txt|conanfile\..*|.*Dockerfile.*|.*\.(cmake|repos|rosinstall))$/;

function isLibrary(folder: string): boolean {
  const headers = ["behaviortree_cpp", "behaviortree_cpp_v3"].map((name) =>
    join(folder, "include", name, "bt_factory.h"),
  );
  return headers.some(isFile);
}

/** What cannot be read is passed over: nobody asked for this file. The signs are ASCII, so the zeros of UTF-16 can go. */
export function textOf(path: string): string {
  return quietly(() => readBytes(path).toString().replaceAll("\0", "")) ?? "";
}

/** Looks through a folder. Trees in tests are often broken on purpose, so they count only `withTests`. */
export function survey(root: string, withTests = false): Survey {
  const found = { trees: [] as Clue[], models: [] as Clue[], cpp: [] as Clue[], setup: [] as Clue[] };
  const passedOver: string[] = [];
  const libraries: string[] = [];

  function take(path: string): void {
    const name = basename(path);
    const isSetup = SETUP.test(name) || path.startsWith(".github/workflows/");
    if (!isSetup && !isCppFile(name) && !isXmlFile(name)) return;
    const clue = { path, text: textOf(join(root, path)) };
    if (isSetup) found.setup.push(clue);
    else if (isCppFile(name)) /behaviortree_|\bBT::|namespace BT\b/.test(clue.text) && found.cpp.push(clue);
    else if (/<BehaviorTree[\s>]/.test(clue.text)) found.trees.push(clue);
    else if (clue.text.includes("<TreeNodesModel")) found.models.push(clue);
  }

  function walk(folder: string): void {
    const onMachine = join(root, folder);
    const entries = entriesIn(onMachine);
    if (folder !== ".") {
      const isTests = !withTests && /^(tests?|btcpp_ros2_samples)$/.test(basename(folder));
      const isCopy = entries.some(({ name }) => name === "include") && isLibrary(onMachine);
      if (isCopy) libraries.push(folder);
      if (isCopy || isTests || entries.some(({ name }) => NOT_SOURCE.includes(name))) {
        passedOver.push(folder);
        return;
      }
    }
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const { name } = entry;
      if (isPassedOver(name) && name !== ".github") continue;
      (entry.isDirectory() ? walk : take)(posix.join(folder, name));
    }
  }

  walk(".");
  return found.trees.length === 0 && !withTests ? survey(root, true) : { ...found, passedOver, libraries };
}
