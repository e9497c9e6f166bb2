import type { Value } from "../evaluate/values.ts";
import type { Declaration } from "../symbols/declarations.ts";
import { childOfType, type Declarator, field, readDeclarator } from "../symbols/declarators.ts";
import { lastSegment } from "../symbols/names.ts";
import { type Meaning, type Scope, type Symbols, scopeOf } from "../symbols/symbols.ts";
import type { Node } from "../text/units.ts";

/** Whether some code returns RUNNING, or another status that is sought. It is "never" only if every value that it returns was traced. */
export type Running = "never" | "unknown" | "sometimes";

function worst(answers: readonly Running[]): Running {
  if (answers.includes("sometimes")) return "sometimes";
  return answers.length === 0 || answers.includes("unknown") ? "unknown" : "never";
}

function localNamed(name: string, body: Node): Declarator | undefined {
  const declarators = body.descendantsOfType("declaration").flatMap((it) => it.childrenForFieldName("declarator"));
  return declarators.map(readDeclarator).find((it) => it.name === name);
}

/** Whether a variable is returned right after `if (!isStatusCompleted(variable)) throw …`. */
function isChecked({ text, parent }: Node): boolean {
  const guard = parent?.type === "return_statement" ? parent.previousNamedSibling : undefined;
  const start = guard?.text.replace(/\s|BT::/g, "") ?? "";
  return ["{throw", "throw"].some((end) => start.startsWith(`if(!isStatusCompleted(${text}))${end}`));
}

/** Whether code that has a variable as a direct part leaves it as it is. A function that is handed it may not. */
function onlyReads(user: Node): boolean {
  if (user.type === "argument_list")
    return /toStr|setStatus|isStatus|_cast<|^[A-Z_]+$/.test(field(user.parent ?? undefined, "function")?.text ?? "");
  if (user.type === "binary_expression") return field(user, "operator")?.text !== ">>";
  return /^(return_statement|condition_clause|(conditional|parenthesized|cast)_expression|(parameter_)?declaration)$/.test(
    user.type,
  );
}

