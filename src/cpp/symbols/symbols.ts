import { addTo } from "../../model/collections.ts";
import { cheapest, isHeader, type Source, type Sources } from "../text/sources.ts";
import type { Unit } from "../text/units.ts";
import { outsideName } from "./builtin-types.ts";
import type { Declaration, Declarations } from "./declarations.ts";
import { type Segment, segmentsOf } from "./names.ts";

/** What the parameters of templates stand for. */
export type Bindings = ReadonlyMap<string, Meaning>;

/** Where a name is written. */
export interface Scope {
  readonly unit: Unit;
  readonly within: Declaration;
  readonly bindings: Bindings;
}

/** What a name stands for, with aliases seen through. */
export interface Meaning {
  /** In full, as a compiler would print it. */
  readonly name: string;
  /** The likeliest first. There are none for a name from outside the files. */
  readonly declarations: readonly Declaration[];
  readonly bindings: Bindings;
  /** The template arguments of its last part; or the items of a pack. */
  readonly args: readonly Meaning[];
  /** `name` may be an alias of any type. */
  readonly isVague?: boolean;
}

export const NO_BINDINGS: Bindings = new Map();
/** How deep aliases, bases and template arguments may go. It also ends those that go in circles. */
const MOST_NESTED = 40;
/** Templates can double a name at each level. */
const LONGEST_NAME = 2000;

export function outside(name: string, isVague = false): Meaning {
  return { name, declarations: [], bindings: NO_BINDINGS, args: [], isVague };
}

export function fullName({ name, parent }: Declaration): string {
  return parent?.parent ? `${fullName(parent)}::${name}` : name;
}

export function classOf({ declarations: [first] }: Meaning): Declaration | undefined {
  return first?.is === "class" ? first : undefined;
}

/** The scope of the code within a declaration. */
export function scopeOf(within: Declaration, bindings: Bindings): Scope {
  // A definition outside its class may give the class's parameters other names.
  const renamed = (within.qualifier?.at(-1)?.args ?? []).flatMap((name, index) => {
    const bound = bindings.get(within.parent?.template[index]?.name ?? "");
    return bound ? [[name, bound] as const] : [];
  });
  return { unit: within.unit, within, bindings: renamed.length > 0 ? new Map([...bindings, ...renamed]) : bindings };
}

/** Looks names up, by the rules of C++ as far as the files allow. */
export class Symbols {
  readonly declared: Declarations;
  private readonly sources: Sources;
  private readonly usings = new Map<Source, Declaration[]>();
  /** The namespaces of ROS messages that a file uses. Their headers are generated, so we never see them. */
  private readonly messageUsings = new Map<Source, string[]>();
  private readonly busy = new Set<Declaration>();
  private depth = 0;

  constructor(declared: Declarations, sources: Sources) {
    this.declared = declared;
    this.sources = sources;
    for (const [unit, usings] of declared.usings) {
      for (const { name, within } of usings)
        this.use(this.resolve(name, { unit, within, bindings: NO_BINDINGS }), unit);
    }
    for (const declaration of declared.qualified) {
      const scope = { unit: declaration.unit, within: declaration.parent as Declaration, bindings: NO_BINDINGS };
      const [owner] = this.follow(declaration.qualifier ?? [], scope).declarations;
      if (owner === undefined) continue;
      declaration.parent = owner;
      addTo(owner.members, declaration.name, declaration);
    }
  }

  /** The meaning of a name or a type, such as `const Base<T>::Goal*`. */
  resolve(text: string, scope: Scope): Meaning {
    if (this.depth > MOST_NESTED || text.startsWith("decltype")) return outside(text, true);
    const [, before, core, after] = /^\s*(const\s+)?([\s\S]*?)((?:[\s*&]|\bconst\b)*)$/.exec(text) as string[];
    this.depth++;
    try {
      const meaning = this.follow(segmentsOf(core), scope);
      if (!after.includes("*")) return meaning;
      return outside(`${meaning.name}${before ? " const" : ""}${after.replace(/[^*]/g, "")}`, meaning.isVague);
    } finally {
      this.depth--;
    }
  }

  /** The meanings of template arguments, with packs spread. */
  resolveAll(texts: readonly string[], scope: Scope): Meaning[] {
    return texts.flatMap((text) => {
      const argument = this.resolve(text.replace(/\s*\.\.\.$/, ""), scope);
      if (text.endsWith("...")) return argument.args;
      return /^const\b[^*&]*$|\bconst$/.test(text) ? { ...argument, name: `${argument.name} const` } : argument;
    });
  }

  /** Notes a `using namespace`. It is taken to hold in the whole file, and in those that include it. */
  use({ name, declarations: [namespace] }: Meaning, { source }: Unit): void {
    if (/::(msg|srv|action)$/.test(name) && !this.messageUsings.get(source)?.includes(name))
      addTo(this.messageUsings, source, name);
    if (namespace && !this.usings.get(source)?.includes(namespace)) addTo(this.usings, source, namespace);
  }

