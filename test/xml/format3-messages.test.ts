import { control, loadXml } from "tickwood";
import { checkXml } from "tickwood/analysis";
import { expect, test } from "vitest";
import { plannedLeaves as nodes } from "../support/planned-leaves.ts";

const INNER = '<BehaviorTree ID="Inner"><Read from="{pause}"/></BehaviorTree>';
const old = (main) =>
  `<root BTCPP_format="3" main_tree_to_execute="Main"><BehaviorTree ID="Main">${main}</BehaviorTree>${INNER}</root>`;
const messagesOf = (main) =>
  checkXml(old(main), { nodes, given: ["pause", "n"], mainTrees: ["Inner"] }).diagnostics.map(({ message }) => message);
const OK = "<AlwaysSuccess/>";

test.each([
  ['<SubTree ID="Inner" pause="{pause}"/>', /an entry that is called "\{pause\}".*Write pause="pause"\.$/],
  ['<SubTree ID="Inner" pause="250"/>', /an entry that is called "250".*use <SubTreePlus>/],
  ['<SubTreePlus ID="Inner" pause="="/>', /passes the text "=". Write pause="\{pause\}"/, 2],
  [
    '<SubTree ID="Inner" __shared_blackboard="true" pause="250"/>',
    /does nothing together with.*<SubTreePlus ID="Inner" pause="250" __autoremap="true"\/>/,
  ],
  ['<SubTree ID="Inner" pause="n" __autoremap="true"/>', /does nothing on a <SubTree>.*__shared_blackboard="true"/],
  ['<SubTreePlus ID="Inner" pause="1" __autoremap="yes"/>', /^__autoremap is "yes"/],
  ['<SubTree ID="Inner"/>', /^<SubTree> .* Add pause="pause"\.$/],
  ['<SubTreePlus ID="Inner"/>', /^<SubTreePlus> .* Add pause="\{pause\}" or a value\.$/],
  ["<SequenceStar/>", /^<SequenceStar> at Main\/SequenceStar has 0 children/],
  [`<SequenceStra>${OK}</SequenceStra>`, /Did you mean "SequenceStar"/],
  [`<Parallel success_threshold="3">${OK}</Parallel>`, /has success_threshold="3", but only 1/],
  [`<RetryUntilSuccesful num_attempts="x">${OK}</RetryUntilSuccesful>`, /^<RetryUntilSuccesful> /],
  [
    `<BlackboardCheckInt value_A="{n}" value_B="2" return_on_mismatch="1">${OK}</BlackboardCheckInt>`,
    /^<BlackboardCheckInt> has return_on_mismatch="1", which is not a status, so a mismatch is FAILURE/,
  ],
  [
    `<BlackboardCheckBool value_A="{n}" value_B="yes">${OK}</BlackboardCheckBool>`,
    /value_B="yes", which is not a valid bool/,
  ],
  [`<BlackboardCheckInt value_A="{n}">${OK}</BlackboardCheckInt>`, /has no value_B/],
  [`<BlackboardCheckInt value_A="{m}" value_B="1">${OK}</BlackboardCheckInt>`, /^<BlackboardCheckInt> .* "m"/],
  [`<BlackboardCheckFloat>${OK}</BlackboardCheckFloat>`, /^(?!.*Precondition)/],
])("what is said of %s is in the terms of format 3", (main, message, count = 1) => {
  const messages = messagesOf(main);
  expect(messages[0]).toMatch(message);
  expect(messages).toHaveLength(count);
});

test("a port that says what a shared blackboard does anyway is worth no word", () => {
  expect(messagesOf('<SubTree ID="Inner" __shared_blackboard="true" pause="pause" other=""/>')).toEqual([]);
});

test("a RoundRobin of one's own is given no port of Nav2's", () => {
  const RoundRobin = control("RoundRobin", { proceedOn: "FAILURE" });
  expect(loadXml(old(`<RoundRobin>${OK}</RoundRobin>`), { nodes: [RoundRobin] }).warnings).toEqual([]);
});
