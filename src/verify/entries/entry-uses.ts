import type { KeyResolver } from "../../blackboard/scope.ts";
import type { Blueprint } from "../../compile/blueprint.ts";
import { isPrecondition, isScript } from "../../define/definition.ts";
import { t } from "../../define/t.ts";
import type { Binding, NodeRecord } from "../../engine/node-record.ts";
import { SkipUnlessUpdated, WaitValueUpdate, WasEntryUpdated } from "../../nodes/entry-updated.ts";
import { blackboardChecks } from "../../nodes/format3/blackboard-check.ts";
import { textSwitches } from "../../nodes/format3/list.ts";
import { builtinNodes } from "../../nodes/index.ts";
import { Script } from "../../nodes/scripts.ts";
import { SetBlackboard, UnsetBlackboard } from "../../nodes/set-blackboard.ts";
import type { Expression } from "../../script/ast.ts";
import { parseScript } from "../../script/parser.ts";
import { isStandIn } from "../../stand-ins/stand-ins.ts";
import { type FreeNode, isInCleanup, slotsOf, textOf } from "../free-nodes.ts";
import type { Formula } from "../properties/formula.ts";

/** What the nodes that run for real do with one entry. */
export class EntryUse {
  /** Some such node reads it, if only to see whether it is set. */
  read = false;
  /** A free node may be unable to read what it holds. */
  checked = false;
  /** The index of the last node before whose tick it may still be looked at. */
  lastUse = -1;
  written = false;
  /** It is written in a way that does not need it to be set already, as `=` and `+=` do. */
  created = false;
  unset = false;
  /** It is given other values than constants: copies, or results of a calculation. */
  copied = false;
  computed = false;
  /** A node asks whether it was written since it last looked. */
  watched = false;
  /** A node of the user's can see how often it was written. */
  versioned = false;
  /** It stands for yes or no. */
  tested = false;
  /** It is compared by `<` or the like. */
  ordered = false;
  /** It is compared by `==` or the like. */
  equated = false;
  /** Text is added to it with `+`, so it is text. */
  joined = false;
  readonly compared: unknown[] = [];
  readonly assigned: unknown[] = [];
  /** How its value is used in a way that tells all values apart, if it is. */
  opaque: string | undefined = undefined;
}

/** Where a script stands: in a node, or in a property. */
interface Site {
  readonly scope: KeyResolver;
  readonly path: string;
}

/** Where the value of an expression may come from. */
type Origin = { readonly constant: unknown } | { readonly slot: number } | { readonly from: readonly number[] };

const BOOLEANS: readonly Origin[] = [{ constant: false }, { constant: true }];
const SWITCHES = [...builtinNodes.filter(({ id }) => id.startsWith("Switch")), ...textSwitches];

export function watchesUpdates({ definition }: NodeRecord): boolean {
  return definition === SkipUnlessUpdated || definition === WaitValueUpdate || definition === WasEntryUpdated;
}

/** The index of the last node before whose tick a node's own code may still run. A halt may come at any point. */
function reachOf(node: NodeRecord): number {
  if (node.guards?._onHalted !== undefined || node.behavior.onHalted !== undefined || isInCleanup(node))
    return Infinity;
  let last = node;
  while (last.children.length > 0) last = last.children[last.children.length - 1];
  return last.index;
}

function sourcesOf(origins: readonly Origin[]): number[] {
  return origins.flatMap((origin) => ("slot" in origin ? origin.slot : "from" in origin ? origin.from : []));
}

/** Follows values through a blueprint's scripts and ports. */
export class EntryUses {
  /** By slot. */
  readonly uses: readonly EntryUse[];
  /** Pairs of slots: one is copied to the other, or the two are compared. */
  readonly copies: [number, number][] = [];
  readonly comparisons: [number, number][] = [];
  /** Values from which another entry is calculated. */
  readonly calculations: {
    readonly from: readonly number[];
    readonly to: number;
    readonly node: Site;
    readonly script: string;
  }[] = [];
  /** By node: the slots that its ports read. */
  readonly inputs: readonly number[][];
  private node!: Site;
  private text = "";
  private reach = 0;
  private reads: number[] = [];