  /** The direct bases of a class. */
  basesOf({ declarations: [first], bindings }: Pick<Meaning, "declarations" | "bindings">): Meaning[] {
    if (first?.is !== "class" || this.busy.has(first)) return [];
    const scope = { unit: first.unit, within: first.parent as Declaration, bindings };
    return this.guarded(first, () => first.types.map((base) => this.resolve(base, scope)));
  }

  /** A class, and then all its bases, depth first. */
  lineage(type: Meaning): Meaning[] {
    const found: Meaning[] = [];
    const pending = [type];
    for (let next = pending.pop(); next && found.length < MOST_NESTED; next = pending.pop()) {
      if (found.some(({ name }) => name === next.name)) continue;
      found.push(next);
      pending.push(...this.basesOf(next).reverse());
    }
    return found;
  }

  /** A member of a namespace, or of a class or its bases. */
  member(owner: Meaning, name: string, from: Unit, args?: readonly Meaning[]): Meaning | undefined {
    const [first] = owner.declarations;
    if (first === undefined) return undefined;
    for (const holder of first.members.has(name) || first.types.length === 0 ? [owner] : this.lineage(owner)) {
      const [declaration] = holder.declarations;
      // Within a class, its own name means the class and not a constructor.
      if (declaration?.is === "class" && declaration.name === name && args === undefined) return holder;
      const members = declaration?.members
        .get(name)
        ?.filter((member) => !this.busy.has(member) || member.is !== "alias");
      if (members === undefined || (declaration.name === name && declaration.is === "class")) continue;
      const found = declaration.is === "namespace" ? this.likeliest(members, from) : members;
      if (found.length > 0) return this.instantiate(found, holder.bindings, args);
    }
    return undefined;
  }

  /** The functions of a name that have code. One that is written for a single instance of a template outranks the others. */
  definitions({ declarations, bindings }: Pick<Meaning, "declarations" | "bindings">): Declaration[] {
    const misfit = (it: Declaration) => {
      const args = it.template.length === 0 ? it.qualifier?.at(-1)?.args : undefined;
      const given = it.parent?.template.map(({ name }) => bindings.get(name) ?? outside(name, true));
      return this.misfit(args, given ?? [], { unit: it.unit, within: it, bindings: NO_BINDINGS });
    };
    const defined = declarations.filter((it) => it.is === "function" && it.body && misfit(it) !== Infinity);
    return cheapest(defined, misfit);
  }

  /** 0 for a specialization that fits some arguments, and 1 for the template itself. */
  private misfit(specializes: readonly string[] | undefined, args: readonly Meaning[], scope: Scope): number {
    if (specializes === undefined) return 1;
    return specializes.every((text, index) => this.resolve(text, scope).name === args[index]?.name) ? 0 : Infinity;
  }

  /** Whether a class or a base has this member in a part that could not be parsed. */
  mayHide(type: Meaning, name: string): boolean {
    const definition = new RegExp(`(PortsList|NodeStatus|auto)\\s+${name}\\b`);
    return this.lineage(type)
      .flatMap((it) => classOf(it) ?? [])
      .some(({ node, members }) => node.hasError && !members.has(name) && definition.test(node.text));
  }

  /** A declaration, as seen from the code within it. */
  meaningOf(declaration: Declaration, bindings: Bindings = NO_BINDINGS): Meaning {
    return { name: fullName(declaration), declarations: [declaration], bindings, args: [] };
  }

  /** Binds the parameters of a template. One that gets no argument is vague. */
  bind(declaration: Declaration, outer: Bindings, args: readonly Meaning[]): Bindings {
    if (declaration.template.length === 0) return outer;
    const bindings = new Map(outer);
    const scope = { unit: declaration.unit, within: declaration.parent as Declaration, bindings };
    declaration.template.forEach(({ name, fallback, isPack }, index) => {
      if (isPack) bindings.set(name, { ...outside("...", true), args: args.slice(index) });
      else bindings.set(name, args[index] ?? (fallback && name ? this.resolve(fallback, scope) : outside(name, true)));
    });
    return bindings;
  }

  /** Those of the declarations that `from` can mean, the likeliest first. */
  likeliest(declarations: readonly Declaration[], from: Unit): Declaration[] {
    const seen = this.sources.seenFrom(from.source);
    const isSeen = ({ is, unit }: Declaration) => is === "namespace" || seen.has(unit.source);
    // What another file of code declares is its own, unless a header announces it.
    const isAnnounced = declarations.some((it) => isSeen(it) && !it.body && /function|variable/.test(it.is));
    return declarations
      .filter((it) => isSeen(it) || isHeader(it.unit.source) || (isAnnounced && it.body))
      .map((it) => ({ it, cost: this.sources.remoteness(from.source, it.unit.source) }))
      .sort((a, b) => a.cost - b.cost)
      .map(({ it }) => it);
  }

