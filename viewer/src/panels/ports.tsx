import { referencedKey } from "../../../src/blackboard/scope.ts";
import { isScript } from "../../../src/define/definition.ts";
import type { OutlineNode } from "../../../src/observe/outline.ts";
import { Icon } from "../chrome/icon.tsx";
import type { Page } from "../page.ts";
import { Value } from "./value.tsx";

/** A node's ports and scripts, with the values of their entries at the cursor. */
export function Ports({ session, node }: Page & { node: OutlineNode }) {
  const { history, cursor, shape } = session;
  const declared = shape.outline.models.find(({ id }) => id === node.id)?.ports ?? [];
  const given = new Map(node.attributes);
  const names = [...new Set([...given.keys(), ...declared.map(({ name }) => name)])];
  if (names.length === 0) return null;
  const mentions = session.knowsEntries ? shape.mentions.of(node.uid) : [];
  return (
    <table class="port-table" aria-label="Ports">
      <tbody>
        {names.map((name) => {
          const port = declared.find((each) => each.name === name);
          const text = given.get(name) ?? port?.default;
          const values = mentions
            .filter((mention) => mention.port === name)
            .map((mention) => ({ ...mention, value: history.writeAt(mention.scope, mention.key, cursor)?.value }))
            // A name that has no value may be no entry at all, but an enum or a plain word.
            .filter(({ value }) => value !== undefined || referencedKey(text ?? "", name) !== undefined);
          return (
            <tr key={name}>
              <th title={[port?.direction, port?.type, port?.description].filter(Boolean).join(" · ")}>
                {port && <Icon sign={port.direction} />}
                {name}
              </th>
              <td>
                {text !== undefined && <code class={isScript(name) ? "script" : undefined}>{text}</code>}{" "}
                {!given.has(name) && <i class="quiet">{text === undefined ? "not given" : "default "}</i>}
                {values.map(({ written, isInScript, value }) => (
                  <span key={written} class={isInScript ? "named" : undefined}>
                    <span class="quiet">{isInScript ? `${written} = ` : "= "}</span>
                    <Value value={value} />
                  </span>
                ))}
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
