export { type CheckOptions, type CheckResult, checkXml } from "../check/check.ts";
export { toTypeScript } from "../check/typescript.ts";
export { toXsd } from "../check/xsd.ts";
export type { Counterexample } from "../verify/evidence/counterexample.ts";
export { type Answers, type Replay, type ReplayedTick, replay } from "../verify/evidence/replay.ts";
export type { Claims, SearchProgress, Setting, TickView, VerifyOptions } from "../verify/options.ts";
export { type Verification, type VerifyVerdict, type Violation, verify } from "../verify/verify.ts";
export { type MigrateOptions, migrateXml } from "../xml/migrate.ts";
