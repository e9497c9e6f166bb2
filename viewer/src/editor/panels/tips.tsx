import { COMMANDS } from "../actions/commands.tsx";
import { keyLabel } from "../actions/keys.ts";

/** The few keys from which a new user can find the rest. */
export function Tips() {
  const { form, wrap, nextPane, list } = COMMANDS;
  const rows = [
    ["A–Z", "Add a node by its name"],
    ["← ↑ ↓ →", "Move through the tree"],
    ...[form, wrap, nextPane, list].map(({ keys, label }) => [keyLabel(keys), label]),
  ];
  return (
    <dl class="tips">
      {rows.map(([keys, meaning]) => (
        <div key={meaning}>
          <dt>
            <kbd>{keys}</kbd>
          </dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}
