import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Finding, Mention, NodeType, PortType } from "../../../../src/language/language.ts";
import { SCRIPTS_AFTER, SCRIPTS_BEFORE } from "../../../../src/language/script-meanings.ts";
import { iconOf } from "../../../../src/observe/render/icons.ts";
import { setAttributeText } from "../../../../src/xml/edits/index.ts";
import { attributesEnd } from "../../../../src/xml/edits/tokens.ts";
import { findAttribute } from "../../../../src/xml/parse.ts";
import { Button } from "../../chrome/button.tsx";
import { Icon } from "../../chrome/icon.tsx";
import { COMMANDS, isPossible } from "../actions/commands.tsx";
import { originOf } from "../dialogs/add-node.tsx";
import { closeDialog } from "../dialogs/dialog.tsx";
import { Prompt } from "../dialogs/prompt.tsx";
import { TypeForm } from "../dialogs/type-form.tsx";
import type { Editing, Editor } from "../model/editor.ts";
import { idOf } from "../model/parsed.ts";
import { isForeign, TOP } from "../model/picture.ts";
import { useAnswer } from "../model/use-answer.ts";
import { CommandButton } from "./command-button.tsx";
import { Field } from "./field.tsx";
import { FindingNote } from "./findings.tsx";
import { focusField } from "./panes.ts";

const AUTOREMAP = {
  name: "_autoremap",
  type: "bool",
  default: "false",
  description: "Share every key with the subtree.",
};

type Port = Pick<PortType, "name"> & Partial<PortType>;

const scripts = (meanings: Record<string, string>): Port[] =>
  Object.entries(meanings).map(([name, description]) => ({ name, description, isScript: true }));

/** Offers to declare a type that nothing describes, or to change a declaration that is in a file of the folder. */
function Declaration({ editor, type, uid }: Editing & { type: NodeType | undefined; uid: number }) {
  const { id, category, attributes } = editor.picture.shape.node(uid);
  const isDeclared = type?.origin === "model" && editor.link.files.has(type.path ?? "");
  if (!isDeclared && (category === "SubTree" || (type && type.origin !== "used"))) return null;
  const own = attributes
    .filter(([name]) => !name.startsWith("_"))
    .map(([name]) => ({ name, direction: "input" as const }));
  const dialog = (
    <TypeForm
      editor={editor}
      initial={{ id, category, ports: type?.ports ?? own }}
      path={isDeclared ? type.path : undefined}
    />
  );
  return <Button label={isDeclared ? "Edit the type" : "Declare the type"} onClick={() => editor.set({ dialog })} />;
}

/** Fields that are folded away at first, unless `count` of them are set. */
function Group({ title, count, children }: { title: string; count: number; children: ComponentChildren }) {
  const [isOpen, setOpen] = useState(count > 0);
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {title} {count > 0 && <span class="tag">{count}</span>}
      </summary>
      {isOpen && children}
    </details>
  );
}

function askForAttribute(editor: Editor): void {
  function onSubmit(name: string): void {
    const element = editor.picture.element(editor.scene.selected ?? TOP);
    if (!findAttribute(element, name)) editor.edit((root) => setAttributeText(root, element, name, ""));
    closeDialog(editor);
    // By then the form has been drawn again.
    queueMicrotask(() => focusField(name));
  }
  editor.set({
    dialog: (
      <Prompt
        editor={editor}
        title="Set another port"
        label="The port's name"
        verb="Add"
        initial=""
        onSubmit={onSubmit}
      />
    ),
  });
}