  constructor(
    { layout, records }: Blueprint<never>,
    free: readonly (FreeNode | undefined)[],
    formulas: readonly Formula[],
  ) {
    this.uses = layout.addresses.map(() => new EntryUse());
    this.inputs = records.map((node) => {
      this.node = node;
      this.reach = reachOf(node);
      for (const slot of free[node.index]?.reads ?? []) this.use(slot);
      for (const { name, value } of node.guards === undefined ? [] : node.description.attributes) {
        if (!isScript(name)) continue;
        const last = this.script(String(value)).at(-1) ?? [];
        if (isPrecondition(name)) this.test(last);
      }
      const inputs: number[] = [];
      this.reads = inputs;
      if (free[node.index] === undefined && !isStandIn(node.definition)) this.ports(node);
      this.reads = [];
      return inputs;
    });
    this.reach = Infinity;
    for (const formula of formulas) {
      this.node = { scope: formula, path: `"${formula.text}"` };
      this.test(this.value(formula.expression));
    }
  }

  private ports(node: NodeRecord): void {
    const { definition, bindings } = node;
    const named = bindings.find(({ port, slot }) => port.type.link !== undefined && slot >= 0);
    if (named !== undefined) {
      // A script or a key that is itself in an entry could touch anything.
      const everything = this.uses.map((_, slot) => this.entry(slot));
      for (const slot of this.uses.keys()) this.assign(slot, [{ from: [] }]);
      this.obscure(everything, `${node.path} takes "${named.name}" from an entry`);
    } else if (definition === SetBlackboard) {
      for (const slot of slotsOf(node, bindings[1])) this.assign(slot, this.given(bindings[0]));
    } else if (definition === UnsetBlackboard) {
      for (const slot of slotsOf(node, bindings[0])) Object.assign(this.uses[slot], { written: true, unset: true });
    } else if (watchesUpdates(node)) {
      for (const slot of slotsOf(node, bindings[0])) Object.assign(this.uses[slot], { read: true, watched: true });
    } else if (blackboardChecks.includes(definition as never)) {
      this.compare(this.given(bindings[0]), this.given(bindings[1]), false);
      this.port(node, bindings[2]);
    } else if (SWITCHES.includes(definition as never)) {
      const [variable, ...cases] = bindings.map((binding) => this.given(binding));
      this.compare(variable, cases.flat(), false);
    } else for (const binding of bindings) this.port(node, binding);
  }

  private port(node: NodeRecord, binding: Binding): void {
    const { name, port, link } = binding;
    const taken = `${node.path} takes it as "${name}"`;
    if (link !== undefined && port.type.textual) {
      const values = this.script(textOf(node.description, binding));
      if (port.type === t.test) this.test(values.at(-1) ?? []);
      else if (node.definition !== Script) this.obscure(values.flat(), taken);
    } else if (link !== undefined) {
      for (const slot of slotsOf(node, binding)) {
        this.obscure([this.entry(slot)], taken);
        this.assign(slot, [{ from: [] }]);
        Object.assign(this.uses[slot], { watched: true, versioned: true });
      }
    } else if (port.direction !== "output") {
      const isTime = name.endsWith("msec") && builtinNodes.includes(node.definition as never);
      // A timer may be due or not however long it is, unless it is 0.
      if (isTime) this.compare(this.given(binding), [{ constant: 0 }], false);
      else if (port.type === t.boolean) this.test(this.given(binding));
      else this.obscure(this.given(binding), taken);
    }
    if (port.direction !== "input" && binding.slot >= 0) this.assign(binding.slot, [{ from: [] }]);
  }

  private given({ slot, constant }: Binding): Origin[] {
    return slot >= 0 ? [this.entry(slot)] : constant === undefined ? [] : [{ constant }];
  }

  private use(slot: number): EntryUse {
    const use = this.uses[slot];
    use.lastUse = Math.max(use.lastUse, this.reach);
    return use;
  }

