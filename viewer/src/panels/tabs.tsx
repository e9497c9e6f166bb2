import { useEffect, useState } from "preact/hooks";
import { inFocus, type Page } from "../page.ts";
import { Blackboard } from "./blackboard.tsx";
import { Breakpoints } from "./breakpoints.tsx";
import { EventLog } from "./event-log.tsx";
import { Mocks } from "./mocks.tsx";
import { Problems } from "./problems.tsx";

/** The panels about the tree as a whole. Those with nothing to list are left out. */
export function Tabs(props: Page) {
  const page = inFocus(props);
  const { mocks = [], breakpoints = [], problems = [], trouble } = page.session.state;
  const [chosen, choose] = useState("Mocks");
  const tabs = [
    { name: "Blackboard", Panel: Blackboard },
    { name: "Events", Panel: EventLog },
    { name: "Mocks", Panel: Mocks, count: mocks.length },
    { name: "Breaks", Panel: Breakpoints, count: breakpoints.length },
    { name: "Problems", Panel: Problems, count: problems.length },
  ].filter(({ count }) => count !== 0);
  const hasErrors = problems.some(({ severity }) => severity === "error");
  useEffect(() => {
    if (hasErrors) choose("Problems");
    // A node that throws in a rehearsal mostly lacks an entry.
    else if (trouble?.uid !== undefined) choose("Blackboard");
  }, [hasErrors, trouble?.uid]);
  const { name: shown, Panel } = tabs.find(({ name }) => name === chosen) ?? tabs[0];
  return (
    <section class="tabs">
      <div role="tablist">
        {tabs.map(({ name }) => (
          <button
            key={name}
            type="button"
            role="tab"
            class={name}
            aria-selected={name === shown}
            onClick={() => choose(name)}
          >
            {name}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-label={shown}>
        <Panel {...page} />
      </div>
    </section>
  );
}
