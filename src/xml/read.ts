import type { Definition } from "../define/definition.ts";
import type { Description } from "../model/description.ts";
import { diagnostic } from "../model/diagnostic.ts";
import { SourceFile } from "../model/source.ts";
import { combine } from "./combine.ts";
import { readTreeFile } from "./tree-file.ts";

/** The trees in an XML text of format 3 or 4, as plain data. Throws a `LoadError` if nothing can be made of it. */
export function readXml(text: string, options: { file?: string; nodes?: readonly Definition[] } = {}): Description {
  const entry = readTreeFile(new SourceFile(options.file ?? "<xml>", text), options);
  const unfollowed = entry.includes.map((include) => {
    const message = `Text alone cannot include "${include.path}". Load the file with loadFile of "tickwood/node".`;
    return diagnostic("error", "missing-include", include, message);
  });
  return combine(entry, [], { trees: [], models: [] }, unfollowed);
}
