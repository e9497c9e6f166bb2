import type { NodeCategory } from "../../model/description.ts";
import type { Call } from "../evaluate/calls.ts";
import type { Evaluator } from "../evaluate/evaluator.ts";
import { list, type Place, text, textOf, unknown, type Value } from "../evaluate/values.ts";
import { field } from "../symbols/declarators.ts";
import { classOf, type Meaning, type Symbols } from "../symbols/symbols.ts";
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

/** What one call did. One that could not be worked out has no result. */
export type Effect = {
  /** The calls that led to it, outermost first, and then itself. */
  readonly calls: readonly Place[];
  /** The ID, the name or the key that it was given. */
  readonly given?: Value;
} & (
  | { readonly is: "node" | "export"; readonly result?: Registration }
  | { readonly is: "enum"; readonly result?: readonly [name: string, value: number] }
  | { readonly is: "key"; readonly result?: string }
);

/** By the numbers of `BT::NodeType`. */
const CATEGORIES: readonly NodeCategory[] = ["Action", "Action", "Condition", "Control", "Decorator"];

const isGivenFactory = ({ at }: Call) => /^\(\s*\*?\w*factory_?\s*,/i.test(field(at.node, "arguments")?.text ?? "");

/** Stands in for BehaviorTree.CPP's factory and blackboard, and notes what the code gives them. */
export class Factory {
  effects: Effect[] = [];
  private readonly symbols: Symbols;
  private readonly evaluator: Evaluator;

  constructor(evaluator: Evaluator) {
    this.symbols = evaluator.symbols;
    this.evaluator = evaluator;
  }

  answer(call: Call, follow: () => Value | undefined): Value | undefined {
    const { name, types, args, receiver, at } = call;
    const [type] = types;
    const [id] = args;
    // A team may give its own function the name of the factory's, and pass the factory first.
    const mayWrap = receiver === undefined && name.startsWith("register") && id?.is !== "text";
    switch (mayWrap && (args[1]?.is === "text" || isGivenFactory(call)) ? "" : name) {
      case "registerNodeType":
        if (type === undefined) return follow();
        this.registerClass(id, type, at, this.givenPorts(call));
        break;
      case "registerBuilder":
        if (args.length !== 2) return this.followWrapper(call, follow);
        this.registerBuilder(call);
        break;
      case "unregisterBuilder":
        this.effects = this.effects.filter(
          ({ is, result }) => is !== "node" || result === undefined || result.id !== textOf(id),
        );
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
        if (owner?.is !== "enum") this.registerEnum(undefined, undefined, at);
        else for (const [item, value] of this.evaluator.itemsOf(owner)) this.registerEnum(text(item), value, at);
        break;
      }
      case EXPORT_CLASS:
        this.register(id, at, natureOf(type, this.symbols), this.providedPorts(type, at), "export");
        break;
      case "getProvidedPorts":
        return type ? this.providedPorts(type, at) : follow();
      case "getType":
        return type ? { is: "name", meaning: type, at } : follow();
      case "set":
        if (args.length !== 2 || !this.isOnBlackboard(call)) return follow();
        this.effects.push({ is: "key", given: id, result: textOf(id), calls: this.callsTo(at) });
        break;
      default:
        return /(?<!un|de)register/i.test(name) ? this.followWrapper(call, follow) : (portCall(call) ?? follow());
    }
    return unknown(at);
  }

  /**
   * A call such as `registerBehavior<Class>(factory, "ID")` says enough by itself. That counts where its code is in a
   * library, or only stores its arguments for later.
   */
  private followWrapper(call: Call, follow: () => Value | undefined): Value | undefined {
    const { types, args, at } = call;
    const before = this.effects.length;
    const result = follow();
    if (this.effects.slice(before).some(({ is }) => is === "node")) return result;
    const named = args.flatMap((argument) => (argument.is === "name" ? argument.meaning : []));
    const id = args.find(({ is }) => is === "text");
    const type =
      [...types, ...named].find((it) => isNodeClass(it, this.symbols)) ??
      (isGivenFactory(call) && result === undefined && args.length > 1 ? types.find((it) => !classOf(it)) : undefined);
    if (type) this.registerClass(id, type, at);
    return result;
  }

  /** The ports of `registerNodeType<T>(ID, ports)`. Any other second argument is for the constructor. */
  private givenPorts({ args: [, second], at }: Call): Value | undefined {
    if (second?.is === "list" && second.items.some(({ is }) => is === "port")) return second;
    const written = field(at.node, "arguments")?.namedChildren[1]?.text ?? "";
    return /(?<![a-z])ports(?![a-z])|Ports/.test(written) ? second : undefined;
  }

  private providedPorts(type: Meaning, at: Place): Value {
    const method = this.symbols.member(type, "providedPorts", at.unit);
    if (this.symbols.mayHide(type, "providedPorts")) return unknown(at);
    if (method) return this.evaluator.call(method, [], at) ?? unknown(method.declarations[0] ?? at);
    const isWhole = this.symbols.lineage(type).every((it) => classOf(it) || /^(std|rclcpp)::/.test(it.name));
    // BehaviorTree.CPP 2 had no ports, and gave a node any attribute as a parameter.
    const takesAny = this.symbols.lineage(type).some((it) => /\bNodeParameters\b/.test(classOf(it)?.node.text ?? ""));
    return isWhole && !takesAny ? list() : unknown(at);
  }

  private registerClass(id: Value | undefined, type: Meaning, at: Place, ports = this.providedPorts(type, at)): void {
    const isParameter = type.isVague && !classOf(type);
    this.register(isParameter ? undefined : id, at, natureOf(type, this.symbols), ports);
  }

  /** The manifest gives the category and the ports, but the builder decides which class runs. */
  private registerBuilder({ types: [type], args: [first, builder], at }: Call): void {
    const [stated, id, ports = list()] = type
      ? [{ is: "name", meaning: type, at } as const, first, this.providedPorts(type, at)]
      : manifestParts(first);
    const built = this.evaluator.invoke(builder, undefined, at);
    const declared = stated?.is === "name" ? natureOf(stated.meaning, this.symbols) : undefined;
    const doubt = "cannot tell which class its builder makes. Use registerBuilder<Class>.";
    const isNode = built?.is === "object" && isNodeClass(built.type, this.symbols);
    const nature = isNode ? natureOf(built.type, this.symbols) : (declared ?? { category: "Action", doubt });
    const category = stated?.is === "number" ? CATEGORIES[stated.number] : declared?.category;
    const isParameter = type?.isVague && !classOf(type);
    this.register(isParameter ? undefined : id, at, { ...nature, category: category ?? nature.category }, ports);
  }

  private register(
    name: Value | undefined,
    site: Place,
    nature: Nature,
    ports: Value = list(),
    is: "node" | "export" = "node",
  ): void {
    const calls = this.callsTo(site);
    const id = textOf(name);
    if (!id) this.effects.push({ is, calls, given: name });
    else
      this.effects.push({
        is,
        calls,
        result: { id, nature, ports, at: calls.findLast(({ node }) => node.text.includes(id)) ?? site },
      });
  }

  private registerEnum(name: Value | undefined, value: Value | undefined, at: Place): void {
    const result = name?.is === "text" && value?.is === "number" ? ([name.text, value.number] as const) : undefined;
    this.effects.push({ is: "enum", result, given: name, calls: this.callsTo(at) });
  }

  private callsTo(site: Place): Place[] {
    return [...this.evaluator.stack.filter(({ node }) => node.type !== "function_definition"), site];
  }

  /** Other classes have a `set` too, so the object must be named or declared like a blackboard. */
  private isOnBlackboard({ at: { node }, frame: { scope } }: Call): boolean {
    const owner = field(field(node, "function"), "argument")?.text ?? "";
    if (/blackboard|(?<![a-z])bb(?![a-z])/i.test(owner)) return true;
    const name = /(\w+)(\(\))?$/.exec(owner)?.[1];
    if (name === undefined) return false;
    const local = new RegExp(String.raw`Blackboard(::Ptr|>)?[\s&*]+${name}\b|\b${name}\s*=[^;]*[bB]lackboard`);
    const namesakes = this.symbols.declared.byName.get(name) ?? [];
    return local.test(scope.within.node.text) || namesakes.some(({ types }) => /Blackboard/.test(types[0]));
  }
}

/** The type, the ID and the ports of a `TreeNodeManifest`. */
function manifestParts(manifest: Value): (Value | undefined)[] {
  if (manifest.is === "object") return ["type", "registration_ID", "ports"].map((name) => manifest.fields.get(name));
  return manifest.is === "list" ? manifest.items : [];
}
