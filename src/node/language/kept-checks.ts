import { checkRead } from "../../check/check.ts";
import { CheckRun } from "../../check/check-run.ts";
import { KeptRun } from "../../check/kept-run.ts";
import { addTo } from "../../model/collections.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { FileCheck } from "../files/check-files.ts";
import { distinctFindings } from "../project/distinct-findings.ts";
import { optionsFor } from "../project/file-options.ts";
import type { Configuration } from "./configuration.ts";
import type { FileGraph } from "./file-graph.ts";
import type { ProjectFiles } from "./project-files.ts";

interface KeptCheck {
  readonly result: FileCheck;
  /** It holds for as long as each of these is the same. */
  readonly grounds: readonly unknown[];
  readonly run: KeptRun;
}

/** While one types, a file goes back and forth between broken and whole, and the others between two results. */
const MOST_KEPT = 2;

const dependsOnRun = ({ run, result }: KeptCheck) => run.dependsOnOthers(result.diagnostics);
const areSame = (a: readonly unknown[], b: readonly unknown[]) =>
  a.length === b.length && a.every((each, index) => each === b[index]);

/** What `check` says of a project's files. It checks only the files that matter for a question, and have changed. */
export class KeptChecks {
  private readonly configuration: Configuration;
  private readonly files: ProjectFiles;
  /** By path, the latest first. */
  private readonly kept = new Map<string, KeptCheck[]>();
  private readonly wholeRuns = new WeakMap<FileGraph, Map<string, Diagnostic[]>>();

  constructor(configuration: Configuration, files: ProjectFiles) {
    this.configuration = configuration;
    this.files = files;
  }

  /** The findings that stand in a file, from its own check and from those of the files that use it. */
  diagnosticsIn(path: string): Diagnostic[] {
    const { files } = this;
    const identity = files.identityOf(path);
    const isMember = files.checked().some((each) => files.identityOf(each) === identity);
    const stranger = isMember ? [] : [path];
    // If it cannot be read, the checks of other files would only repeat that.
    const basis = files.factsOf(path).file === undefined ? [path] : [...this.usersOf(path), ...stranger];
    const isAlone = () => !basis.some((each) => this.kept.get(each)?.slice(0, 1).some(dependsOnRun));
    const own = isAlone() || files.factsOf(path).file === undefined ? this.run(basis) : undefined;
    if (own !== undefined && isAlone()) return own.get(identity) ?? [];
    if (!isMember) return this.run([...files.checked(), path]).get(identity) ?? [];
    const whole = this.wholeRuns.get(files.graph) ?? this.run(files.checked());
    this.wholeRuns.set(files.graph, whole);
    return whole.get(identity) ?? [];
  }

  /** The checked files that are this one, or use it. */
  private usersOf(path: string): string[] {
    const { files } = this;
    const spellings = files.spellingsOf(path);
    return files.checked().filter((each) => spellings.some((spelling) => files.graph.reachOf(each).has(spelling)));
  }

  private groundsOf(path: string): unknown[] {
    const { graph } = this.files;
    return [graph.outline, graph.callersOf(path), ...[...graph.reachOf(path)].map((each) => this.files.factsOf(each))];
  }

  /** The findings of a run over some files, by the identity of the file in which they stand. */
  private run(paths: readonly string[]): Map<string, Diagnostic[]> {
    const run = new CheckRun(() => this.files.graph.needed);
    const results = paths.map((path) => this.check(path, run).result);
    const found = new Map<string, Diagnostic[]>();
    for (const { owner, diagnostic } of distinctFindings(run.fold(results))) {
      addTo(found, this.files.identityOf(owner), diagnostic);
    }
    return found;
  }

  private check(path: string, whole: CheckRun): KeptCheck {
    const grounds = this.groundsOf(path);
    const kept = this.kept.get(path) ?? [];
    const holds = (old: KeptCheck) => areSame(old.grounds, grounds) && old.run.fits(whole);
    const check = kept.find(holds) ?? this.checkAnew(path, grounds, whole);
    check.run.addTo(whole);
    this.kept.set(path, [check, ...kept.filter((old) => old !== check)].slice(0, MOST_KEPT));
    return check;
  }

  private checkAnew(path: string, grounds: readonly unknown[], whole: CheckRun): KeptCheck {
    const { workspace, checking, project } = this.configuration;
    const { graph } = this.files;
    const run = new KeptRun(whole);
    const { nodes, diagnostics: all } = checkRead(
      () => workspace.describe(path),
      optionsFor(path, checking, project),
      run,
    );
    // Each check repeats what is wrong in the library. A kept check would still say that after it is fixed.
    const reach = new Set([...graph.reachOf(path)].map((each) => this.files.identityOf(each)));
    const diagnostics = all.filter(({ file = path }) => reach.has(this.files.identityOf(file)));
    return { result: { file: path, nodes, diagnostics }, grounds, run };
  }
}
