import type { Result } from "../../../src/model/status.ts";
import { Button } from "../chrome/button.tsx";
import type { Page } from "../page.ts";
import { NodeLink } from "./node-link.tsx";

const RESULTS: readonly Result[] = ["SUCCESS", "FAILURE", "SKIPPED"];

/** Stops at one node, or gives it a result without ticking it. */
export function BreakpointSwitches({ session, uid }: Page & { uid: number }) {
  const before = session.breakpointAt(uid, "before");
  const force = (result: string) => session.force(uid, result === "" ? undefined : (result as Result));
  return (
    <div class="row">
      <span class="label">Break</span>
      {(session.state.positions ?? (["before", "after"] as const)).map((position) => (
        <Button
          key={position}
          label={position === "before" ? "Before" : "After"}
          hint={position === "before" ? "it starts; b" : "it ends"}
          pressed={session.breaksAt(uid, position)}
          onClick={() => session.toggleBreakpoint(uid, position)}
        />
      ))}
      <span class="spacer" />
      <select
        key={`${uid} ${before?.force}`}
        aria-label="Forced result"
        onChange={(event) => force(event.currentTarget.value)}
      >
        <option value="">Not forced</option>
        {RESULTS.map((result) => (
          <option
            key={result}
            value={result}
            selected={result === before?.force}
          >{`Force ${result.toLowerCase()}`}</option>
        ))}
      </select>
    </div>
  );
}

export function Breakpoints(page: Page) {
  const { session } = page;
  return (
    <ul class="rows">
      {session.state.breakpoints?.map(({ uid, position, force }) => (
        <li key={`${uid} ${position}`}>
          <NodeLink {...page} uid={uid} />
          <span class="quiet spacer">
            {[session.breaksAt(uid, position) && position, force && `forced to ${force}`].filter(Boolean).join(", ")}
          </span>
          <Button label="Remove" sign="failure" bare onClick={() => session.send({ type: "clear", uid, position })} />
        </li>
      ))}
    </ul>
  );
}
