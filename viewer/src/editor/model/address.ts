import type { Editor } from "./editor.ts";
import { idOf, parsed } from "./parsed.ts";

/** Opens a file once there is one, and keeps the tree that is shown in the page's address, so that a reload finds it. */
export function keepAddress(editor: Editor): void {
  const { link } = editor;
  editor.listeners.add(() => {
    const { source, picture } = editor;
    if (source !== undefined) {
      const hash = `#${new URLSearchParams({ file: source.path, tree: picture.tree ? idOf(picture.tree) : "" })}`;
      if (location.hash !== hash) history.replaceState(null, "", hash);
      return;
    }
    const last = new URLSearchParams(location.hash.slice(1));
    const wanted = link.facts?.wanted;
    const files = [...link.files.values()];
    const file =
      link.files.get(last.get("file") ?? "") ??
      (wanted === undefined
        ? (files.find((each) => parsed(each).main) ?? files.find((each) => parsed(each).trees.length > 0) ?? files[0])
        : link.files.get(wanted));
    if (file) editor.open(file.path, parsed(file).trees.find((tree) => idOf(tree) === last.get("tree"))?.offset);
  });
}
