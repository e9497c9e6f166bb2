import type { Inputs, Outputs, Ports } from "../blackboard/ports.ts";
import type { Blueprint } from "../compile/blueprint.ts";
import { build } from "../compile/build.ts";
import { type Definition, type Element, isDefinition } from "../define/definition.ts";
import { statefulAction } from "../define/leaves.ts";
import { didYouMean } from "../model/suggest.ts";
import type { Mock } from "./mocks.ts";
import { TestTree, type TestTreeOptions } from "./test-tree.ts";

/** A definition, with the types of its ports. */
export type Typed<P extends Ports, Env> = Definition<Env> & { readonly ports: P };

/** Values for a node's inputs. Text is converted, as in a file. */
export type GivenInputs<P extends Ports> = { readonly [Name in keyof Inputs<P>]?: Inputs<P>[Name] | string };

/** What `testNode` takes. */
export interface TestNodeOptions<P extends Ports, Env>
  extends Omit<TestTreeOptions, "mocks" | "nodes" | "env" | "keys"> {
  readonly inputs?: GivenInputs<P>;
  readonly env?: Env;
  /** For a control or a decorator: a mock for each child. They are called `child1`, `child2` and so on. */
  readonly children?: readonly Mock[];
}

const Child = statefulAction("Child", { onStart: () => "SUCCESS", onRunning: () => "SUCCESS" });

/** A tree of one node, each of whose ports is an entry of its own name, and that tree's first entries. */
export function placeAlone(definition: Definition, inputs: object = {}, childCount = 0) {
  if (!isDefinition(definition)) throw new TypeError("Give the node's definition, such as what asyncAction() returns.");
  const { id, ports } = definition;
  const given = new Map(Object.entries(inputs));
  const names = Object.keys(ports);
  const stray = [...given.keys()].find((name) => !names.includes(name) || ports[name].direction === "output");
  if (stray !== undefined) throw new TypeError(`${id} has no input "${stray}".${didYouMean(stray, names)}`);
  // The text of a script or the name of an entry is part of the tree, not a value in it.
  const isText = (name: string): boolean => ports[name].type.link !== undefined;
  const attributes = names.flatMap((name) => {
    const value = isText(name) ? given.get(name) : `{${name}}`;
    return value === undefined ? [] : { name, value };
  });
  const children = Array.from({ length: childCount }, (_, index) => Child({ name: `child${index + 1}` }));
  const blueprint: Blueprint<never> = build({ definition, attributes, children } as Element<never>);
  return { blueprint, entries: Object.fromEntries([...given].filter(([name]) => !isText(name))) };
}

/** One node alone in a tree. Each port is the entry of its name, so `tree.blackboard.set` changes an input. */
export class TestNode<P extends Ports> extends TestTree {
  /** What the node has written. */
  get outputs(): Readonly<Outputs<P>> {
    const { blueprint, blackboard } = this.tree;
    const ports = Object.entries(blueprint.root.definition.ports).filter(([, { direction }]) => direction !== "input");
    return Object.fromEntries(ports.map(([name]) => [name, blackboard.get(name)])) as Outputs<P>;
  }
}

/** Sets one node up for a test, with no tree around it. */
export function testNode<P extends Ports, Env>(
  definition: Typed<P, Env>,
  options: TestNodeOptions<P, NoInfer<Env>> = {},
): TestNode<P> {
  const { inputs, children = [], blackboard } = options;
  const { blueprint, entries } = placeAlone(definition, inputs, children.length);
  const mocks = children.map((mock, index) => [`child${index + 1}`, mock] as const);
  return new TestNode(blueprint, { ...options, mocks, blackboard: { ...blackboard, ...entries } });
}
