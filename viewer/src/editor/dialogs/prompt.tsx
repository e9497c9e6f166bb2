import { useRef } from "preact/hooks";
import type { Editing } from "../model/editor.ts";
import { FormDialog } from "./form-dialog.tsx";

interface PromptProps extends Editing {
  readonly title: string;
  readonly label: string;
  readonly verb: string;
  readonly initial: string;
  readonly onSubmit: (text: string) => unknown;
}

/** Asks for one name. */
export function Prompt({ label, initial, onSubmit, ...form }: PromptProps) {
  const ref = useRef<HTMLInputElement>(null);
  return (
    <FormDialog {...form} onSubmit={() => onSubmit(ref.current?.value.trim() ?? "")}>
      <label class="stack">
        {label}
        <input
          ref={ref}
          type="text"
          required
          spellcheck={false}
          autocomplete="off"
          defaultValue={initial}
          onFocus={(event) => event.currentTarget.select()}
        />
      </label>
    </FormDialog>
  );
}
