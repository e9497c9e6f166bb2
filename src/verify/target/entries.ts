import { showValue, spelledValue } from "../../blackboard/literals.ts";
import { type Layout, referencedKey } from "../../blackboard/scope.ts";
import type { Definition } from "../../define/definition.ts";
import type { Entry } from "../../define/t.ts";
import type { Binding, NodeRecord } from "../../engine/node-record.ts";
import { builtinModels } from "../../model/release-nodes.ts";
import { cppType, literalType, wantedOf } from "../../model/release-types.ts";
import { isNumeric } from "../../script/values.ts";
import { withoutRequired } from "../../stand-ins/rebuild.ts";
import { slotsOf } from "../free-nodes.ts";
import { type EntryFacts, NUMERIC, UNKNOWN } from "./entry-facts.ts";
import type { Gap, Rules } from "./rules.ts";
import { altered } from "./variant.ts";

// How the built-in nodes of BehaviorTree.CPP read and write entries.

const NAMED_BY_ENTRY = "takes the name of its entry from another entry";
/** Without a value for these, a node goes on as Tickwood's does. */
const LENIENT =
  /^(variable|case_\d|value_[AB]|return_on_mismatch|then_skip|catch_on_halt|queue|value|number_of_retries)$/;

/** A SubTree's literal is text, unless the release gives it the type of a number. */
export function presetLiterals(layout: Layout, { release }: Rules): void {
  for (const [slot, text] of [...layout.spellings]) {
    if (!release.typesSubtreeLiterals || literalType(text) === undefined) layout.preset(slot, text);
    else layout.preset(slot, Number(text));
  }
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
    const { type, setters, scripters } = this.facts.of(slot);
    const writesText = scripters.length > 0 || setters.some((node) => !this.rules.isFree(node));
    return type === UNKNOWN && writesText && spelledValue(text) !== undefined;
  }

  /** What an entry holds once `node` has written a text to it. An entry of another type converts it. */
  fromText(node: NodeRecord, slot: number, text: string): unknown {
    const { type = "" } = this.facts.of(slot);
    if (!NUMERIC.test(type)) return text;
    if (this.mayBeGone(slot))
      this.rules.part(node, `writes text to ${this.labelOf(slot)}, which may have lost its type`);
    return this.converted(node, slot, text, type);
  }

  private converted(node: NodeRecord, slot: number, text: string, type: string): unknown {
    const { rules } = this;
    const wanted = node.scope.enums.has(text) ? undefined : wantedOf(rules.release.target, type, text);
    if (wanted !== undefined) throw new Error(`${this.labelOf(slot)} must be ${wanted}, not ${showValue(text)}.`);
    if (type === "bool") return Boolean(spelledValue(text));
    const spelled = literalType(text);
    if (NUMERIC.test(type) && (spelled === undefined || (spelled === "double" && type.includes("int"))))
      rules.part(node, `takes the text ${showValue(text)} for a number of the type ${type}`);
    return Number(text);
  }

  /** What throws as the target's node does where it lacks an input, if a node that runs for real may lack one. */
  inputCheckOf(node: NodeRecord): (() => void) | undefined {
    const { rules } = this;
    if (rules.isFree(node)) return undefined;
    const ports = builtinModels(rules.release.target).get(rules.builtinId(node))?.ports ?? [];
    const isGiven = (port: string): boolean => node.description.attributes.some(({ name }) => name === port);
    const missing = ports.find(({ name, neededAt }) => neededAt !== undefined && !isGiven(name));
    const inputs = node.bindings.filter(
      ({ name, port, type, slot }) => slot >= 0 && port.direction !== "output" && !type.link && !LENIENT.test(name),
    );
    if (missing === undefined && inputs.length === 0) return undefined;
    return () => {
      if (missing !== undefined) throw new Error(`It is not given the port "${missing.name}".`);
      // An action reads its inputs only when it starts.
      if (node.kind === "action" && rules.isRunning(node)) return;
      for (const input of inputs) this.requireInput(node, input);
    };
  }

  /** An entry that is unset does not give way to the port's default. */
  private requireInput(node: NodeRecord, { name, key, slot, type, port }: Binding): void {
    const { rules } = this;
    const value = rules.simulation.probe.store.read(slot);
    if (rules.builtinId(node) === "") {
      if (value === undefined && port.need === "default") rules.part(node, `reads {${key}}, which is not set`);
    } else if (value === undefined) throw new Error(`Its input "${name}" is missing: the entry {${key}} is not set.`);
    else if (typeof value === "string") this.converted(node, slot, value, cppType(type.name) ?? "");
  }

  /** Why the target may lose or refuse what a node writes through its ports, if it may. */
  gapOf(node: NodeRecord): Gap | undefined {
    const lost = node.isSubtree ? this.lostEntry(node) : undefined;
    if (lost !== undefined) return [`is given {${lost}}, so writes to it are lost`, `Write {${lost}} in the subtree.`];
    const isUnfit = ({ name, port, slot }: Binding): boolean => {
      const { type = UNKNOWN } = this.facts.of(slot);
      return port.direction === "output" && type !== UNKNOWN && type !== this.facts.typeOfPort(node, name);
    };
    const unfit = this.rules.builtinId(node) === "" ? undefined : node.bindings.find(isUnfit);
    return unfit && [`writes to {${unfit.key}}, which has another type`, "Use another entry."];
  }

  /** The entry that a SubTree is given as `{@key}`, if a node in it writes there. */
  private lostEntry(subtree: NodeRecord): string | undefined {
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

  /** Why the target may refuse or lose what SetBlackboard writes, if it may. `source` is -1 for a literal. */
  private hazard({ scope }: NodeRecord, slot: number, source: number, value: unknown): string | undefined {
    const { rules, facts } = this;
    const { type, hasPort, isLiteral, scripters } = facts.of(slot);
    const { use } = this.planOf(slot);
    const label = this.labelOf(slot);
    const held = rules.simulation.blackboard.peek(slot);
    const isText = typeof value === "string";
    if (value === undefined) return this.mayBeGone(source) ? "copies an entry that was unset" : undefined;
    const otherType = `copies to ${label}, which may have another type`;
    if (source >= 0 && !rules.since("btcpp-4.7")) {
      if (isText && NUMERIC.test(type ?? "") && rules.release.format === 4) return otherType;
      return use.watched ? `copies to ${label}, which does not count as an update` : undefined;
    }
    if (isText && isNumeric(held) && !NUMERIC.test(type ?? "")) return `writes text over the number in ${label}`;
    if (!rules.since("btcpp-4.7")) {
      const isPassed = rules.release.format === 4 && scope.layout.addresses[slot].scope !== scope;
      return isPassed && NUMERIC.test(type ?? "")
        ? `writes text to ${label} from a subtree, so it may stay text`
        : undefined;
    }
    if (!isText) {
      const from = facts.of(source);
      const isAlike = type === UNKNOWN || (type === from.type && from.scripters.length === 0);
      // An entry that is new gets the type of its source, which a script may not have kept to.
      const mayTake =
        typeof held !== "string" && (hasPort || (from.type ?? UNKNOWN) === UNKNOWN || from.scripters.length === 0);
      return (type === undefined ? mayTake : isAlike) ? undefined : otherType;
    }
    // Only an entry that has a type can take text. One that SetBlackboard makes has that of its value.
    const isUntyped = (other: number): boolean => facts.of(other).type === undefined || this.mayBeGone(other);
    const isMadeElsewhere = hasPort || isLiteral || (held !== undefined && (scripters.length > 0 || use.copied));
    const isLost = isUntyped(slot) && (isMadeElsewhere || (source >= 0 && isUntyped(source)));
    return isLost ? `writes text to ${label}, which has no type, so that it may be refused or lost` : undefined;
  }

  /** SetBlackboard, whose literal is text to scripts too. */
  setBlackboard(node: NodeRecord): Definition {
    const { rules } = this;
    const { definition, bindings } = node;
    const source = bindings[0].slot;
    const [slot] = bindings[1].link === undefined ? [] : slotsOf(node, bindings[1]);
    const converts = source < 0 || rules.since("btcpp-4.7");
    const tick = ({ inputs }: { inputs: { value: unknown; output_key: Entry } }): boolean => {
      const { value } = inputs;
      const hazard = slot === undefined ? NAMED_BY_ENTRY : this.hazard(node, slot, source, value);
      if (hazard !== undefined) rules.part(node, hazard, rules.release.format === 4 ? "Use a Script." : "");
      if (hazard !== undefined || (value === undefined && converts)) return false;
      inputs.output_key.value = typeof value === "string" && converts ? this.fromText(node, slot, value) : value;
      return true;
    };
    return altered(definition, { assigns: undefined, ports: withoutRequired(definition.ports), tick });
  }

  /** UnsetBlackboard, which reaches only the entries of its own tree. */
  unsetBlackboard(node: NodeRecord): Definition {
    const { rules } = this;
    const { definition, bindings, scope, description } = node;
    const [slot = -1] = bindings[0].link === undefined ? [] : slotsOf(node, bindings[0]);
    const isOwn =
      scope.layout.addresses[slot]?.scope === scope &&
      !description.attributes.some(({ value }) => /^@/.test(String(value)));
    function tick({ inputs }: { inputs: { key: Entry } }): void {
      if (slot < 0) rules.part(node, NAMED_BY_ENTRY);
      else if (!isOwn) return;
      else if (rules.simulation.entries[slot].use.watched)
        rules.part(node, "unsets an entry whose updates are counted");
      inputs.key.value = undefined;
    }
    return altered(definition, { tick });
  }
}
