import type { Code, Declaration } from "../symbols/declarations.ts";
import { childOfType, field, readDeclarator } from "../symbols/declarators.ts";
import { classOf, type Meaning, NO_BINDINGS, type Symbols, scopeOf } from "../symbols/symbols.ts";
import { wordsOf } from "../text/lexical.ts";
import { cheapest } from "../text/sources.ts";
import type { Node } from "../text/units.ts";
import type { Call } from "./calls.ts";
import { expressionValue } from "./expressions.ts";
import { Frame } from "./frame.ts";
import { literal } from "./literals.ts";
import { constructStandard, standardConstant } from "./standard-library.ts";
import { runStatement } from "./statements.ts";
import { copy, list, number, oneOf, type Place, unknown, type Value } from "./values.ts";

/** What gives meaning to the calls of a library. */
export interface Host {
  /** The result of a call. `follow` runs its code, and gives nothing if there is none to run. */
  answer(call: Call, follow: () => Value | undefined): Value | undefined;
  /** Whether a function must be followed for what it does, whatever it returns. */
  hasEffect(declaration: Declaration): boolean;
  /** Whether a function may return something that the host needs. */
  isWorthFollowing(declaration: Declaration): boolean;
}

/** For each piece of code that is started. Past these, values are unknown. */
const MOST_STEPS = 200_000;
const MOST_NESTED = 300;
const MOST_CALLS = 64;

/** Runs C++ as far as that can be done without its inputs. Whatever it cannot tell is `unknown`. */
export class Evaluator {
  readonly symbols: Symbols;
  readonly host: Host;
  /** The calls that are under way, outermost first. */
  readonly stack: Place[] = [];
  /** The functions that some code has called. */
  readonly called = new Set<Declaration>();
  private readonly running = new Set<Declaration>();
  private readonly uncalled = new Map<number, Value>();
  private steps = 0;
  private depth = 0;
  /** How often a limit kept something from running. */
  private skipped = 0;

  constructor(symbols: Symbols, host: Host) {
    this.symbols = symbols;
    this.host = host;
  }

  /** Runs a piece of code with unknown arguments, and says whether it got to the end. */
  start({ unit, node, within }: Code): boolean {
    this.steps = this.skipped = 0;
    this.uncalled.clear();
    const frame = new Frame({ unit, within, bindings: NO_BINDINGS });
    if (within.is === "function") {
      this.pass(within.parameters, undefined, frame);
      for (const part of [childOfType(node, "field_initializer_list"), within.body]) this.run(part, frame);
    } else this.run(node, frame);
    // A function that was given a lambda may call it.
    for (const lambda of this.uncalled.values()) this.invoke(lambda, undefined, frame.at(node));
    return this.skipped === 0;
  }

  run(statement: Node | undefined, frame: Frame): void {
    if (statement === undefined || !this.takeStep()) return;
    this.depth++;
    runStatement(statement, frame, this);
    this.depth--;
  }

  private takeStep(): boolean {
    const mayGoOn = ++this.steps <= MOST_STEPS && this.depth <= MOST_NESTED;
    if (!mayGoOn) this.skipped++;
    return mayGoOn;
  }

  evaluate(node: Node, frame: Frame): Value {
    if (!this.takeStep()) return unknown(frame.at(node));
    this.depth++;
    const value = expressionValue(node, frame, this);
    this.depth--;
    return value ?? unknown(frame.at(node));
  }

  /** The values in a list of arguments or in braces. */
  evaluateAll(items: Node | undefined, frame: Frame): Value[] {
    const values: Value[] = [];
    for (const item of items?.namedChildren ?? []) {
      if (item.type === "parameter_declaration") values.push(this.valueOfParameter(item, frame));
      else if (item.type !== "parameter_pack_expansion") values.push(this.evaluate(item, frame));
      else this.forEachInPack(item, frame, () => values.push(this.evaluate(item.namedChildren[0], frame)));
    }
    return values;
  }

  /** Takes a step for each item of the packs that `pattern` names. */
  forEachInPack(pattern: Node, frame: Frame, step: () => void): void {
    const { scope } = frame;
    const words = [...wordsOf(pattern.text)];
    const variables = words.flatMap((name) => {
      const items = frame.valuesOfPack(name);
      return items ? [{ name, items }] : [];
    });
    const types = words.flatMap((name) => {
      const items = frame.typesOfPack(name);
      return items ? [{ name, items }] : [];
    });
    const length = (variables[0] ?? types[0])?.items.length ?? 1;
    for (let index = 0; index < length; index++) {
      for (const { name, items } of variables) if (items[index]) frame.declare(name, items[index]);
      for (const { name, items } of types) if (items[index]) frame.alias(name, items[index]);
      step();
    }
    frame.scope = scope;
  }

