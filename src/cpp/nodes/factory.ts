import type { NodeCategory } from "../../model/description.ts";
import type { Call } from "../evaluate/calls.ts";
import { Evaluator, type Host } from "../evaluate/evaluator.ts";
import { list, type Place, text, textOf, unknown, type Value } from "../evaluate/values.ts";
import type { Code, Declaration } from "../symbols/declarations.ts";
import { field } from "../symbols/declarators.ts";
import { classOf, type Meaning, outside, type Symbols } from "../symbols/symbols.ts";
import { codeWithEffects } from "./effects.ts";
import { conditionNature, isNodeClass, type Nature, natureOf } from "./kinds.ts";
import { EXPORT_CLASS } from "./library.ts";
import { portCall } from "./ports.ts";
import { StatusTracer } from "./running.ts";

/** One node that the code gives to a factory. */
export interface Registration {
  readonly id: string;
  readonly nature: Nature;
  /** Its `PortsList`. */
  readonly ports: Value;
  readonly at: Place;
}

/** A registration that could not be worked out. */
export interface Miss {
  readonly what: "node" | "enum";
  readonly at: Place;
  /** The function that was being run with unknown arguments. */
  readonly within: Declaration;
}

const EFFECTS = new RegExp(
  String.raw`\b\w*([rR]egister|REGISTER)\w*\s*[<(]|\b${EXPORT_CLASS}\b|(\.|->)\s*(template\s+)?set\s*[<(]`,
);
/** A function this short may be a getter of a name or a default. */
const SHORT_BODY = 400;
const CATEGORIES: readonly NodeCategory[] = ["Action", "Action", "Condition", "Control", "Decorator"];

/** Plays BehaviorTree.CPP's factory and blackboard to the code, and notes what they are given. */
export class Factory implements Host {
  readonly registrations: Registration[] = [];
  /** The classes that are exported as plugins, whose IDs are not in the code. */
  readonly exported: (Omit<Registration, "id"> & { readonly className: string })[] = [];
  readonly enums: { readonly name: string; readonly value: number; readonly at: Place }[] = [];
  readonly writtenKeys = new Set<string>();
  readonly code: readonly Code[];
  private readonly misses: Miss[] = [];
  private readonly symbols: Symbols;
  private readonly evaluator: Evaluator;
  private readonly functions: ReadonlySet<Declaration>;
  private within: Declaration;

  constructor(symbols: Symbols) {
    this.symbols = symbols;
    this.evaluator = new Evaluator(symbols, this);
    this.within = symbols.declared.global;
    ({ code: this.code, functions: this.functions } = codeWithEffects(symbols.declared.code, EFFECTS));
  }

  /** Runs a piece of code, and says whether it got to the end. */
  run(code: Code): boolean {
    this.within = code.within;
    return this.evaluator.start(code);
  }

  /** Leaves out those of wrappers, which mean something only with the arguments of their callers. */
  unresolved(): Miss[] {
    const isTemplate = (it?: Declaration): boolean =>
      it !== undefined && (it.template.length > 0 || isTemplate(it.parent));
    return this.misses.filter(({ within }) => !this.evaluator.called.has(within) && !isTemplate(within));
  }

  hasEffect(declaration: Declaration): boolean {
    return this.functions.has(declaration);
  }

  isWorthFollowing({ node }: Declaration): boolean {
    return node.endIndex - node.startIndex < SHORT_BODY || /Port|Manifest|NodeBuilder/.test(node.text);
  }

  intercept(call: Call): Value | undefined {
    const { name, types, args, at } = call;
    const [type] = types;
    const [id] = args;
    switch (name) {
      case "registerNodeType":
        if (type === undefined || this.isWrapper(call)) return undefined;
        this.register(
          id,
          at,
          natureOf(type, this.symbols),
          this.givenPorts(call) ?? this.providedPorts(type, at),
          type,
        );
        break;
      case "registerBuilder":
        if (args.length !== 2 || this.isWrapper(call)) return undefined;
        this.registerBuilder(call);
        break;
      case "registerSimpleAction":
        this.register(id, at, { category: "Action", kind: "sync" }, args[2]);
        break;
      case "registerSimpleCondition":
        this.register(id, at, conditionNature(new StatusTracer(this.symbols).ofCallback(args[1])), args[2]);
        break;
      case "registerSimpleDecorator":
        this.register(id, at, { category: "Decorator", kind: "decorator" }, args[2]);
        break;
      case "registerScriptingEnum":
        this.registerEnum(id, args[1], at);
        break;
      case "registerScriptingEnums": {
        const [owner] = type?.declarations ?? [];
        if (owner?.is !== "enum") this.miss("enum", at);
        else for (const [item, value] of this.evaluator.itemsOf(owner)) this.registerEnum(text(item), value, at);
        break;
      }
      case EXPORT_CLASS:
        this.exported.push({
          className: type.name,
          nature: natureOf(type, this.symbols),
          ports: this.providedPorts(type, at),
          at,
        });
        break;
      case "getProvidedPorts":
        return type && this.providedPorts(type, at);
      case "getType":
        return type && { is: "name", meaning: type, at };
      case "set":
        if (id?.is !== "text" || args.length !== 2 || !isOnBlackboard(call)) return undefined;
        this.writtenKeys.add(id.text);
        break;
      default:
        return portCall(call);
    }
    return unknown(at);
  }

