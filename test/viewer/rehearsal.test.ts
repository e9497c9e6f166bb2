import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inChromium } from "../support/chromium.ts";
import { folderWith } from "../support/cli.ts";
import { treeFile, view } from "../support/view.ts";

inChromium("a tree file", (open) => {
  async function show(body, ...words) {
    const folder = folderWith({ "tree.xml": treeFile(body) });
    const page = await open((await view(["tree.xml", ...words], folder)).url);
    return Object.assign(page, { save: (text) => writeFileSync(join(folder, "tree.xml"), text) });
  }

  test("shows stand-ins as such, a misspelt control as an error, and a broken file's tree as halted", async () => {
    const page = await show("<Choose><AlwaysSuccess/><Drive/></Choose>", "--mock", "Drive=R");
    await page.node("Choose, running, stand-in, warning").click();
    await page.shows("It runs its children as a Sequence does.");
    await page.getByRole("treeitem", { name: "AlwaysSuccess, succeeded", exact: true }).waitFor();
    page.save("<root");
    await page.node(/^Drive, halted.*stand-in/).waitFor();
    page.save(treeFile("<ReactiveFalback><AlwaysSuccess/><Drive/></ReactiveFalback>"));
    await page.node("ReactiveFalback, error").waitFor();
    await page.shows('Did you mean "ReactiveFallback"?');
  });

  test("keeps folds and the selection on their nodes", async () => {
    const branches = "<Fallback><Look/><Ask/></Fallback><Fallback><Dock/><Wait/></Fallback>";
    const page = await show(`<Sequence>${branches}</Sequence>`);
    await page.node("Fallback").dblclick();
    await page.node("Wait").click();
    page.save(treeFile(`<Inverter><Sequence name="all"><Fallback><Honk/></Fallback>${branches}</Sequence></Inverter>`));
    await page.node("Honk").waitFor();
    await page.getByRole("treeitem", { name: "Wait", selected: true }).waitFor();
    expect(await page.node("Look").count()).toBe(0);
  });

  test("breaks before a node whose result is forced, and says who forced it", async () => {
    const page = await show("<Sequence><Look/><Drive/></Sequence>");
    await page.node("Drive").click();
    await page.getByLabel("Forced result").selectOption("FAILURE");
    await page.shows("forced in the viewer");
    await page.button("Before").click();
    await page.shows("Held before Drive");
    await page.button("Continue").click();
    await page.node(/^Drive, failed.*breakpoint, forced to FAILURE/).waitFor();
    await page.getByLabel("Forced result").selectOption("");
    await page.node(/breakpoint, stand-in/).waitFor();
  });

  test("selects the value of an entry to edit, keeps a refused one, and takes {mode} for mode", async () => {
    const page = await show('<Sleep msec="600000" _skipIf="battery < 5"/>', "--set", "battery=80");
    const entries = page.getByLabel("Entries");
    await page.button("Edit battery").click();
    await page.keyboard.type("10\n");
    await entries.getByText("10", { exact: true }).waitFor();
    await page.getByLabel("Key", { exact: true }).fill("{mode}");
    await page.getByLabel("Value").fill('{"a": 1');
    await page.keyboard.press("Enter");
    await page.shows("That is not valid JSON");
    expect(await page.getByLabel("Value").inputValue()).toBe('{"a": 1');
    await page.keyboard.type("}\n");
    await page.button("Edit mode").waitFor();
    expect(await entries.textContent()).toBe('battery10mode{"a":1}');
  });

  test("closes notices and the list of keys, by their buttons and with Esc", async () => {
    const page = await show("<Sequence><Look/><Drive/></Sequence>");
    const [notice, keys] = [page.locator(".notice"), page.locator("#keys")];
    await page.button("Pause").click();
    await notice.getByRole("button", { name: "Close" }).click();
    await notice.waitFor({ state: "detached" });
    await page.button("Step").click();
    await page.shows("Held before Look");
    for (const close of [
      () => page.keyboard.press("Escape"),
      () => page.button("Keys").click(),
      () => keys.getByRole("button").click(),
    ]) {
      await page.button("Keys").click();
      await keys.waitFor();
      await close();
      await keys.waitFor({ state: "hidden" });
    }
    expect(await notice.count()).toBe(1);
    await page.keyboard.press("Escape");
    await notice.waitFor({ state: "detached" });
  });
});