  /** The `b` or `b()` of `Type a(b);`, which the parser takes for the parameter of a function. */
  private valueOfParameter(node: Node, frame: Frame): Value {
    const value = this.valueOfName(field(node, "type")?.text ?? "", node, frame);
    const declarator = field(node, "declarator");
    if (declarator === undefined) return value;
    const args = this.evaluateAll(field(declarator, "parameters"), frame);
    return this.invoke(value, args, frame.at(node)) ?? unknown(frame.at(node));
  }

  valueOfName(name: string, node: Node, frame: Frame): Value {
    const variable = frame.variables.get(name);
    if (variable) return variable.value;
    const meaning = this.symbols.resolve(name, frame.scope);
    const at = frame.at(node);
    const declaration = meaning.declarations.find(({ body }) => body) ?? meaning.declarations[0];
    if (declaration === undefined) return standardConstant(name) ?? literal(meaning.name) ?? unknown(at);
    if (declaration.is === "enumerator")
      return this.itemsOf(declaration.parent as Declaration).get(declaration.name) ?? unknown(at);
    if (declaration.is !== "variable") return { is: "name", meaning, at };
    const { types, body, node: definition } = declaration;
    if (body === undefined || this.symbols.declared.mayChange(declaration)) return unknown(at);
    const home = new Frame(scopeOf(declaration, meaning.bindings));
    return this.nested(at, () => this.initialize(types[0], body, definition, home)) ?? unknown(at);
  }

  /** The items of an enum. */
  itemsOf(owner: Declaration): Map<string, Value> {
    const frame = new Frame({ ...scopeOf(owner, NO_BINDINGS), within: owner.parent as Declaration });
    const items = new Map<string, Value>();
    let next: Value = number(0);
    for (const [{ name, body }] of owner.members.values()) {
      const value: Value = body ? this.evaluate(body, frame) : next;
      items.set(name, value.is === "number" ? { ...value, label: name } : value);
      frame.declare(name, value);
      next = value.is === "number" ? number(value.number + 1) : value;
    }
    return items;
  }

