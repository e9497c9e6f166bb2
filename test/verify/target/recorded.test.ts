import { replay } from "tickwood/analysis";
import { expect, test } from "vitest";
import { kindsIn, recordedRuns } from "./support.ts";

const CODES = { starts: "start", "is halted": "halt", succeeds: "S", fails: "F" };

/** As the recordings have them. A result that is repeated, or that a pre-condition gives, is no call of the action. */
function callsOf(events, running) {
  return events.flatMap((event) => {
    const [, name, verb] = /^(Act\d+) (.*)$/.exec(event) ?? [];
    if (verb === "starts") running.add(name);
    else if (CODES[verb] === undefined || !running.delete(name)) return [];
    return `${name}:${CODES[verb]}`;
  });
}

test.each(recordedRuns)(
  "$target plays the run of line $line as the real engine did",
  ({ target, blueprint, ticks }) => {
    const answers = ticks.map((tick) => tick.answers);
    const played = replay(blueprint, { target, ...kindsIn(blueprint) }, answers);
    const running = new Set();
    expect(played.reasons).toEqual([]);
    expect(played.ticks.map(({ status, events }) => [status, callsOf(events, running).join(" ")])).toEqual(
      ticks.map(({ status, events }) => [status, events]),
    );
  },
);
