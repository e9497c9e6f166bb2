import type { ComponentChildren } from "preact";
import { Button } from "../chrome/button.tsx";
import type { Scene } from "../model/scene.ts";

const ARRANGEMENTS = [
  ["down", "Lay out downwards", "turn"],
  ["indented", "Lay out as a list", "indent"],
] as const;

/** `children` come first. In an editor letters add nodes, so there they are no keys for these tools. */
export function ViewTools({
  scene: first,
  hasLetters,
  children,
}: {
  scene: Scene;
  hasLetters?: boolean;
  children?: ComponentChildren;
}) {
  const scene = first.inFocus;
  const { camera } = scene;
  return (
    <div class="view-tools group" role="toolbar" aria-label="View">
      {children}
      <Button label="Zoom out" sign="minus" hint="-" bare onClick={() => camera.zoomStep(-1)} />
      <Button label="Zoom in" sign="plus" hint="+" bare onClick={() => camera.zoomStep(1)} />
      <Button label="Show the whole tree" sign="fit" hint="0" bare onClick={() => scene.fit()} />
      <Button
        label={scene.folded.size > 0 ? "Unfold all" : "Fold the subtrees"}
        sign="unfold"
        hint={hasLetters ? "u" : undefined}
        bare
        onClick={() => scene.toggleAllFolds()}
      />
      <Button
        label="List every port"
        sign="ports"
        hint={hasLetters ? "p" : undefined}
        bare
        pressed={scene.showsPorts}
        onClick={() => scene.togglePorts()}
      />
      {ARRANGEMENTS.map(([direction, label, sign]) => (
        <Button
          key={direction}
          label={label}
          sign={sign}
          bare
          pressed={scene.direction === direction}
          onClick={() => scene.arrange(scene.direction === direction ? "right" : direction)}
        />
      ))}
    </div>
  );
}
