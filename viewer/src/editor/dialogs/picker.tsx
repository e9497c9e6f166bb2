import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "../../chrome/icon.tsx";
import type { Editing } from "../model/editor.ts";
import { type Choice, ChoiceList, matching, stepThrough } from "./choices.tsx";
import { closeAndDo, Dialog } from "./dialog.tsx";

const MOST_SHOWN = 200;

interface PickerProps extends Editing {
  readonly title: string;
  readonly choices: readonly Choice[];
  readonly typed?: string;
  /** Choices that come of the typed text itself. They follow the others. */
  readonly madeOf?: (typed: string) => Choice[];
  readonly onKeyDown?: (event: KeyboardEvent) => void;
  readonly children?: ComponentChildren;
}

/** Finds one of many choices by typing. */
export function Picker({ editor, title, choices, typed = "", madeOf, onKeyDown, children }: PickerProps) {
  const [query, setQuery] = useState(typed);
  const [wanted, setActive] = useState(0);
  const shown = [...matching(choices, query).slice(0, MOST_SHOWN), ...(madeOf?.(query.trim()) ?? [])];
  const active = Math.min(wanted, shown.length - 1);
  function take(choice: Choice | undefined): void {
    if (choice === undefined) return;
    closeAndDo(editor, choice.take);
  }
  function onKey(event: KeyboardEvent): void {
    onKeyDown?.(event);
    setActive(stepThrough(event, active, shown.length) ?? wanted);
    // The field is all that takes keys here.
    if (event.key === "Tab") event.preventDefault();
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    take(shown[active]);
  }
  return (
    <Dialog editor={editor} title={title} look="picker" onKeyDown={onKey}>
      <label class="query">
        <Icon sign="search" />
        <input
          type="text"
          role="combobox"
          aria-label={title}
          aria-expanded="true"
          aria-controls="picks"
          aria-activedescendant={`picks-${active}`}
          placeholder={title}
          spellcheck={false}
          autocomplete="off"
          value={query}
          onInput={(event) => {
            setQuery(event.currentTarget.value);
            setActive(0);
          }}
        />
      </label>
      {children}
      <ChoiceList id="picks" choices={shown} active={active} onTake={take} />
      {(shown.length === 0 || shown[active].description) && (
        <footer>{shown[active]?.description ?? "Nothing matches."}</footer>
      )}
    </Dialog>
  );
}
