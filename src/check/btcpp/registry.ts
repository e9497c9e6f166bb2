import type { Definition } from "../../define/definition.ts";
import type { NodeModel } from "../../model/description.ts";
import type { Release } from "../../model/release.ts";
import { type BuiltinModel, type BuiltinPort, builtinModels } from "../../model/release-nodes.ts";
import { cppType } from "../../model/release-types.ts";
import { EMBEDDED, isFromCode, rankOf } from "../../xml/model-rank.ts";
import { modelOf } from "../../xml/write-models.ts";

/** A port, with its type as `cppType` names it. */
export interface RegisteredPort extends BuiltinPort {
  readonly cppType: string | undefined;
}

/** A type of node that a program has. */
export interface Registered {
  readonly model: BuiltinModel;
  readonly isBuiltin: boolean;
  readonly ports: ReadonlyMap<string, RegisteredPort>;
}

/** What is known of the nodes that a program registers. */
export interface Knowledge {
  readonly models: ReadonlyMap<string, NodeModel>;
  readonly definitions: readonly Definition[];
  /** The IDs of the nodes that it is taken to get from a library, such as Nav2's. */
  readonly assumed: ReadonlySet<string>;
  readonly isComplete: boolean;
}

/** The same models serve the check of every file. */
const indexed = new WeakMap<NodeModel, Registered>();

function index(model: NodeModel, isBuiltin: boolean): Registered {
  const ports = new Map(model.ports.map((port) => [port.name, { ...port, cppType: cppType(port.type) }]));
  indexed.set(model, { model, isBuiltin, ports });
  return { model, isBuiltin, ports };
}

/** A port type of TypeScript stands for several of C++. */
function untypedModel(definition: Definition): NodeModel {
  const model = modelOf(definition);
  return { ...model, ports: model.ports.map(({ name, direction }) => ({ name, direction })) };
}

/** The nodes of a program that runs on one release. */
export class Registry {
  readonly builtins: ReadonlyMap<string, NodeModel>;
  /** Some of the program's C++ was read. */
  readonly hasCode: boolean;
  private readonly knowledge: Knowledge;
  private readonly defined: ReadonlyMap<string, NodeModel>;

  constructor({ target }: Release, knowledge: Knowledge) {
    this.builtins = builtinModels(target);
    this.knowledge = knowledge;
    this.defined = new Map(knowledge.definitions.map((definition) => [definition.id, untypedModel(definition)]));
    this.hasCode = knowledge.isComplete || [...knowledge.models.values()].some(isFromCode);
  }

  get isComplete(): boolean {
    return this.knowledge.isComplete;
  }

  get ids(): string[] {
    return [...this.builtins.keys(), ...this.defined.keys(), ...this.knowledge.models.keys()];
  }

  /** The type of an ID, if that is known well enough to base an error on it. */
  find(id: string): Registered | undefined {
    const builtin = this.builtins.get(id);
    const model = builtin ?? this.defined.get(id) ?? this.trustedModel(id);
    return model && (indexed.get(model) ?? index(model, model === builtin));
  }

  has(id: string): boolean {
    return this.find(id) !== undefined || this.knowledge.assumed.has(id);
  }

  /** Whether anything says that the program has a node of this ID. An editor's model does not outweigh all the code. */
  mayHave(id: string): boolean {
    return this.has(id) || (!this.isComplete && this.knowledge.models.has(id));
  }

  /** An embedded model counts as long as no code was read. */
  private trustedModel(id: string): NodeModel | undefined {
    const model = this.knowledge.models.get(id);
    return model && (rankOf(model) !== EMBEDDED || !this.hasCode) ? model : undefined;
  }
}