/** The selected node's name, ports and scripts; or those of the tree. */
export function Form({ editor, uid }: Editing & { uid: number }) {
  const { picture, answers, source, link, traced } = editor;
  const element = picture.element(uid);
  const node = picture.shape.node(uid);
  const isTree = uid === TOP;
  const type = isTree ? undefined : answers.types.of(element);
  const path = source?.path ?? "";
  const asked = useAnswer(
    async () => ({ element, mentions: await link.ask("mentionsIn", path, element.offset, attributesEnd(element)) }),
    [element],
  );
  const findings = answers.findings.filter(({ start }) => picture.uidAt(start) === uid);
  const attributeAt = ({ start }: Finding | Mention, owner = element) =>
    owner.attributes.find(({ offset, end }) => offset <= start && start < end)?.name;

  const hasScripts = !isTree && answers.format !== 3;
  const [before, after] = hasScripts ? [scripts(SCRIPTS_BEFORE), scripts(SCRIPTS_AFTER)] : [[], []];
  const declared: Port[] = [
    ...(type?.ports ?? []),
    ...(node.category === "SubTree" && hasScripts && !type?.ports.some(({ name }) => name === AUTOREMAP.name)
      ? [AUTOREMAP]
      : []),
  ];
  const known = new Set([
    "ID",
    ...(isTree ? [] : ["name"]),
    ...[...declared, ...before, ...after].map(({ name }) => name),
  ]);
  const ports = [
    ...declared,
    ...element.attributes.filter(({ name }) => !known.has(name)).map(({ name }) => ({ name })),
  ];

  function field(port: Port, label?: string) {
    const keys =
      asked?.mentions.filter(
        (mention) => mention.kind === "key" && attributeAt(mention, asked.element) === port.name,
      ) ?? [];
    return (
      <Field
        key={port.name}
        editor={editor}
        port={port}
        label={label}
        isFirst={port.name === (ports[0]?.name ?? "name")}
      >
        {keys.length > 0 && (
          <div class="chips">
            {[...new Map(keys.map((key) => [key.name, key.start]))].map(([name, offset]) => (
              <button
                key={name}
                type="button"
                title="Show who writes and who reads it"
                aria-label={`Uses of ${name}`}
                aria-pressed={traced?.offset === offset}
                onClick={() => editor.set({ traced: traced?.offset === offset ? undefined : { path, offset } })}
              >
                {name}
              </button>
            ))}
          </div>
        )}
        {findings
          .filter((finding) => attributeAt(finding) === port.name)
          .map((finding, index) => (
            <FindingNote key={index} editor={editor} finding={finding} />
          ))}
      </Field>
    );
  }
  const group = (title: string, members: Port[]) =>
    members.length > 0 && (
      <Group title={title} count={members.filter(({ name }) => findAttribute(element, name)).length}>
        {members.map((port) => field(port))}
      </Group>
    );
  const commands = isTree ? [COMMANDS.main, COMMANDS.deleteTree] : [COMMANDS.enter, COMMANDS.inline];
  return (
    <div class="form">
      <div class="about">
        <h2 class={node.category}>
          <Icon path={iconOf(node)} />
          <span class="spacer">{isTree ? idOf(element) || "No ID" : node.id}</span>
          {!isForeign(type) && <CommandButton editor={editor} command={COMMANDS.rename} bare />}
        </h2>
        <p class="quiet">
          {isTree ? `A tree of ${picture.shape.descendantCount(TOP)} nodes` : type ? originOf(type) : node.category}
        </p>
        {type?.description && <p>{type.description}</p>}
      </div>
      {!isTree && field({ name: "name", default: node.id }, "Name")}
      {ports.map((port) => field(port))}
      {/* Below the ports, since these come and go as one types there. */}
      {findings
        .filter((finding) => ["ID", undefined].includes(attributeAt(finding)))
        .map((finding, index) => (
          <FindingNote key={index} editor={editor} finding={finding} />
        ))}
      {group("Before it runs", before)}
      {group("After it runs", after)}
      <div class="extras">
        {commands
          .filter((command) => isPossible(editor, command))
          .map((command) => (
            <CommandButton key={command.label} editor={editor} command={command} />
          ))}
        {!isTree && <Declaration editor={editor} type={type} uid={uid} />}
        {!isTree && <Button label="Another port" sign="plus" onClick={() => askForAttribute(editor)} />}
      </div>
    </div>
  );
}
