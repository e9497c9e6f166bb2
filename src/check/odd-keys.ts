import type { TreeDescription } from "../model/description.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import { descend } from "../model/walk.ts";

/**
 * A SubTree of format 3 passes only entries, so some teams put the value 250 in an entry that is called "250". This drops
 * the warnings on such keys where the same tree sets them.
 */
export function withoutMeantKeys(found: Diagnostic[], trees: readonly TreeDescription[]): Diagnostic[] {
  if (!found.some(({ code }) => code === "format3-value")) return found;
  const meant = new Set<string>();
  for (const { root } of trees) {
    const ports = descend(root).flatMap(({ file, attributes }) => attributes.map((port) => ({ ...port, file })));
    const written = new Set(ports.flatMap(({ name, value }) => (name === "output_key" ? String(value) : [])));
    for (const { key, file, offset = 0 } of ports) {
      const at = key !== undefined && written.has(key) && file?.position(offset);
      if (at) meant.add(`${at.file}:${at.line}:${at.column}`);
    }
  }
  return found.filter(
    ({ code, file, line, column }) => code !== "format3-value" || !meant.has(`${file}:${line}:${column}`),
  );
}
