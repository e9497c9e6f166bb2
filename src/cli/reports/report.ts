import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import type { Diagnostic } from "../../model/diagnostic.ts";
import { counted } from "../../model/suggest.ts";
import { printable } from "../../model/text.ts";
import { Baseline, type Coverage, type Entry, type Section } from "../../node/project/baseline.ts";
import type { Finding } from "../../node/project/finding.ts";
import { folderHolding } from "../../node/project/paths.ts";
import type { Project } from "../../node/project/project.ts";
import { baselineOf, type Settings } from "../../node/project/settings.ts";
import { printDiagnostics } from "../../node/terminal/diagnostics.ts";
import { EXIT_FAULT, UsageError } from "../exit.ts";
import { annotationOf } from "./github.ts";
import { toSarif } from "./sarif.ts";

const FORMATS = ["text", "json", "github", "sarif"] as const;
const MOST_NEEDLESS = 10;

export interface ReportOptions extends Pick<Settings, "strict" | "target"> {
  /** `false` for none. */
  readonly baseline?: string | false;
  readonly format?: (typeof FORMATS)[number];
  readonly json?: boolean;
  readonly updateBaseline?: boolean;
}

export function addReportOptions(command: Command, jsonHelp: string): Command {
  return command
    .optionsGroup("The report:")
    .addOption(
      new Option("--format <format>", "for people, programs, GitHub Actions or code scanning").choices(FORMATS),
    )
    .addOption(new Option("--json", jsonHelp).conflicts("format"))
    .option("--strict", "fail on warnings too")
    .option("--baseline <file>", "the file of known findings, which do not fail")
    .option("--no-baseline", "report the known findings too")
    .option("--update-baseline", "make the findings of this run the known ones");
}

/** Says something on stderr. GitHub's runner would obey a `##[command]` anywhere in a line. */
export function note(text: string): void {
  process.stderr.write(`${printable(text).replaceAll("##[", "## [")}\n`);
}

/** The findings of `check` or `verify` on their way out: past the baseline, into a format and an exit code. */
export class Report {
  readonly format: (typeof FORMATS)[number];
  private readonly command: Section;
  private readonly options: ReportOptions;
  private readonly baseline: Baseline | undefined;
  private readonly root: string;
  private known = 0;

  private constructor(command: Section, options: ReportOptions, baseline: Baseline | undefined, root: string) {
    this.format = options.format ?? (options.json ? "json" : "text");
    this.command = command;
    this.options = options;
    this.baseline = baseline;
    this.root = root;
  }

  /** Reads the baseline, so that a fault in it shows before the work begins. */
  static async open(command: Section, options: ReportOptions, project: Project | undefined): Promise<Report> {
    const { baseline: named, updateBaseline } = options;
    const path = named ?? (project && baselineOf(project));
    if (updateBaseline && !path) throw new UsageError("Name the file to update with --baseline FILE.");
    if (named && !updateBaseline && !existsSync(named)) {
      throw new UsageError(`There is no baseline ${named}. To write it, add --update-baseline.`);
    }
    const root = folderHolding(".git", project?.folder ?? ".") ?? process.env.GITHUB_WORKSPACE ?? ".";
    return new Report(command, options, path ? await Baseline.read(path, command) : undefined, root);
  }

  fails({ severity }: Diagnostic): boolean {
    return severity === "error" || this.options.strict === true;
  }

  /** The findings that the baseline does not have. They decide the exit code. */
  sift(findings: readonly Finding[], covers: Coverage): readonly Finding[] {
    const { baseline } = this;
    if (this.options.updateBaseline) baseline?.update(findings, covers);
    const { fresh = findings, needless = [] } = baseline?.sift(findings, covers) ?? {};
    this.known = findings.length - fresh.length;
    if (this.options.updateBaseline) note(`Wrote ${counted(this.known, "finding")} to ${baseline?.path}`);
    if (needless.length > 0) this.noteNeedless(needless);
    if (fresh.some(({ diagnostic }) => this.fails(diagnostic))) process.exitCode = EXIT_FAULT;
    return fresh;
  }

  /** Prints findings and a summary, in any format but JSON, which each command prints by itself. */
  print(findings: readonly Finding[], summary: string): void {
    const { format, root } = this;
    const { target = "tickwood" } = this.options;
    const write = (text: string) => process.stdout.write(`${text}\n`);
    if (format === "sarif") write(toSarif(findings, this.command, target, root));
    for (const finding of findings) {
      if (format === "github") write(annotationOf(finding, root));
      if (format !== "text") continue;
      printDiagnostics([finding.diagnostic], process.stdout);
      for (const line of finding.details) write(`  ${printable(line)}`);
    }
    (format === "sarif" ? note : write)([summary, ...this.knownInWords(), `Target: ${target}.`].join(" "));
  }

  /** A sentence on what the baseline has kept back, if anything. */
  knownInWords(): string[] {
    return this.known === 0 ? [] : [`${counted(this.known, "finding is", "findings are")} in the baseline.`];
  }

  private noteNeedless(entries: readonly Entry[]): void {
    const total = entries.reduce((sum, { count }) => sum + count, 0);
    const gone = counted(total, "finding of the baseline is", "findings of the baseline are");
    note(`${gone} gone. To update ${this.baseline?.path}, add --update-baseline.`);
    for (const { file, key } of entries.slice(0, MOST_NEEDLESS)) note(`  gone from ${file}: ${key}`);
    if (entries.length > MOST_NEEDLESS) note("  …");
  }
}
