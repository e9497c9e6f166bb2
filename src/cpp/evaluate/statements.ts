import { childOfType, type Declarator, field, readDeclarator } from "../symbols/declarators.ts";
import { lastSegment } from "../symbols/names.ts";
import type { Node } from "../text/units.ts";
import { partsOf } from "./containers.ts";
import type { Evaluator } from "./evaluator.ts";
import type { Frame } from "./frame.ts";
import { truthOf, unknown, type Value } from "./values.ts";

const MOST_TURNS = 256;

function declare({ name, parts }: Declarator, value: Value, node: Node, frame: Frame): void {
  if (parts === undefined) frame.declare(name, value);
  for (const [index, part] of parts?.entries() ?? [])
    frame.declare(part, partsOf(value)[index] ?? unknown(frame.at(node)));
}

function runDeclaration(node: Node, frame: Frame, evaluator: Evaluator): void {
  const type = field(node, "type")?.text ?? "";
  for (const child of node.childrenForFieldName("declarator")) {
    const declarator = readDeclarator(child);
    const first = declarator.value ?? declarator.parameters ?? field(node, "value") ?? field(node, "default_value");
    const value =
      declarator.isReference && first
        ? evaluator.evaluate(first, frame)
        : evaluator.initialize(type, first, node, frame);
    declare(declarator, value, node, frame);
  }
}

function runIf(node: Node, frame: Frame, evaluator: Evaluator): void {
  const truth = truthOf(evaluator.evaluate(field(node, "condition") ?? node.children[0], frame));
  const branches = [field(node, "consequence"), field(node, "alternative")];
  if (truth !== undefined) evaluator.run(branches[truth ? 0 : 1], frame);
  else for (const branch of branches) frame.perhaps(() => evaluator.run(branch, frame));
}

/** Runs a loop's body once, and says whether the loop goes on. */
function turn(loop: Node, frame: Frame, evaluator: Evaluator): boolean {
  evaluator.run(field(loop, "body"), frame);
  const { leaving } = frame;
  if (leaving !== "return") frame.leaving = undefined;
  return leaving === undefined || leaving === "continue";
}

function runRangeLoop(node: Node, frame: Frame, evaluator: Evaluator): void {
  const range = evaluator.evaluate(field(node, "right") ?? node.children[0], frame);
  const declarator = readDeclarator(field(node, "declarator"));
  const step = (item: Value) => {
    declare(declarator, item, node, frame);
    return turn(node, frame, evaluator);
  };
  if (range.is === "list") range.items.every(step);
  else frame.perhaps(() => step(range.is === "unknown" ? range : unknown(frame.at(node))));
}

function runLoop(node: Node, frame: Frame, evaluator: Evaluator): void {
  const [condition, update] = [field(node, "condition"), field(node, "update")];
  evaluator.run(field(node, "initializer"), frame);
  for (let turns = 0; turns < MOST_TURNS; turns++) {
    // The `do { … } while (0)` of a macro runs once.
    const isFirstOfDo = turns === 0 && node.type === "do_statement";
    const truth = isFirstOfDo || (condition && truthOf(evaluator.evaluate(condition, frame)));
    if (truth === undefined || (turns > 0 && update === undefined && truth)) break;
    if (!truth || !turn(node, frame, evaluator)) return;
    evaluator.run(update, frame);
  }
  // The first turn makes unknown whatever the loop changes, and the second shows what follows from that.
  for (let turns = 0; turns < 2; turns++) {
    frame.perhaps(() => {
      evaluator.run(update, frame);
      turn(node, frame, evaluator);
    });
  }
}

/** Runs a statement. Where the way is not known, it takes every way. */
export function runStatement(node: Node, frame: Frame, evaluator: Evaluator): void {
  const runChildren = (parent: Node) => {
    for (const child of parent.namedChildren) if (frame.leaving === undefined) evaluator.run(child, frame);
  };
  switch (node.type) {
    case "compound_statement":
      frame.inBlock(() => runChildren(node));
      break;
    case "declaration":
    case "field_declaration":
      runDeclaration(node, frame, evaluator);
      break;
    case "alias_declaration":
    case "namespace_alias_definition":
    case "using_declaration": {
      const target = node.lastNamedChild?.text ?? "";
      const meaning = evaluator.symbols.resolve(target, frame.scope);
      if (node.child(1)?.type === "namespace") evaluator.symbols.use(meaning, frame.scope.unit);
      else frame.alias(field(node, "name")?.text ?? lastSegment(target).name, meaning);
      break;
    }
    case "type_definition":
      frame.alias(
        node.lastNamedChild?.text ?? "",
        evaluator.symbols.resolve(field(node, "type")?.text ?? "", frame.scope),
      );
      break;
    case "return_statement":
      for (const result of node.namedChildren) frame.results.push(evaluator.evaluate(result, frame));
      frame.leaving = "return";
      break;
    case "break_statement":
    case "continue_statement":
      frame.leaving = node.type === "break_statement" ? "break" : "continue";
      break;
    case "if_statement":
      runIf(node, frame, evaluator);
      break;
    case "for_range_loop":
      frame.inBlock(() => runRangeLoop(node, frame, evaluator));
      break;
    case "for_statement":
    case "while_statement":
    case "do_statement":
      frame.inBlock(() => runLoop(node, frame, evaluator));
      break;
    case "case_statement":
    case "catch_clause":
      frame.perhaps(() => runChildren(node));
      break;
    case "switch_statement":
      evaluator.run(childOfType(node, "compound_statement"), frame);
      break;
    default:
      if (/_statement$|^else_clause$|^ERROR$/.test(node.type)) runChildren(node);
      else evaluator.evaluate(node, frame);
  }
}
