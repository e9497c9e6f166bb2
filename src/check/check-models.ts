import { referencedKey } from "../blackboard/scope.ts";
import { reportOutputLiteral } from "../compile/bind-port.ts";
import { type Expander, UNKNOWN } from "../compile/expand.ts";
import { checkChildCount } from "../compile/shape.ts";
import { SCRIPT_ATTRIBUTES } from "../define/definition.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import { addTo, memo } from "../model/collections.ts";
import type { Attribute, NodeCategory, NodeDescription, NodeModel, PortModel } from "../model/description.ts";
import { ENUM_LIKE, isPort, portOf } from "../model/ports.ts";
import type { Release } from "../model/release.ts";
import { didYouMean, isWithin, listOf } from "../model/suggest.ts";
import { messageOf } from "../model/text.ts";
import { keyTest } from "../xml/format3/bare-words.ts";
import { isFromCode } from "../xml/model-rank.ts";
import { knownType } from "./cpp-types.ts";
import type { LikelyPort } from "./likely-models.ts";

export type Range = readonly [min: number, max: number];

/** How many children a node of each category has in a file. */
export const CHILDREN: Readonly<Record<NodeCategory, Range>> = {
  Action: [0, 0],
  Condition: [0, 0],
  SubTree: [0, 0],
  Decorator: [1, 1],
  Control: [1, Infinity],
};

/** Nothing for a class whose bases were not read, since the category of its model is only a guess from its name. */
export function categoryOf(model: NodeModel): NodeCategory | undefined {
  return model.kind === undefined && isFromCode(model) ? undefined : model.category;
}

const BOOL_WORDS = ["true", "false", "yes", "no", "on", "off"];

interface Disagreement {
  readonly code: string;
  readonly node: NodeRecord;
  readonly attribute: Attribute;
  explain(): string;
}

/** A port that disagrees with its model in more places than this has a faulty model, and one warning says so. */
const FEW_PLACES = 2;

/** Checks subtrees, and the nodes that have no definition, against what the `TreeNodesModel` says of them. */
export class ModelChecker {
  private readonly models: ReadonlyMap<string, NodeModel>;
  private readonly expander: Expander;
  private readonly release: Release | undefined;
  private readonly checked = new Set<NodeDescription>();
  private readonly keyTests = new Map<string, (key: string) => boolean>();
  private readonly typeNamed = memo((name: string | undefined) => knownType(name)?.type);
  /** By type of node and port. */
  private readonly disagreements = new Map<string, Disagreement[]>();

  constructor(models: ReadonlyMap<string, NodeModel>, expander: Expander, release: Release | undefined) {
    this.release = release;
    this.models = models;
    this.expander = expander;
  }

  check(records: readonly NodeRecord[]): void {
    for (const node of records) {
      if ((node.definition !== UNKNOWN && !node.isSubtree) || this.checked.has(node.description)) continue;
      this.checked.add(node.description);
      const model = (node.isSubtree ? this.expander.subtreeModels : this.models).get(node.id);
      if (!node.isSubtree) this.checkType(node, model);
      // Editors write a model for every subtree, also for one whose ports nobody has declared.
      if (model === undefined || (node.isSubtree && model.ports.length === 0)) continue;
      for (const attribute of node.description.attributes.filter(isPort)) {
        // A port that the reader of format 3 has added stands at its node, and not in the file.
        if (attribute.offset !== node.description.offset) this.checkPort(node, attribute, model);
      }
    }
  }

  /** Reports the ports that disagree with their models, now that all places are known. */
  finish(): void {
    for (const group of this.disagreements.values()) {
      const more = group.length > FEW_PLACES ? " The same goes for more places in this file." : "";
      for (const { code, node, attribute, explain } of more ? group.slice(0, 1) : group) {
        this.expander.problems.atNode("warning", code, node, attribute, () => explain() + more);
      }
    }
  }

  private checkType(node: NodeRecord, model: NodeModel | undefined): void {
    const category = (model && categoryOf(model)) ?? node.description.category;
    if (category) checkChildCount(node, ...CHILDREN[category], this.expander.problems);
  }

  /** A subtree works with any port that its tree uses, whatever its model says. */
  private isUsedInside({ id, isSubtree, children: [top] }: NodeRecord, port: string): boolean {
    if (!isSubtree || top === undefined) return false;
    const mayUse = this.keyTests.get(id) ?? keyTest(top.description);
    this.keyTests.set(id, mayUse);
    return mayUse(port);
  }

  /** Without a conversion at load, a node reads a literal as any type that it likes, and words tell that it wants text. */
  private isReadAsText(text: string, { type }: PortModel): boolean {
    const isMeantAsBool = type === "bool" && BOOL_WORDS.some((word) => isWithin(text.toLowerCase(), word, 1));
    return this.release?.convertsAtLoad === false && !isMeantAsBool && /^[a-z]/i.test(text);
  }

  private checkPort(node: NodeRecord, attribute: Attribute, model: NodeModel): void {
    const { name } = attribute;
    const text = String(attribute.value);
    const port = portOf(model, name);
    const isAssumed = model.file === undefined && !isFromCode(model);
    const its = isAssumed ? "its assumed" : "its";
    const mendModel = isAssumed ? "give a model of your own" : "correct the model";
    const group = `${node.id} ${name}`;
    if (this.disagreements.size > 0 && (this.disagreements.get(group)?.length ?? 0) > FEW_PLACES) return;
    const disagree = (code: string, explain: () => string) => {
      const found = { code, node, attribute, explain };
      addTo(this.disagreements, group, found);
    };
    if (port === undefined) {
      if (model.hasUnknownPorts || this.isUsedInside(node, name)) return;
      disagree("model-port", () => {
        const names = model.ports.map((each) => each.name);
        const fix = didYouMean(name, [...names, "name", ...SCRIPT_ATTRIBUTES]) || ` Remove it, or ${mendModel}.`;
        const unused = node.isSubtree && node.children.length > 0 ? " and its tree does not use" : "";
        return `sets "${name}", a port that ${its} model lacks${unused}.${fix} The model has ${listOf(names) || "no ports"}.`;
      });
      return;
    }
    if (/^(|=|\{\})$/.test(text) || referencedKey(text, name) !== undefined) return;
    if (port.direction === "output") {
      // Format 3 takes a bare word for the key.
      if (node.description.format !== 3) reportOutputLiteral(node, attribute, this.expander.problems);
    } else if (!ENUM_LIKE.test(text) && !this.isReadAsText(text, port)) {
      try {
        ((port as LikelyPort).reader ?? this.typeNamed(port.type))?.parse(text, node.scope.enums);
      } catch (error) {
        disagree(
          "model-value",
          () =>
            `has a bad value for "${name}", of the type ${port.type} by ${its} model: ${messageOf(error)}. Correct the value, or ${mendModel}.`,
        );
      }
    }
  }
}
