import { referencedKey } from "../../../src/blackboard/scope.ts";
import type { OutlineNode } from "../../../src/observe/outline.ts";
import { isScript } from "../../../src/observe/render/card.ts";
import { Icon } from "../chrome/icon.tsx";
import type { Page } from "../page.ts";
import { Value } from "./value.tsx";

/** The entry that a port reaches. Where the outline does not say, remapping is not followed. */
function entryOf(node: OutlineNode, port: string, text: string): { scope: string; key: string } | undefined {
  const key = referencedKey(text, port);
  const guess = key?.startsWith("@") ? { scope: "", key: key.slice(1) } : key && { scope: node.scope, key };
  return node.entries?.find((entry) => entry.port === port) ?? (guess || undefined);
}

/** A node's ports with their values at the cursor, and its scripts. */
export function Ports({ session, node }: Page & { node: OutlineNode }) {
  const { history, cursor } = session;
  const declared = session.shape.outline.models.find(({ id }) => id === node.id)?.ports ?? [];
  const given = new Map(node.attributes);
  const names = [...new Set([...given.keys(), ...declared.map(({ name }) => name)])];
  if (names.length === 0) return null;
  return (
    <table class="port-table" aria-label="Ports">
      <tbody>
        {names.map((name) => {
          const port = declared.find((each) => each.name === name);
          const text = given.get(name) ?? port?.default;
          const entry = isScript(name) || !session.knowsEntries ? undefined : entryOf(node, name, text ?? "");
          return (
            <tr key={name}>
              <th title={[port?.direction, port?.type, port?.description].filter(Boolean).join(" · ")}>
                {port && <Icon sign={port.direction} />}
                {name}
              </th>
              <td>
                {text !== undefined && <code class={isScript(name) ? "script" : undefined}>{text}</code>}{" "}
                {!given.has(name) && <i class="quiet">{text === undefined ? "not given" : "default "}</i>}
                {entry && <span class="quiet">= </span>}
                {entry && <Value value={history.writeAt(entry.scope, entry.key, cursor)?.value} />}
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
