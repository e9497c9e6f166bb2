import { field } from "../symbols/declarators.ts";
import type { Node } from "../text/units.ts";
import { evaluateCall } from "./calls.ts";
import { itemAt, partsOf, setItem } from "./containers.ts";
import type { Evaluator } from "./evaluator.ts";
import type { Frame } from "./frame.ts";
import { literal } from "./literals.ts";
import { binary, unary } from "./operators.ts";
import { copy, list, number, oneOf, text, truthOf, unknown, type Value } from "./values.ts";

function assign(target: Node, value: Value, frame: Frame, evaluator: Evaluator): void {
  const variable = frame.variables.get(target.text);
  if (variable) {
    const isSure = variable.doubt === frame.doubt;
    variable.value = isSure ? copy(value) : oneOf([variable.value, value], frame.at(target));
    return;
  }
  const [owner, part] = target.namedChildren;
  if (part === undefined) return;
  const holder = evaluator.evaluate(owner, frame);
  if (holder.is === "object" && target.type === "field_expression") holder.fields.set(part.text, copy(value));
  else if (holder.is === "list") setItem(holder, evaluator.evaluate(part, frame), value);
}

function fieldOf(owner: Value, name: string): Value | undefined {
  if (owner.is === "object") return owner.fields.get(name);
  return owner.is === "unknown" ? owner : partsOf(owner)[["first", "second"].indexOf(name)];
}

/** The value of an expression, or nothing if that is unknown. */
export function expressionValue(node: Node, frame: Frame, evaluator: Evaluator): Value | undefined {
  const at = frame.at(node);
  const of = (child: Node | null | undefined) => (child ? evaluator.evaluate(child, frame) : unknown(at));
  const part = (name: string) => of(field(node, name));
  const operator = () => field(node, "operator")?.text ?? "";
  switch (node.type) {
    case "string_literal":
    case "raw_string_literal":
    case "char_literal":
    case "number_literal":
    case "true":
    case "false":
      return literal(node.text);
    case "concatenated_string":
      return node.namedChildren.map(of).reduce((a, b) => binary("+", a, b, at), text(""));
    case "user_defined_literal":
      return node.firstNamedChild?.type === "number_literal" ? undefined : of(node.firstNamedChild);
    case "identifier":
    case "qualified_identifier":
    case "template_function":
      return evaluator.valueOfName(node.text, node, frame);
    case "initializer_list":
      return list(evaluator.evaluateAll(node, frame));
    case "compound_literal_expression":
      return evaluator.initialize(field(node, "type")?.text ?? "", field(node, "value"), node, frame);
    case "new_expression":
      return evaluator.initialize(field(node, "type")?.text ?? "", field(node, "arguments"), node, frame);
    case "call_expression":
      return evaluateCall(node, frame, evaluator);
    case "lambda_expression":
      return evaluator.close(node, frame);
    case "field_expression": {
      const name = field(node, "field")?.text ?? "";
      return field(node, "argument")?.type === "this"
        ? evaluator.valueOfName(name, node, frame)
        : fieldOf(part("argument"), name);
    }
    case "subscript_expression": {
      const [holder, key] = node.namedChildren.map(of);
      return holder.is === "list" && key ? itemAt(holder, key) : undefined;
    }
    case "binary_expression":
      return binary(operator(), part("left"), part("right"), at);
    case "unary_expression":
      return unary(operator(), part("argument"), at);
    case "conditional_expression": {
      const truth = truthOf(part("condition"));
      if (truth !== undefined) return part(truth ? "consequence" : "alternative");
      return frame.perhaps(() => oneOf([part("consequence"), part("alternative")], at));
    }
    case "assignment_expression":
    case "update_expression": {
      const target = node.firstNamedChild as Node;
      const given = node.type === "update_expression" ? number(1) : part("right");
      const value = operator() === "=" ? given : binary(operator().slice(0, -1), of(target), given, at);
      assign(target, value, frame, evaluator);
      return value;
    }
    case "sizeof_expression": {
      const pack = /^sizeof\s*\.\.\.\s*\(\s*(\w+)/.exec(node.text)?.[1];
      const items = pack === undefined ? undefined : (frame.valuesOfPack(pack) ?? frame.typesOfPack(pack));
      return items && number(items.length);
    }
    case "fold_expression":
      evaluator.forEachInPack(node, frame, () => node.namedChildren.forEach(of));
      return undefined;
    case "cast_expression":
    case "initializer_pair":
      return part("value");
    case "parenthesized_expression":
    case "pointer_expression":
    case "comma_expression":
    case "condition_clause":
    case "subscript_argument_list":
      return node.namedChildren.map(of).at(-1);
    default:
      if (/^(declaration|init_statement)$/.test(node.type)) evaluator.run(node, frame);
      else node.namedChildren.forEach(of);
      return undefined;
  }
}
