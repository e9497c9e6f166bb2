import type { Page } from "../page.ts";

/** A node's name, which leads to the node. */
export function NodeLink({ session, scene, uid }: Page & { uid: number }) {
  return (
    <button type="button" class="link" onClick={() => scene.goTo(uid)}>
      {session.shape.node(uid)?.name}
    </button>
  );
}
