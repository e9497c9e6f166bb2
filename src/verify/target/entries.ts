import { spelledValue } from "../../blackboard/literals.ts";
import { type Layout, referencedKey } from "../../blackboard/scope.ts";
import type { Definition } from "../../define/definition.ts";
import type { Entry } from "../../define/t.ts";
import type { Binding, NodeRecord } from "../../engine/node-record.ts";
import { builtinModels } from "../../model/release-nodes.ts";
import { cppType, literalType, wantedOf } from "../../model/release-types.ts";
import { withoutRequired } from "../../stand-ins/rebuild.ts";
import { slotsOf } from "../free-nodes.ts";
import { type EntryFacts, UNKNOWN } from "./entry-facts.ts";
import type { Rules } from "./rules.ts";
import { altered } from "./variant.ts";

// How the built-in nodes of BehaviorTree.CPP read and write entries.

const NUMERIC = /^(bool|u?int(\d+_t)?|float|double)$/;
/** Without a value for these, a node goes on as Tickwood's does. */
const LENIENT = /^(variable|case_\d|value_[AB]|return_on_mismatch|then_skip|catch_on_halt|queue|value|number_of_retries)$/;

/** A SubTree's literal is text, unless the release gives it the type of a number. */
export function presetLiterals(layout: Layout, { release }: Rules): void {
  for (const [slot, text] of [...layout.spellings]) {
    if (!release.typesSubtreeLiterals || literalType(text) === undefined) layout.preset(slot, text);
    else layout.preset(slot, Number(text));
  }
}

/** What a port of this type makes of a text, if Tickwood is known to make the same of it. */
function converted(text: string, type: string, { release }: Rules): unknown {
  if (wantedOf(release.target, type, text) !== undefined) return undefined;
  if (type === "bool") return Boolean(spelledValue(text));
  if (!NUMERIC.test(type)) return text;
  const spelled = literalType(text);
  return spelled === undefined || (spelled === "double" && type.includes("int")) ? undefined : Number(text);
}

/** Reads and writes entries as the target does. */
export class Entries {
  private readonly rules: Rules;
  private readonly facts: EntryFacts;

  constructor(rules: Rules, facts: EntryFacts) {
    this.rules = rules;
    this.facts = facts;
  }

  private planOf(slot: number) {
    return this.rules.simulation.entries[slot];
  }

  labelOf(slot: number): string {
    return this.planOf(slot)?.label ?? "an entry";
  }

  /** Whether an entry may have lost its type and its place, which an unset takes away. */
  mayBeGone(slot: number): boolean {
    return this.planOf(slot)?.use.unset ?? true;
  }

  /** Whether a text in an entry may have become a number there, for a port whose type is not known. */
  mayBeNumber(slot: number, text: string): boolean {
    const isLiteral = this.rules.simulation.blueprint.layout.initial[slot] !== undefined;
    return this.facts.of(slot).type === UNKNOWN && !isLiteral && spelledValue(text) !== undefined;
  }

  /** What an entry holds once `node` has written a text to it. A port of another type converts it. */
  fromText(node: NodeRecord, slot: number, text: string): unknown {
    const { type = "" } = this.facts.of(slot);
    const isLiteral = this.rules.simulation.blueprint.layout.initial[slot] !== undefined;
    if (!NUMERIC.test(type) || isLiteral) return text;
    const value = this.mayBeGone(slot) ? undefined : converted(text, type, this.rules);
    if (value === undefined) this.rules.part(node, `writes text to ${this.labelOf(slot)}, which a port takes as ${type}`);
    return value;
  }

  /** The inputs of a node that runs for real, which the target cannot do without. */
  neededInputs(node: NodeRecord): Binding[] {
    if (this.rules.isFree(node)) return [];
    return node.bindings.filter(
      ({ name, port, type, slot }) => slot >= 0 && port.direction !== "output" && !type.link && !LENIENT.test(name),
    );
  }

