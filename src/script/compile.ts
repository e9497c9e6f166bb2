import type { KeyResolver } from "../blackboard/scope.ts";
import type { Store } from "../blackboard/store.ts";
import type { Expression, ScriptAst } from "./ast.ts";
import { ARITHMETIC, arithmetic, COMPARISONS, compare, keepKind, toBoolean } from "./operators.ts";

/** A compiled script. It holds no state, so every tree of a blueprint shares it. */
export type Script<T = unknown> = (store: Store) => T;

function unset(key: string): never {
  throw new Error(
    `The entry "${key}" is not set. Create it first, as in ${key} := 0; if you meant text, put it in quotes.`,
  );
}

function compile(node: Expression, keys: KeyResolver): Script {
  const { enums } = keys;
  switch (node.kind) {
    case "literal":
      return () => node.value;
    case "name": {
      const constant = enums.get(node.name);
      if (constant !== undefined) return () => constant;
      const slot = keys.slot(node.name);
      return (store) => {
        const value = store.read(slot);
        return value === undefined ? unset(node.name) : value;
      };
    }
    case "unary": {
      const operand = compile(node.operand, keys);
      if (node.operator === "!") return (store) => !toBoolean(operand(store), enums);
      const code = node.operator === "-" ? 2 : 6;
      return (store) => arithmetic(code, operand(store), -1);
    }
    case "conditional": {
      const [test, ifTrue, ifFalse] = [node.test, node.ifTrue, node.ifFalse].map((part) => compile(part, keys));
      return (store) => (toBoolean(test(store), enums) ? ifTrue(store) : ifFalse(store));
    }
    case "assignment": {
      const { key, operator } = node;
      const slot = keys.slot(key);
      const source = compile(node.value, keys);
      const code = ARITHMETIC.indexOf(operator[0]);
      return (store) => {
        const given = source(store);
        const held = store.read(slot);
        if (held === undefined && operator !== ":=") unset(key);
        const value = keepKind(key, held, code < 0 ? given : arithmetic(code, held, given), enums);
        store.write(slot, value);
        return value;
      };
    }
  }
  const operands = node.operands.map((operand) => compile(operand, keys));
  if (node.kind === "logic") {
    const decisive = node.operators[0] === "||";
    return (store) => operands.some((operand) => toBoolean(operand(store), enums) === decisive) === decisive;
  }
  const [first, ...rest] = operands;
  if (node.kind === "arithmetic") {
    const codes = node.operators.map((operator) => ARITHMETIC.indexOf(operator));
    return (store) => rest.reduce((left, right, i) => arithmetic(codes[i], left, right(store)), first(store));
  }
  return (store) => {
    let right = first(store);
    return rest.every((operand, i) => {
      const left = right;
      right = operand(store);
      return compare(COMPARISONS[node.operators[i]], left, right, enums);
    });
  };
}

/** A function that runs the statements and returns the value of the last. */
export function compileScript(ast: ScriptAst, keys: KeyResolver): Script {
  const statements = ast.map((statement) => compile(statement, keys));
  return (store) => {
    let value: unknown;
    for (const statement of statements) value = statement(store);
    return value;
  };
}

/** Like {@link compileScript}, with the value as a boolean. */
export function compileTest(ast: ScriptAst, keys: KeyResolver): Script<boolean> {
  const script = compileScript(ast, keys);
  return (store) => toBoolean(script(store), keys.enums);
}
