import { join } from "node:path";
import { listOf } from "../../../model/suggest.ts";
import type { Target } from "../../../model/target.ts";
import { nav2Nodes } from "../../../nav2/list.ts";
import { readCppModels } from "../../cpp/read-cpp.ts";
import { checkFiles, type FileCheck } from "../../files/check-files.ts";
import { exclusionOf } from "../exclusion.ts";
import type { Draft } from "./guess-project.ts";
import { tryTargets } from "./try-targets.ts";

/** Checks a draft's trees against its C++, to tell which release fits them and whether the C++ has all their nodes. */
export async function withCode(root: string, { fields, reasons, olderTargets }: Draft): Promise<Draft> {
  const paths = (written: readonly string[] = []) => written.map((path) => join(root, path));
  const code = fields.cpp && (await readCppModels(paths(fields.cpp)));
  const check = (target: Target | undefined, knowsAllNodes = false): FileCheck[] => [
    ...checkFiles(paths(fields.trees), {
      with: paths([...(fields.models ?? []), ...(fields.trees ?? [])]),
      packagePaths: paths(fields.packagePaths),
      isExcluded: exclusionOf(root, fields.exclude ?? []),
      models: code?.models,
      enums: code?.enums,
      given: code?.writtenKeys,
      likelyLeaves: nav2Nodes,
      target,
      knowsAllNodes,
    }),
  ];
  const tried = fields.target && olderTargets && tryTargets(fields.target, olderTargets, check);
  const target = tried?.value ?? fields.target;
  const why = tried ? `${reasons.target}. ${tried.why}` : reasons.target;
  if (code === undefined) return { fields: { ...fields, target }, reasons: { ...reasons, target: why } };

  const { models, writtenKeys, diagnostics } = code;
  const lacking = check(target, true).find((result) => result.diagnostics.some((it) => it.code === "unknown-node"));
  const doubt = lacking
    ? `${lacking.file} uses a node that this C++ does not register. Add the C++ that does, and then set this`
    : diagnostics.length > 0
      ? "some of the C++ was not understood, as tickwood models shows"
      : undefined;
  return {
    fields: { ...fields, target, knowsAllNodes: doubt === undefined ? true : undefined },
    reasons: {
      ...reasons,
      target: why,
      cpp: `${reasons.cpp}. Nodes that they register: ${models.length}`,
      given:
        writtenKeys.length > 0 ? `it is not needed for the keys that the C++ sets: ${listOf(writtenKeys)}` : undefined,
      knowsAllNodes: doubt ?? "the C++ registers every node that the trees use, so from now on any other is an error",
    },
  };
}
