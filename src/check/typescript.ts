import { referencedKey } from "../blackboard/scope.ts";
import type { Definition } from "../define/definition.ts";
import { addTo } from "../model/collections.ts";
import type { Description, NodeModel, PortModel } from "../model/description.ts";
import { isPort } from "../model/ports.ts";
import { plainTypeName } from "../model/release-types.ts";
import { descend } from "../model/walk.ts";
import { builtinNodes } from "../nodes/index.ts";
import { itemTypeName, knownType } from "./cpp-types.ts";
import { mainEntries } from "./main-entries.ts";

/** For each category: the function that defines it, and the callbacks to fill in. */
const SHAPES = {
  Condition: { define: "condition", callbacks: ["tick"] },
  Action: { define: "statefulAction", callbacks: ["onStart", "onRunning"] },
  Control: { define: "control", callbacks: ["tick"] },
  Decorator: { define: "decorator", callbacks: ["tick"] },
};

const SYNC_ACTION = { define: "syncAction", callbacks: ["tick"] };

type DefinableModel = NodeModel & { readonly category: keyof typeof SHAPES };

/** A model has no field for this, so authors say it in the description. */
const SAYS_OPTIONAL = /\b(optional|if (not|empty|omitted|unset)|unless)\b/i;

const quote = (text: string) => JSON.stringify(text);

/** A value in source code. JSON has no word for infinity. */
const literal = (value: unknown): string =>
  typeof value === "number"
    ? `${value}`
    : Array.isArray(value)
      ? `[${value.map(literal).join(", ")}]`
      : JSON.stringify(value);

function property(name: string): string {
  // In an object literal, only a computed `__proto__` makes a property.
  if (name === "__proto__") return `[${quote(name)}]`;
  return /^[_\p{IDS}]\p{IDC}*$/u.test(name) ? name : quote(name);
}

/** Writes one module, and keeps its names apart. */
class ModuleWriter {
  private readonly imports = new Set<string>();
  /** Every name that is made starts with a capital, so only these globals could clash. */
  private readonly taken = new Set(["Infinity", "NaN", "Object"]);
  /** The constant for each C++ class. */
  private readonly classes = new Map<string, string>();
  private readonly description: Description;

  constructor(description: Description) {
    this.description = description;
  }

  write(models: readonly DefinableModel[], entries: ReadonlyMap<string, Set<string>>): string {
    const names = models.map(({ id }) => this.identifier(id));
    const placed = this.placedPorts();
    const definitions = models.map((model, index) => this.definition(model, names[index], placed.get(model.id) ?? []));
    const keys = entries.size > 0 ? [this.declaration(entries)] : [];
    const classes = [...this.classes].map(
      ([cpp, name]) => `export const ${name} = t.custom<unknown>(${quote(cpp)}, { parse: (text) => text });`,
    );
    return [
      `import { ${[...this.imports].sort().join(", ")} } from "tickwood";`,
      'function unwritten(what: string): never {\n  throw new globalThis.Error(what + " is not written yet.");\n}',
      ...(classes.length > 0
        ? [`// Give each of these its TypeScript type, and parse its literals.\n${classes.join("\n")}`]
        : []),
      ...definitions,
      ...keys,
      `export const nodes = [\n${names.map((name) => `  ${name},\n`).join("")}];\n`,
    ].join("\n\n");
  }

  /** An entry whose ports disagree, or that only scripts use, may hold anything. */
  private declaration(entries: ReadonlyMap<string, Set<string>>): string {
    const lines = Array.from(entries, ([key, names]) => {
      const types = new Set(Array.from(names, (name) => this.type(name)).filter((type) => type !== "t.any"));
      return `  ${property(key)}: ${types.size === 1 ? [...types][0] : this.type()},\n`;
    });
    return `export const keys = ${this.imported("declareKeys")}({\n${lines.join("")}});`;
  }

  private imported(name: string): string {
    this.imports.add(name);
    return name;
  }

