import type { NodeRecord } from "../engine/node-record.ts";
import type { Attribute, Located, NodeDescription } from "../model/description.ts";
import { type Diagnostic, diagnostic, LoadError } from "../model/diagnostic.ts";

type Severity = Diagnostic["severity"];

/** Of one code. Wording a problem costs far more than finding it, and nobody reads a million. */
const MOST_LISTED = 1000;

/** How to give a port a key: as an attribute in a file, or as a prop in code. */
export function spellKeyProp(file: Located["file"], port: string, key: string): string {
  return file ? `${port}="{${key}}"` : `${port}: key("${key}")`;
}

/** Collects the diagnostics of one load. A subtree that is used twice has its problems listed once. */
export class Problems {
  readonly diagnostics: Diagnostic[] = [];
  private readonly seen = new Map<NodeDescription | Attribute, Set<string>>();
  private readonly adopted = new Set<readonly Diagnostic[]>();
  private readonly counts = new Map<string, number>();

  /** Whether no more problems of this code are listed. */
  isFull(code: string): boolean {
    return (this.counts.get(code) ?? 0) > MOST_LISTED;
  }

  add(severity: Severity, code: string, at: Located, explain: () => string): void {
    if (!this.isFull(code)) this.list(diagnostic(severity, code, at, explain()));
  }

  /** Takes in what was found while a file was read, once. */
  adopt(found: readonly Diagnostic[] = []): void {
    if (found.length === 0 || this.adopted.has(found)) return;
    this.adopted.add(found);
    for (const each of found) if (!this.isFull(each.code)) this.list(each);
  }

  private list(found: Diagnostic): void {
    this.counts.set(found.code, (this.counts.get(found.code) ?? 0) + 1);
    const message = `Only the first ${MOST_LISTED} problems of this kind are listed.`;
    this.diagnostics.push(this.isFull(found.code) ? { ...found, message } : found);
  }

  /**
   * A problem of a node, or of one of its attributes. `explain` goes on from "<Type> at path". Each has one problem of a
   * code, unless `detail` tells several apart.
   */
  atNode(
    severity: Severity,
    code: string,
    node: NodeRecord,
    attribute: Attribute | undefined,
    explain: () => string,
    detail = "",
  ): void {
    if (this.isFull(code)) return;
    const { description } = node;
    const subject = attribute ?? description;
    const topic = `${code} ${detail}`;
    const topics = this.seen.get(subject) ?? new Set();
    if (topics.has(topic)) return;
    this.seen.set(subject, topics.add(topic));
    const at = { file: description.file, offset: subject.offset ?? description.offset };
    const tag = node.isSubtree ? (description.writtenTag ?? "SubTree") : node.id;
    const found = diagnostic(severity, code, at, `<${tag}> at ${node.path} ${explain()}`);
    this.list(at.file ? found : Object.assign(found, { path: node.path }));
  }

  /** In the order of their places in each file. */
  sorted(): Diagnostic[] {
    const files = new Map([...new Set(this.diagnostics.map(({ file }) => file))].map((file, index) => [file, index]));
    const rank = ({ file }: Diagnostic) => files.get(file) ?? 0;
    return this.diagnostics.toSorted(
      (a, b) => rank(a) - rank(b) || (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0),
    );
  }

  throwIfAny(): void {
    if (this.diagnostics.some(({ severity }) => severity === "error")) throw new LoadError(this.sorted());
  }
}
