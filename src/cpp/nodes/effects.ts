import type { Code, Declaration } from "../symbols/declarations.ts";
import { wordsOf } from "../text/lexical.ts";
import { addTo } from "../text/sources.ts";

/** The code that registers something or writes to a blackboard, itself or through a function that it calls. */
export function codeWithEffects(code: readonly Code[], direct: RegExp): { code: Code[]; functions: Set<Declaration> } {
  const texts = new Map(code.map((it) => [it, it.unit.code.slice(it.node.startIndex, it.node.endIndex)]));
  const found = new Set(code.filter((it) => direct.test(texts.get(it) as string)));
  const users = new Map<string, Code[]>();
  for (const [it, text] of texts) for (const word of wordsOf(text)) addTo(users, word, it);
  for (const { within } of found) {
    // Only a function that is given something can do more for its caller than it does by itself.
    const isGiven = within.template.length > 0 || within.parent?.template.length || within.parameters?.namedChildCount;
    if (within.is !== "function" || !isGiven) continue;
    for (const user of users.get(within.name) ?? []) found.add(user);
    users.delete(within.name);
  }
  const ordered = code.filter((it) => found.has(it));
  return { code: ordered, functions: new Set(ordered.map(({ within }) => within)) };
}
