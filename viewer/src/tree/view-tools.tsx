import { Button } from "../chrome/button.tsx";
import type { Page } from "../page.ts";

const ZOOM_STEP = 1.4;

export function ViewTools({ scene }: Page) {
  const { camera } = scene;
  return (
    <div class="view-tools group" role="toolbar" aria-label="View">
      <Button label="Follow" sign="follow" hint="f" pressed={scene.follows} onClick={() => scene.toggleFollowing()} />
      <Button label="Zoom out" sign="minus" hint="-" bare onClick={() => camera.zoomBy(1 / ZOOM_STEP)} />
      <Button label="Zoom in" sign="plus" hint="+" bare onClick={() => camera.zoomBy(ZOOM_STEP)} />
      <Button label="Show the whole tree" sign="fit" hint="0" bare onClick={() => scene.fit()} />
      <Button
        label={scene.folded.size > 0 ? "Unfold all" : "Fold the subtrees"}
        sign="unfold"
        hint="u"
        bare
        onClick={() => scene.toggleAllFolds()}
      />
      <Button
        label="List every port"
        sign="ports"
        hint="p"
        bare
        pressed={scene.showsPorts}
        onClick={() => scene.togglePorts()}
      />
      <Button
        label="Lay out downwards"
        sign="turn"
        bare
        pressed={scene.direction === "down"}
        onClick={() => scene.toggleDirection()}
      />
    </div>
  );
}
