import { readFileSync } from "node:fs";
import { checkXml } from "tickwood/analysis";
import { expect, test } from "vitest";

// The verdicts are those of real builds of BehaviorTree.CPP 3.8.7, 4.5.2, 4.6.2, 4.7.3, 4.8.4, 4.9.1 and 4.10.0, with
// the nodes of models.xml registered. `refuses` lists those that cannot create the tree, and `throws` those that throw
// in its first tick.
const RELEASES = ["3.8", "4.5", "4.6", "4.7", "4.8", "4.9", "4.10"];

const read = (name) => readFileSync(new URL(name, import.meta.url), "utf8");
const casesIn = (name) =>
  read(name)
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
const models = read("models.xml");

function errorsOf(release, tree, rest = "") {
  const text = `<root BTCPP_format="4" main_tree_to_execute="Main"><BehaviorTree ID="Main">${tree}</BehaviorTree>${rest}</root>`;
  const target = `btcpp-${release}` as "btcpp-4.10";
  const { diagnostics } = checkXml(text, { target, tree: "Main", with: [models], knowsAllNodes: true });
  return diagnostics.filter(({ severity }) => severity === "error").map(({ code }) => code);
}

test.each(casesIn("trees.jsonl"))(
  "each release has its verdict on $tree $rest",
  ({ tree, rest, code, refuses = "", throws = "" }) => {
    const errors = new Map(RELEASES.map((release) => [release, errorsOf(release, tree, rest)]));
    const refusing = RELEASES.filter((release) => errors.get(release).some((found) => found !== "always-throws"));
    const throwing = RELEASES.filter((release) => !refusing.includes(release) && errors.get(release).length > 0);
    expect({ refuses: refusing.join(" "), throws: throwing.join(" ") }).toEqual({ refuses, throws });
    if (code) expect(errors.get(refusing.at(-1))).toContain(code);
  },
);

test.each(casesIn("scripts.jsonl"))(
  "each release has its verdict on the script $script",
  ({ script, refuses = "" }) => {
    const code = script.replaceAll("&", "&amp;").replaceAll('"', "&quot;");
    const refusing = RELEASES.slice(1).filter((release) =>
      errorsOf(release, `<Script code="${code}"/>`).includes("bad-script"),
    );
    expect(refusing.join(" ")).toBe(refuses);
  },
);
