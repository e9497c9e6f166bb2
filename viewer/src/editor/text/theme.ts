import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const tint = (colour: string, percent: number) => `color-mix(in srgb, var(--${colour}) ${percent}%, transparent)`;

/** The page's own colours, so that it serves for light and dark. */
export const theme = [
  EditorView.theme({
    "&": { height: "100%", color: "var(--text)" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { font: "var(--mono)", lineHeight: "1.6", scrollbarWidth: "thin" },
    ".cm-content": { padding: "8px 0", caretColor: "var(--text)" },
    ".cm-gutters": { color: tint("quiet", 75), background: "var(--panel)", border: "0" },
    ".cm-lineNumbers .cm-gutterElement": { padding: "0 6px 0 10px" },
    ".cm-chosen": { background: tint("running", 13), boxShadow: "inset 2px 0 var(--running)" },
    "&.cm-focused .cm-matchingBracket": { background: tint("quiet", 20) },
    // CodeMirror draws these as images in the style sheet, which the page's policy forbids.
    ".cm-lintRange": {
      background: "none",
      textDecoration: "underline wavy var(--halted)",
      textUnderlineOffset: "3px",
      textDecorationSkipInk: "none",
    },
    ".cm-lintRange-error": { background: "none", textDecorationColor: "var(--failure)" },
    ".cm-tooltip, .cm-panels": { color: "var(--text)", background: "var(--panel)" },
    ".cm-tooltip": {
      maxWidth: "420px",
      border: "1px solid var(--border)",
      borderRadius: "6px",
      boxShadow: "var(--shadow)",
    },
    ".cm-tooltip-autocomplete > ul > li[aria-selected]": { color: "inherit", background: tint("running", 18) },
    ".cm-tooltip.cm-tooltip-autocomplete > ul": { font: "var(--mono)", lineHeight: "1.7" },
    ".cm-completionDetail": { color: "var(--quiet)", fontStyle: "normal" },
    ".cm-hover": { padding: "6px 9px", whiteSpace: "pre-wrap" },
    ".cm-hover::first-line": { fontWeight: "600" },
    ".cm-button, .cm-textfield": {
      color: "inherit",
      background: "var(--sunk)",
      border: "1px solid var(--border)",
      borderRadius: "4px",
    },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.tagName, color: "var(--running)" },
      { tag: tags.attributeName, color: "var(--script)" },
      { tag: tags.attributeValue, color: "var(--condition)" },
      { tag: [tags.comment, tags.processingInstruction], color: "var(--quiet)", fontStyle: "italic" },
      { tag: [tags.angleBracket, tags.definitionOperator], color: "var(--quiet)" },
    ]),
  ),
];
