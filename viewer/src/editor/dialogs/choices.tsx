import { useLayoutEffect } from "preact/hooks";
import { Icon } from "../../chrome/icon.tsx";

export interface Choice {
  readonly label: string;
  readonly detail?: string;
  readonly description?: string;
  readonly keys?: string;
  /** The path of its sign, and the class that colours that. */
  readonly icon?: string;
  readonly look?: string;
  readonly take: () => unknown;
}

/** How well a name fits what was typed; lower is better. "rs" finds ReactiveSequence, by its initials. */
function misfit({ label, detail = "", description = "" }: Choice, typed: string): number {
  const name = label.toLowerCase();
  const initials = label.replace(/(?<=\p{L})\p{Ll}|[^\p{L}\d]/gu, "").toLowerCase();
  const holdsAll = (text: string) => typed.split(/\s+/).every((word) => text.includes(word));
  const tests = [
    name === typed,
    name.startsWith(typed),
    initials.startsWith(typed),
    name.includes(typed),
    holdsAll(name),
    holdsAll(`${name} ${detail} ${description}`.toLowerCase()),
  ];
  return tests.indexOf(true);
}

/** The choices that fit, the best first. */
export function matching<T extends Choice>(choices: readonly T[], query: string): T[] {
  const typed = query.trim().toLowerCase();
  if (typed === "") return [...choices];
  return choices
    .map((choice) => ({ choice, rank: misfit(choice, typed) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank || (a.rank === 1 ? a.choice.label.length - b.choice.label.length : 0))
    .map(({ choice }) => choice);
}

/** The place in a list of `length` after an arrow key, or nothing for any other key. */
export function stepThrough(event: KeyboardEvent, active: number, length: number): number | undefined {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return undefined;
  event.preventDefault();
  return length === 0
    ? 0
    : (Math.max(active, event.key === "ArrowUp" ? 0 : -1) + (event.key === "ArrowUp" ? length - 1 : 1)) % length;
}

interface ChoiceListProps {
  readonly id: string;
  readonly choices: readonly Choice[];
  readonly active: number;
  readonly onTake: (choice: Choice) => void;
}

/** The list under a field that keeps the focus. */
export function ChoiceList({ id, choices, active, onTake }: ChoiceListProps) {
  useLayoutEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [active, choices[active]?.label]);
  return (
    <div id={id} class="choices" role="listbox" tabIndex={-1} onMouseDown={(event) => event.preventDefault()}>
      {choices.map((choice, index) => (
        // biome-ignore lint/a11y/useKeyWithClickEvents: the field above the list has the keys.
        <div
          key={index}
          id={`${id}-${index}`}
          role="option"
          tabIndex={-1}
          class={choice.look}
          aria-selected={index === active}
          onClick={() => onTake(choice)}
        >
          {choice.icon && <Icon path={choice.icon} />}
          <b>{choice.label}</b>
          <small>{choice.detail}</small>
          {choice.keys && <kbd>{choice.keys}</kbd>}
        </div>
      ))}
    </div>
  );
}
