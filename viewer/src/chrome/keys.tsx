import { inFocus, type Page } from "../page.ts";
import { Button } from "./button.tsx";
import { toggleTheme } from "./theme.ts";

interface Shortcut {
  readonly keys: readonly string[];
  readonly meaning: string;
  readonly stopsAtNode?: boolean;
  readonly act: (page: Page, key: string) => void;
}

const SHORTCUTS: readonly Shortcut[] = [
  { keys: ["/"], meaning: "Search", act: () => document.getElementById("search")?.focus() },
  { keys: ["f"], meaning: "Follow the running branch", act: ({ scene }) => scene.toggleFollowing() },
  {
    keys: ["+", "=", "-"],
    meaning: "Zoom",
    act: ({ scene }, key) => scene.camera.zoomStep(key === "-" ? -1 : 1),
  },
  { keys: ["0"], meaning: "Show the whole tree", act: ({ scene }) => scene.fit() },
  { keys: ["u"], meaning: "Unfold all, or fold the subtrees", act: ({ scene }) => scene.toggleAllFolds() },
  { keys: ["p"], meaning: "List every port", act: ({ scene }) => scene.togglePorts() },
  {
    keys: [",", "."],
    meaning: "One tick back or forward",
    act: ({ session }, key) => session.step(key === "," ? -1 : 1),
  },
  { keys: ["l"], meaning: "Go to the latest tick", act: ({ session }) => session.seek(undefined) },
  { keys: ["g"], meaning: "Go to a time or a tick", act: () => document.getElementById("go-to")?.focus() },
  { keys: ["w"], meaning: "Show the time of day", act: ({ session }) => session.toggleTimeOfDay() },
  {
    keys: ["b"],
    meaning: "Break before the selected node",
    stopsAtNode: true,
    act: ({ session, scene }) => scene.selected && session.toggleBreakpoint(scene.selected, "before"),
  },
  { keys: ["c"], meaning: "Pause or continue", act: ({ session }) => session.togglePause() },
  {
    keys: ["s"],
    meaning: "Step to the next node",
    stopsAtNode: true,
    act: ({ session }) => session.send({ type: "step", until: "node" }),
  },
  {
    keys: ["t"],
    meaning: "Step to the next tick",
    act: ({ session }) => session.send({ type: "step", until: "tick" }),
  },
  { keys: ["d"], meaning: "Light or dark", act: toggleTheme },
  { keys: ["?"], meaning: "This list", act: showKeys },
];

const shortcutsOf = ({ session }: Page) => SHORTCUTS.filter(({ stopsAtNode }) => !stopsAtNode || session.stopsAtNodes);

function showKeys(): void {
  document.getElementById("keys")?.togglePopover();
}

/** Serves the keys that work anywhere but in a text field. */
export function onKey(page: Page, event: KeyboardEvent): void {
  const isTyping = (event.target as Element).matches("input[type=text], input[type=search], select");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const shortcut = shortcutsOf(page).find(({ keys }) => keys.includes(event.key));
  if (shortcut === undefined) return;
  event.preventDefault();
  shortcut.act(inFocus(page), event.key);
}

export function KeyList(page: Page) {
  const inTree = [
    { keys: ["←", "↑", "↓", "→"], meaning: "Move through the tree" },
    { keys: ["Space"], meaning: "Fold or unfold" },
    { keys: ["Esc"], meaning: "Close this list, or the notices" },
  ];
  return (
    <div id="keys" popover="auto">
      <div class="row">
        <h2 class="spacer">Keys</h2>
        <Button label="Close" sign="failure" hint="Esc" bare onClick={showKeys} />
      </div>
      <dl>
        {[...inTree, ...shortcutsOf(page)].map(({ keys, meaning }) => (
          <div key={meaning}>
            <dt>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
      <p class="quiet">Drag to move the picture. The mouse wheel zooms. With Shift, it scrolls.</p>
    </div>
  );
}
