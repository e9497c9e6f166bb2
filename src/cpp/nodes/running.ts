import type { Value } from "../evaluate/values.ts";
import type { Declaration } from "../symbols/declarations.ts";
import { field, readDeclarator } from "../symbols/declarators.ts";
import { lastSegment } from "../symbols/names.ts";
import { type Meaning, type Scope, type Symbols, scopeOf } from "../symbols/symbols.ts";
import type { Node } from "../text/units.ts";

/** Whether some code returns RUNNING. It is "never" only if every value that it returns was traced. */
export type Running = "never" | "unknown" | "sometimes";

function worst(answers: readonly Running[]): Running {
  if (answers.includes("sometimes")) return "sometimes";
  return answers.length === 0 || answers.includes("unknown") ? "unknown" : "never";
}

/** Traces the statuses that the code of a condition returns. */
export class StatusTracer {
  private readonly symbols: Symbols;
  /** The node's class, whose overrides count wherever a method is called. */
  private readonly type: Meaning | undefined;
  private readonly seen = new Set<number>();

  constructor(symbols: Symbols, type?: Meaning) {
    this.symbols = symbols;
    this.type = type;
  }

  ofCallback(callback: Value | undefined): Running {
    if (callback?.is === "lambda") return this.ofBody(field(callback.node, "body"), callback.frame.scope);
    return callback?.is === "name" ? this.ofFunction(callback.meaning) : "unknown";
  }

  ofFunction(meaning: Meaning | undefined): Running {
    const defined = meaning?.declarations.filter(({ is, body }) => is === "function" && body) ?? [];
    return worst(defined.map((it) => this.ofBody(it.body, scopeOf(it, (meaning as Meaning).bindings))));
  }

  /** What is met a second time adds nothing. */
  private once(node: Node, trace: () => Running): Running {
    if (this.seen.has(node.id)) return "never";
    this.seen.add(node.id);
    return trace();
  }

  private ofBody(body: Node | undefined, scope: Scope): Running {
    if (body === undefined || body.hasError) return /\bRUNNING\b/.test(body?.text ?? "") ? "sometimes" : "unknown";
    const lambdas = body.descendantsOfType("lambda_expression");
    const results = body
      .descendantsOfType("return_statement")
      .filter(({ startIndex }) => !lambdas.some((it) => it.startIndex <= startIndex && startIndex < it.endIndex));
    return this.once(body, () => worst(results.map((result) => this.of(result.namedChildren[0], body, scope))));
  }

  private of(node: Node | undefined, body: Node, scope: Scope): Running {
    switch (node?.type) {
      case "parenthesized_expression":
      case "initializer_list":
      case "argument_list":
        return worst(node.namedChildren.map((child) => this.of(child, body, scope)));
      case "conditional_expression":
        return worst(["consequence", "alternative"].map((name) => this.of(field(node, name), body, scope)));
      case "call_expression":
        return this.ofCall(field(node, "function") as Node, scope);
      case "identifier":
      case "qualified_identifier": {
        const { name } = lastSegment(node.text);
        if (name === "RUNNING") return "sometimes";
        return /^(SUCCESS|FAILURE|SKIPPED|IDLE)$/.test(name) ? "never" : this.ofVariable(name, body, scope);
      }
      default:
        return "unknown";
    }
  }

  private ofCall(callee: Node, scope: Scope): Running {
    const isMethod = callee.type === "field_expression";
    const name = (isMethod ? field(callee, "field") : callee)?.text ?? "";
    if (isMethod && field(callee, "argument")?.type !== "this") {
      // The object's class is not known, so every method of that name must agree.
      const namesakes =
        this.symbols.declared.byName.get(name)?.filter(({ types }) => /\bNodeStatus$/.test(types[0])) ?? [];
      const defined = namesakes.filter(({ body }) => body).map((it) => this.ofFunction(this.symbols.meaningOf(it)));
      return name !== "tick" && worst(defined) === "never" ? "never" : "unknown";
    }
    const override = this.type && this.symbols.member(this.type, name, scope.unit);
    return this.ofFunction(override ?? this.symbols.resolve(name, scope));
  }

  /** All that is ever put into a local variable, or into a member by the methods of the node's class. */
  private ofVariable(name: string, body: Node, scope: Scope): Running {
    const isLocal = body
      .descendantsOfType("declaration")
      .some((it) => it.childrenForFieldName("declarator").some((part) => readDeclarator(part).name === name));
    if (isLocal) return this.ofUses(name, body, scope);
    const [member] = this.symbols.resolve(name, scope).declarations;
    if (member?.is !== "variable" || member.parent?.is !== "class" || this.type === undefined) return "unknown";
    const users = this.symbols.lineage(this.type).flatMap(({ declarations: [owner], bindings }) => {
      const members: Declaration[] = [...(owner?.members.values() ?? [])].flat();
      return members.filter((it) => it.is === "function" && it.body).map((it) => scopeOf(it, bindings));
    });
    const first = member.body ? [this.of(member.body, member.node, scope)] : [];
    return worst([...first, ...users.map((user) => this.ofUses(name, user.within.node, user))]);
  }

  private ofUses(name: string, code: Node, scope: Scope): Running {
    const uses = code.descendantsOfType(["identifier", "field_identifier"]).filter(({ text }) => text === name);
    const answers = uses.map((use) =>
      this.once(use, () => {
        const user = (use.parent?.type === "field_expression" ? use.parent.parent : use.parent) as Node;
        if (/^(assignment_expression|init_declarator|field_initializer)$/.test(user.type)) {
          const isWritten = (user.firstNamedChild as Node).endIndex === use.endIndex;
          if (isWritten) return this.of(user.lastNamedChild ?? undefined, code, scope);
          return readDeclarator(user).isReference ? "unknown" : "never";
        }
        // A function that is handed the variable may write to it.
        const callee =
          user.type === "argument_list" ? (field(user.parent ?? undefined, "function")?.text ?? "") : undefined;
        return user.type === "pointer_expression" || (callee !== undefined && !/toStr|setStatus|^[A-Z_]+$/.test(callee))
          ? "unknown"
          : "never";
      }),
    );
    return worst(["never", ...answers]);
  }
}
