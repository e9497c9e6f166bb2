import { fileURLToPath, pathToFileURL } from "node:url";
import { type Connection, TextDocuments } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { isTreeText } from "../language/assist/tree-files.ts";
import { mayHoldTrees } from "../node/files/file-texts.ts";

/** Nothing for a URI that names no file of this machine, such as that of a text that has never been saved. */
export function pathOf(uri: string): string | undefined {
  try {
    return fileURLToPath(uri);
  } catch {
    return undefined;
  }
}

export const uriOf = (path: string): string => pathToFileURL(path).href;

/** The texts that the client has open. */
export class Documents extends TextDocuments<TextDocument> {
  private readonly verdicts = new WeakMap<TextDocument, { readonly text: string; readonly isTree: boolean }>();

  constructor(connection: Connection) {
    super(TextDocument);
    this.listen(connection);
  }

  /** While the text is too short to show what it is, the file on disk decides. */
  isTree(document: TextDocument): boolean {
    const text = document.getText();
    const known = this.verdicts.get(document);
    if (known?.text === text) return known.isTree;
    const isTree = isTreeText(text) ?? mayHoldTrees(pathOf(document.uri) ?? "");
    this.verdicts.set(document, { text, isTree });
    return isTree;
  }
}
