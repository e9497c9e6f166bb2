import { condition, createTree, input, loadXml, statefulAction, t } from "tickwood";
import { serveViewer } from "tickwood/node";
import { outlineOf, Recording, record } from "tickwood/observe";
import { expect, onTestFinished, test } from "vitest";
import { inChromium } from "../support/chromium.ts";
import { treeFile } from "../support/view.ts";

const nodes = [
  condition("Ok", { tick: (_, robot) => robot.isOk }),
  condition("Own", { ports: { when: input(t.test), into: input(t.entry), say: input(t.string) }, tick: () => true }),
  statefulAction("Drive", { onStart: () => "RUNNING", onRunning: () => "RUNNING" }),
];
const treeOf = (xml, blackboard = {}) =>
  createTree(loadXml(xml.startsWith("<root") ? xml : treeFile(xml), { nodes }), { env: { isOk: true }, blackboard });

async function serve(source) {
  const viewer = await serveViewer(source, { port: 0 });
  onTestFinished(() => viewer.close());
  return viewer.url;
}

async function goTo(page, text) {
  await page.getByLabel("Go to").fill(text);
  await page.keyboard.press("Enter");
}

const textOf = (locator) => expect.poll(() => locator.textContent(), { timeout: 20_000 });

inChromium("looking back", (open) => {
  test("shows the value that a node saw, the error that ended the run, and where the recording ends", async () => {
    const tree = treeOf(
      `<Sequence><Script code="battery -= 30"/>
        <Fallback><ScriptCondition name="low" code="battery &lt; 20"/><Script code="battery -= 30"/></Fallback>
      <Script name="report" code="x := missing"/></Sequence>`,
      { battery: 70 },
    );
    const { recording } = record(tree);
    expect(() => tree.tick()).toThrow("missing");
    Object.assign(recording, { cutOff: true, ending: "It ends within tick 1." });
    const page = await open(await serve(recording));
    await page.node(/^report.*missing.*threw/).waitFor();
    await textOf(page.getByRole("alert")).toMatch(/report threw at tick 1: .*missing/);
    await page.shows("It ends within tick 1.");

    await page.node("low, failed").click();
    await textOf(page.getByLabel("Ports")).toContain("battery = 10");
    await page.button("Go to that moment").click();
    await textOf(page.getByLabel("Ports")).toContain("battery = 40");
    expect(await page.getByLabel("Entries").textContent()).toBe("battery40");
    expect(await page.getByRole("alert").count()).toBe(0);
  });

  test("follows time where nobody counts ticks, and shows and finds the time of day", async () => {
    const { blueprint } = treeOf('<Sequence><Ok name="first"/><Ok name="second"/></Sequence>');
    const recording = new Recording(outlineOf(blueprint), Date.parse("2026-03-01T18:29:30.250Z"));
    const rounds = "0 1 RUNNING,1 2 SUCCESS,2 3 FAILURE,3 1 FAILURE,4 1 RUNNING,100000 2 FAILURE,100001 1 FAILURE";
    for (const [time, uid, to] of rounds.split(",").map((step) => step.split(" "))) {
      recording.append({ type: "transition", tick: 0, time: Number(time), uid: Number(uid), from: "IDLE", to });
    }
    const page = await open(await serve(recording), { timezoneId: "Asia/Kolkata" });
    const moment = page.locator(".moment time");
    await page.shows("Cause: first");
    await page.getByRole("slider").click();
    await textOf(moment).toMatch(/^(49|50)\.\d+ s$/);
    await page.button("Play").click();
    await textOf(moment).toMatch(/^5[1-9]\./);
    await page.button("Stop").click();

    await page.button("Time of day").click();
    await page.shows("running since 23:59:30.254");
    for (const typed of ["0:00:05.5", "2026-03-01T18:30:05.500Z", "[1772389805.500123456]", "35.25 s"]) {
      await page.button("End").click();
      await textOf(moment).toBe("00:01:10.251");
      await goTo(page, typed);
      await textOf(moment).toBe("00:00:05.500");
    }
    expect(await moment.getAttribute("title")).toContain("2026-03-02 00:00:05.500 UTC+05:30");
    await goTo(page, "12:00");
    expect(await page.getByLabel("Go to").evaluate((input) => input.validationMessage)).toContain("is from 2026-03-01");
  });

  test("folds, filters and pages events, and steps on from the past of a live tree", async () => {
    const tree = treeOf('<ReactiveSequence><Script code="n += 1"/><Ok/><Drive/></ReactiveSequence>', { n: 0 });
    const page = await open(await serve(tree));
    for (let tick = 0; tick < 5; tick++) tree.tick();
    await textOf(page.locator(".moment time")).toBe("tick 5");
    await page.keyboard.press(",");
    await page.shows("Looking back at tick 4");
    for (let tick = 0; tick < 200; tick++) tree.tick();
    await expect.poll(() => page.getByRole("slider").getAttribute("max"), { timeout: 20_000 }).toBe("204");
    for (const tick of [5, 6]) {
      await page.keyboard.press(".");
      await page.shows(`Looking back at tick ${tick}`);
    }

    await page.keyboard.press("l");
    await page.getByRole("tab", { name: "Events" }).click();
    const rows = page.getByRole("list", { name: "Events" }).getByRole("listitem");
    await page.shows("Ok succeeded205 times, last at tick 205");
    expect(await rows.count()).toBeLessThan(10);
    await page.button("Fold repeats").click();
    await page.getByLabel("Filter").fill("ok succ");
    await page.button("Earlier events").click();
    await textOf(rows.first()).toBe("Ok succeededtick 155");
    await goTo(page, "7");
    await textOf(rows.first()).toBe("Ok succeededtick 7");
  });

  test("finds every use of an entry, tells namesakes apart, and fits a small screen", async () => {
    const tree = treeOf(
      `<root BTCPP_format="4" main_tree_to_execute="Main"><BehaviorTree ID="Main"><ParallelAll>
        <Script name="use 1" code="goal := 1"/><Ok name="use 2" _skipIf="goal == 2"/>
        <SetBlackboard name="use 3" output_key="goal" value="3"/><Script name="other" code="goals := 'goal'"/>
        <SubTree ID="Go" name="use 4" target="{goal}"/><SubTree ID="Stay" name="use 7" goal="{=}"/>
        <Own name="use 8" when="goal > 0" into="a" say="b"/><Own name="use 9" when="true" into="goal" say="b"/>
        <Own name="text" when="true" into="a" say="goal"/>
      </ParallelAll></BehaviorTree>
      <BehaviorTree ID="Go"><Sequence><ScriptCondition name="use 5" code="target"/>
        <Sleep name="use 6" msec="{@goal}" _successIf="true"/><Drive/></Sequence></BehaviorTree>
      <BehaviorTree ID="Stay"><Drive/></BehaviorTree></root>`,
    );
    tree.tick();
    const { recording } = record(tree);
    for (let tick = 0; tick < 100; tick++) tree.tick();
    const page = await open(await serve(recording));
    await page.getByLabel("Search").fill("{goal}");
    await page.shows("1 of 9");
    expect(await page.locator(".node.match > b").allTextContents()).toEqual([..."123456789"].map((n) => `use ${n}`));
    expect(await page.locator(".lane", { hasText: "Drive" }).allTextContents()).toEqual(["Drive use 4", "Drive use 7"]);

    await page.getByRole("tab", { name: "Events" }).click();
    for (const [width, height] of [
      [390, 720],
      [844, 390],
    ]) {
      await page.setViewportSize({ width, height });
      for (const control of await page.locator(":is(header, .transport, .view-tools, .sieve) > :enabled").all()) {
        await control.click({ trial: true });
        const box = await control.boundingBox();
        expect(box.x + box.width).toBeLessThanOrEqual(width);
      }
      const blank = () => document.documentElement.scrollHeight - document.body.getBoundingClientRect().height;
      expect(await page.evaluate(blank)).toBeLessThan(2);
    }
  });
});