  private entry(slot: number): Origin {
    this.use(slot).read = true;
    this.reads.push(slot);
    return { slot };
  }

  private script(text: string): (readonly Origin[])[] {
    this.text = text;
    return parseScript(text).map((statement) => this.value(statement));
  }

  private value(expression: Expression): readonly Origin[] {
    const { scope, path } = this.node;
    switch (expression.kind) {
      case "literal":
        return [{ constant: expression.value }];
      case "name": {
        const constant = scope.enums.get(expression.name);
        if (constant !== undefined) return [{ constant }];
        const slot = scope.slot(expression.name);
        // Past the blackboard's slots stand the answers to a property's questions.
        return slot < this.uses.length ? [this.entry(slot)] : BOOLEANS;
      }
      case "unary": {
        const origins = this.value(expression.operand);
        if (expression.operator === "!") return this.test(origins);
        return origins.map((origin) =>
          expression.operator === "-" && "constant" in origin && typeof origin.constant === "number"
            ? { constant: -origin.constant }
            : { from: sourcesOf([origin]) },
        );
      }
      case "logic":
        return this.test(expression.operands.flatMap((operand) => this.value(operand)));
      case "comparison": {
        const sides = expression.operands.map((operand) => this.value(operand));
        expression.operators.forEach((operator, index) => {
          this.compare(sides[index], sides[index + 1], operator !== "==" && operator !== "!=");
        });
        return BOOLEANS;
      }
      case "arithmetic": {
        const origins = expression.operands.flatMap((operand) => this.value(operand));
        const hasText = origins.some((origin) => "constant" in origin && typeof origin.constant === "string");
        if (hasText && expression.operators.every((operator) => operator === "+"))
          for (const origin of origins) if ("slot" in origin) this.uses[origin.slot].joined = true;
        // These throw for some values.
        if (expression.operators.some((operator) => "&|^".includes(operator))) {
          this.obscure(origins, `${path} uses its bits`);
        }
        return [{ from: sourcesOf(origins) }];
      }
      case "conditional":
        this.test(this.value(expression.test));
        return [...this.value(expression.ifTrue), ...this.value(expression.ifFalse)];
      case "assignment": {
        const slot = scope.slot(expression.key);
        const origins = this.value(expression.value);
        const isPlain = expression.operator === ":=" || expression.operator === "=";
        this.assign(slot, isPlain ? origins : [{ from: [slot, ...sourcesOf(origins)] }], expression.operator === ":=");
        return [{ slot }];
      }
    }
  }

  private test(origins: readonly Origin[]): readonly Origin[] {
    for (const origin of origins) {
      if ("slot" in origin) this.uses[origin.slot].tested = true;
      else this.obscure([origin], `${this.node.path} calculates with it`);
    }
    return BOOLEANS;
  }

  private compare(left: readonly Origin[], right: readonly Origin[], ordered: boolean): void {
    for (const [one, other] of left.flatMap((a) => right.map((b) => ("slot" in a ? [a, b] : [b, a])))) {
      if (!("slot" in one) || "from" in other) this.obscure([one, other], `${this.node.path} compares a calculation`);
      else {
        this.uses[one.slot][ordered ? "ordered" : "equated"] = true;
        if ("constant" in other) this.uses[one.slot].compared.push(other.constant);
        else this.comparisons.push([one.slot, other.slot]);
      }
    }
  }

  private assign(slot: number, origins: readonly Origin[], creates = true): void {
    // A write looks at what the entry holds, to keep its kind.
    const use = Object.assign(this.use(slot), { read: true, written: true });
    use.created ||= creates;
    for (const origin of origins) {
      if ("constant" in origin) use.assigned.push(origin.constant);
      else if ("slot" in origin) {
        use.copied = true;
        this.copies.push([origin.slot, slot]);
      } else {
        use.computed = true;
        this.calculations.push({ from: origin.from, to: slot, node: this.node, script: this.text });
      }
    }
  }

  private obscure(origins: readonly Origin[], how: string): void {
    for (const slot of sourcesOf(origins)) this.uses[slot].opaque ??= how;
  }
}
