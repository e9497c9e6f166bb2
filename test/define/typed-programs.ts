/** What each of the programs below starts with. */
export const PRELUDE = `
import { z } from "zod";
import {
  AlwaysSuccess, type Blackboard, type Blueprint, build, condition, control, createTree, declareKeys, type Definition,
  type Element, type EntriesOf, Fallback, inout, input, Inverter, key, type LeafDefinition, literal, loadXml, output,
  Parallel, type Props, Script, Sequence, SetBlackboard, Sleep, subtree, type SubtreeDefinition, syncAction, Timeout,
  type Tree, t, WasEntryUpdated,
} from "tickwood";
import { loadFile } from "tickwood/node";
import { consoleLogger } from "tickwood/observe";
import { mock, substitute, testTree } from "tickwood/testing";

const side = t.oneOf(["left", "right"]);
const keys = declareKeys({ health: t.number, name: t.string, side, at: z.object({ x: z.number() }), loot: t.any });
const Find = syncAction("Find", { tick() {} });
const Heal = syncAction("Heal", { ports: { amount: input(t.number), left: output(t.number) }, tick() {} });
const Say = syncAction("Say", { ports: { text: input(t.string), heard: output(t.string) }, tick() {} });
const Turn = syncAction("Turn", { ports: { to: input(side, { default: "left" }), took: output(side) }, tick() {} });
const Edit = syncAction("Edit", { ports: { text: inout(t.string) }, tick() {} });
const Go = syncAction("Go", { ports: { via: input(z.array(z.number())), got: output(t.any) }, tick() {} });
const Near = condition("Near", { tick: (_, env: { range: number }) => env.range < 1 });
const Lit = condition("Lit", { tick: (_, env: { lamp: boolean }) => env.lamp });
const Pick = control("Pick", { ports: { index: input(t.integer) }, tick: ({ children }) => children.tick(0) });
const Open = subtree("Open", Heal({ amount: "{dose}" }));
const Sub = subtree("Sub", ({ amount, rest }) => Heal({ amount, left: rest }), {
  ports: { amount: input(t.number), rest: output(t.number), note: input(t.string, { default: "" }) },
});
const blueprint = build(Heal({ amount: keys.health }), { keys });
const tree = createTree(blueprint);
declare const text: string;
`;

