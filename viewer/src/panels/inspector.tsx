import { titleOf } from "../../../src/observe/render/card.ts";
import { iconOf } from "../../../src/observe/render/icons.ts";
import { Icon } from "../chrome/icon.tsx";
import { MARKS } from "../model/history.ts";
import { formatCount, SIDES, VERBS } from "../model/words.ts";
import { inFocus, type Page } from "../page.ts";
import { BreakpointSwitches } from "./breakpoints.tsx";
import { PlanSwitch } from "./mocks.tsx";
import { NodeLink } from "./node-link.tsx";
import { Ports } from "./ports.tsx";
import { ProblemText, SourceLine } from "./problems.tsx";
import { Statistics } from "./statistics.tsx";
import { Why } from "./why.tsx";

const ANCESTORS_SHOWN = 3;
const RUNNING_SHOWN = 10;
const STAND_INS: Readonly<Record<string, string>> = {
  Control: "It runs its children as a Sequence does.",
  Decorator: "It returns its child's result.",
};

function Overview(page: Page) {
  const { session } = page;
  const { id, nodes } = session.shape.outline;
  const running = nodes.filter(
    ({ uid, category }) => category === "Action" && session.outcomeOf(uid)?.mark === "running",
  );
  return (
    <section class="inspector" aria-label="Node">
      <h2>{id}</h2>
      <p class="quiet">
        {nodes.length > 0 && `${formatCount(nodes.length)} nodes. Select one to see what it did, and why.`}
      </p>
      {nodes.length > 0 && <Why {...page} uid={1} />}
      {running.length > 0 && (
        <ul aria-label="Running">
          {running.slice(0, RUNNING_SHOWN).map(({ uid }) => (
            <li key={uid} class="row">
              <Icon sign="running" />
              <NodeLink {...page} uid={uid} />
            </li>
          ))}
        </ul>
      )}
      <span class="spacer" />
      <ul class="legend" aria-label="Legend">
        {Object.values(MARKS).map((mark) => (
          <li key={mark} data-mark={mark}>
            <Icon sign={mark} />
            {VERBS[mark]}
          </li>
        ))}
      </ul>
      <p class="quiet">A filled badge is from the tick that you see. A badge with only an outline is older.</p>
    </section>
  );
}

/** What the same node did in the other of two runs. */
function Beside({ session, scene, uid }: Page & { uid: number }) {
  const { twin } = scene;
  if (twin === undefined) return null;
  const other = scene.twinOf(uid);
  return (
    <>
      <h3>{`In the ${SIDES[twin.side].toLowerCase()} run`}</h3>
      {other ? (
        <Why session={session} scene={twin} uid={other} />
      ) : (
        <p class="why quiet">That run does not have this node.</p>
      )}
    </>
  );
}

/** All that is known of the selected node at the cursor. */
export function Inspector(props: Page) {
  const page = inFocus(props);
  const { session, scene } = page;
  const node = session.shape.node(scene.selected ?? 0);
  if (node === undefined) return <Overview {...page} />;
  const { uid, id, name, category, source } = node;
  const ancestors = session.shape.ancestorsOf(uid);
  const { trouble } = session.state;
  const plan = session.state.mocks?.find(([mocked]) => mocked === uid)?.[1];
  return (
    <section class="inspector" aria-label="Node">
      <nav aria-label="Ancestors">
        {ancestors.length > ANCESTORS_SHOWN && "… ›"}
        {ancestors.slice(-ANCESTORS_SHOWN).map((ancestor) => (
          <NodeLink key={ancestor.uid} {...page} uid={ancestor.uid} isPlain />
        ))}
      </nav>
      <h2 class={category}>
        <Icon path={iconOf(node)} />
        {titleOf(node)}
      </h2>
      <p class="quiet">
        {[name !== id && id, category, `node ${uid}`, scene.twin && `${SIDES[scene.side].toLowerCase()} run`]
          .filter(Boolean)
          .join(" · ")}
      </p>
      {session.state.standIns?.includes(uid) && (
        <p class="quiet">{`A stand-in runs in its place. ${STAND_INS[category] ?? ""}`}</p>
      )}
      {plan !== undefined && (
        <div class="row">
          <span class="label">Mock</span>
          <PlanSwitch {...page} uids={[uid]} plan={plan} />
        </div>
      )}
      {session.allows("break") && <BreakpointSwitches {...page} uid={uid} />}
      {session.state.problems?.map(
        (problem, index) => problem.uids.includes(uid) && <ProblemText key={index} {...problem} />,
      )}
      {trouble?.uid === uid && !session.run.faultOf(uid) && <ProblemText severity="error" message={trouble.message} />}
      <Why {...page} uid={uid} />
      <Beside {...page} uid={uid} />
      <Ports {...page} node={node} />
      <Statistics {...page} uid={uid} />
      {source && <SourceLine {...source} />}
    </section>
  );
}
