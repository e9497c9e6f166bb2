import { spell } from "../blackboard/keys.ts";
import type { Program } from "../engine/tree-state.ts";
import { oncePer } from "../model/collections.ts";
import type { Contents, SavedEnding, Snapshot } from "./format.ts";
import { damaged, refuse } from "./refusal.ts";
import { MAX_NESTING } from "./values.ts";

// Version 1 has a fingerprint and no outline, holds only values that JSON holds, and does not say how a run ended.

/** FNV-1a over a JSON value, with each object's keys in order. */
export function hashJson(root: unknown): string {
  let hash = 0x811c9dc5;
  function mix(text: string): void {
    for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
    hash = Math.imul(hash ^ 0xffff, 0x01000193);
  }
  function visit(value: unknown, depth: number): void {
    // No snapshot was taken of more, and its own fields add a few levels.
    if (depth > MAX_NESTING + 10) damaged(`it has more than ${MAX_NESTING} levels`);
    mix(Array.isArray(value) ? "array" : typeof value);
    if (typeof value !== "object" || value === null) mix(String(value));
    else if (Array.isArray(value)) for (const item of value) visit(item, depth + 1);
    else {
      for (const key of Object.keys(value).sort()) {
        mix(key);
        visit((value as Record<string, unknown>)[key], depth + 1);
      }
    }
    mix("");
  }
  visit(root, 0);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

const fingerprintOf = oncePer(({ records }: Program): string => {
  const rows = records.map(({ id, kind, children, description, definition }) => {
    const { counterpart } = description;
    const attributes = (counterpart ?? description).attributes.map(({ name, value }) => {
      return `${name}=${spell(value, (given) => definition.ports[name]?.type.format(given) ?? String(given))}`;
    });
    return [counterpart?.id ?? id, kind, children.length, attributes.sort()];
  });
  return hashJson(rows);
});

/** Which of the two the snapshot was taken of. */
export function findOriginal({ tree }: Snapshot, present: Program, takenOf: Program | undefined): Program {
  return (
    [present, takenOf].find((each) => each !== undefined && fingerprintOf(each) === tree.fingerprint) ??
    refuse(
      `it was taken of another tree, or of ${tree.id} (${tree.nodes} nodes) before an edit. ` +
        (takenOf === undefined
          ? "A snapshot of version 1 does not say what that tree was like. Give its blueprint as takenOf."
          : "The blueprint in takenOf is not that tree either."),
    )
  );
}

/** A root that was ticked and no longer runs has ended. Its result is seldom there, and none is made up. */
export function inferEnding({ ticks, nodes }: Contents): SavedEnding | undefined {
  const status = nodes.find(({ uid }) => uid === 1)?.status ?? "IDLE";
  return ticks === 0 || status === "RUNNING" ? undefined : { status };
}
