import { conflictOf, type Declared, declaredBy, type SomeKeys } from "../blackboard/declared.ts";
import type { PortType } from "../blackboard/port-type.ts";
import type { Port, Ports } from "../blackboard/ports.ts";
import type { EntryAddress, Scope } from "../blackboard/scope.ts";
import { any } from "../blackboard/value-types.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import type { Description } from "../model/description.ts";
import { isPort } from "../model/ports.ts";
import { didYouMean, listOf } from "../model/suggest.ts";
import { messageOf } from "../model/text.ts";
import { reportUnknownPort } from "./bind.ts";
import { convert, reportOutputLiteral } from "./bind-port.ts";
import { attributeNamed, linkAgain } from "./linked-keys.ts";
import type { Problems } from "./problems.ts";

/** The end of a message about a key that is not declared. */
export function undeclared(key: string, declared: Declared): string {
  const known = declared.size === 0 ? "" : ` The keys are ${listOf([...declared.keys()])}.`;
  return `"${key}".${didYouMean(key, declared.keys()) || ` Declare it.${known}`}`;
}

/** Holds the nodes of a tree to the keys of its main blackboard, which its trees then keep to, and to its subtrees' ports. */
export function checkDeclared(
  records: readonly NodeRecord[],
  keys: SomeKeys | undefined,
  description: Description,
  problems: Problems,
): void {
  const declared = keys === undefined ? undefined : declaredBy(keys);
  if (records.length === 0 || !(declared || [...description.trees.values()].some((tree) => tree.declared))) return;
  records[0].scope.layout.declared = declared;
  new DeclaredKeys(problems).check(records, description);
}

class DeclaredKeys {
  private readonly problems: Problems;
  private readonly declarations = new Map<Scope, Declared | undefined>();
  /** An undeclared key that a SubTree passes is reported there, and not again at each node inside. */
  private readonly passed = new Set<string>();

  constructor(problems: Problems) {
    this.problems = problems;
  }

  check(records: readonly NodeRecord[], { trees }: Description): void {
    const { root, declared } = records[0].scope.layout;
    this.declarations.set(root, declared);
    for (const node of records) {
      this.checkNode(node);
      const inner = node.isSubtree ? node.children[0]?.scope : undefined;
      if (inner === undefined || inner === node.scope) continue;
      const tree = trees.get(node.id);
      this.declarations.set(inner, tree?.declared);
      this.checkCall(node, inner, tree?.ports);
    }
  }

  private checkNode(node: NodeRecord): void {
    const { scope, bindings, behavior } = node;
    for (const { name, key, port } of bindings) {
      if (key === undefined) continue;
      // A node may offer a default entry that this tree has no use for.
      const mayLack = port.need !== "required" && !attributeNamed(node, name)?.value;
      this.checkPort(node, name, key, port, mayLack);
    }
    linkAgain(node, bindings, (name) => ({
      enums: scope.enums,
      slot: (key) => {
        const types = this.typesOf(node, name, key);
        const source = name === behavior.assigns?.to && bindings.find((each) => each.name === behavior.assigns?.from);
        if (source && source.key !== undefined) {
          for (const type of this.typesOf(node, source.name, source.key))
            this.checkPort(node, name, key, { type, direction: "output" });
        } else if (source && source.constant !== undefined)
          this.checkValue(node, source.name, key, source.constant, types);
        return scope.slot(key);
      },
      assigns: (key, value) => this.checkValue(node, name, key, value, this.typesOf(node, name, key)),
    }));
  }

  private checkCall(node: NodeRecord, inner: Scope, ports: Ports | undefined): void {
    const { problems } = this;
    for (const attribute of node.description.attributes.filter(isPort)) {
      const { name, value } = attribute;
      const port = ports && Object.hasOwn(ports, name) ? ports[name] : undefined;
      const key = inner.parentKey(name);
      if (ports && !port) reportUnknownPort(node, attribute, ports, problems);
      else if (key !== undefined) {
        this.checkPort(node, name, key, port ?? { type: any, direction: "input" });
        for (const address of path(node.scope, key)) this.passed.add(idOf(address));
      } else if (port?.direction === "output") reportOutputLiteral(node, attribute, problems);
      else if (port) this.checkValue(node, name, name, value, [port.type]);
    }
    for (const [name, { need }] of Object.entries(ports ?? {})) {
      if (need !== "required" || attributeNamed(node, name) || inner.parentKey(name) !== undefined) continue;
      problems.atNode("error", "missing-input", node, undefined, () => `needs the port "${name}". Add it.`, name);
    }
  }

  private checkPort(
    node: NodeRecord,
    name: string,
    key: string,
    port: Pick<Port, "type" | "direction">,
    mayLack = false,
  ): void {
    for (const type of this.typesOf(node, name, key, mayLack)) {
      const conflict = conflictOf(port, type);
      if (conflict) this.report("type-conflict", node, name, () => `uses {${key}} in "${name}" ${conflict}.`);
    }
  }

  private checkValue(node: NodeRecord, name: string, key: string, value: unknown, types: readonly PortType[]): void {
    try {
      for (const type of types) if (type !== any) convert(value, type, node.scope);
    } catch (error) {
      this.report("bad-literal", node, name, () => `cannot give "${key}" this value: ${messageOf(error)}.`, key);
    }
  }

  /** What each blackboard that shares the entry declares it as. One that lacks it is reported. */
  private typesOf(node: NodeRecord, name: string, given: string, mayLack = false): PortType[] {
    return path(node.scope, given).flatMap((address) => {
      const { scope, key } = address;
      const declared = this.declarations.get(scope);
      const type = declared?.get(key);
      if (declared && !type && !mayLack && (scope === node.scope || !this.passed.has(idOf(address)))) {
        const owner = scope.parent === undefined ? "" : ` by the subtree ${scope.path.replace(/^.*\/|::\d+$/g, "")}`;
        const explain = () => `uses a key in "${name}" that is not declared${owner}: ${undeclared(key, declared)}`;
        this.report("undeclared-key", node, name, explain, key);
      }
      return type ?? [];
    });
  }

  private report(code: string, node: NodeRecord, name: string, explain: () => string, detail = name): void {
    this.problems.atNode("error", code, node, attributeNamed(node, name), explain, detail);
  }
}

/** The names that an entry has, from the scope that mentions it up to the one that owns it. */
function path(scope: Scope, key: string): EntryAddress[] {
  if (key.startsWith("@")) return [scope.locate(key)];
  const parentKey = scope.parentKey(key);
  return [{ scope, key }, ...(scope.parent && parentKey !== undefined ? path(scope.parent, parentKey) : [])];
}

const idOf = ({ scope, key }: EntryAddress): string => `${scope.index}:${key}`;
