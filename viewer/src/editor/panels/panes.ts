import { Watched } from "../../model/watched.ts";

const KEY = "tickwood-panes";
/** A narrower window begins with less in it. */
const ROOMY = { xml: 1250, sidebar: 900 };

/** Which of the page's optional parts are shown, and how much of the middle the XML takes. The browser remembers. */
class Panes extends Watched {
  state = {
    xml: innerWidth >= ROOMY.xml,
    sidebar: innerWidth >= ROOMY.sidebar,
    xmlShare: 0.4,
    ...(JSON.parse(localStorage.getItem(KEY) ?? "{}") as object),
  };

  set(change: Partial<Panes["state"]>): void {
    this.state = { ...this.state, ...change };
    localStorage.setItem(KEY, JSON.stringify({ ...JSON.parse(localStorage.getItem(KEY) ?? "{}"), ...change }));
    this.changed();
  }

  toggle(pane: "xml" | "sidebar"): void {
    this.set({ [pane]: !this.state[pane] });
  }
}

export const panes = new Panes();

/** Moves the focus round the parts that have `data-pane`, to what that attribute selects within each. */
export function focusNextPane(step: 1 | -1): void {
  const all = [...document.querySelectorAll<HTMLElement>("[data-pane]")].filter((pane) => !pane.closest("[inert]"));
  const targets = all.map((pane) => (pane.shadowRoot ?? pane).querySelector<HTMLElement>(pane.dataset.pane as string));
  const from = all.findIndex((pane) => pane.contains(document.activeElement));
  const ahead = targets.map((_, count) => targets.at((from + step * (count + 1)) % all.length));
  ahead.find(Boolean)?.focus();
}

/** Puts the cursor in the form's field for an attribute, or else for the first port. Typing then replaces a value, but adds to a script. */
export function focusField(name?: string): void {
  const field = document.querySelector<HTMLTextAreaElement>(
    name ? `.form [name="${CSS.escape(name)}"]` : ".form [data-first]",
  );
  field?.closest("details")?.setAttribute("open", "");
  field?.focus();
  if (!field?.closest(".is-script")) field?.select();
}

/** Lets the arrow keys move among a list's buttons. */
export function rove(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step === undefined) return;
  const items = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>("input, .item")];
  event.preventDefault();
  items[items.indexOf(event.target as HTMLElement) + step]?.focus();
}
