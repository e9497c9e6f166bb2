import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { NodeCategory, NodeModel, PortDirection, PortModel } from "../../../../src/model/description.ts";
import { declareNode, type NodeKind } from "../../../../src/xml/edits/index.ts";
import { Button } from "../../chrome/button.tsx";
import type { Editing } from "../model/editor.ts";
import { parsed } from "../model/parsed.ts";
import { FormDialog } from "./form-dialog.tsx";

const CATEGORIES: readonly NodeCategory[] = ["Action", "Condition", "Control", "Decorator"];
const DIRECTIONS: readonly PortDirection[] = ["input", "output", "inout"];
const COLUMNS = ["name", "type", "default", "description"] as const;

interface TypeFormProps extends Editing {
  readonly initial?: NodeModel;
  /** The file that declares it already. Its name then stays. */
  readonly path?: string;
  readonly onDeclared?: (kind: NodeKind) => void;
}

/** Declares a type of node, or changes its declaration, in a file's `TreeNodesModel`. */
export function TypeForm({
  editor,
  initial = { id: "", category: "Action", ports: [] },
  path,
  onDeclared,
}: TypeFormProps) {
  const [model, setModel] = useState(initial);
  const { id, category, ports } = model;
  const table = useRef<HTMLTableElement>(null);
  const setPort = (index: number, change: Partial<PortModel>) =>
    setModel({ ...model, ports: ports.with(index, { ...ports[index], ...change }) });
  useLayoutEffect(() => {
    if (ports !== initial.ports) table.current?.querySelector<HTMLElement>("tbody tr:last-child input")?.focus();
  }, [ports.length]);

  function declare(): void {
    const file = editor.link.files.get(path ?? editor.source?.path ?? "");
    const declared = { ...model, id: id.trim(), ports: ports.filter(({ name }) => name.trim() !== "") };
    editor.together(() => {
      editor.edit((root) => ({ ...declareNode(root, declared), selected: [] }), { source: file && parsed(file) });
      onDeclared?.(declared);
    });
    editor.answers.askForTypes();
  }
  const text = { type: "text", spellcheck: false, autocomplete: "off" } as const;
  return (
    <FormDialog
      editor={editor}
      title={path ? `The ports of ${id}` : "Declare a node type"}
      verb={path ? "Change" : "Declare"}
      isWide
      onSubmit={declare}
    >
      <div class="group">
        <label class="stack spacer">
          Name
          <input
            {...text}
            required
            disabled={path !== undefined}
            value={id}
            onInput={(event) => setModel({ ...model, id: event.currentTarget.value })}
          />
        </label>
        <label class="stack">
          Kind
          <select
            value={category}
            disabled={category === "SubTree"}
            onChange={(event) => setModel({ ...model, category: event.currentTarget.value as NodeCategory })}
          >
            {(category === "SubTree" ? [category] : CATEGORIES).map((each) => (
              <option key={each}>{each}</option>
            ))}
          </select>
        </label>
      </div>
      {ports.length > 0 && (
        <table ref={table}>
          <thead>
            <tr>
              {["Port", "Type", "Default", "Description", "Direction"].map((head) => (
                <th key={head}>{head}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {ports.map((port, index) => (
              <tr key={index}>
                {COLUMNS.map((column) => (
                  <td key={column}>
                    <input
                      {...text}
                      aria-label={`Port ${index + 1}: ${column}`}
                      list={column === "type" ? "port-types" : undefined}
                      value={port[column] ?? ""}
                      onInput={({ currentTarget: { value } }) =>
                        setPort(index, { [column]: column === "name" ? value : value || undefined })
                      }
                    />
                  </td>
                ))}
                <td>
                  <select
                    aria-label={`Port ${index + 1}: direction`}
                    value={port.direction}
                    onChange={(event) => setPort(index, { direction: event.currentTarget.value as PortDirection })}
                  >
                    {DIRECTIONS.map((each) => (
                      <option key={each}>{each}</option>
                    ))}
                  </select>
                </td>
                <td>
                  <Button
                    label={`Remove port ${index + 1}`}
                    sign="trash"
                    bare
                    onClick={() => setModel({ ...model, ports: ports.toSpliced(index, 1) })}
                  />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <datalist id="port-types">
        {[...new Set(editor.answers.types.all.flatMap((type) => type.ports.flatMap((port) => port.type ?? [])))]
          .sort()
          .map((each) => (
            <option key={each}>{each}</option>
          ))}
      </datalist>
      <p>
        <Button
          label="Add a port"
          sign="plus"
          onClick={() => setModel({ ...model, ports: [...ports, { name: "", direction: "input" }] })}
        />
      </p>
    </FormDialog>
  );
}
