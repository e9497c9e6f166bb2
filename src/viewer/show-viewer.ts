import type { Recording } from "../observe/recording.ts";
import type { Tree } from "../run/tree.ts";
import { checkSource, ShownTrees } from "../viewer-link/shown-trees.ts";
import { LocalFeeds } from "./local-feeds.ts";
import { PAGE_COMMANDS, PageTree } from "./page-tree.ts";
import { Screens } from "./screens.ts";

/** How one tree is shown. */
export interface ShowOptions {
  /** Its name in the list of trees; the ID of its main tree unless given. It replaces a tree that was given this name. */
  readonly name?: string;
  /** Lets the viewer pause the tree, tick it once and edit entries. On unless given. */
  readonly controls?: boolean;
}

/** What `showViewer` takes. */
export interface PageViewerOptions extends ShowOptions {
  /** The element that the viewer fills. Without one it floats over the page. */
  readonly element?: Element;
}

/** A viewer in a web page. */
export interface PageViewer extends Disposable {
  /** Shows a further tree or recording. Returns the function that takes it away. */
  add(source: Tree | Recording, options?: ShowOptions): () => void;
  /** Takes the viewer off the screen, and lets a paused tree go. The trees are still watched. */
  hide(): void;
  /** Brings the viewer back into the page, with what has happened meanwhile. */
  show(): void;
  /** Opens the viewer in a window of its own. Call it on a click or a key; it gives false if the browser refuses. */
  openWindow(): boolean;
  /** Stops watching, lets a paused tree go, and takes the viewer away for good. */
  close(): void;
}

/** By element. They are kept here so that a module which is loaded again finds its viewer. */
const viewers = new Map<Element | undefined, { readonly viewer: PageViewer; readonly trees: ShownTrees }>();

function createViewer(element: Element | undefined): PageViewer {
  const feeds = new LocalFeeds();
  const trees = new ShownTrees(feeds, (feed, tree) => new PageTree(feed, tree));
  const screens = new Screens(feeds, element);
  const isOpen = () => viewers.get(element)?.viewer === viewer;
  function openScreens(): Screens {
    if (isOpen()) return screens;
    throw new Error("The viewer is closed.");
  }
  function close(): void {
    if (isOpen()) viewers.delete(element);
    trees.close();
    screens.hide();
  }
  const viewer: PageViewer = {
    add: (source, { name, controls = true } = {}) =>
      trees.add(source, name, { allowed: controls ? PAGE_COMMANDS : [], positions: [] }),
    hide: () => screens.hide(),
    show: () => openScreens().show(),
    openWindow: () => openScreens().openWindow(),
    close,
    [Symbol.dispose]: close,
  };
  viewers.set(element, { viewer, trees });
  screens.show();
  return viewer;
}

/**
 * Shows a live tree or a recording within a web page. Another call for the same element, or again for none, adds its
 * tree to the same viewer. Watching changes nothing that the tree does.
 */
export function showViewer(source: Tree | Recording, options: PageViewerOptions = {}): PageViewer {
  const { element, name } = options;
  checkSource(source);
  if (typeof document === "undefined") {
    throw new Error(
      'showViewer() needs the main thread of a web page. In Node.js, use serveViewer from "tickwood/node".',
    );
  }
  if (element !== undefined && element?.nodeType !== Node.ELEMENT_NODE) {
    throw new TypeError(`The viewer's element is an element of the page, not ${element}. Leave it out for a panel.`);
  }
  // A hot reload may have made a new element.
  for (const [place, { viewer, trees }] of viewers) {
    if (place === element || name === undefined || !trees.names.includes(name)) continue;
    if (trees.names.length === 1 || place?.isConnected === false) viewer.close();
    else trees.remove(name);
  }
  const viewer = viewers.get(element)?.viewer ?? createViewer(element);
  viewer.add(source, options);
  // The page may have emptied the element.
  if (element !== undefined) viewer.show();
  return viewer;
}