  private identifier(text: string): string {
    const words = text.match(/\p{IDC}+/gu) ?? [];
    const joined = words.map((word) => word.replace(/^./u, (first) => first.toUpperCase())).join("");
    const base = /^\p{IDS}/u.test(joined) ? joined : `Node${joined}`;
    let name = base;
    for (let count = 2; this.taken.has(name); count++) name = `${base}${count}`;
    this.taken.add(name);
    return name;
  }

  /** For each type of node, the ports that each of its places in the trees sets. */
  private placedPorts(): Map<string, Set<string>[]> {
    const placed = new Map<string, Set<string>[]>();
    for (const { id, attributes } of [...this.description.trees.values()].flatMap(({ root }) => descend(root))) {
      const given = new Set(attributes.flatMap(({ name, value }) => (value === "" ? [] : name)));
      addTo(placed, id, given);
    }
    return placed;
  }

  private type(cpp = ""): string {
    this.imported("t");
    const known = knownType(cpp);
    if (known) return known.code;
    const item = itemTypeName(cpp);
    const plain = item ?? plainTypeName(cpp);
    const name = this.classes.get(plain) ?? this.identifier(`${plain.replace(/\w+::/g, "")} Type`);
    this.classes.set(plain, name);
    return item === undefined ? name : `t.array(${name})`;
  }

  private port(port: PortModel, leftOut: boolean): string {
    const { name, direction, type, description } = port;
    const value = defaultOf(port);
    const options = [
      ...(value === undefined ? [] : [`default: ${literal(value)}`]),
      ...(value === undefined &&
      direction !== "output" &&
      (leftOut || port.default !== undefined || SAYS_OPTIONAL.test(description ?? ""))
        ? ["optional: true"]
        : []),
      ...(description ? [`description: ${quote(description.replace(/\s+/g, " "))}`] : []),
    ];
    const rest = options.length > 0 ? `, { ${options.join(", ")} }` : "";
    return `    ${property(name)}: ${this.imported(direction)}(${this.type(type)}${rest}),`;
  }

  private definition(
    { id, category, kind, ports }: DefinableModel,
    name: string,
    places: readonly Set<string>[],
  ): string {
    const { define, callbacks } = category === "Action" && kind === "sync" ? SYNC_ACTION : SHAPES[category];
    const distinct = new Map(ports.filter(isPort).map((port) => [port.name, port]));
    const lines = [...distinct.values()].map((port) =>
      this.port(
        port,
        places.some((given) => !given.has(port.name)),
      ),
    );
    return [
      `export const ${name} = ${this.imported(define)}(${quote(id)}, {`,
      ...(lines.length > 0 ? ["  ports: {", ...lines, "  },"] : []),
      ...callbacks.map((callback) => `  ${callback}: () => unwritten(${quote(`${id}.${callback}`)}),`),
      ...(define === "statefulAction" ? ["  onHalted() {\n    // Stop what onStart began.\n  },"] : []),
      "});",
    ].join("\n");
  }
}

/** A model's default as a value of the port's type. One that does not fit is no default. */
function defaultOf({ name, direction, type = "", default: text }: PortModel): unknown {
  if (!text) return undefined;
  const key = referencedKey(text, name);
  if (key !== undefined) return `{${key}}`;
  if (direction === "output") return undefined;
  const known = knownType(type);
  if (known === undefined) return itemTypeName(type) === undefined ? text : undefined;
  try {
    return known.type.parse(text, new Map());
  } catch {
    return undefined;
  }
}

/**
 * A TypeScript module with a typed definition to fill in for each node of a `TreeNodesModel`, other than the built-in
 * ones and `options.nodes`. An input is required unless it has a default, is described as optional, or a tree leaves it out.
 * If there is a main tree, the module also declares its `keys`.
 */
export function toTypeScript(description: Description, options: { nodes?: readonly Definition[] } = {}): string {
  const defined = new Set([...builtinNodes, ...(options.nodes ?? [])].map(({ id }) => id));
  const models = description.models.filter(
    (model): model is DefinableModel => model.category !== "SubTree" && !defined.has(model.id),
  );
  return new ModuleWriter(description).write(models, mainEntries(description, options.nodes));
}
