import { suggestNode } from "../compile/compile.ts";
import { type Expander, UNKNOWN } from "../compile/expand.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import type { Description, NodeModel } from "../model/description.ts";
import type { CheckRun } from "./check-run.ts";

/** Looking for a slip costs a pass over all known IDs. */
const MOST_SUGGESTIONS = 1000;

/** Finds the types of node of which too little is known, and reports each once. */
export class UnknownNodes {
  private readonly description: Description;
  private readonly models: ReadonlyMap<string, NodeModel>;
  private readonly expander: Expander;
  /** The first node of each type that has no definition. */
  private readonly firsts = new Map<string, NodeRecord>();
  private knownIds: string[] | undefined;

  constructor(description: Description, models: ReadonlyMap<string, NodeModel>, expander: Expander) {
    this.description = description;
    this.models = models;
    this.expander = expander;
  }

  collect(records: readonly NodeRecord[]): void {
    for (const node of records)
      if (node.definition === UNKNOWN && !this.firsts.has(node.id)) this.firsts.set(node.id, node);
  }

  /** For Tickwood, where each type needs a definition. */
  reportEach(severity: "error" | "warning"): void {
    for (const [id, node] of this.firsts) {
      if (this.models.has(id)) continue;
      this.expander.problems.atNode(severity, "unknown-node", node, undefined, () => {
        return `has no definition or model, so its ports are not checked.${this.suggest(id) || " Give one with --nodes or --with."}`;
      });
    }
  }

  /** For a C++ program, which may get the types that are `unsure` from a library. Only a misspelling is reported for each file. */
  reportUnsure(isUnsure: (id: string) => boolean, run: CheckRun): void {
    const { problems } = this.expander;
    const unsure = [...this.firsts.values()].filter(({ id }) => isUnsure(id));
    const problemOf = (id: string) =>
      this.models.has(id)
        ? "has only an editor's model: the C++ that was read does not register it."
        : "has no model, so its ports are not checked.";
    const fix = " If a library registers it, give its C++ with --cpp, or a file of its models with --with.";
    unsure.forEach((node, index) => {
      const slip = index < MOST_SUGGESTIONS && !this.models.has(node.id) && this.suggest(node.id);
      run.absences.note(node.description, () => Boolean(slip));
      if (slip || run.isNew(`unknown-node ${node.id}`))
        problems.atNode("warning", "unknown-node", node, undefined, () => problemOf(node.id) + (slip || fix));
    });
  }

  private suggest(id: string): string {
    this.knownIds ??= this.expander.knownIds.concat([...this.models.keys()]);
    return suggestNode(id, this.knownIds, this.description);
  }
}
