import { useState } from "preact/hooks";
import type { Preview } from "../../../src/observe/preview.ts";

const SHORT = 48;

/** A value on one line. A long one opens on a click. */
export function Value({ value }: { value: Preview | undefined }) {
  const [isOpen, setOpen] = useState(false);
  if (value === undefined) return <i class="quiet">unset</i>;
  const text = JSON.stringify(value);
  if (text.length <= SHORT) return <code class={`value ${typeof value}`}>{text}</code>;
  return (
    <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
      <code class={`value ${typeof value}`}>
        {isOpen ? JSON.stringify(value, null, 2) : `${text.slice(0, SHORT)}…`}
      </code>
    </button>
  );
}
