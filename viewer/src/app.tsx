import { render } from "preact";
import { Button } from "./chrome/button.tsx";
import { Header } from "./chrome/header.tsx";
import { KeyList, onKey } from "./chrome/keys.tsx";
import { Notices } from "./chrome/notices.tsx";
import type { Connection, OnNews } from "./model/connection.ts";
import { RunScene } from "./model/run-scene.ts";
import { Session } from "./model/session.ts";
import { useWatched } from "./model/watched.ts";
import type { Page } from "./page.ts";
import { Inspector } from "./panels/inspector.tsx";
import { Tabs } from "./panels/tabs.tsx";
import { Timeline } from "./timeline/timeline.tsx";
import { TreeView } from "./tree/tree-view.tsx";
import { ViewTools } from "./tree/view-tools.tsx";

function App(page: Page) {
  const { session, scene } = page;
  useWatched(session);
  const title = session.name === "" ? "Tickwood" : `${session.name} · Tickwood`;
  if (document.title !== title) document.title = title;
  return (
    <>
      <Header {...page} />
      <main class={session.connection.state}>
        <TreeView {...page} />
        <ViewTools scene={scene} hasLetters>
          <Button
            label="Follow"
            sign="follow"
            hint="f"
            pressed={scene.follows}
            onClick={() => scene.toggleFollowing()}
          />
        </ViewTools>
        <Notices {...page} />
      </main>
      <Timeline {...page} />
      <aside>
        <Inspector {...page} />
        <Tabs {...page} />
      </aside>
      <KeyList {...page} />
    </>
  );
}

export function startViewer(connect: (onNews: OnNews) => Connection, isGuest = false): void {
  const session = new Session(connect);
  const page = { session, scene: new RunScene(session), isGuest };
  session.connection.open();
  document.addEventListener("keydown", (event) => onKey(page, event));
  render(<App {...page} />, document.body);
}
