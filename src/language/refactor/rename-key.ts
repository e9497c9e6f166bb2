import { EditRefused, type FileEdit } from "../../model/text-edit.ts";
import { findAttribute } from "../../xml/parse.ts";
import type { Argument, Call } from "../symbols/calls.ts";
import {
  type Key,
  type KeySet,
  mayWrite,
  type Step,
  spread,
  stepsIn,
  stepsOut,
  usesOfKey,
  withoutAt,
} from "../symbols/entries.ts";
import { defaultedKeys, defaultsOf } from "../symbols/mentions.ts";
import type { Project } from "../symbols/project.ts";
import { nameSpan, valueSpan } from "../symbols/spans.ts";
import { type Model, type Node, portsOf, type Tree } from "../symbols/trees.ts";
import { FileEdits } from "./file-edits.ts";
import {
  blindness,
  checkFilesWith,
  checkOneMeaning,
  checkWellFormed,
  isPassable,
  possibleCallers,
  refuse,
  shown,
} from "./refusals.ts";
import { passedAs, rekey, setPort } from "./rekey.ts";

const KEY = /^[_\p{L}][\p{XIDC}./-]*$/u;

/** Gives a set of keys a new name. Where the set ends at a SubTree, its remapping bridges the two names. */
class KeyRename {
  private readonly project: Project;
  private readonly keys: KeySet;
  private readonly name: string;
  private readonly edits = new FileEdits();
  /** For each model, the key that each default names from now on, unless it is `{=}`. */
  private readonly defaults = new Map<Model, Map<string, string>>();

  constructor(project: Project, keys: KeySet, name: string) {
    this.project = project;
    this.keys = keys;
    this.name = name;
  }

  run(): FileEdit[] {
    const { project, edits } = this;
    const trees = [...this.keys].map(({ tree }) => tree);
    checkWellFormed(trees.map(({ source }) => source));
    checkFilesWith(
      project,
      trees.map(({ id }) => id),
    );
    const passed = new Map<Argument, Call>();
    const notePort = (call: Call, port: string) => {
      const argument = call.arguments.get(port);
      if (argument) passed.set(argument, call);
    };
    for (const key of this.keys) {
      const name = this.after(key.tree, key.name);
      this.checkFree(key.tree, name);
      this.checkProgram(key);
      this.checkLinks(key);
      for (const use of usesOfKey(project, key)) {
        if (use.role === "passes") notePort(project.callOf(use.node), use.port);
        else edits.add(key.tree.source, rekey(project, use, name));
      }
      for (const call of project.callsTo(key.tree)) {
        this.renamePort(call, key.name, name);
        notePort(call, key.name);
      }
      for (const model of project.modelsOf(key.tree)) {
        const ports = portsOf(model).filter((each) => each.name.value === key.name);
        if (ports.length > 0) this.checkPassable(key.tree, name, model.source.format === 3);
        edits.add(
          model.source,
          ports.map((each) => ({ ...valueSpan(each.port, each.name), text: name })),
        );
      }
    }
    for (const [argument, call] of passed) this.keepLink(call, argument);
    return edits.finish();
  }

  private after(tree: Tree | undefined, name: string): string {
    if (tree === undefined || !this.keys.has({ tree, name })) return name;
    return name[0] === "@" ? `@${this.name}` : this.name;
  }

  private checkFree(tree: Tree, name: string): void {
    const { project } = this;
    const keys = project.keysIn(tree);
    const isPort =
      project.callsTo(tree).some((call) => call.arguments.has(name)) ||
      project.modelsOf(tree).some((model) => portsOf(model).some((port) => port.name.value === name));
    if (keys.has(name) || isPort || (project.isTop(tree) && keys.has(`@${name}`)))
      refuse(`The tree ${tree.id} already has a key {${name}}. Choose another name.`);
    const blind = project.blindSpotIn(tree);
    if (blind) refuse(`Not every use of the key can be found: ${blindness(blind)}`);
  }

  /** Where a SubTree may run either of two trees, the key must mean nothing to the other. */
  private checkLinks({ tree, name }: Key): void {
    const { project } = this;
    const links = (node: Node) => project.callOf(node).arguments.has(name) || project.callOf(node).shares(name);
    const isShared = (node: Node) =>
      project.callOf(node).shares(name) && project.possibleCallees(node).some((each) => project.keysIn(each).has(name));
    checkOneMeaning(project, [...possibleCallers(project, tree).filter(links), ...tree.subtrees.filter(isShared)]);
  }

