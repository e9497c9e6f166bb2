import { titleOf } from "../../../src/observe/render/card.ts";
import type { Shape } from "../model/shape.ts";
import type { Page } from "../page.ts";

/** A node's name, and what tells it from others of that name. */
export function NodeName({ shape, uid }: { shape: Shape; uid: number }) {
  const node = shape.node(uid);
  if (node === undefined) return null;
  const surname = shape.surnameOf(uid);
  return (
    <>
      <span>{titleOf(node)}</span>
      {surname && <small class="surname">{` ${surname}`}</small>}
    </>
  );
}

/** A node's name, which leads to the node. Among its own relatives it `isPlain`, and needs no more. */
export function NodeLink({ scene, uid, isPlain }: Page & { uid: number; isPlain?: boolean }) {
  return (
    <button type="button" class="link" onClick={() => scene.goTo(uid)}>
      {isPlain ? titleOf(scene.shape.node(uid)) : <NodeName shape={scene.shape} uid={uid} />}
    </button>
  );
}
