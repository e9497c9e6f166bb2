import { startViewer } from "./app.tsx";
import { restoreTheme } from "./chrome/theme.ts";
import { SocketConnection } from "./model/connection.ts";

restoreTheme();
// Only a page that edits loads the editor and its libraries.
if (location.pathname.endsWith("/edit")) import("./editor/app.tsx").then(({ startEditor }) => startEditor());
else startViewer((onNews) => new SocketConnection(onNews));
