import type { RunScene } from "./model/run-scene.ts";
import type { Session } from "./model/session.ts";

/** The state of the whole page, and the props of most of its parts. */
export interface Page {
  readonly session: Session;
  readonly scene: RunScene;
  /** It is within a user's own page, whose policy may let it load nothing, not even an image. */
  readonly isGuest?: boolean;
}

/** Of two runs side by side, the one that was last used. Panels and keys are about that one. */
export function inFocus(page: Page): Page {
  return { ...page, scene: page.scene.inFocus };
}
