import { Icon, type Sign } from "./icon.tsx";

interface ButtonProps {
  readonly label: string;
  readonly sign?: Sign;
  /** The label is for screen readers and the tooltip alone. */
  readonly bare?: boolean;
  /** What the tooltip adds to the label: a key, or why the button is off. */
  readonly hint?: string;
  readonly pressed?: boolean;
  readonly disabled?: boolean;
  readonly onClick: (event: MouseEvent) => void;
}

export function Button({ label, sign, bare, hint, pressed, disabled, onClick }: ButtonProps) {
  return (
    <button
      type="button"
      class={bare ? "button bare" : "button"}
      aria-label={label}
      aria-pressed={pressed}
      title={hint === undefined ? label : `${label} (${hint})`}
      disabled={disabled}
      onClick={onClick}
    >
      {sign && <Icon sign={sign} />}
      {!bare && <span>{label}</span>}
    </button>
  );
}
