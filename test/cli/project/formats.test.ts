import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith, tickwood } from "../../support/cli.ts";
import { projectWith, treeOf } from "./support.ts";

/** A package below the top of a repository, with a file whose name and text have the formats' own signs. */
function oddPackage() {
  const folder = folderWith({
    ".git/HEAD": "",
    "bot/tickwood.json": '{ "version": 1 }',
    "bot/a, 100%.xml": treeOf('<Sleep name="[x](y){0}&#10;::notice::hi" msec="5%"/>'),
  });
  return join(folder, "bot");
}

const violated = () =>
  projectWith(
    { verify: [{ file: "a.xml", guard: ["Ok:Drive"] }] },
    { ".git/HEAD": "", "a.xml": treeOf("<Sequence><Ok/><Drive/></Sequence>") },
  );

describe("--format github", () => {
  test("gives one escaped command for a finding, with a path from the top of the repository", async () => {
    const { code, lines } = await tickwood(["check", "--format", "github"], oddPackage());
    expect([code, ...lines]).toEqual([
      1,
      expect.stringMatching(
        /^::error file=bot\/a%2C 100%25.xml,line=3,col=42,title=bad-literal::bot\/a, 100%25.xml:3:42: /,
      ),
      expect.stringMatching(/^Checked 1 file/),
    ]);
    expect(lines[0]).toContain('"5%25"');
  });

  test.each([[[]], [["a.xml"]]])("has the run of a violation in its message: verify %s", async (words) => {
    const { code, lines } = await tickwood(["verify", ...words, "--format", "github"], violated());
    expect([code, lines.length]).toEqual([1, 2]);
    expect(lines[0]).toMatch(
      /^::error file=a.xml,line=3,col=\d+,title=violated::.*guard Ok:Drive.*%0Atick.*%0A +1 +RUNNING/,
    );
  });

  test("annotates the file that verify cannot load", async () => {
    const { code, lines } = await tickwood(["verify", "a, 100%.xml", "--format", "github"], oddPackage());
    expect([code, lines[0]]).toEqual([2, expect.stringMatching(/^::error .*title=bad-literal::/)]);
  });
});

describe("--format sarif", () => {
  test("prints one log, in which a user's text is neither a link nor a placeholder", async () => {
    const { code, stdout, stderr } = await tickwood(["check", "--format", "sarif"], oddPackage());
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^Checked 1 file/)]);
    const location = { artifactLocation: { uri: "bot/a%2C%20100%25.xml" }, region: { startLine: 3, startColumn: 42 } };
    expect(JSON.parse(stdout)).toMatchObject({
      version: "2.1.0",
      runs: [
        {
          tool: { driver: { name: "Tickwood", rules: [{ id: "bad-literal" }] } },
          automationDetails: { id: "tickwood/check/" },
          results: [
            {
              ruleId: "bad-literal",
              level: "error",
              message: { text: expect.stringContaining("\\[x\\](y){{0}}") },
              locations: [{ physicalLocation: location }],
            },
          ],
        },
      ],
    });
  });

  test("has the violations of verify, and an empty list where there is no finding", async () => {
    const resultsOf = async (words, folder) =>
      JSON.parse((await tickwood([...words, "--format", "sarif"], folder)).stdout).runs[0].results;
    expect(await resultsOf(["verify"], violated())).toMatchObject([{ ruleId: "violated", level: "error" }]);
    expect(await resultsOf(["check"], projectWith({}, { "a.xml": treeOf("<AlwaysSuccess/>") }))).toEqual([]);
  });
});
