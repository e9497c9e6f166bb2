import { printable } from "../../model/text.ts";
import type { CppModels } from "../../node/cpp/read-cpp.ts";
import type { LoadingOptions } from "../../node/loading/options.ts";
import { findProject, PROJECT_FILE } from "../../node/project/paths.ts";
import type { Project } from "../../node/project/project.ts";
import { withCode } from "../../node/setup/reading-options.ts";
import { warn } from "../../node/terminal/diagnostics.ts";

/** What the reader of C++ could not do is no fault of the trees, but it explains an unknown node. */
function noteGaps({ models, diagnostics }: CppModels): void {
  if (models.length === 0) warn("No node was found in the C++. Check the folders of --cpp.");
  if (diagnostics.length === 0) return;
  process.stderr.write(
    `Warnings on the C++: ${diagnostics.length}. To see them, give its folders to: tickwood models\n`,
  );
}

/** A command's flags over its project, if there is one, with the C++ read. Most of this is only loaded if it is needed. */
export async function inProject<Options extends Omit<LoadingOptions, "set">>(
  flags: Options,
  { needsCode = true } = {},
): Promise<{ options: Options; project: Project | undefined }> {
  const path = flags.project ?? findProject();
  let project: Project | undefined;
  let options = flags;
  if (path) {
    if (flags.project === undefined && path !== PROJECT_FILE) process.stderr.write(`Using ${printable(path)}\n`);
    project = await (await import("../../node/project/project.ts")).readProject(path);
    options = { ...flags, ...(await import("../../node/project/settings.ts")).settingsOf(project, flags) };
  }
  if (options.cpp === undefined || !needsCode) return { options, project };
  const code = await (await import("../../node/cpp/read-cpp.ts")).readCppModels(options.cpp);
  noteGaps(code);
  return { options: withCode(options, code), project };
}
