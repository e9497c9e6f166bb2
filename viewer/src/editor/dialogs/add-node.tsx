import { useState } from "preact/hooks";
import type { NodeType } from "../../../../src/language/language.ts";
import { iconOf } from "../../../../src/observe/render/icons.ts";
import { addTree, type NodeKind } from "../../../../src/xml/edits/index.ts";
import { isXmlName } from "../../../../src/xml/markup.ts";
import { addNode, anchorOf, type Relation, relationsAt, takesChildren } from "../actions/structure.ts";
import type { Editing, Editor } from "../model/editor.ts";
import type { Choice } from "./choices.tsx";
import { Picker } from "./picker.tsx";
import { TypeForm } from "./type-form.tsx";

const WORDS: Readonly<Record<Relation, string>> = {
  inside: "Inside",
  after: "After",
  before: "Before",
  around: "Around",
  instead: "In place of",
};
const ORIGINS: Readonly<Record<NodeType["origin"], string>> = {
  "built-in": "built in",
  nav2: "Nav2",
  model: "declared",
  code: "C++",
  defined: "defined",
  tree: "",
  used: "not declared",
};

export const COMMON = ["Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback", "Parallel"];

export const originOf = ({ category, origin }: NodeType): string =>
  [category, ORIGINS[origin]].filter(Boolean).join(" · ");

/** The types that the shown tree may use: the common controls first, then the project's own, and never the tree itself. */
export function typeChoices(
  { answers, picture }: Editor,
  take: (type: NodeType) => unknown,
): (Choice & { readonly type: NodeType })[] {
  const rank = ({ id, origin }: NodeType) =>
    COMMON.includes(id) ? COMMON.indexOf(id) - COMMON.length : ["built-in", "nav2"].indexOf(origin) + 1;
  return answers.types.all
    .filter(({ id, category }) => category !== "SubTree" || id !== picture.shape.outline.id)
    .sort((a, b) => rank(a) - rank(b) || a.id.localeCompare(b.id))
    .map((type) => ({
      type,
      label: type.id,
      detail: originOf(type),
      description:
        type.description ??
        (type.ports.length > 0 ? `Ports: ${type.ports.map(({ name }) => name).join(", ")}` : undefined),
      icon: iconOf(type),
      look: type.category,
      take: () => take(type),
    }));
}

/** Adds a node by its name. Tab chooses where it goes. */
export function AddNode({ editor, relation: wanted, typed }: Editing & { relation?: Relation; typed: string }) {
  // Read once, since the node may go while this is open.
  const [{ name, hasChildren, relations }] = useState(() => {
    const uid = anchorOf(editor);
    const { shape } = editor.picture;
    return {
      name: shape.node(uid).name,
      hasChildren: shape.childrenOf(uid).length > 0,
      relations: relationsAt(editor, uid),
    };
  });
  const [relation, setRelation] = useState(wanted ?? relations[0]);
  const add = (kind: NodeKind) => addNode(editor, kind, anchorOf(editor), relation);
  const needsParent = relation === "around" || (relation === "instead" && hasChildren);
  const choices = typeChoices(editor, add).filter(({ type }) => !needsParent || takesChildren(type));

  function madeOf(id: string): Choice[] {
    if (!isXmlName(id) || editor.answers.types.all.some((type) => type.id === id)) return [];
    const dialog = (
      <TypeForm
        editor={editor}
        initial={{ id, category: needsParent ? "Control" : "Action", ports: [] }}
        onDeclared={add}
      />
    );
    const declare = { label: `Declare ${id}…`, detail: "a new node type", take: () => editor.set({ dialog }) };
    function addSubtree(): void {
      editor.together(() => {
        editor.edit((root) => ({ ...addTree(root, id), selected: [] }));
        add({ id, category: "SubTree" });
      });
    }
    return needsParent
      ? [declare]
      : [declare, { label: `Make the tree ${id}`, detail: "a new subtree", take: addSubtree }];
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Tab") return;
    setRelation(
      relations[(relations.indexOf(relation) + (event.shiftKey ? relations.length - 1 : 1)) % relations.length],
    );
  }
  return (
    <Picker editor={editor} title="Add a node" choices={choices} typed={typed} madeOf={madeOf} onKeyDown={onKeyDown}>
      <div class="relations">
        {relations.map((each) => (
          <button
            key={each}
            type="button"
            tabIndex={-1}
            aria-pressed={each === relation}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => setRelation(each)}
          >
            {WORDS[each]}
          </button>
        ))}
        <b>{name}</b>
        {relations.length > 1 && <kbd>Tab</kbd>}
      </div>
    </Picker>
  );
}
