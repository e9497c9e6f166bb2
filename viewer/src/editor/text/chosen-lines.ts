import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

const CHOSEN = Decoration.line({ class: "cm-chosen" });

/** Names the spans of the selected nodes' tags, in the new text. */
export const choose = StateEffect.define<(readonly [from: number, to: number])[]>();

/** Lights up the lines of those tags. */
export const chosenLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(lines, { effects, changes, newDoc }) {
    const spans = effects.find((effect) => effect.is(choose));
    if (!spans?.is(choose)) return lines.map(changes);
    const marks = spans.value.flatMap((span) => {
      const [first, last] = span.map((position) => newDoc.lineAt(position).number);
      return Array.from({ length: last - first + 1 }, (_, index) => CHOSEN.range(newDoc.line(first + index).from));
    });
    return Decoration.set(marks, true);
  },
  provide: (field) => EditorView.decorations.from(field),
});
