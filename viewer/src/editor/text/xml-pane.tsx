import { useLayoutEffect, useRef } from "preact/hooks";
import type { Editing } from "../model/editor.ts";
import { panes } from "../panels/panes.ts";
import { CodeView } from "./code-view.ts";

const SHARE = { least: 0.15, most: 0.85, step: 0.05 };

function Splitter() {
  const { xmlShare } = panes.state;
  const resize = (share: number) => panes.set({ xmlShare: Math.min(Math.max(share, SHARE.least), SHARE.most) });
  function onPointer(event: PointerEvent): void {
    const bar = event.currentTarget as HTMLElement;
    if (event.type === "pointerdown") bar.setPointerCapture(event.pointerId);
    if (!bar.hasPointerCapture(event.pointerId)) return;
    const { right, width } = (bar.parentElement as HTMLElement).getBoundingClientRect();
    resize((right - event.x) / width);
  }
  return (
    <hr
      class="splitter"
      tabIndex={0}
      aria-label="Width of the XML"
      aria-orientation="vertical"
      aria-valuenow={Math.round(xmlShare * 100)}
      onPointerDown={onPointer}
      onPointerMove={onPointer}
      onKeyDown={({ key }) =>
        resize(xmlShare + SHARE.step * (Number(key === "ArrowLeft") - Number(key === "ArrowRight")))
      }
    />
  );
}

export function XmlPane({ editor }: Editing) {
  const host = useRef<HTMLDivElement>(null);
  const code = useRef<CodeView>(undefined);
  useLayoutEffect(() => {
    code.current = new CodeView(editor, (host.current as HTMLElement).attachShadow({ mode: "open" }));
    return () => code.current?.view.destroy();
  }, []);
  useLayoutEffect(() => code.current?.catchUp());
  return (
    <>
      <Splitter />
      <div ref={host} class="xml" data-pane=".cm-content" style={{ flexBasis: `${panes.state.xmlShare * 100}%` }} />
    </>
  );
}
