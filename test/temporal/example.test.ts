import { exec } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { inProject, launch } from "../support/cli.ts";
import { pageOf } from "../support/page-client.ts";
import { lacksTemporal } from "../support/temporal.ts";
import { projectWith } from "./installed.ts";

const MAIN = inProject("examples/fleet/main.js");

/** Starts the example in a process group of its own, which its server shares. */
function startFleet(main, words) {
  const running = launch(process.execPath, [main, ...words], { detached: true });
  const expectGone = () => expect(() => process.kill(-running.child.pid, 0)).toThrow("ESRCH");
  onTestFinished(async () => {
    running.child.kill("SIGTERM");
    await running;
  });
  return Object.assign(running, { expectGone });
}

test("the fleet example says how to install Temporal where it is missing", async () => {
  const { code, stderr } = await launch(process.execPath, [MAIN], { env: { PATH: projectWith() } });
  expect(stderr).toMatch(/^The "temporal" command is not on your PATH.*temporalio-cli\n$/s);
  expect(code).toBe(1);
});

describe.skipIf(lacksTemporal)("the fleet example", () => {
  test("runs beside an installed package, and all that it tells you to try works", async () => {
    const folder = join(projectWith("@temporalio"), "fleet");
    cpSync(inProject("examples/fleet"), folder, { recursive: true });
    const fleet = startFleet(join(folder, "main.js"), ["--orders", "7", "--patience", "600"]);
    const advice = String(await once(fleet.child.stdout, "data"));
    const commandTo = (deed) => advice.match(`${deed} +(.*)`)[1];

    await fleet.printed("order-1   reserved");
    const file = commandTo("before </Saga> in");
    writeFileSync(file, readFileSync(file, "utf8").replace("</Saga>", "<Thank/></Saga>"));
    const viewer = launch("sh", ["-c", `exec ${commandTo("View an order")} --port 0`]);
    const page = await pageOf(String(await once(viewer.child.stdout, "data")).trim());
    expect(page.open.outline.id).toBe("Order");
    await fleet.printed("order-2   packed");
    for (const deed of ["Cancel one", "Approve it"]) await promisify(exec)(commandTo(deed));

    const { code, lines, stderr } = await fleet;
    const storyOf = (id) => lines.flatMap((line) => line.match(`^${id} +(?:undo: )?(\\w+)`)?.[1] ?? []).join(" ");
    expect(["order-1", "order-2", "order-4", "order-7"].map(storyOf)).toEqual([
      "reserved charged picked packed shipped SHIPPED",
      "reserved charged picked packed unpacked put refunded released CANCELLED",
      "reserved charged refunded released FAILED",
      "reserved charged picked packed shipped thanked SHIPPED",
    ]);
    expect({ code, stderr, last: lines.at(-1) }).toEqual({
      code: 0,
      stderr: "",
      last: "5 shipped, 1 cancelled, 1 failed",
    });
    fleet.expectGone();
  }, 180_000);

  test("stops its server on Ctrl-C", async () => {
    const fleet = startFleet(MAIN, []);
    await fleet.printed("reserved");
    fleet.child.kill("SIGINT");
    expect((await fleet).code).toBe(130);
    fleet.expectGone();
  }, 180_000);
});
