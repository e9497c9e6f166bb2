import { addTo } from "../../model/collections.ts";
import { codeOf, type Node, type Unit } from "../text/units.ts";
import { childOfType, field, readDeclarator } from "./declarators.ts";
import { type Segment, segmentsOf } from "./names.ts";

export interface TemplateParameter {
  readonly name: string;
  readonly fallback?: string;
  readonly isPack: boolean;
}

/** Something with a name. A namespace has one for all files. */
export interface Declaration {
  readonly is: "namespace" | "class" | "enum" | "enumerator" | "alias" | "variable" | "function";
  readonly name: string;
  readonly unit: Unit;
  readonly node: Node;
  parent?: Declaration;
  readonly members: Map<string, Declaration[]>;
  readonly template: readonly TemplateParameter[];
  /** The bases of a class; what an alias stands for; the type of a variable or of a function's result. */
  readonly types: readonly string[];
  /** The `A::B<T>` of a definition that stands outside its class. */
  readonly qualifier?: readonly Segment[];
  /** The arguments of a specialization. */
  readonly specializes?: readonly string[];
  /** A function's body, or the first value of a variable. */
  readonly body?: Node;
  readonly parameters?: Node;
}

/** Code that may have an effect: a function, the first value of a variable, or a statement outside any function. */
export interface Code {
  readonly unit: Unit;
  readonly node: Node;
  readonly within: Declaration;
}

const MOST_NESTED = 100;
const CHANGE =
  /\b\w+(?=\s*(\[[^\]]+\]\s*)?([-+*]?=(?!=)|\+\+|--|\.(push|insert|emplace|merge|append)))|(?<=\+\+|--)\w+/g;

function templateParameters(list: Node | undefined): TemplateParameter[] {
  return (list?.namedChildren ?? []).map(({ text }) => {
    const [, head, fallback] = /^([^=]*)(?:=([\s\S]*))?/.exec(text) as string[];
    return { name: /\w*$/.exec(head.trim())?.[0] ?? "", fallback: fallback?.trim(), isPack: head.includes("...") };
  });
}

/** All that some files declare. Nothing is resolved yet. */
export class Declarations {
  readonly global: Declaration;
  readonly byName = new Map<string, Declaration[]>();
  /** Definitions that have yet to be put into their class or namespace. */
  readonly qualified: Declaration[] = [];
  readonly code: Code[] = [];
  /** What follows each `using namespace` of a file. */
  readonly usings = new Map<Unit, { name: string; within: Declaration }[]>();
  private unit: Unit;
  private depth = 0;
  /** The names that some function writes to. */
  private changed: Set<string> | undefined;

  constructor(units: readonly Unit[]) {
    this.unit = units[0];
    const node = units.find(({ root }) => root)?.root as Node;
    this.global = { is: "namespace", name: "", unit: this.unit, node, members: new Map(), template: [], types: [] };
    for (this.unit of units) this.readAll(this.unit.root, this.global);
  }

