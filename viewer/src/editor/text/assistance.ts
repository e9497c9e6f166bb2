// The server's answers, as CodeMirror takes them.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";
import { ignore } from "../model/answers.ts";
import type { Editor } from "../model/editor.ts";
import type { LineEnds } from "./line-ends.ts";

export function assistance(editor: Editor, currentEnds: () => LineEnds): Extension {
  const { link } = editor;

  async function complete({ pos, explicit, state }: CompletionContext): Promise<CompletionResult | null> {
    const ends = currentEnds();
    if (!explicit && /[\n>]\s*$/.test(state.sliceDoc(Math.max(pos - 200, 0), pos))) return null;
    const answer = await link.ask("completions", editor.source?.path ?? "", ends.offsetOf(pos)).catch(ignore);
    if (answer === undefined) return null;
    const rest = ends.positionOf(answer.end) - pos;
    const options = answer.items.map(({ label, detail, description, text, cursor = text.length }) => ({
      label,
      detail,
      info: description,
      apply(view: EditorView, _: unknown, from: number, to: number) {
        view.dispatch({
          changes: { from, to: to + rest, insert: text },
          selection: { anchor: from + cursor },
          userEvent: "input.complete",
        });
      },
    }));
    return { from: ends.positionOf(answer.start), options };
  }

  async function hover(_: EditorView, position: number): Promise<Tooltip | null> {
    const ends = currentEnds();
    const answer = await link.ask("hover", editor.source?.path ?? "", ends.offsetOf(position)).catch(ignore);
    if (answer === undefined) return null;
    const textContent = [answer.title, ...answer.lines].join("\n");
    const create = () => ({
      dom: Object.assign(document.createElement("div"), { className: "cm-hover", textContent }),
    });
    return { pos: ends.positionOf(answer.start), end: ends.positionOf(answer.end), create };
  }

  return [autocompletion({ override: [complete], icons: false }), hoverTooltip(hover, { hideOnChange: true })];
}
