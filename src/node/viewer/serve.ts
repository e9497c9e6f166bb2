import { Recording } from "../../observe/recording.ts";
import { Tree } from "../../run/tree.ts";
import { LiveTree, TREE_COMMANDS } from "../../viewer-link/live-tree.ts";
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

function checkSource(source: unknown): void {
  if (source instanceof Tree || source instanceof Recording) return;
  throw new TypeError("The viewer shows what createTree() returns, or a recording.");
}

/** Serves the web viewer for a live tree or a recording. Watching changes nothing that the tree does. */
export async function serveViewer(source: Tree | Recording, options: ViewerOptions = {}): Promise<Viewer> {
  checkSource(source);
  const server = new ViewerServer(options);
  const removers = new Map<string, () => void>();
  let isClosed = false;

  function add(shown: Tree | Recording, { name, controls }: ShowOptions = {}): () => void {
    if (isClosed) throw new Error("The viewer is closed.");
    checkSource(shown);
    if (name !== undefined) removers.get(name)?.();
    const isLive = shown instanceof Tree;
    const feed = server.addFeed(name ?? (isLive ? shown.blueprint : shown.outline).id, {
      kind: isLive ? "live" : "recording",
      allowed: isLive && controls === true ? TREE_COMMANDS : [],
    });
    const live = isLive ? new LiveTree(feed, shown) : undefined;
    if (!isLive) feed.replay(shown);
    function remove(): void {
      if (removers.get(feed.name) !== remove) return;
      removers.delete(feed.name);
      live?.detach();
      server.removeFeed(feed);
    }
    removers.set(feed.name, remove);
    return remove;
  }

  async function close(): Promise<void> {
    isClosed = true;
    // First, so that pages keep their trees.
    const closed = server.close();
    for (const remove of removers.values()) remove();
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
