// The viewer within a user's own page, for `showViewer`. It has no editor, and loads nothing.

import type { Door } from "../../src/viewer-link/relay.ts";
import { startViewer } from "./app.tsx";
import { restoreTheme } from "./chrome/theme.ts";
import { LocalConnection } from "./model/connection.ts";
import style from "./style.css?inline";

export function start(relay: Door, wanted: string): void {
  // A Content-Security-Policy may forbid a <style>, but not this.
  const sheet = new window.CSSStyleSheet();
  sheet.replaceSync(style);
  document.adoptedStyleSheets = [sheet];
  restoreTheme();
  // The app focuses its tree as it starts, which would take the keys from the game.
  document.body.inert = true;
  startViewer((onNews) => new LocalConnection(relay, wanted, onNews), true);
  document.body.inert = false;
}
