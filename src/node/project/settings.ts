import type { Target } from "../../model/target.ts";
import { type Exclusion, exclusionOf } from "./exclusion.ts";
import type { Project } from "./project.ts";
import { PROJECT_SCHEMA } from "./schema.ts";

type Paths = readonly string[];

/** What a project and a command's flags can both say, by the names of the flags. */
export interface Settings {
  readonly with?: Paths;
  readonly cpp?: Paths;
  readonly nodes?: Paths;
  readonly packagePath?: Paths;
  readonly given?: readonly string[];
  readonly target?: Target;
  readonly nav2?: string;
  readonly knowsAllNodes?: boolean;
  readonly strict?: boolean;
  readonly isExcluded?: Exclusion;
}

const { trees, baseline } = PROJECT_SCHEMA.properties;

/** The files and folders of a project's own trees. */
export function treePathsOf(project: Project): string[] {
  return (project.fields.trees ?? trees.default).map((path) => project.resolve(path));
}

/** Where a project's baseline is, or would be. */
export function baselineOf(project: Project): string {
  return project.resolve(project.fields.baseline ?? baseline.default);
}

function joined(...lists: (readonly string[] | undefined)[]): string[] | undefined {
  const all = [...new Set(lists.flatMap((list) => list ?? []))];
  return all.length > 0 ? all : undefined;
}

/** A flag with one value replaces the project's, and one that can be repeated adds to its list. */
export function settingsOf(project: Project, flags: Settings = {}): Settings {
  const { fields } = project;
  const paths = (written: Paths | undefined) => written?.map((path) => project.resolve(path));
  return {
    with: joined(flags.with, paths(fields.models), treePathsOf(project)),
    cpp: joined(flags.cpp, paths(fields.cpp)),
    // Of two definitions the last counts, and of two packages the first.
    nodes: joined(paths(fields.nodes), flags.nodes),
    packagePath: joined(flags.packagePath, paths(fields.packagePaths)),
    given: joined(fields.given, flags.given),
    target: flags.target ?? fields.target,
    nav2: flags.nav2 ?? fields.nav2,
    knowsAllNodes: flags.knowsAllNodes ?? fields.knowsAllNodes,
    strict: flags.strict ?? fields.strict,
    isExcluded: fields.exclude && exclusionOf(project.folder, fields.exclude),
  };
}