/** Whether code outside a class may write to a variable. */
function isOpenToAll({ node, parent }: Declaration): boolean {
  if (/^[^=({]*\b(const|constexpr)\b/.test(node.text)) return false;
  const access = node.parent?.namedChildren.findLast(
    (it) => it.type === "access_specifier" && it.startIndex < node.startIndex,
  );
  return access ? access.text === "public" : parent?.node.type !== "class_specifier";
}

/** Traces the statuses that the code of a node returns. */
export class StatusTracer {
  private readonly symbols: Symbols;
  /** The node's class, whose overrides count wherever a method is called. */
  private readonly type: Meaning | undefined;
  private readonly sought: string;
  private readonly seen = new Set<number>();

  constructor(symbols: Symbols, type?: Meaning, sought: "RUNNING" | "SUCCESS" = "RUNNING") {
    this.sought = sought;
    this.symbols = symbols;
    this.type = type;
  }

  ofCallback(callback: Value | undefined): Running {
    if (callback?.is === "lambda") return this.ofBody(field(callback.node, "body"), callback.frame.scope);
    return callback?.is === "name" ? this.ofFunction(callback.meaning) : "unknown";
  }

  /** What the `tick` of the node's class returns. */
  ofTick(): Running {
    const type = this.type as Meaning;
    if (this.symbols.mayHide(type, "tick")) return "unknown";
    const tick = this.symbols.member(type, "tick", type.declarations[0].unit);
    if (tick) return this.ofFunction(tick);
    // A SimpleConditionNode calls what the constructor of its subclass gave it.
    const callbacks = this.methods().flatMap((scope) => {
      const initializers = childOfType(scope.within.node, "field_initializer_list")?.namedChildren ?? [];
      const base = initializers.find(({ firstNamedChild }) => firstNamedChild?.text.endsWith("SimpleConditionNode"));
      return base ? this.ofWrittenCallback(base.lastNamedChild?.namedChildren[1], scope) : [];
    });
    return worst(callbacks);
  }

  /** What the `onStart` of the node's class returns. */
  ofStart(): Running {
    const type = this.type as Meaning;
    if (this.symbols.mayHide(type, "onStart")) return "unknown";
    return this.ofFunction(this.symbols.member(type, "onStart", type.declarations[0].unit));
  }

  private ofWrittenCallback(node: Node | undefined, scope: Scope): Running {
    if (node?.type === "lambda_expression") return this.ofBody(field(node, "body"), scope);
    const name = /^(?:std::bind\s*\()?\s*&?\s*([\w:]+)\s*(?:[,)]|$)/.exec(node?.text ?? "")?.[1];
    return name ? this.ofFunction(this.symbols.resolve(name, scope)) : "unknown";
  }

  /** The scope of each method of the node's class and its bases. */
  private methods(): Scope[] {
    return (this.type ? this.symbols.lineage(this.type) : []).flatMap(({ declarations: [owner], bindings }) => {
      const members = [...(owner?.members.values() ?? [])].flat();
      return members.filter(({ is, body }) => is === "function" && body).map((it) => scopeOf(it, bindings));
    });
  }

  private ofFunction(meaning: Meaning | undefined): Running {
    const defined = meaning ? this.symbols.definitions(meaning) : [];
    return worst(defined.map((it) => this.ofBody(it.body, scopeOf(it, (meaning as Meaning).bindings))));
  }

  /** What is met a second time adds nothing. */
  private once(node: Node, trace: () => Running): Running {
    if (this.seen.has(node.id)) return "never";
    this.seen.add(node.id);
    return trace();
  }

  private ofBody(body: Node | undefined, scope: Scope): Running {
    // The macro of a library may hide a `return`.
    if (body === undefined || body.hasError || /RETURN|WAIT/.test(body.text.match(/\b[A-Z_]+(?=\s*\()/g)?.join() ?? ""))
      return RegExp(`\\b${this.sought}\\b`).test(body?.text ?? "") ? "sometimes" : "unknown";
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
        return this.ofCall(field(node, "function") as Node, body, scope);
      case "identifier":
      case "qualified_identifier": {
        const { name } = lastSegment(node.text);
        if (this.sought === "RUNNING" && isChecked(node)) return "never";
        if (localNamed(node.text, body)) return this.ofUses(name, body, scope);
        if (name === this.sought) return "sometimes";
        return /^(RUNNING|SUCCESS|FAILURE|SKIPPED|IDLE)$/.test(name) ? "never" : this.ofMember(name, body, scope);
      }
      default:
        return "unknown";
    }
  }

  private ofCall(callee: Node, body: Node, scope: Scope): Running {
    const local = localNamed(callee.text, body);
    if (local)
      return local.value?.type === "lambda_expression" ? this.ofWrittenCallback(local.value, scope) : "unknown";
    const isMethod = callee.type === "field_expression";
    const name = (isMethod ? field(callee, "field") : callee)?.text ?? "";
    if (isMethod && field(callee, "argument")?.type !== "this") {
      // The object's class is not known, so every method of that name must agree.
      const namesakes =
        this.symbols.declared.byName.get(name)?.filter(({ types }) => /\bNodeStatus$/.test(types[0])) ?? [];
      const defined = namesakes.filter(({ body }) => body).map((it) => this.ofFunction(this.symbols.meaningOf(it)));
      return name !== "tick" && worst(defined) === "never" ? "never" : "unknown";
    }
    const written = this.symbols.resolve(name, scope);
    const override = this.type && this.symbols.member(this.type, name, scope.unit);
    // The method may or may not be virtual, so both count if both have code.
    const targets = [written, override].filter((it) => it?.declarations.some((declaration) => declaration.body));
    return worst(targets.map((it) => this.ofFunction(it)));
  }

  /** All that the methods of the node's class ever put into a member. */
  private ofMember(name: string, body: Node, scope: Scope): Running {
    const [member] = this.symbols.resolve(name, scope).declarations;
    const isParameter = new RegExp(`\\b${name}\\b`).test(field(body.parent ?? undefined, "declarator")?.text ?? "");
    if (isParameter || member?.is !== "variable" || this.type === undefined || isOpenToAll(member)) return "unknown";
    const users = this.methods();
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
        return onlyReads(user) ? "never" : "unknown";
      }),
    );
    return worst(["never", ...answers]);
  }
}
