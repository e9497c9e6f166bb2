import type { Attribute, Located, NodeDescription } from "./description.ts";
import { type Diagnostic, diagnostic, LoadError } from "./diagnostic.ts";
import type { NodeRecord } from "./node.ts";

/** Collects the diagnostics of one load. A subtree that is used twice has its problems listed once. */
export class Problems {
  readonly diagnostics: Diagnostic[] = [];
  private readonly seen = new Map<NodeDescription | Attribute, Set<string>>();

  add(severity: Diagnostic["severity"], code: string, at: Located, message: string): void {
    this.diagnostics.push(diagnostic(severity, code, at, message));
  }

  /** A problem of a node, or of one of its attributes. `explain` goes on from "<Type> at path". */
  atNode(
    severity: Diagnostic["severity"],
    code: string,
    node: NodeRecord,
    attribute: Attribute | undefined,
    explain: () => string,
  ): void {
    const { description } = node;
    const subject = attribute ?? description;
    const codes = this.seen.get(subject) ?? new Set();
    if (codes.has(code)) return;
    this.seen.set(subject, codes.add(code));
    const at = { file: description.file, offset: subject.offset ?? description.offset };
    this.add(severity, code, at, `<${node.isSubtree ? "SubTree" : node.id}> at ${node.path} ${explain()}`);
  }

  throwIfAny(): void {
    if (this.diagnostics.some(({ severity }) => severity === "error")) throw new LoadError(this.diagnostics);
  }
}
