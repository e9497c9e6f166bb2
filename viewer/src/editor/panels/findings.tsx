import type { Finding } from "../../../../src/language/language.ts";
import { Icon } from "../../chrome/icon.tsx";
import { focusTree } from "../../tree/canvas.tsx";
import { offerFixes } from "../actions/project.tsx";
import type { Editing } from "../model/editor.ts";
import { TOP } from "../model/picture.ts";
import { useAnswer } from "../model/use-answer.ts";
import { rove } from "./panes.ts";

const MOST_LISTED = 200;

const markOf = ({ severity }: Finding) => (severity === "error" ? "failure" : "halted");

/** A finding of the selected node, with its fixes. */
export function FindingNote({ editor, finding }: Editing & { finding: Finding }) {
  const { link, source, picture, scene } = editor;
  const uid = scene.selected ?? TOP;
  // Under the node itself, its path says nothing new.
  const path = [...picture.shape.ancestorsOf(uid), picture.shape.node(uid)].map(({ name }) => name).join("/");
  const offered = useAnswer(
    async () => ({ source, fixes: await link.ask("fixes", source?.path ?? "", finding) }),
    [finding],
  );
  return (
    <div class="why" data-mark={markOf(finding)}>
      <Icon sign="warning" />
      <div>
        <p>{finding.message.replace(` at ${path} `, " ")}</p>
        {offered?.fixes.map(({ title, changes }) => (
          <button
            key={title}
            type="button"
            class="link"
            onClick={() => {
              if (offered.source === editor.source) editor.attempt(() => editor.change(changes));
              focusTree();
            }}
          >
            {title}
          </button>
        ))}
      </div>
    </div>
  );
}

/** What `check` says of the shown file. */
export function Findings({ editor }: Editing) {
  const { source, answers } = editor;
  const { findings } = answers;
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const counts = Object.entries({ error: errors, warning: findings.length - errors }).flatMap(([word, count]) =>
    count === 0 ? [] : `${count} ${word}${count === 1 ? "" : "s"}`,
  );
  function show(finding: Finding): void {
    editor.open(source?.path ?? "", finding.start);
    editor.set({ pointedAt: finding });
    focusTree();
  }
  return (
    <details class="findings" open data-pane=".item">
      <summary data-mark={errors > 0 ? "failure" : counts.length > 0 ? "halted" : "success"}>
        <Icon sign={counts.length > 0 ? "warning" : "success"} />
        <output>{counts.join(", ") || "No findings"}</output>
      </summary>
      <ul onKeyDown={rove}>
        {findings.slice(0, MOST_LISTED).map((finding, index) => (
          <li key={index}>
            <button
              type="button"
              class="item"
              tabIndex={index === 0 ? 0 : -1}
              data-mark={markOf(finding)}
              onClick={() => show(finding)}
            >
              <Icon sign="warning" />
              <span class="spacer">{finding.message}</span>
              <small>{`line ${source?.root.file.position(finding.start).line}`}</small>
            </button>
            <button type="button" class="link" onClick={() => editor.attempt(() => offerFixes(editor, [finding]))}>
              Fix…
            </button>
          </li>
        ))}
      </ul>
    </details>
  );
}
