import { Button } from "../chrome/button.tsx";
import type { Page } from "../page.ts";

const PRESETS = [
  ["S", "success", "Succeed"],
  ["F", "failure", "Fail"],
  ["R", "running", "Keep running"],
] as const;

interface PlanSwitchProps extends Page {
  readonly uids: readonly number[];
  /** Empty if they differ. */
  readonly plan: string;
}

/** Chooses what some stand-ins of one type answer. */
export function PlanSwitch({ session, uids, plan }: PlanSwitchProps) {
  const { id, category } = session.shape.node(uids[0]);
  const disabled = !session.allows("plan");
  const choose = (chosen: string) => session.send({ type: "plan", uids, plan: chosen });
  return (
    <fieldset class="switch" aria-label={`Mock of ${id}`}>
      {PRESETS.map(([letter, sign, label]) => (
        <span key={letter} data-mark={sign}>
          <Button
            label={label}
            sign={sign}
            bare
            pressed={plan === letter}
            disabled={disabled || (letter === "R" && category === "Condition")}
            onClick={() => choose(letter)}
          />
        </span>
      ))}
      <input
        key={`${uids[0]} ${plan}`}
        type="text"
        aria-label="Plan"
        title="Type one letter for each tick, such as RRF: R for running, S for success, F for failure. The last letter repeats."
        placeholder="plan"
        disabled={disabled}
        defaultValue={plan.length > 1 ? plan : ""}
        onChange={(event) => choose(event.currentTarget.value.trim() || "S")}
      />
    </fieldset>
  );
}

/** A switch for each type of stand-in. */
export function Mocks(page: Page) {
  const { session, scene } = page;
  const types = new Map<string, { uids: number[]; plans: Set<string> }>();
  for (const [uid, plan] of session.state.mocks ?? []) {
    const id = session.shape.node(uid)?.id;
    if (id === undefined) continue;
    const type = types.get(id) ?? { uids: [], plans: new Set() };
    type.uids.push(uid);
    type.plans.add(plan);
    types.set(id, type);
  }
  const goToNext = (uids: number[]) => scene.goTo(uids.find((uid) => uid > (scene.selected ?? 0)) ?? uids[0]);
  return (
    <ul class="rows">
      {Array.from(types, ([id, { uids, plans }]) => (
        <li key={id}>
          <span class="quiet spacer type" title={id}>
            <button type="button" class="link" onClick={() => goToNext(uids)}>
              {id}
            </button>
            {uids.length > 1 && ` ×${uids.length}`}
          </span>
          <PlanSwitch {...page} uids={uids} plan={plans.size === 1 ? [...plans][0] : ""} />
        </li>
      ))}
    </ul>
  );
}
