import { join } from "node:path";
import type { Diagnostic } from "../../../model/diagnostic.ts";
import { counted } from "../../../model/suggest.ts";
import type { Target } from "../../../model/target.ts";
import { nav2Nodes } from "../../../nav2/list.ts";
import { readCppModels } from "../../cpp/read-cpp.ts";
import { checkFiles, type FileCheck } from "../../files/check-files.ts";
import { exclusionOf } from "../exclusion.ts";
import type { Draft } from "./guess-project.ts";
import { tryTargets } from "./try-targets.ts";

const spot = ({ file, line }: Diagnostic): string => `${file}:${line}`;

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
  const unknown = (knowsAllNodes: boolean): Diagnostic[] =>
    check(target, knowsAllNodes)
      .flatMap((result) => result.diagnostics)
      .filter(({ code, severity }) => code === "unknown-node" && severity === "error");
  // What is an error in any case is a mistake in the tree, and no sign of a missing library.
  const absent = unknown(true);
  const mistakes = new Set(absent.length > 0 ? unknown(false).map(spot) : []);
  const lacking = absent.find((found) => !mistakes.has(spot(found)));
  const doubt = lacking
    ? `this C++ does not register the node at ${spot(lacking)}. Add the C++ that does to "cpp", and then set this to true`
    : diagnostics.length > 0
      ? "some of the C++ was not understood, as tickwood models shows"
      : undefined;
  return {
    fields: { ...fields, target, knowsAllNodes: doubt === undefined ? true : undefined },
    reasons: {
      ...reasons,
      target: why,
      cpp: `${reasons.cpp}. The code registers ${counted(models.length, "node")} and sets ${counted(writtenKeys.length, "key")}`,
      knowsAllNodes: doubt ?? "the C++ registers every node that the trees use, so any other node is an error",
    },
  };
}
