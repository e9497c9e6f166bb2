import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { tickwood } from "../support/cli.ts";

test("--version prints the package's version", async () => {
  expect(await tickwood(["--version"])).toMatchObject({ code: 0, stdout: `${manifest.version}\n` });
});

test("every command has help with its options and an example", async () => {
  const { stdout } = await tickwood(["--help"]);
  const names = [...stdout.split("Commands:")[1].matchAll(/^ {2}(?!help|tickwood)(\w+)/gm)].map(([, name]) => name);
  expect(names).toContain("run");
  for (const name of names) {
    const help = await tickwood([name, "--help"]);
    expect(help.stdout).toMatch(new RegExp(`\n  --(?!help).*Examples:\n  tickwood ${name}\\s`, "s"));
    expect(help.code).toBe(0);
  }
});

test("help COMMAND is COMMAND --help", async () => {
  expect((await tickwood(["help", "run"])).stdout).toBe((await tickwood(["run", "--help"])).stdout);
});

test.each([
  [[], /Usage:/],
  [["rnu"], /Did you mean run/],
  [["run"], /missing required argument/],
  [["run", "a.xml", "--tick", "3"], /Did you mean --ticks/],
  [["run", "absent.xml"], /Cannot read absent.xml/],
])("wrong usage %j is exit code 2, with a message on stderr", async (words, message) => {
  expect(await tickwood(words)).toMatchObject({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
});
