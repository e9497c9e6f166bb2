import { titleOf } from "../../../src/observe/render/card.ts";
import type { Page } from "../page.ts";

/** A node's name, which leads to the node. */
export function NodeLink({ session, scene, uid }: Page & { uid: number }) {
  const node = session.shape.node(uid);
  return (
    <button type="button" class="link" onClick={() => scene.goTo(uid)}>
      {node && titleOf(node)}
    </button>
  );
}