/** Rules, each with a program that compiles, one that does not, and a part of all that the compiler says of that. */
export const PAIRS: [rule: string, right: string, wrong: string, message: string][] = [
  ["a first child is called", "Sequence(Find())", "Sequence(Find)", "Did you mean to call this expression?"],
  [
    "a later child is called",
    "Sequence(Find(), Find())",
    "Sequence(Find(), Find)",
    "Did you mean to call this expression?",
  ],
  ["an only child is called", "Inverter(Find())", "Inverter(Find)", "Did you mean to call this expression?"],
  ["a root is called", "build(Find())", "build(Find)", "Did you mean to call this expression?"],
  ["a decorator gets its props", "Timeout({ msec: 5 }, Find())", "Timeout(Find())", "Give the props first, with msec"],
  ["a control gets its props", "Pick({ index: 0 }, Find())", "Pick(Find(), Find())", "Property 'index' is missing"],
  [
    "a decorator has one child",
    "Inverter({ name: 'not' }, Find())",
    "Inverter(Find(), Find())",
    "A decorator takes one child",
  ],
  [
    "a decorator has no third argument",
    "Inverter(Find())",
    "Inverter(Find(), Find(), Find())",
    "Expected 1-2 arguments, but got 3",
  ],
  [
    "a leaf's port is known",
    "Heal({ amount: 1, left: '{a}' })",
    "Heal({ amount: 1, lefft: '{a}' })",
    "Did you mean to write 'left'?",
  ],
  [
    "a control's port is known",
    "Parallel({ success_count: 1 }, Find())",
    "Parallel({ sucess_count: 1 }, Find())",
    "'sucess_count' does not exist",
  ],
  [
    "a decorator's port is known",
    "Timeout({ msec: '{a}' }, Find())",
    "Timeout({ msecs: 5 }, Find())",
    "Did you mean to write 'msec'?",
  ],
  [
    "a control's value has its port's type",
    "Parallel({ success_count: keys.health }, Find())",
    "Parallel({ success_count: true }, Find())",
    "Type 'true' is not assignable",
  ],
  [
    "a declaration can be extended",
    "Heal({ amount: declareKeys({ ...keys, mana: t.number }).health })",
    "Heal({ amount: declareKeys({ ...keys, mana: t.number }).name })",
    "Type 'string' is not assignable to type 'number'",
  ],
  ["a key is declared", "keys.health", "keys.helth", "Did you mean 'health'?"],
  [
    "an input reads its own type",
    "Heal({ amount: keys.health })",
    "Heal({ amount: keys.name })",
    "Type 'string' is not assignable to type 'number'",
  ],
  [
    "an input reads a narrower type",
    "Say({ text: keys.side })",
    "Turn({ to: keys.name })",
    `Type 'string' is not assignable to type '"left" | "right"'`,
  ],
  [
    "an output writes a wider type",
    "Turn({ took: keys.name })",
    "Say({ text, heard: keys.side })",
    `Type 'string' is not assignable to type '"left" | "right"'`,
  ],
  ["an inout has the very type", "Edit({ text: keys.name })", "Edit({ text: keys.side })", "OutputKey<string>"],
  [
    "t.any agrees with all",
    "build(Sequence(Heal({ amount: keys.loot }), Go({ via: [1], got: keys.at })), { keys })",
    "Go({ via: keys.at })",
    "is not assignable",
  ],
  [
    "a literal is text",
    "Say({ text: literal(text) }); Turn({ to: literal('left') })",
    "Heal({ amount: literal('5') })",
    "Type 'Literal<\"5\">' is not assignable",
  ],
  [
    "a default has its port's type",
    "input(t.number, { default: keys.health }); input(t.string, { default: literal(text) })",
    "input(t.number, { default: keys.name })",
    "is not assignable",
  ],
  [
    "a key in braces is declared",
    "build(Sequence(Find(), Heal({ amount: '{health}' })), { keys })",
    "build(Sequence(Find(), Heal({ amount: '{helth}' })), { keys })",
    "The key helth is not declared.",
  ],
  [
    "a key() is declared",
    "build(Inverter(Say({ text: key('name') })), { keys })",
    "build(Inverter(Say({ text: key('nmae') })), { keys })",
    "The key nmae is not declared.",
  ],
  [
    "a parent's key is declared",
    "build(Timeout({ msec: '{@health}' }, Find()), { keys })",
    "build(Timeout({ msec: '{@helth}' }, Find()), { keys })",
    "The key helth is not declared.",
  ],
  [
    "a control's key is declared",
    "build(Pick({ index: '{health}' }, Find()), { keys })",
    "build(Pick({ index: '{=}' }, Find()), { keys })",
    "The key index is not declared.",
  ],
  [
    "a key is checked where its node was placed before",
    "const a = Heal({ amount: '{health}' }); build(Sequence(a), { keys })",
    "const a = Heal({ amount: '{helth}' }); build(Sequence(...[a]), { keys })",
    "The key helth is not declared.",
  ],
  [
    "a node of a plain type hides no other's key",
    "const a: Element = Find(); build(Sequence(a, Say({ text: key(text) })), { keys })",
    "const a: Element = Find(); build(Sequence(a, Say({ text: key('x') })), { keys })",
    "The key x is not declared.",
  ],
  [
    "a key in braces is read as declared",
    "build(Say({ text: key('side') }), { keys })",
    "build(Heal({ amount: '{name}' }), { keys })",
    "The key name is read as another type",
  ],
  [
    "a key in braces is written as declared",
    "build(Turn({ took: '{name}' }), { keys })",
    "build(Say({ text, heard: '{side}' }), { keys })",
    "The key side is written as another type",
  ],
  [
    "text with braces is no key",
    "build(Say({ text: '{a} and {b}' }), { keys })",
    "build(Say({ text: '{a}' }), { keys })",
    "The key a is not declared.",
  ],
  [
    "the name of an entry is declared",
    "build(Sequence(SetBlackboard({ output_key: keys.health, value: 1 }), WasEntryUpdated({ entry: 'name' }), Script({ code: 'health' })), { keys })",
    "build(SetBlackboard({ output_key: 'helth', value: 1 }), { keys })",
    "The key helth is not declared.",
  ],
  [
    "a subtree's port is known",
    "Sub({ amount: 5, rest: keys.health, name: 'a' })",
    "Sub({ amuont: 5 })",
    "'amuont' does not exist in type",
  ],
  [
    "a subtree gets its required ports",
    "Sub({ _autoremap: true })",
    "Sub({ note: 'a' })",
    "Property 'amount' is missing",
  ],
  ["a subtree gets props", "Open()", "Sub()", "Expected 1 arguments, but got 0"],
  [
    "a subtree's port has a type",
    "Sub({ amount: keys.health })",
    "Sub({ amount: keys.name })",
    "Type 'string' is not assignable to type 'number'",
  ],
  [
    "a subtree uses only its own keys",
    "subtree('S', Heal({ amount: '{n}', left: '{health}' }), { ports: { n: input(t.number) }, keys })",
    "subtree('S', Heal({ amount: '{m}' }), { ports: { n: input(t.number) } })",
    "The key m is not declared.",
  ],
  [
    "a subtree is given typed keys",
    "subtree('S', (own) => Say({ text: own.name }), { keys })",
    "subtree('S', ({ n }) => Say({ text: n }), { ports: { n: input(t.number) } })",
    "Type 'number' is not assignable to type 'string'",
  ],
  [
    "a key that a subtree is passed is declared",
    "build(Open({ dose: keys.health, name: '{x}' }), { keys })",
    "build(Open({ other: key('helth') }), { keys })",
    "The key helth is not declared.",
  ],
  [
    "a key keeps its type within a subtree",
    "build(Open({ dose: 1 }), { keys })",
    "build(Open({ dose: keys.name }), { keys })",
    "The key name is read as another type",
  ],
  [
    "a key that _autoremap shares is declared",
    "build(Open({ _autoremap: true, dose: 1 }), { keys })",
    "build(Open({ _autoremap: true }), { keys })",
    "The key dose is not declared.",
  ],
  [
    "get takes a declared key",
    "const n: number | undefined = tree.blackboard.get('health')",
    "tree.blackboard.get('helth')",
    `Argument of type '"helth"' is not assignable`,
  ],
  [
    "get and set take the key itself too",
    "const n: number | undefined = tree.blackboard.get(keys.health); tree.blackboard.set(keys.side, 'left')",
    "tree.blackboard.set(keys.health, 'full')",
    "is not assignable to parameter of type 'number",
  ],
  [
    "get may find no value",
    "tree.blackboard.get('at')?.x.toFixed()",
    "tree.blackboard.get('at').x",
    "possibly 'undefined'",
  ],
  [
    "set takes the declared type",
    "tree.blackboard.set('health', 5); tree.blackboard.set('name', undefined)",
    "tree.blackboard.set('health', 'full')",
    "is not assignable to parameter of type 'number",
  ],
  [
    "first entries are declared",
    "createTree(blueprint, { blackboard: tree.blackboard })",
    "createTree(blueprint, { blackboard: { helth: 5 } })",
    "'helth' does not exist",
  ],
  [
    "first entries have their types",
    "createTree(blueprint, { blackboard: { side: 'left' } })",
    "createTree(blueprint, { blackboard: { health: 'full' } })",
    "Type 'string' is not assignable to type 'number'",
  ],
  [
    "text from a file takes keys",
    "createTree(loadXml('', { keys })).blackboard.set('health', 1)",
    "createTree(loadXml('', { keys })).blackboard.set('name', 1)",
    "is not assignable to parameter of type 'string",
  ],
  [
    "a file takes keys and nodes",
    "createTree(loadFile('', { keys, nodes: [Near] }), { env: { range: 1 } }).blackboard.get('name')",
    "createTree(loadFile('', { keys, nodes: [Near] }), { env: { range: 1 } }).blackboard.get('x')",
    `Argument of type '"x"' is not assignable`,
  ],
  [
    "a test's entries are typed",
    "testTree(blueprint, { blackboard: { health: 1 } })",
    "testTree(substitute(blueprint, {}), { blackboard: { health: '' } })",
    "Type 'string' is not assignable to type 'number'",
  ],
  [
    "a test's results are typed",
    "testTree('', { keys }).tree.blackboard.get('at')?.x",
    "testTree('', { keys }).tree.blackboard.get('ta')",
    `Argument of type '"ta"' is not assignable`,
  ],
  [
    "a test's nodes are checked",
    "testTree(Heal({ amount: '{health}' }), { keys, blackboard: { name: '' } })",
    "testTree(Heal({ amount: '{helth}' }), { keys })",
    "The key helth is not declared.",
  ],
  [
    "a mock has its node's inputs",
    "testTree(blueprint, { mocks: [mock(Heal, ({ inputs }) => inputs.amount > 1), mock(Find, 'RS'), ['Say', true]] })",
    "mock(Heal, ({ inputs }) => inputs.amuont > 1)",
    "Property 'amuont' does not exist",
  ],
  [
    "a mock has its node's outputs",
    "mock(Sub, ({ outputs }) => { outputs.rest = 1; })",
    "mock(Heal, ({ outputs }) => { outputs.left = ''; })",
    "Type 'string' is not assignable to type 'number'",
  ],
  [
    "env serves every child",
    "createTree(build(Sequence(...[Near(), Lit()])), { env: { range: 1, lamp: true } })",
    "createTree(build(Sequence(Near(), Inverter(Lit()))), { env: { range: 1 } })",
    "Property 'lamp' is missing",
  ],
  [
    "env serves a subtree",
    "createTree(build(subtree('S', () => Near(), { keys })()), { env: { range: 1 } })",
    "createTree(build(subtree('S', () => Near(), { keys })()), { env: {} })",
    "Property 'range' is missing",
  ],
];