  /** Throws for a port of a built-in node that is left out, though the target's node needs it. */
  requirePorts(node: NodeRecord): void {
    const { rules } = this;
    const ports = builtinModels(rules.release.target).get(rules.builtinId(node))?.ports ?? [];
    const isGiven = (port: string): boolean => node.description.attributes.some(({ name }) => name === port);
    const missing = ports.find(({ name, neededAt }) => neededAt !== undefined && !isGiven(name));
    if (missing !== undefined) throw new Error(`It is not given the port "${missing.name}".`);
  }

  /** An entry that is unset does not give way to the port's default. */
  requireInput(node: NodeRecord, { name, key, slot, type, port }: Binding): void {
    const { rules } = this;
    const value = rules.simulation.probe.store.read(slot);
    if (rules.builtinId(node) === "") {
      if (value === undefined && port.need === "default") rules.part(node, `reads {${key}}, which is not set`);
    } else if (value === undefined) throw new Error(`Its input "${name}" is missing: the entry {${key}} is not set.`);
    else if (typeof value === "string" && converted(value, cppType(type.name) ?? "", rules) === undefined) {
      if (wantedOf(rules.release.target, cppType(type.name) ?? "", value) !== undefined)
        throw new Error(`Its input "${name}" cannot be read from the text in {${key}}.`);
      rules.part(node, `reads the text in {${key}} as far as it is a number`);
    }
  }

  /** The entry that a SubTree is given as `{@key}`, if a node in it writes there: that write is lost. */
  lostEntry(subtree: NodeRecord): string | undefined {
    const isInside = ({ parent }: NodeRecord): boolean => parent === subtree || (!!parent && isInside(parent));
    for (const { name, value } of subtree.description.attributes) {
      const key = referencedKey(String(value), name);
      const slot = key?.startsWith("@") ? subtree.scope.layout.root.slots.get(key.slice(1)) : undefined;
      if (slot === undefined || !this.planOf(slot).use.read) continue;
      const { setters, scripters } = this.facts.of(slot);
      if ([...setters, ...scripters].some(isInside)) return key;
    }
    return undefined;
  }

  /** SetBlackboard, whose literal is text to scripts too. */
  setBlackboard(node: NodeRecord): Definition {
    const { rules, facts } = this;
    const { definition, bindings } = node;
    const source = bindings[0].slot;
    const [slot = -1] = bindings[1].link === undefined ? [] : slotsOf(node, bindings[1]);
    const label = this.labelOf(slot);
    const tick = ({ inputs }: { inputs: { value: unknown; output_key: Entry } }): boolean => {
      const { value, output_key: entry } = inputs;
      const { scripters, hasPort, type } = facts.of(slot);
      const held = rules.simulation.blackboard.peek(slot);
      const isTyped = type !== undefined && !this.mayBeGone(slot);
      const isLiteral = rules.simulation.blueprint.layout.initial[slot] !== undefined;
      if (slot < 0) rules.part(node, "takes the name of its entry from another entry");
      else if (value === undefined && this.mayBeGone(source)) rules.part(node, "copies an entry that was unset");
      else if (value === undefined && rules.since("btcpp-4.7")) return false;
      else if (source >= 0 && !rules.since("btcpp-4.7")) {
        if (this.planOf(slot).use.watched) rules.part(node, `copies to ${label}, which does not count as an update`);
        entry.value = value;
      } else if (typeof value !== "string") entry.value = value;
      else entry.value = this.fromText(node, slot, value);
      return true;
    };
    return altered(definition, { assigns: undefined, ports: withoutRequired(definition.ports), tick });
  }

  /** UnsetBlackboard, which reaches only the entries of its own tree. */
  unsetBlackboard(node: NodeRecord): Definition {
    const { rules } = this;
    const { definition, bindings, scope, description } = node;
    const [slot = -1] = bindings[0].link === undefined ? [] : slotsOf(node, bindings[0]);
    const isOwn = scope.layout.addresses[slot]?.scope === scope && !description.attributes.some(({ value }) => /^@/.test(String(value)));
    function tick({ inputs }: { inputs: { key: Entry } }): void {
      if (slot < 0) rules.part(node, "takes the name of its entry from another entry");
      else if (!isOwn) return;
      else if (rules.simulation.entries[slot].use.watched) rules.part(node, "unsets an entry whose updates are counted");
      inputs.key.value = undefined;
    }
    return altered(definition, { tick });
  }
}