  /** The first value of a variable of a type: from `= value`, `{items}`, `(arguments)` or nothing. */
  initialize(typeName: string, first: Node | undefined, node: Node, frame: Frame): Value {
    const type = this.symbols.resolve(typeName, frame.scope);
    const at = frame.at(node);
    if (first === undefined || /^(argument|parameter)_list$/.test(first.type)) {
      const args = this.evaluateAll(first, frame);
      return constructStandard(type, args, at) ?? this.construct(type, args, at);
    }
    const value = this.evaluate(first, frame);
    const isArray = /^[^=({]*\[/.test(node.text);
    return isArray && value.is === "list"
      ? list(value.items.map((it) => this.convert(it, type, at)))
      : this.convert(value, type, at);
  }

  /** Gives a value the type that it is declared with, so that a list in braces becomes a text or an object. */
  private convert(value: Value, type: Meaning, at: Place): Value {
    if (value.is !== "list")
      return value.is === "number" ? (constructStandard(type, [value], at) ?? value) : copy(value);
    if (classOf(type)) return this.construct(type, value.items, at);
    const item = /^std::(vector|array|list)</.test(type.name) ? type.args[0] : undefined;
    // The items of a `std::array` may stand in a second pair of braces.
    const [inner] = value.items;
    const isDoubled =
      inner?.is === "list" && value.items.length === 1 && type.args[1]?.name === `${inner.items.length}`;
    if (item) return list((isDoubled ? inner : value).items.map((it) => this.convert(it, item, at)));
    return constructStandard(type, [value], at) ?? copy(value);
  }

  /** An object. Its fields are known only if its class has no constructor. */
  construct(type: Meaning, args: Value[], at: Place): Value {
    const declaration = classOf(type);
    if (declaration === undefined) return unknown(at);
    const constructors = declaration.members.get(declaration.name);
    const fields = new Map<string, Value>();
    if (constructors) {
      this.call({ ...type, args: [], declarations: constructors.filter((it) => this.host.hasEffect(it)) }, args, at);
    } else {
      const variables = [...declaration.members.values()].flat().filter(({ is }) => is === "variable");
      for (const [index, { name }] of variables.slice(0, args.length).entries()) fields.set(name, args[index]);
    }
    return { is: "object", type, fields, at };
  }

  /** The value of a lambda. */
  close(node: Node, frame: Frame): Value {
    const captured = new Frame(frame.scope, frame);
    const lambda: Value = { is: "lambda", node, frame: captured };
    this.uncalled.set(node.id, lambda);
    return lambda;
  }

  /** Calls a lambda or a named function. Without `args`, they are unknown. */
  invoke(callee: Value, args: Value[] | undefined, at: Place): Value | undefined {
    if (callee.is === "name") return this.call(callee.meaning, args ?? [], at);
    if (callee.is !== "lambda") return undefined;
    this.uncalled.delete(callee.node.id);
    const frame = new Frame(callee.frame.scope, callee.frame);
    return this.nested(at, () => {
      this.pass(field(field(callee.node, "declarator"), "parameters"), args, frame);
      this.run(field(callee.node, "body"), frame);
      return oneOf(frame.results, at);
    });
  }

  /** Calls the overload that fits best. Nothing if there is none to follow. */
  call({ declarations, bindings, args: types }: Meaning, args: Value[], at: Place): Value | undefined {
    const defined = this.symbols.definitions({ declarations, bindings });
    const [chosen] = cheapest(defined, (candidate) => misfit(candidate, types, args));
    if (chosen === undefined || !(this.host.hasEffect(chosen) || this.host.isWorthFollowing(chosen))) return undefined;
    // Recursion on unknown values has no end. A template's ends with its arguments.
    if (this.running.has(chosen) && chosen.template.length === 0) return undefined;
    this.called.add(chosen);
    // Default arguments stand in the declaration, not in the definition.
    const count = chosen.parameters?.namedChildCount;
    const announced = declarations.find(({ body, parameters }) => !body && parameters?.namedChildCount === count);
    const frame = new Frame(scopeOf(chosen, this.symbols.bind(chosen, bindings, types)));
    return this.nested(at, () => {
      this.pass(chosen.parameters, args, frame, announced?.parameters);
      const { skipped } = this;
      this.running.add(chosen);
      this.run(chosen.body, frame);
      this.running.delete(chosen);
      // What was not parsed or not run may have added to the result.
      if (chosen.body?.hasError || this.skipped > skipped) frame.results.push(unknown(chosen));
      const type = this.symbols.resolve(chosen.types[0], frame.scope);
      const results = frame.results.map((result) => this.convert(result, type, at));
      return oneOf(results, at);
    });
  }

  private nested(at: Place, step: () => Value): Value | undefined {
    if (this.stack.length >= MOST_CALLS || this.steps > MOST_STEPS) {
      this.skipped++;
      return undefined;
    }
    this.stack.push(at);
    const value = step();
    this.stack.pop();
    return value;
  }

  private pass(parameters: Node | undefined, args: Value[] | undefined, frame: Frame, announced = parameters): void {
    for (const [index, parameter] of parameters?.namedChildren.entries() ?? []) {
      const { name, isReference } = readDeclarator(field(parameter, "declarator"));
      const fallback = args && field(announced?.namedChildren[index], "default_value");
      const value = args?.[index] ?? (fallback ? this.evaluate(fallback, frame) : unknown(frame.at(parameter)));
      if (args && parameter.type.startsWith("variadic")) frame.declare(`${name}...`, list(args.slice(index)));
      else frame.declare(name, isReference ? value : copy(value));
    }
  }
}

/** How badly an overload fits a call. Only the counts, and whether an argument is a text, are compared. */
function misfit({ parameters, template }: Declaration, types: readonly Meaning[], args: readonly Value[]): number {
  const wanted = parameters?.namedChildren ?? [];
  const isOpen = wanted.at(-1)?.type.startsWith("variadic");
  const missing = wanted.slice(args.length).filter(({ type }) => type === "parameter_declaration").length;
  const clashes = args.filter(({ is }, index) => {
    return is !== "unknown" && (is === "text") !== /string|char/i.test(field(wanted[index], "type")?.text ?? "");
  });
  const tooMany = (!isOpen && args.length > wanted.length) || (types.length > 0 && template.length === 0);
  return (tooMany ? 1000 : 0) + missing * 10 + clashes.length;
}
