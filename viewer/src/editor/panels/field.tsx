import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { PortType } from "../../../../src/language/language.ts";
import { setAttributeText } from "../../../../src/xml/edits/index.ts";
import { decodeText, rawIndex } from "../../../../src/xml/escape.ts";
import { attributeOf, findAttribute, type XmlElement } from "../../../../src/xml/parse.ts";
import { Icon } from "../../chrome/icon.tsx";
import { focusTree } from "../../tree/canvas.tsx";
import { commandFor, isUndoOrRedo } from "../actions/commands.tsx";
import { chordOf } from "../actions/keys.ts";
import { type Choice, ChoiceList, matching, stepThrough } from "../dialogs/choices.tsx";
import { ignore } from "../model/answers.ts";
import type { Editing } from "../model/editor.ts";
import { valueOffset } from "../model/parsed.ts";
import { TOP } from "../model/picture.ts";

const MOST_OFFERS = 50;

interface FieldProps extends Editing {
  readonly port: Pick<PortType, "name"> & Partial<PortType>;
  readonly label?: string;
  /** Enter in the picture comes here. */
  readonly isFirst?: boolean;
  readonly children?: ComponentChildren;
}

/** One attribute of the selected node. Each keystroke goes straight into the file's text. */
export function Field({ editor, port, label = port.name, isFirst, children }: FieldProps) {
  const { name, direction, type, description, isRequired, isScript } = port;
  const id = useId();
  const ref = useRef<HTMLTextAreaElement>(null);
  const wasTypedIn = useRef(false);
  const caret = useRef<number>(undefined);
  const [offers, setOffers] = useState<readonly Choice[]>([]);
  const [active, setActive] = useState(-1);
  const { turn } = editor.scene;
  const element = (): XmlElement => editor.picture.element(editor.scene.selected ?? TOP);
  const value = attributeOf(element(), name);
  useLayoutEffect(() => {
    if (caret.current !== undefined) ref.current?.setSelectionRange(caret.current, caret.current);
    caret.current = undefined;
  });

  function write(text: string | undefined): void {
    wasTypedIn.current = text !== undefined;
    editor.attempt(() => editor.edit((root) => setAttributeText(root, element(), name, text), { typedIn: id }));
  }
  async function offer(): Promise<void> {
    const { source } = editor;
    const from = valueOffset(element(), name);
    if (source === undefined || from === undefined || ref.current === null) return;
    const raw = source.root.file.text.slice(from, (findAttribute(element(), name)?.end ?? 0) - 1);
    const { value: text, selectionStart } = ref.current;
    const answer = await editor.link
      .ask("completions", source.path, from + rawIndex(raw, selectionStart))
      .catch(ignore);
    if (editor.source !== source || document.activeElement !== ref.current) return;
    const [start, end] = [answer?.start, answer?.end].map(
      (offset = from) => decodeText(raw.slice(0, Math.max(offset - from, 0))).length,
    );
    const choices = (answer?.items ?? []).map((item) => ({
      ...item,
      take() {
        const inserted = decodeText(item.text);
        caret.current = start + (item.cursor ?? inserted.length);
        write(text.slice(0, start) + inserted + text.slice(end));
        setOffers([]);
      },
    }));
    const typed = text.slice(start, selectionStart);
    const fitting = matching(choices, typed.replace(/[{}]/g, "")).filter((choice) => choice.text !== typed);
    setOffers(fitting.slice(0, MOST_OFFERS));
    // Nobody wants to leave a brace open, so there Enter may take the first key.
    setActive(!isScript && /^\{[^}]*$/.test(text) ? 0 : -1);
  }
  function onKeyDown(event: KeyboardEvent): void {
    const { key } = event;
    const isOffering = offers.length > 0;
    if (event.isComposing) return;
    if (isOffering && stepThrough(event, active, offers.length) !== undefined)
      setActive(stepThrough(event, active, offers.length) as number);
    else if (isOffering && active >= 0 && (key === "Enter" || key === "Tab")) offers[active].take();
    else if (isOffering && key === "Escape") setOffers([]);
    else if (key === "Enter" && !(event.shiftKey && isScript)) focusTree();
    else if ((key === " " && event.ctrlKey) || (key === "ArrowDown" && !value?.includes("\n"))) {
      if (value === undefined) write("");
      offer();
    } else {
      const command = commandFor(chordOf(event));
      if (command?.isGlobal && !isUndoOrRedo(command)) settle();
      return;
    }
    event.preventDefault();
  }
  /** An attribute stays in the file while its field is only empty for a moment, and so keeps its place among the others. */
  function settle(): void {
    setOffers([]);
    if (wasTypedIn.current && editor.scene.turn === turn && attributeOf(element(), name) === "") write(undefined);
    wasTypedIn.current = false;
  }
  return (
    <div class={isScript ? "field is-script" : "field"}>
      <label for={id}>
        {direction && !isScript && <Icon sign={direction} />}
        <b>{label}</b>
      </label>
      <small title={type}>{[type, isRequired && "required"].filter(Boolean).join(" · ")}</small>
      <textarea
        id={id}
        ref={ref}
        name={name}
        rows={1}
        spellcheck={false}
        autocomplete="off"
        data-first={isFirst || undefined}
        aria-autocomplete="list"
        aria-controls={`${id}-offers`}
        aria-activedescendant={offers[active] && `${id}-offers-${active}`}
        aria-description={description}
        readOnly={editor.source?.problem !== undefined}
        placeholder={port.default ?? (direction === "output" && !port.namesKey ? "{key}" : "")}
        value={value ?? ""}
        onInput={(event) => {
          write(event.currentTarget.value);
          setActive(-1);
          offer();
        }}
        onKeyDown={onKeyDown}
        onBlur={settle}
      />
      {offers.length > 0 && (
        <ChoiceList id={`${id}-offers`} choices={offers} active={active} onTake={({ take }) => take()} />
      )}
      {description && <p>{description}</p>}
      {children}
    </div>
  );
}