  private guarded<Result>(declaration: Declaration, step: () => Result): Result {
    this.busy.add(declaration);
    try {
      return step();
    } finally {
      this.busy.delete(declaration);
    }
  }

  private instantiate(found: readonly Declaration[], outer: Bindings, args: readonly Meaning[] = []): Meaning {
    const misfit = (it: Declaration) => this.misfit(it.specializes, args, scopeOf(it, outer));
    const declarations = cheapest(found, misfit);
    const [first] = declarations;
    if (misfit(first) === Infinity) return outside(fullName(first), true);
    if (first.is === "function") return { name: fullName(first), declarations, bindings: outer, args };
    const bindings = this.bind(first, outer, args);
    if (first.is !== "alias") return withArguments({ ...this.meaningOf(first, bindings), declarations }, args);
    const target = this.guarded(first, () => this.resolve(first.types[0], scopeOf(first, bindings)));
    // `using std::vector;` names a template, which gets its arguments here.
    return first.template.length > 0 ? target : this.apply(target, args);
  }

  private apply(template: Meaning, args: readonly Meaning[] = []): Meaning {
    if (args.length === 0) return template;
    if (template.declarations.length === 0) return withArguments(template, args);
    return this.instantiate(template.declarations, template.bindings, args);
  }

  private follow(segments: readonly Segment[], scope: Scope): Meaning {
    let meaning: Meaning | undefined;
    for (const { name, args: texts } of segments) {
      const args = texts && this.resolveAll(texts, scope);
      if (meaning === undefined) meaning = this.first(name, args, scope);
      else
        meaning =
          this.member(meaning, name, scope.unit, args) ?? withArguments(this.foreignMember(meaning, name), args);
    }
    return meaning ?? outside("");
  }

  private foreignMember(owner: Meaning, name: string): Meaning {
    // ROS names the type of a message's field `_field_type`.
    const isVague = owner.isVague || classOf(owner) !== undefined || /^_\w+_type$|^(value_)?type$/.test(name);
    return outside(outsideName(owner.name ? `${owner.name}::${name}` : name), isVague);
  }

  private first(name: string, args: readonly Meaning[] | undefined, scope: Scope): Meaning {
    const { global, byName } = this.declared;
    if (name === "") return this.meaningOf(global);
    const bound = scope.bindings.get(name);
    if (bound) return this.apply(bound, args);
    for (let within: Declaration | undefined = scope.within; within; within = within.parent) {
      if (within.template.some((parameter) => parameter.name === name)) return outside(name, true);
    }
    if (byName.has(name)) {
      for (let within: Declaration | undefined = scope.within; within; within = within.parent) {
        const found = this.member(this.meaningOf(within, scope.bindings), name, scope.unit, args);
        if (found) return found;
      }
      const used = [...this.sources.seenFrom(scope.unit.source)].flatMap((source) => this.usings.get(source) ?? []);
      // A header from outside may have said `using namespace BT`.
      for (const namespace of [...used, ...(global.members.get("BT") ?? [])]) {
        const found = this.member(this.meaningOf(namespace), name, scope.unit, args);
        if (found) return found;
      }
    }
    if (/^[A-Z][a-z]/.test(name) && this.messageUsings.size > 0) {
      const used = new Set(
        [...this.sources.seenFrom(scope.unit.source)].flatMap((it) => this.messageUsings.get(it) ?? []),
      );
      if (used.size > 0) return withArguments(outside(`${[...used][0]}::${name}`, used.size > 1), args);
    }
    return withArguments(outside(outsideName(name)), args);
  }
}

/** The traits that choose a port's type in a template. */
function applyTrait(name: string, [first, second, third]: readonly Meaning[]): Meaning {
  if (name === "std::is_same_v" && second && !first.isVague && !second.isVague)
    return outside(String(first.name === second.name));
  if (name === "std::conditional_t" && third && /^(true|false)$/.test(first.name))
    return first.name === "true" ? second : third;
  return /^std::(decay|remove_(cv|const|reference|cvref))_t$/.test(name) ? first : outside(name, true);
}

function withArguments(meaning: Meaning, args: readonly Meaning[] = []): Meaning {
  if (args.length === 0) return meaning;
  if (/^std::\w+_[tv]$/.test(meaning.name)) return applyTrait(meaning.name, args);
  const name = `${meaning.name}<${args.map((argument) => argument.name).join(", ")}>`;
  const isVague = meaning.isVague || name.length > LONGEST_NAME || args.some((argument) => argument.isVague);
  return { ...meaning, name: name.slice(0, LONGEST_NAME), args, isVague };
}