  /** Libraries wrap the factory in functions and macros such as `registerBehavior<Class>(factory, "ID")`. */
  callForeign({ name, types, args, at }: Call): Value | undefined {
    if (!/(?<!un|de)register/i.test(name)) return undefined;
    const named = args.flatMap((argument) => (argument.is === "name" ? argument.meaning : []));
    const type = [...types, ...named].find((it) => isNodeClass(it, this.symbols));
    if (type === undefined) return undefined;
    const id = args.find(({ is }) => is === "text");
    this.register(id, at, natureOf(type, this.symbols), this.providedPorts(type, at));
    return unknown(at);
  }

  /** A team may give its own function the name of the factory's. */
  private isWrapper({ receiver, args }: Call): boolean {
    return receiver === undefined && args[0]?.is !== "text" && args[1]?.is === "text";
  }

  /** The ports of `registerNodeType<T>(ID, ports)`. Any other second argument is for the constructor. */
  private givenPorts({ args: [, second], at }: Call): Value | undefined {
    if (second?.is === "list") return second.items.some(({ is }) => is === "port") ? second : undefined;
    const written = field(at.node, "arguments")?.namedChildren[1]?.text ?? "";
    return second?.is === "unknown" && /(?<![a-z])ports|Ports/.test(written) ? second : undefined;
  }

  private providedPorts(type: Meaning, at: Place): Value {
    const method = this.symbols.member(type, "providedPorts", at.unit);
    if (method) return this.evaluator.call(method, [], at) ?? unknown(method.declarations[0] ?? at);
    const lineage = this.symbols.lineage(type);
    const isWhole = lineage.every((it) => classOf(it) || /^(std|rclcpp)::/.test(it.name));
    return isWhole ? list() : unknown(at);
  }

  private registerBuilder({ types: [type], args: [first, builder], at }: Call): void {
    const manifest =
      first.is === "object"
        ? [...["type", "registration_ID", "ports"].map((it) => first.fields.get(it))]
        : first.is === "list"
          ? first.items
          : [];
    const [category, id, ports] = type ? [undefined, first, this.providedPorts(type, at)] : manifest;
    // The manifest gives the category and the ports, but the builder decides which class runs.
    const built = this.evaluator.invoke(builder, undefined, at);
    const declared = type ?? (category?.is === "name" ? category.meaning : undefined);
    const running = built?.is === "object" && isNodeClass(built.type, this.symbols) ? built.type : declared;
    const nature = running
      ? natureOf(running, this.symbols)
      : {
          category: "Action" as const,
          doubt: "the class that its builder makes is not known. Use registerBuilder<Class>.",
        };
    const stated =
      category?.is === "number" ? CATEGORIES[category.number] : declared && natureOf(declared, this.symbols).category;
    this.register(id, at, { ...nature, category: stated ?? nature.category }, ports, declared ?? outside(""));
  }

  private register(id: Value | undefined, at: Place, nature: Nature, ports: Value = list(), type?: Meaning): void {
    const name = textOf(id);
    if (name === undefined || (type?.isVague && !classOf(type))) this.miss("node", at);
    else this.registrations.push({ id: name, nature, ports, at: this.placeOf(name, at) });
  }

  private registerEnum(name: Value | undefined, value: Value | undefined, at: Place): void {
    if (name?.is === "text" && value?.is === "number") this.enums.push({ name: name.text, value: value.number, at });
    else this.miss("enum", at);
  }

  /** Of the calls that led to a registration, the innermost that spells its ID. */
  private placeOf(id: string, at: Place): Place {
    const calls = [...this.evaluator.stack, at];
    return calls.findLast(({ node }) => node.type === "call_expression" && node.text.includes(id)) ?? at;
  }

  private miss(what: Miss["what"], at: Place): void {
    this.misses.push({ what, at, within: this.within });
  }
}

/** Other classes have a `set` too, so the object must be named or declared like a blackboard. */
function isOnBlackboard({ at: { node, unit } }: Call): boolean {
  const owner = field(field(node, "function"), "argument")?.text ?? "";
  if (/board|(?<![a-z])bb(?![a-z])/i.test(owner)) return true;
  return (
    /^\w+$/.test(owner) &&
    new RegExp(String.raw`Blackboard(::Ptr|>)?[\s&*]+${owner}\b|\b${owner}\s*=[^;]*[bB]lackboard`).test(unit.code)
  );
}
