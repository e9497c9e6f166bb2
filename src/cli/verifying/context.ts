import type { VerifyFlags } from "../../node/verifying/verify-options.ts";
import type { Grounds } from "../../node/verifying/verify-tree.ts";
import type { Report, ReportOptions } from "../reports/report.ts";
import type { EvidenceOptions } from "./evidence.ts";

export interface VerifyCommandOptions extends EvidenceOptions, VerifyFlags, ReportOptions {
  readonly maxSeconds?: number;
  readonly maxMegabytes?: number;
}

export interface Context extends Grounds {
  readonly options: VerifyCommandOptions;
  readonly report: Report;
}