/** Programs that declare no keys, or hand typed things to code that knows of none. */
export const UNTYPED = `
const plain = createTree(build(Heal({ amount: "{anything}" })), { blackboard: { any: 1 } });
plain.blackboard.set(text, 5);
// @ts-expect-error: it is unknown
plain.blackboard.get("any").x;
// @ts-expect-error: it is unknown
testTree("", { blackboard: { any: 1 } }).tree.blackboard.get("any").x;
const steps = [Heal({ amount: "{a}" })];
steps.push(Say({ text: key("b") }), Sequence(Find()));
let root = Sequence(...steps);
root = Fallback({ name: "either" }, root, ...steps, text ? Find() : Sleep({ msec: 1 }));
root = steps.reduce((child) => Inverter(child), root);
let part = Open;
part = subtree("Other", Say({ text: key("c") }));
const parts: SubtreeDefinition[] = [Open, part];
const props = { amount: 1, more: true };
Heal(props);
Heal({ ...props, name: text });
Sequence(undefined, Find());
Turn({ to: text ? "left" : undefined, name: undefined });
createTree(blueprint, { snapshot: undefined, blackboard: { health: undefined } }).run({ signal: undefined });
const guard = <Env>(child: Element<Env>) => Sequence(Inverter(child), Timeout({ msec: 1 }, child));
const wrap = <Child extends Element>(child: Child) => Sequence(child, Inverter(child));
const all = <Children extends Element[]>(...children: Children) => Sequence(...children);
const heal = <Given extends { amount: number }>(given: Given) => Heal(given);
const again = (given: Props<typeof Heal.ports>) => Heal(given);
const first: Parameters<typeof Sleep>[0] = { msec: 1 };
createTree(build(guard(Near())), { env: { range: 1 } });
createTree(build(all(wrap(Find()), heal({ amount: 1 }), again({ amount: 1 }))));
const definitions: Definition[] = [Find, Heal, Sequence, Timeout, Open, Sub];
const leaf: LeafDefinition<typeof Heal.ports> = Heal;
const trees: Tree[] = [tree, plain];
const blueprints: Blueprint[] = [blueprint, build(AlwaysSuccess())];
const board: Blackboard = tree.blackboard;
const typed: Tree<unknown, EntriesOf<typeof keys>> = tree;
consoleLogger(tree);
export { blueprint, keys, Open, root, Sub, tree };
`;
