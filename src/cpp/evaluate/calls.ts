import { field } from "../symbols/declarators.ts";
import { lastSegment } from "../symbols/names.ts";
import { classOf, type Meaning, NO_BINDINGS } from "../symbols/symbols.ts";
import type { Node } from "../text/units.ts";
import { callOnList } from "./containers.ts";
import type { Evaluator } from "./evaluator.ts";
import type { Frame } from "./frame.ts";
import { callStandard, constructStandard, standardConstant } from "./standard-library.ts";
import { callOnText } from "./strings.ts";
import { joined, type Place, unknown, unknownFrom, type Value } from "./values.ts";

/** A call, with its arguments worked out. */
export interface Call {
  /** The last part of the function's name. */
  readonly name: string;
  readonly types: readonly Meaning[];
  readonly args: Value[];
  /** What stands before the dot or the arrow. */
  readonly receiver?: Value;
  readonly at: Place;
  readonly frame: Frame;
}

function callMethod(call: Call, receiver: Value, evaluator: Evaluator): Value | undefined {
  const { name, types, args, at, frame } = call;
  if (receiver.is === "list") return callOnList(receiver, name, args, at, frame.doubt === 0);
  if (receiver.is === "text") return callOnText(receiver.text, name, args);
  // `typeid(T).name()` is mangled, so it becomes a text only in `demangle`.
  if (receiver.is === "name" && name === "name") return receiver;
  const known = receiver.is === "object" ? evaluator.symbols.member(receiver.type, name, at.unit, types) : undefined;
  if (known) return evaluator.call(known, args, at);
  // The types of variables are not tracked, so a method that matters is found by its name.
  const namesakes = evaluator.symbols.declared.byName.get(name)?.filter(({ parent }) => parent?.is === "class") ?? [];
  const declarations = evaluator.symbols.likeliest(namesakes, at.unit).filter((it) => evaluator.host.hasEffect(it));
  return evaluator.call({ name, declarations, bindings: NO_BINDINGS, args: types }, args, at);
}

function callNamed(call: Call, text: string, evaluator: Evaluator): Value | undefined {
  const { name, types, args, at, frame } = call;
  const variable = frame.variables.get(text);
  if (variable) return evaluator.invoke(variable.value, args, at);
  const meaning = evaluator.symbols.resolve(text, frame.scope);
  const [first] = meaning.declarations;
  if (first === undefined)
    return (
      constructStandard(meaning, args, at) ?? callStandard(name, types, args, at) ?? standardConstant(meaning.name)
    );
  if (first.is === "variable") return evaluator.invoke(evaluator.valueOfName(text, at.node, frame), args, at);
  if (first.is === "enum") return args[0];
  return classOf(meaning) ? evaluator.construct(meaning, args, at) : evaluator.call(meaning, args, at);
}

/** A function that was not followed may call a lambda that it is given, add to a list, or return that with more in it. */
function afterUnfollowed({ args, receiver, at, frame }: Call, evaluator: Evaluator): Value {
  for (const argument of args) if (argument.is === "lambda") evaluator.invoke(argument, undefined, at);
  const lists = args.filter((argument) => argument.is === "list");
  const portLists = lists.filter(({ items }) => items.some(({ is }) => is === "port"));
  const result =
    portLists.length > 0 ? joined([...portLists, unknown(at)], at) : unknownFrom(receiver ? [receiver] : [], at);
  for (const { items } of lists)
    if (items.length === 0 || items.some(({ is }) => is !== "text")) items.push(unknown(at));
  const changed = frame.variables.get(field(field(at.node, "function"), "argument")?.text ?? "");
  if (changed?.value.is === "text" && at.node.parent?.type === "expression_statement") changed.value = unknown(at);
  return result;
}

export function evaluateCall(node: Node, frame: Frame, evaluator: Evaluator): Value {
  const at = frame.at(node);
  const callee = field(node, "function") as Node;
  const method = callee.type === "field_expression" ? field(callee, "field") : undefined;
  const owner = method && field(callee, "argument");
  const receiver = owner && owner.type !== "this" ? evaluator.evaluate(owner, frame) : undefined;
  const args = evaluator.evaluateAll(field(node, "arguments"), frame);
  if (method === undefined && !/identifier|template_function|_type$/.test(callee.type)) {
    return evaluator.invoke(evaluator.evaluate(callee, frame), args, at) ?? unknown(at);
  }
  const { text } = method ?? callee;
  const { name, args: written = [] } = lastSegment(text);
  const call = { name, types: evaluator.symbols.resolveAll(written, frame.scope), args, receiver, at, frame };
  const follow = () => (receiver ? callMethod(call, receiver, evaluator) : callNamed(call, text, evaluator));
  const result = evaluator.host.answer(call, follow);
  return result ?? afterUnfollowed(call, evaluator);
}
