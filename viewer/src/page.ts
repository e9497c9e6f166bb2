import type { Scene } from "./model/scene.ts";
import type { Session } from "./model/session.ts";

/** The state of the whole page, and the props of most of its parts. */
export interface Page {
  readonly session: Session;
  readonly scene: Scene;
}
