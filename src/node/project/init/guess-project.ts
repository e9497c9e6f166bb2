import { join, posix } from "node:path";
import { refuse } from "../../../model/diagnostic.ts";
import { counted, listOf } from "../../../model/suggest.ts";
import type { Target } from "../../../model/target.ts";
import { folderHolding, portablePath } from "../paths.ts";
import type { ProjectFile } from "../schema.ts";
import { foldersOfOtherEngine, type Guess, guessNav2, guessTarget } from "./guess-engine.ts";
import { type Clue, type Survey, survey } from "./survey.ts";

/** The fields of a new project, with what each was guessed from. */
export interface Draft {
  readonly fields: ProjectFile;
  readonly reasons: Partial<Record<keyof ProjectFile, string>>;
  /** The older releases that the target may be too, with the newest first. */
  readonly olderTargets?: readonly Target[];
}

const INSTALLED_SCHEMA = "node_modules/tickwood/docs/tickwood.schema.json";

const isBelow = (path: string, folder: string): boolean =>
  path !== folder && (folder === "." || path.startsWith(`${folder}/`));

function outermost(folders: readonly string[]): string[] {
  const distinct = [...new Set(folders)].sort();
  return distinct.filter((folder) => !distinct.some((other) => isBelow(folder, other)));
}

/** By name: the folders of the ROS packages. */
function packagesOf({ setup }: Survey): Map<string, string> {
  const manifests = setup.filter(({ path }) => posix.basename(path) === "package.xml");
  return new Map(
    manifests.map(({ path, text }) => [/<name>\s*([^<\s]+)/.exec(text)?.[1] ?? path, posix.dirname(path)]),
  );
}

/** A node's base classes and the program's `main` are somewhere in the same package, so that is taken whole. */
function cppFolders(found: Survey): string[] {
  const packages = [...packagesOf(found).values()].sort((a, b) => b.length - a.length);
  const homeOf = ({ path }: Clue) => packages.find((folder) => isBelow(path, folder)) ?? path.split("/")[0];
  return outermost(found.cpp.map(homeOf));
}

function packagePathsOf(found: Survey): string[] {
  const packages = packagesOf(found);
  const names = found.trees.flatMap(({ text }) => [...text.matchAll(/ros_pkg\s*=\s*["']([^"']+)/g)]);
  return [...new Set(names.flatMap(([, name]) => packages.get(name) ?? []))].sort();
}

const files = ({ length }: readonly unknown[]): string => counted(length, "file");
const unlessEmpty = (list: string[]): string[] | undefined => (list.length > 0 ? list : undefined);

/** A project for the trees in and below a folder. Throws a `LoadError` if there are none. */
export function guessProject(root: string, told: Pick<ProjectFile, "target" | "nav2"> = {}): Draft {
  const found = survey(root);
  if (found.trees.length === 0) {
    refuse("unreadable-file", {}, `There is no tree file in ${root} or below it. Go to the folder of your repository.`);
  }
  const target: Guess<Target> = told.target ? { value: told.target, why: "as given" } : guessTarget(root, found);
  const foreign = foldersOfOtherEngine(found, target.value);
  const own = found.trees.filter(({ path }) => !foreign.some((folder) => isBelow(path, folder)));
  const trees = outermost(own.map(({ path }) => posix.dirname(path)));
  const models = found.models.map(({ path }) => path).filter((path) => !trees.some((folder) => isBelow(path, folder)));
  const cpp = cppFolders(found);
  const nav2 = told.nav2 ? { value: told.nav2, why: "as given" } : guessNav2(found, target.value);
  const passedOver = [...found.passedOver, ...foreign].filter((path) => trees.some((folder) => isBelow(path, folder)));
  const exclude = [...new Set(passedOver.map((path) => path.replace(/^(.*\/)?(?=tests?$)/, "**/")))];
  const installed = folderHolding(INSTALLED_SCHEMA, root);
  return {
    fields: {
      $schema: installed && portablePath(root, join(installed, INSTALLED_SCHEMA)),
      version: 1,
      target: target.value,
      nav2: nav2?.value,
      trees,
      exclude: unlessEmpty(exclude),
      cpp: unlessEmpty(cpp),
      models: unlessEmpty(models),
      packagePaths: unlessEmpty(packagePathsOf(found)),
    },
    olderTargets: target.rivals,
    reasons: {
      target: target.why,
      nav2: nav2?.why,
      trees: `${files(own)} with trees${foreign.length > 0 ? `. Left out, since another release of BehaviorTree.CPP seems to run them: ${listOf(foreign)}` : ""}`,
      exclude:
        exclude.length > 0 ? "tests, builds, copies of BehaviorTree.CPP, and trees for another release" : undefined,
      cpp: cpp.length > 0 ? `BehaviorTree.CPP is used in ${files(found.cpp)}` : "no C++ here uses BehaviorTree.CPP",
      models: models.length > 0 ? "files with models and no trees" : undefined,
      packagePaths: packagePathsOf(found).length > 0 ? "the packages that <include ros_pkg> names" : undefined,
    },
  };
}