  private checkProgram({ tree, name }: Key): void {
    const { project } = this;
    const { given } = project.sources;
    if (!project.isTop(tree)) return;
    if (given.includes(name))
      refuse(`The program sets {${name}}. Rename it there and in the project's settings first, and then here.`);
    // A key that no tree writes is one that the program has already renamed.
    if (given.includes(this.name) && [...this.keys].some((key) => usesOfKey(project, key).some(mayWrite)))
      refuse(`The program sets a key {${this.name}}. Choose another name.`);
  }

  private checkPassable({ id }: Tree, name: string, inFormat3: boolean): void {
    if (isPassable(name, inFormat3)) return;
    refuse(
      `The key is a port of the tree ${id}, and no port can be called "${name}". Use letters, digits and _, and start with a letter.`,
    );
  }

  private renamePort(call: Call, old: string, name: string): void {
    const { node } = call;
    const argument = call.arguments.get(old);
    if (!argument && call.wouldShare(old) !== call.wouldShare(name)) {
      const fix = name[0] === "_" ? "Choose a name that does not" : "Let the new name";
      refuse(`Only keys that start with _ are private to ${shown(node)}. ${fix} start with _.`);
    }
    // The editor of format 3 wrote each port that was left out as empty text.
    const attribute = findAttribute(node.element, old);
    const span = argument?.span ?? (attribute?.value === "" ? nameSpan(attribute) : undefined);
    if (span === undefined) return;
    this.checkPassable(this.project.calleeOf(node) as Tree, name, call.followsFormat3);
    if (findAttribute(node.element, name)) refuse(`There is already a "${name}" in ${shown(node)}. Remove it first.`);
    this.edits.add(node.tree.source, [{ ...span, text: name }]);
  }

  /** A default follows the key if every SubTree that leaves the port to it does. */
  private defaultsAfter(model: Model): Map<string, string> {
    const known = this.defaults.get(model);
    if (known) return known;
    const after = new Map<string, string>();
    for (const { port, key, form, start, end } of defaultsOf(model)) {
      if (form === "same") continue;
      const users = defaultedKeys(this.project, model, port);
      const follows = users.length > 0 && users.every((user) => this.keys.has(user));
      const text = follows ? this.after(users[0].tree, key) : key;
      if (follows) this.edits.add(model.source, [{ start, end, text }]);
      after.set(port, text);
    }
    this.defaults.set(model, after);
    return after;
  }

  /** Makes a port, of which one side or both are renamed, pass the entry that it did. */
  private keepLink(call: Call, { port, span, use }: Argument): void {
    if (use === undefined) return;
    const { node, model } = call;
    const inner = this.after(this.project.calleeOf(node), port);
    const outer = this.after(node.tree, use.key);
    const add = this.edits.add.bind(this.edits, node.tree.source);
    if (use.form !== "same" && use.form !== "default") add(rekey(this.project, use, outer));
    else {
      const implied = (use.form === "default" && model && this.defaultsAfter(model).get(port)) || inner;
      if (implied !== outer) add(setPort(node, span ? port : inner, passedAs(call, outer)));
    }
  }
}

/**
 * Renames a key in every tree that has the same entry under the same name. If that cannot be done, it keeps to the
 * trees that share the key without naming it. Other trees, whose key only has the same name, stay as they are.
 */
export function renameKey(project: Project, keys: readonly Key[], wanted: string): FileEdit[] {
  const old = withoutAt(keys[0].name);
  const name = withoutAt(wanted.replace(/^\{(.*)\}$/, "$1"));
  if (name === old) return [];
  if (!KEY.test(name)) refuse(`"${wanted}" cannot be a key. Use letters, digits and _, and start with a letter.`);
  const isShared = ({ isNamed }: Step) => !isNamed;
  const isAlike = (step: Step) => withoutAt(step.name) === old;
  const renameFrom = (first: Iterable<Key>, goesIn: (step: Step) => boolean) => {
    const steps = (key: Key) => [...stepsOut(project, key).filter(isShared), ...stepsIn(project, key).filter(goesIn)];
    return new KeyRename(project, spread(first, steps), name).run();
  };
  try {
    return renameFrom(
      spread(keys, (key) => stepsOut(project, key).filter(isAlike)),
      isAlike,
    );
  } catch (error) {
    if (!(error instanceof EditRefused)) throw error;
    return renameFrom(keys, isShared);
  }
}
