import { basename } from "node:path";
import { applyEdits } from "../../../src/model/text-edit.ts";
import { opened } from "../../node/language/support.ts";

export const tree = (id, body) => `<BehaviorTree ID="${id}">${body}</BehaviorTree>`;
export const file = (...parts) => `<root BTCPP_format="4">${parts.join("")}</root>`;
export const oldFile = (...parts) => `<root BTCPP_format="3">${parts.join("")}</root>`;
export const models = (...entries) => `<TreeNodesModel>${entries.join("")}</TreeNodesModel>`;

/** Opens one file or several, of which one has the cursor `‸`. `args` are the first arguments of every question. */
export async function withCursor(given, options) {
  const files = typeof given === "string" ? { "main.xml": given } : given;
  const [name, text] = Object.entries(files).find(([, content]) => content.includes?.("‸"));
  const { project, at } = await opened({ ...files, [name]: text.replace("‸", "") }, options);
  const { sources } = project;
  const textAt = (path) => sources.at(path).root.file.text;
  return {
    sources,
    args: [sources, at(name), text.replace("\uFEFF", "").indexOf("‸")],
    spanned: ({ path = at(name), start, end }) => textAt(path).slice(start, end),
    /** The texts after the changes, by name; or the one text. */
    after(changes) {
      const texts = changes.map(({ path, edits }) => [basename(path), applyEdits(textAt(path), edits)]);
      return typeof given === "string" ? texts[0]?.[1] : Object.fromEntries(texts);
    },
  };
}
