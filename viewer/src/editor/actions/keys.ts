const IS_MAC = navigator.platform.startsWith("Mac");
const SHORT: Readonly<Record<string, string>> = {
  Mod: IS_MAC ? "⌘" : "Ctrl",
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
  Delete: "Del",
};

/** A key press as commands spell it, such as `Mod+Shift+G`. */
export function chordOf(event: KeyboardEvent, key = event.key): string {
  // With AltGr, Windows reports Ctrl and Alt for what is only a character.
  const isCharacter = event.getModifierState("AltGraph");
  const hasMod = (IS_MAC ? event.metaKey : event.ctrlKey) && !isCharacter;
  // On a layout with other letters, shortcuts stay on the Latin keys.
  const name = hasMod && /^\p{L}$/u.test(key) && !/[a-z]/i.test(key) ? event.code.replace("Key", "") : key;
  // Shift is part of typing a sign such as "+" or "/".
  const hasShift = event.shiftKey && /^[a-z]/i.test(name);
  const parts = [hasMod && "Mod", event.altKey && !isCharacter && "Alt", hasShift && "Shift"];
  return [...parts.filter(Boolean), name.length === 1 ? name.toUpperCase() : name].join("+");
}

/** The first of a command's keys, as this system writes it. */
export function keyLabel(keys: readonly string[] | undefined): string | undefined {
  return keys?.[0].replace(/\w+/g, (word) => SHORT[word] ?? word);
}
