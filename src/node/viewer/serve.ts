import type { Recording } from "../../observe/recording.ts";
import type { Tree } from "../../run/tree.ts";
import { LiveTree, TREE_COMMANDS } from "../../viewer-link/live-tree.ts";
import { checkSource, ShownTrees } from "../../viewer-link/shown-trees.ts";
import { type ServerOptions, ViewerServer } from "./server.ts";

/** How one tree is shown. */
export interface ShowOptions {
  /** Its name in the list of trees; the ID of its main tree unless given. It replaces a tree that was given this name. */
  readonly name?: string;
  /** Lets a page set breakpoints, step, force results and edit entries. Off unless given. */
  readonly controls?: boolean;
}

/** What `serveViewer` takes. */
export interface ViewerOptions extends ServerOptions, ShowOptions {}

/** A viewer that is being served. It keeps the process alive until it is closed. */
export interface Viewer extends AsyncDisposable {
  /** The address to open, with the token if there is one. */
  readonly url: string;
  /** Shows a further tree or recording. Returns the function that takes it away. */
  add(source: Tree | Recording, options?: ShowOptions): () => void;
  /** Stops watching, lets a held tree go, and resolves once open pages have the last events and the port is free. */
  close(): Promise<void>;
}

/** Serves the web viewer for a live tree or a recording. Watching changes nothing that the tree does. */
export async function serveViewer(source: Tree | Recording, options: ViewerOptions = {}): Promise<Viewer> {
  checkSource(source);
  const server = new ViewerServer(options);
  const trees = new ShownTrees(server, (feed, tree) => new LiveTree(feed, tree));

  function add(shown: Tree | Recording, { name, controls }: ShowOptions = {}): () => void {
    return trees.add(shown, name, { allowed: controls === true ? TREE_COMMANDS : [] });
  }

  async function close(): Promise<void> {
    // First, so that pages keep their trees.
    const closed = server.close();
    trees.close();
    await closed;
  }

  // Before anything is awaited, so that no tick is missed.
  add(source, options);
  try {
    return { url: await server.url, add, close, [Symbol.asyncDispose]: close };
  } catch (error) {
    await close();
    throw error;
  }
}
