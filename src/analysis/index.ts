export { type CheckOptions, type CheckResult, checkXml } from "../check/check.ts";
export { toTypeScript } from "../check/typescript.ts";
export { toXsd } from "../check/xsd.ts";
export type { Change, FieldChange, Item } from "../diff/change.ts";
export { type DiffOptions, diffXml, type TreeDiff } from "../diff/diff.ts";
export type { Counterexample } from "../verify/evidence/counterexample.ts";
export type { Answers, ReplayedTick } from "../verify/evidence/narrator.ts";
export { type Replay, replay } from "../verify/evidence/replay.ts";
export type { Claims, Response, SearchProgress, Setting, TickView, VerifyOptions } from "../verify/options.ts";
export {
  type PropertyVerdict,
  type Verification,
  type VerifyVerdict,
  type Violation,
  verify,
} from "../verify/verify.ts";
export { type MigrateOptions, migrateXml } from "../xml/migrate.ts";
