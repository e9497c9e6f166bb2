import type { Problem } from "../../../src/viewer-link/protocol.ts";
import { Icon } from "../chrome/icon.tsx";
import type { Page } from "../page.ts";

/** A place in a file, and the text of its line. */
export function SourceLine({ file, line, text }: { file: string; line?: number; text?: string }) {
  return (
    <figure class="source">
      <figcaption title={file}>{`${file.split(/[\\/]/).at(-1)}${line === undefined ? "" : `:${line}`}`}</figcaption>
      {text && <code>{text.trim()}</code>}
    </figure>
  );
}

export function ProblemText({ severity, message }: Pick<Problem, "severity" | "message">) {
  return (
    <div class="why" data-mark={severity === "error" ? "failure" : "halted"}>
      <Icon sign="warning" />
      <p>{message}</p>
    </div>
  );
}

export function Problems({ session, scene }: Page) {
  return (
    <ul class="problems">
      {session.state.problems?.map((problem, index) => (
        <li key={index}>
          <ProblemText {...problem} />
          {problem.file !== undefined && <SourceLine {...problem} file={problem.file} />}
          {problem.uids.length > 0 && (
            <button type="button" class="link" onClick={() => scene.goTo(problem.uids[0])}>
              Show the node
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}
