import { type CheckOptions, checkDescription } from "../../check/check.ts";
import type { Blueprint } from "../../compile/blueprint.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import { formatPosition } from "../../model/source.ts";
import { messageOf } from "../../model/text.ts";
import type { SearchProgress } from "../../verify/options.ts";
import { type Verification, verifyForCommand } from "../../verify/verify.ts";
import type { Workspace } from "../files/workspace.ts";
import type { LoadingOptions } from "../loading/options.ts";
import { placeOf } from "../project/finding.ts";
import type { Project } from "../project/project.ts";
import { byName, concerns, isProperty, layered, type Statement, saidBy, statementsOf } from "../project/statements.ts";
import { Subjects } from "../project/subjects.ts";
import { type VerifyFlags, verifyOptionsOf } from "./verify-options.ts";

/** What all the trees of a run are verified with. */
export interface Grounds {
  readonly project: Project | undefined;
  readonly options: VerifyFlags;
  readonly loading: LoadingOptions;
  readonly workspace: Workspace;
  readonly checking: CheckOptions;
}

/** A search, and the project's statements that it had to leave out. */
export interface Verified {
  readonly result: Verification;
  readonly problems: readonly Diagnostic[];
}

/** A search with this cap only finds out whether it can start. */
const NO_TIME = Number.MIN_VALUE;

function showProgress({ states, ticks, seconds }: SearchProgress): void {
  process.stderr.write(`\r\u001b[K${states.toLocaleString("en")} states, tick ${ticks}, ${Math.round(seconds)} s`);
}

function search(blueprint: Blueprint, statements: readonly Statement[], { options, checking }: Grounds): Verification {
  const { maxSeconds, maxMegabytes, ...said } = saidBy(statements);
  const flags = { ...said, nav2: options.nav2, target: options.target };
  const onProgress = process.stderr.isTTY ? showProgress : undefined;
  try {
    return verifyForCommand(blueprint, {
      ...verifyOptionsOf(blueprint, flags, checking.likelyGiven),
      maxSeconds,
      maxMegabytes,
      onProgress,
    });
  } finally {
    if (onProgress) process.stderr.write("\r\u001b[K");
  }
}

function doubted<Judged extends Pick<Verification, "verdict" | "reasons">>(judged: Judged, reason: string): Judged {
  const verdict = judged.verdict === "holds" ? "incomplete" : judged.verdict;
  return { ...judged, verdict, reasons: [reason, ...judged.reasons] };
}

/** Tries the statements one by one, so that one of the project that names no node does not hide the others. */
function searchWithoutFaults(blueprint: Blueprint, all: readonly Statement[], context: Grounds): Verified {
  const { project } = context;
  const usable: Statement[] = [];
  const problems: Diagnostic[] = [];
  for (const statement of all.toSorted((a, b) => Number(isProperty(a)) - Number(isProperty(b)))) {
    try {
      search(blueprint, [...usable, statement, { field: "maxSeconds", value: NO_TIME }], context);
      usable.push(statement);
    } catch (error) {
      if (project === undefined || statement.at === undefined) throw error;
      problems.push(project.problem(statement.at, `For the tree "${blueprint.id}": ${messageOf(error)}`));
    }
  }
  const reason = `${project?.path} has a mistake in a property or a declaration, which was left out.`;
  return { result: doubted(search(blueprint, usable, context), reason), problems };
}

/** No property is proved of a tree that the target would not load. For Tickwood, the search has loaded it already. */
function heedRefusal(result: Verification, { description, id }: Blueprint, checking: CheckOptions): Verification {
  const { target = "tickwood" } = checking;
  if (target === "tickwood") return result;
  const { diagnostics } = checkDescription(description, { ...checking, tree: id });
  const refusal = diagnostics.find(({ severity }) => severity === "error");
  if (refusal === undefined) return result;
  const error = `${refusal.code} at ${formatPosition(placeOf(refusal, id))}`;
  const reason = `${target} would not run this tree, because of the error ${error}. Run tickwood check to see it.`;
  return { ...doubted(result, reason), properties: result.properties.map((property) => doubted(property, reason)) };
}

export function verifyTree(blueprint: Blueprint, statements: readonly Statement[], context: Grounds): Verified {
  let verified: Verified;
  try {
    verified = { result: search(blueprint, statements, context), problems: [] };
  } catch (error) {
    if (context.project === undefined) throw error;
    verified = searchWithoutFaults(blueprint, statements, context);
  }
  return { ...verified, result: heedRefusal(verified.result, blueprint, context.checking) };
}

/** Verifies what the project says of one tree. Properties that are given as flags replace those of its entry. */
export function verifyAsStated(file: string, blueprint: Blueprint, context: Grounds): Verified {
  const { project, options, workspace } = context;
  const flags = statementsOf(options);
  const subjects = new Subjects(project, workspace);
  const { entry = [] } = subjects.of(file, blueprint.id);
  const statements = layered(
    byName(statementsOf(project?.fields.declare, ["declare"]), blueprint).filter((each) => concerns(each, blueprint)),
    byName(flags.some(isProperty) ? entry.filter((each) => !isProperty(each)) : entry, blueprint),
    byName(flags, blueprint),
  );
  const { result, problems: leftOut } = verifyTree(blueprint, statements, context);
  // A faulty entry may have been meant for this tree.
  return { result, problems: [...subjects.problems, ...leftOut] };
}
