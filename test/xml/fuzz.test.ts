import fc from "fast-check";
import { LoadError, loadXml, toXml } from "tickwood";
import { checkXml, migrateXml } from "tickwood/analysis";
import { StandIns } from "tickwood/testing";
import { expect, test } from "vitest";
import { essenceFor, outline } from "../support/load-errors.ts";

const SAMPLES = [
  `<root BTCPP_format="4" main_tree_to_execute="A"><!-- c --><BehaviorTree ID="A"><Sequence _while="a &lt; 2">
  <Script code="a := 1; b := 'x' .. a"/><SubTree ID="B" n="5" _autoremap="true"/><Action ID="Go" to="{a}"/>
  <Switch2 variable="{a}" case_1="1" case_2="2"><Go/><Go/><Go/></Switch2><TryCatch catch_on_halt="true"><Go/><Go/></TryCatch>
  </Sequence></BehaviorTree><BehaviorTree ID="B"><Repeat num_cycles="{n}"><Sleep msec="1"/></Repeat></BehaviorTree>
  <TreeNodesModel><Action ID="Go"><input_port name="to" type="int" default="1">Where</input_port></Action></TreeNodesModel></root>`,
  `<root main_tree_to_execute="A"><BehaviorTree ID="A"><SequenceStar><SubTree ID="B" n="k" __shared_blackboard="false"/>
  <BlackboardCheckInt value_A="{k}" value_B="1"><Parallel success_threshold="1"><B/></Parallel></BlackboardCheckInt>
  <SubTreePlus ID="B" __autoremap="1"/><SetBlackboard output_key="{k}" value="2"/></SequenceStar></BehaviorTree>
  <BehaviorTree ID="B"><Go to="\${n}"/></BehaviorTree>
  <TreeNodesModel><SubTree ID="B"><input_port name="__shared_blackboard" default="false"/></SubTree></TreeNodesModel></root>`,
].map((text) => text.match(/\w+|[^\w]/g));

const ODD = [
  "",
  "__proto__",
  "constructor",
  "<!--",
  "<![CDATA[",
  "<?",
  "<!",
  "&#x110000;",
  "\ud800",
  "{}",
  "{@}",
  "{=}",
  "-1",
];
const WORDS = [...new Set([...SAMPLES.flat(), ...ODD])];

/** Most edits change a word, so that the text often stays XML and the fault lies deeper. */
const edit = fc.record({
  at: fc.nat(),
  word: fc.constantFrom(...WORDS),
  anywhere: fc.nat(3),
  everywhere: fc.boolean(),
});
const mutated = fc
  .tuple(fc.constantFrom(...SAMPLES), fc.array(edit, { minLength: 1, maxLength: 3 }))
  .map(([sample, edits]) => {
    let tokens = [...sample];
    for (const { at, word, anywhere, everywhere } of edits) {
      const places = [...tokens.keys()].filter((index) => anywhere === 0 || /\w/.test(tokens[index]));
      const place = places[at % places.length];
      const old = tokens[place];
      tokens = tokens.map((token, index) => (index === place || (everywhere && token === old) ? word : token));
    }
    return tokens.join("");
  });

const load = (text) => loadXml(text, { standIn: new StandIns().standIn });

function unlessRefused(work) {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof LoadError)) throw error;
    expect(error.diagnostics[0]).toMatchObject({ severity: "error", line: expect.any(Number) });
  }
}

test("any text gives a blueprint or a LoadError, and a blueprint survives writing and migrating", () => {
  let loaded = 0;
  fc.assert(
    fc.property(
      fc.oneof({ weight: 9, arbitrary: mutated }, { weight: 1, arbitrary: fc.string({ unit: "binary" }) }),
      (text) => {
        const blueprint = unlessRefused(() => load(text));
        const migrated = unlessRefused(() => migrateXml(text));
        checkXml(text);
        if (blueprint === undefined) return;
        loaded++;
        const essence = essenceFor(blueprint);
        const written = load(toXml(blueprint));
        expect(essence(written)).toEqual(essence(blueprint));
        expect(essence(load(migrated))).toEqual(essence(blueprint));
        expect(outline(load(toXml(written)))).toEqual(outline(written));
      },
    ),
    { seed: 4, numRuns: Number(process.env.FUZZ_RUNS ?? 3000) },
  );
  expect(loaded).toBeGreaterThan(200);
});