  /** Whether a variable may hold something else than its first value. */
  mayChange({ name, node, parent, qualifier }: Declaration): boolean {
    const head = /^[^=({]*/.exec(node.text)?.[0] ?? "";
    if (/\b(const|constexpr)\b/.test(head)) return false;
    if (parent?.is === "class" && !qualifier?.length && !/\bstatic\b/.test(head)) return true;
    this.changed ??= new Set(
      this.code.flatMap((it) =>
        it.within.is === "function" ? Array.from(codeOf(it).matchAll(CHANGE), ([word]) => word) : [],
      ),
    );
    return this.changed.has(name);
  }

  private add(is: Declaration["is"], text: string, node: Node, parent: Declaration, more: Partial<Declaration> = {}) {
    const qualifier = segmentsOf(text);
    const { name, args: specializes } = qualifier.pop() as Segment;
    const common = { unit: this.unit, members: new Map(), template: [], types: [] };
    const declaration: Declaration = { is, name, node, parent, qualifier, specializes, ...common, ...more };
    if (qualifier.length > 0) this.qualified.push(declaration);
    else addTo(parent.members, name, declaration);
    addTo(this.byName, name, declaration);
    return declaration;
  }

  private readAll(list: Node | undefined, parent: Declaration): void {
    if (++this.depth < MOST_NESTED) for (const child of list?.namedChildren ?? []) this.read(child, parent, []);
    this.depth--;
  }

  private read(node: Node, parent: Declaration, template: TemplateParameter[]): void {
    const name = () => field(node, "name")?.text ?? "";
    switch (node.type) {
      case "namespace_definition": {
        const names = node.firstChild?.type === "inline" ? [] : (name().match(/\w+/g) ?? []);
        const enter = (outer: Declaration, part: string) =>
          outer.members.get(part)?.find(({ is }) => is === "namespace") ?? this.add("namespace", part, node, outer);
        this.readAll(field(node, "body"), names.reduce(enter, parent));
        break;
      }
      case "template_declaration":
        for (const child of node.namedChildren.slice(1)) {
          this.read(child, parent, templateParameters(field(node, "parameters")));
        }
        break;
      case "class_specifier":
      case "struct_specifier":
        this.readClass(node, parent, template);
        break;
      case "enum_specifier":
        this.readEnum(node, parent, name());
        break;
      case "alias_declaration":
        this.add("alias", name(), node, parent, { template, types: [field(node, "type")?.text ?? ""] });
        break;
      case "namespace_alias_definition":
        this.add("alias", name(), node, parent, { types: [node.lastNamedChild?.text ?? ""] });
        break;
      case "using_declaration":
        this.readUsing(node, parent);
        break;
      case "type_definition":
      case "function_definition":
      case "field_declaration":
      case "declaration":
        this.readDeclaration(node, parent, template);
        break;
      case "expression_statement":
        this.code.push({ unit: this.unit, node, within: parent });
        break;
      case "linkage_specification":
      case "declaration_list":
      case "compound_statement":
      case "ERROR":
        this.readAll(node, parent);
    }
  }

  private readUsing(node: Node, parent: Declaration): void {
    const target = node.lastNamedChild?.text ?? "";
    const [owner, last] = [undefined, ...segmentsOf(target)].slice(-2);
    if (node.child(1)?.type === "namespace") addTo(this.usings, this.unit, { name: target, within: parent });
    else if (last && last.name !== owner?.name) this.add("alias", last.name, node, parent, { types: [target] });
  }

  private readClass(node: Node, parent: Declaration, template: TemplateParameter[]): void {
    const body = field(node, "body");
    if (body === undefined) return;
    const bases = childOfType(node, "base_class_clause")?.namedChildren ?? [];
    const types = bases.filter(({ type }) => /identifier|template/.test(type)).map(({ text }) => text);
    this.readAll(body, this.add("class", field(node, "name")?.text ?? "", node, parent, { template, types }));
  }

  private readEnum(node: Node, parent: Declaration, name: string): void {
    const body = field(node, "body");
    if (body === undefined) return;
    const owner = this.add("enum", name, node, parent);
    const isScoped = /^(class|struct)$/.test(node.child(1)?.type ?? "");
    for (const item of body.namedChildren) {
      const added = this.add("enumerator", field(item, "name")?.text ?? "", item, owner, {
        body: field(item, "value"),
      });
      if (!isScoped) addTo(parent.members, added.name, added);
    }
  }

  private readDeclaration(node: Node, parent: Declaration, template: TemplateParameter[]): void {
    const type = field(node, "type");
    const types = [type?.text ?? ""];
    const definesType = field(type, "body") !== undefined;
    if (type && definesType && (node.type !== "type_definition" || field(type, "name"))) {
      this.read(type, parent, []);
      types[0] = field(type, "name")?.text ?? "";
    }
    for (const declarator of node.childrenForFieldName("declarator")) {
      const { name, parameters, value } = readDeclarator(declarator);
      if (node.type === "type_definition") {
        if (type?.type === "enum_specifier" && definesType && !field(type, "name")) this.readEnum(type, parent, name);
        else if (!definesType || (field(type, "name") && name !== types[0]))
          this.add("alias", name, node, parent, { types });
        continue;
      }
      // `const std::string a(B);` looks like a function to a parser that does not know B.
      const isConstant = node.type === "declaration" && /^[^(]*\bconst[^(&*]*\(\s*[\w:]+\s*\);$/.test(node.text);
      const isFunction = parameters !== undefined && !isConstant;
      const body = isFunction ? field(node, "body") : (value ?? field(node, "default_value") ?? parameters);
      const added = this.add(isFunction ? "function" : "variable", name, node, parent, {
        template,
        types,
        body,
        parameters,
      });
      if (body && (isFunction || parent.is === "namespace" || /^[^=({]*\b(static|inline)\b/.test(node.text)))
        this.code.push({ unit: this.unit, node, within: added });
      if (body && isFunction && /\b(enum|class|struct)\b/.test(body.text)) {
        for (const local of body.descendantsOfType(["enum_specifier", "class_specifier", "struct_specifier"])) {
          if (local.parent?.type === "compound_statement") this.read(local, added, []);
        }
      }
    }
  }
}
