import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { OpenProject } from "../../../src/node/language/open-project.ts";
import { folderWith } from "../../support/cli.ts";

export const tree = (id, body) => `  <BehaviorTree ID="${id}">\n    ${body}\n  </BehaviorTree>\n`;
export const file = (...parts) => `<root BTCPP_format="4">\n${parts.join("")}</root>\n`;
export const models = (...entries) => `  <TreeNodesModel>\n    ${entries.join("\n    ")}\n  </TreeNodesModel>\n`;

/** Opens a new folder with these files. */
export async function opened(files, options = {}) {
  const folder = realpathSync(folderWith({}));
  const at = (name) => join(folder, name);
  function write(name, content) {
    mkdirSync(dirname(at(name)), { recursive: true });
    const isText = typeof content === "string" || Buffer.isBuffer(content);
    writeFileSync(at(name), isText ? content : JSON.stringify({ version: 1, ...content }));
    return at(name);
  }
  for (const [name, content] of Object.entries(files)) write(name, content);
  const project = await OpenProject.open(folder, options);
  /** A file's findings, each as its code and the text that it spans. */
  const marks = (name) =>
    project
      .findings(at(name))
      .map(({ code, start, end }) => `${code} ${project.sources.at(at(name))?.root.file.text.slice(start, end)}`);
  return { project, folder, at, write, marks };
}
