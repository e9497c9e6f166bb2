import { delimiter } from "node:path";
import { nav2Controls } from "../../nav2/controls/list.ts";
import type { CppModels } from "../cpp/read-cpp.ts";
import type { WorkspaceOptions } from "../files/workspace.ts";
import type { Settings } from "../project/settings.ts";
import { importNodes } from "./node-modules.ts";

/** Settings whose C++ has been read. */
export interface Setup extends Settings {
  readonly tree?: string;
  /** What was read from `cpp`. */
  readonly code?: CppModels;
  /** A query for the URLs of `nodes`, by which a process that runs long loads them again. */
  readonly edition?: string;
}

/** The keys that the code sets are given too. */
export function withCode<Options extends Setup>(options: Options, code: CppModels): Options {
  return { ...options, code, given: [...(options.given ?? []), ...code.writtenKeys] };
}

/** Each `--package-path` may be a list, as AMENT_PREFIX_PATH is. */
export function packagePathsOf({ packagePath }: Pick<Setup, "packagePath">): string[] | undefined {
  return packagePath?.flatMap((paths) => paths.split(delimiter));
}

/** The options for reading files that need none of the user's modules. */
export function searchOptionsOf(options: Setup): WorkspaceOptions {
  const { target, isExcluded, code } = options;
  return { with: options.with, packagePaths: packagePathsOf(options), models: code?.models, target, isExcluded };
}

/** What the shared options say of how to read a file. The user's nodes come after Nav2's controls, and win. */
export async function readingOptions(options: Setup) {
  const { nodes, enums, env } = await importNodes(options.nodes, options.edition);

  return {
    ...searchOptionsOf(options),
    nodes: [...nav2Controls, ...nodes],
    ownNodes: nodes,
    enums: { ...options.code?.enums, ...enums },
    env,
  };
}
