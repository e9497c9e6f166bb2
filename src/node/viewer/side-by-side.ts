import type { Recording } from "../../observe/recording.ts";
import type { Parting } from "../../replay/result.ts";
import type { ViewerServer } from "./server.ts";

/** Shows a recorded run beside its replay, at the moment where they part. Gives the address to open. */
export async function showSideBySide(
  server: ViewerServer,
  recorded: Recording,
  replayed: Recording,
  parting?: Parting,
): Promise<string> {
  const feed = server.addFeed(recorded.outline.id, { kind: "recording", allowed: [] });
  feed.compare(recorded, replayed, parting);
  return server.url;
}
