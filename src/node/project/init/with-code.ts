import { join } from "node:path";
import { listOf } from "../../../model/suggest.ts";
import { nav2Nodes } from "../../../nav2/list.ts";
import { readCppModels } from "../../cpp/read-cpp.ts";
import { checkPaths } from "../check-paths.ts";
import { exclusionOf } from "../exclusion.ts";
import { ProjectWorkspace } from "../project-workspace.ts";
import type { Draft } from "./guess-project.ts";

/** Reads a draft's C++, to tell what it sets and whether it has all the nodes that the trees use. */
export async function withCode(root: string, draft: Draft): Promise<Draft> {
  const { fields, reasons } = draft;
  if (fields.cpp === undefined) return draft;
  const paths = (written: readonly string[] = []) => written.map((path) => join(root, path));
  const { models, enums, writtenKeys, diagnostics } = await readCppModels(paths(fields.cpp));
  const { target } = fields;
  const isExcluded = exclusionOf(root, fields.exclude ?? []);
  const library = paths([...(fields.models ?? []), ...(fields.trees ?? [])]);
  const workspace = new ProjectWorkspace({
    with: library,
    packagePaths: paths(fields.packagePaths),
    models,
    target,
    isExcluded,
  });
  const checking = { target, enums, knowsAllNodes: true, likelyLeaves: nav2Nodes };
  const lacking = checkPaths(paths(fields.trees), workspace, checking).filter((result) =>
    result.diagnostics.some(({ code }) => code === "unknown-node"),
  );
  const doubt =
    lacking.length > 0
      ? `${lacking[0].file} uses a node that this C++ does not register. Add the C++ that does, and then set this`
      : diagnostics.length > 0
        ? "some of the C++ was not understood, as tickwood models shows"
        : undefined;
  return {
    fields: { ...fields, knowsAllNodes: doubt === undefined ? true : undefined },
    reasons: {
      ...reasons,
      cpp: `${reasons.cpp}. Nodes that they register: ${models.length}`,
      given:
        writtenKeys.length > 0 ? `it is not needed for the keys that the C++ sets: ${listOf(writtenKeys)}` : undefined,
      knowsAllNodes: doubt ?? "the C++ registers every node that the trees use, so from now on any other is an error",
    },
  };
}
