import { expect, test } from "vitest";
import { inChromium } from "../support/chromium.ts";
import { tickwood } from "../support/cli.ts";
import { editedFolder } from "../support/editor.ts";

const MODELS = `  <TreeNodesModel>
    <Condition ID="BatteryOk"/>
    <Action ID="Plan">
      <output_port name="path" type="Path"/>
    </Action>
    <Action ID="Drive">
      <input_port name="path" type="Path">The way to go</input_port>
      <input_port name="speed" type="double" default="0.5"/>
    </Action>
  </TreeNodesModel>`;

const MISSION = `<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <Sequence>
      <!-- Never set out flat. -->
      <BatteryOk/>
      <Plan path="{route}"/>
      <Drive speed='1'  path='{route}'/>
    </Sequence>
  </BehaviorTree>
${MODELS}
</root>
`;

/** The nodes of a file's first tree, on one line. */
const bodyOf = (text) => /<BehaviorTree[^>]*>(.*?)<\/BehaviorTree>/s.exec(text)[1].replace(/>\s+/g, ">").trim();

inChromium("the editor", (open) => {
  async function edit(files, words = []) {
    const project = editedFolder(files);
    const server = await project.start(words);
    const viewport = { width: 1600, height: 900 };
    const page = await open(server.url, { viewport, permissions: ["clipboard-read", "clipboard-write"] });
    const { keyboard, mouse } = page;
    page.field = (name) => page.getByRole("textbox", { name, exact: true });
    const user = {
      ...project,
      server,
      page,
      async keys(...keys) {
        for (const key of keys) await keyboard.press(key);
      },
      /** Types into a dialog that is open, or opens by the typing, and waits until Enter has closed it. */
      async enter(text) {
        await keyboard.type(text);
        await keyboard.press("Enter");
        await page.getByRole("dialog").waitFor({ state: "hidden" });
      },
      dialog: (name) => page.getByRole("dialog", { name }).waitFor(),
      offered: (name) => page.getByRole("region", { name: "Palette" }).getByRole("button", { name, exact: true }),
      /** Lets go at a part of the target's height. */
      async drag(from, to, part = 0.5) {
        await from.hover();
        await mouse.down();
        const { x, y, width, height } = await to.boundingBox();
        await mouse.move(x + width / 2, y + height * part, { steps: 4 });
        await mouse.up();
      },
      async saved(path = "mission.xml") {
        await keyboard.press("Control+s");
        await page.button("Saved").waitFor();
        return project.read(path);
      },
    };
    if (Object.keys(files).length > 0) await user.offered("Sequence").waitFor();
    return user;
  }

  test("builds a mission from nothing, by keyboard alone", async () => {
    const { page, keys, enter, dialog, offered, saved, folder } = await edit({});
    await page.button("Create a file").waitFor();
    await keys("Enter");
    await enter("mission");
    await offered("Sequence").waitFor();
    await enter("rs");
    await page.keyboard.type("BatteryOk");
    await keys("Enter");
    await dialog("Declare a node type");
    await keys("Tab", "c", "Shift+Tab");
    await enter("");
    await page.keyboard.type("Haul");
    await keys("Enter");
    await dialog("Declare a node type");
    await keys("Tab", "Tab", "Enter");
    await keys(..."goal", "Tab", ..."std::string", "Tab", "Tab");
    await enter("Where to");
    await page.field("goal").waitFor();
    await keys("Enter");
    await enter("{goal}");
    await keys("Control+g");
    await enter("retry");
    await keys("Enter");
    await enter("3");
    await keys("ArrowLeft", "Control+g");
    await enter("seq");
    await enter("script");
    await keys("Alt+ArrowUp", "Enter");
    await enter("goal := 'dock'");

    expect(bodyOf(await saved())).toBe(
      `<Sequence><Script code="goal := 'dock'"/><ReactiveSequence><BatteryOk/>` +
        `<RetryUntilSuccessful num_attempts="3"><Haul goal="{goal}"/></RetryUntilSuccessful></ReactiveSequence></Sequence>`,
    );
    expect(await saved()).toMatch('<Condition ID="BatteryOk"/>');
    await page.shows("No findings");
    expect((await tickwood(["run", "mission.xml", "--mock"], folder)).code).toBe(0);
  });

  test("builds a mission from nothing, by mouse", async () => {
    const models = `<root BTCPP_format="4">\n${MODELS}\n</root>`;
    const { page, drag, offered, read } = await edit({ "nodes.xml": models });
    await page.button("New file").click();
    await page.getByRole("textbox", { name: "Its name" }).fill("trips/go home");
    await page.button("Create").click();
    await drag(offered("Sequence"), page.node("GoHome"));
    await drag(offered("Drive"), page.node("Sequence"));
    await drag(offered("Plan"), page.node("Drive"), 0.1);
    await offered("BatteryOk").click();
    await drag(page.node("BatteryOk"), page.node("Plan"), 0.1);
    await drag(offered("ForceSuccess"), page.node("Drive"));
    await page.node("Plan").click();
    await page.field("path").fill("{route}");
    await page.node("Drive").click();
    await page.field("path").fill("{");
    await page.getByRole("option", { name: "route" }).click();
    await page.node("BatteryOk").click({ button: "right" });
    await page.getByRole("menuitem", { name: "Switch off or on" }).click();
    await page.node("BatteryOk, off").waitFor();
    await page.button("Save").click();
    await page.button("Saved").waitFor();

    expect(bodyOf(read("trips/go home.xml"))).toBe(
      `<Sequence><BatteryOk _skipIf="true"/><Plan path="{route}"/><ForceSuccess><Drive path="{route}"/></ForceSuccess></Sequence>`,
    );
  });

  test("keeps the picture and the XML in step, and undoes both to the same bytes", async () => {
    const typed = `\uFEFF${MISSION.replaceAll("\n", "\r\n")}`;
    const { page, keys, saved } = await edit({ "mission.xml": typed });
    await page.node("Drive").click();
    await page.field("speed").fill("2");
    await page.shows("<Drive speed='2'");
    await page.getByText("<BatteryOk/>").click();
    await page.getByRole("treeitem", { name: "BatteryOk", selected: true }).waitFor();
    await keys("End", "Enter");
    await page.keyboard.type("<Slee");
    await page.shows("The XML has a mistake at line");
    await page.node("Drive").waitFor();
    await page.keyboard.type('p msec="5"/>');
    await page.node("Sleep").click();
    await keys("Control+d");
    const sleep = '\r\n      <Sleep msec="5"/>';
    const changed = typed.replace("'1'", "'2'").replace("<BatteryOk/>", `$&${sleep}${sleep}`);
    expect(await saved()).toBe(changed);

    while (await page.button("Undo").isEnabled()) await keys("Control+z");
    expect(await saved()).toBe(typed);
    while (await page.button("Redo").isEnabled()) await keys("Control+Shift+Z");
    expect(await saved()).toBe(changed);
  });

  test("marks a finding as it is typed, and applies its fix", async () => {
    const { page, saved } = await edit({ "mission.xml": MISSION });
    await page.node("Drive").click();
    await page.field("path").fill("{rout}");
    await page.node("Drive, warning").waitFor();
    await page.locator(".form .why").getByRole("button", { name: /route/ }).click();
    await page.shows("No findings");
    expect(await saved()).toBe(MISSION);
  });

  test("copies several nodes as XML, and pastes what another program wrote", async () => {
    const { page, keys, saved } = await edit({ "mission.xml": MISSION });
    await page.node("BatteryOk").click();
    await keys("Shift+ArrowDown", "Control+x");
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    expect(copied.trim()).toBe('<!-- Never set out flat. -->\n<BatteryOk/>\n<Plan path="{route}"/>');
    await page.evaluate(() =>
      navigator.clipboard.writeText('<Inverter>\n\t<Sleep name="&lt;b>x" msec="1"/></Inverter>'),
    );
    await page.node("Drive").click();
    await keys("Control+v");
    await page.node("<b>x").waitFor();
    expect(bodyOf(await saved())).toMatch(/<Drive [^>]*><Inverter><Sleep .*<\/Inverter><\/Sequence>$/);
    await page.evaluate(() => navigator.clipboard.writeText("a shopping list"));
    await keys("Control+v");
    await page.getByRole("alert").waitFor();
  });

  test("extracts a subtree, goes into it and back, renames a key through it, and inlines it", async () => {
    const { page, keys, enter, dialog, saved } = await edit({ "mission.xml": MISSION });
    await page.node("Drive").click();
    await keys("Control+e");
    await enter("Go");
    await keys("ArrowRight");
    await page.getByRole("heading", { level: 1, name: "Go" }).waitFor();
    await keys("Home", "ArrowLeft");
    await page.getByRole("treeitem", { name: "Go", selected: true }).waitFor();

    await page.node("Plan").click();
    await page.button("Uses of route").click();
    const uses = page.getByRole("region", { name: "Uses of route" });
    await uses.getByRole("listitem").filter({ hasText: "Read by" }).getByText("path in Go").waitFor();
    await page.node("Plan, writes").waitFor();
    await page.button("Rename the key").click();
    await dialog("Rename the key route");
    await enter("way");
    expect(await saved()).not.toMatch("{route}");

    await page.node("Go").click();
    await keys("Control+i");
    await page.node("Drive").waitFor();
    expect(bodyOf(await saved())).toBe(bodyOf(MISSION.replaceAll("{route}", "{way}")));
  });

  test("renames a node type in every file as one step, and keeps a refused name", async () => {
    const other = '<root BTCPP_format="4"><BehaviorTree ID="Other"><Action ID="BatteryOk"/></BehaviorTree></root>';
    const { page, keys, enter, dialog, saved, read } = await edit({ "mission.xml": MISSION, "other.xml": other });
    await page.node("BatteryOk").click();
    await keys("F2");
    await dialog("Rename the node type BatteryOk");
    await page.keyboard.type("Sequence\n");
    await page.getByRole("dialog").getByRole("alert").waitFor();
    await keys("Control+a");
    await enter("Charged");
    await page.button("Save 2 files").waitFor();
    expect(await saved()).toBe(MISSION.replaceAll("BatteryOk", "Charged"));
    expect(read("other.xml")).toMatch('ID="Charged"');
    await keys("Control+z");
    expect([await saved(), read("other.xml")]).toEqual([MISSION, other]);
  });

  test("keeps unsaved work over a reload and a restart, and shows a change on disk as a conflict", async () => {
    const { page, server, write, read, saved } = await edit({ "mission.xml": MISSION });
    write("mission.xml", MISSION.replace("<Sequence>", '<Sequence name="trip">'));
    await page.node("trip").waitFor();
    await page.node("Drive").click();
    await page.field("Name").fill("mine");
    await page.reload();
    await page.node("mine").waitFor();
    await server.kill();
    await page.shows("The server cannot be reached");
    await page.node("Plan").click();
    await page.field("Name").fill("meanwhile");
    await server.restart();
    await page.getByText("The server cannot be reached").waitFor({ state: "hidden" });

    write("mission.xml", MISSION.replace("<Drive ", '<Drive name="theirs" '));
    await page.button("Compare").click();
    await page.getByRole("dialog").getByText('name="theirs"').waitFor();
    await page.button("Keep my version").click();
    expect(read("mission.xml")).toMatch("theirs");
    expect(await saved()).toMatch(/meanwhile.*mine/s);
  });

  test("keeps each edit in its place while files change on disk", async () => {
    const other = '<root BTCPP_format="4"><BehaviorTree ID="Other"><Sleep msec="1"/></BehaviorTree></root>';
    const { page, keys, write, read, saved, dialog } = await edit({ "mission.xml": MISSION, "other.xml": other });
    const onDisk = (from, to) => write("mission.xml", read("mission.xml").replace(from, to));

    // A field keeps the keys when its node moves down.
    await page.node("Drive").click();
    await page.field("speed").click();
    onDisk("<BatteryOk/>", '<BatteryOk/><Sleep msec="9"/>');
    await page.node("Sleep").waitFor();
    await keys("End", "Backspace");
    expect(bodyOf(await saved())).toMatch(/<Sleep .*<Drive +path='{route}'\/>/);

    // Undo leaves alone a file that was never open.
    write("other.xml", other.replace("Other", "Theirs"));
    await page.button("Theirs").waitFor();
    await keys("Control+z");
    await saved();
    expect(read("other.xml")).toMatch("Theirs");

    // A dialog does not turn to another node when its own goes.
    await page.node("Sleep").click();
    await keys("F4");
    onDisk('<Sleep msec="9"/>', "");
    await page.locator(".node", { hasText: "Sleep" }).waitFor({ state: "detached" });
    await page.keyboard.type("Fallback\n");
    await page.shows("what you had selected is gone");

    // The XML's cursor stays between changes above and below it.
    await page.getByText("<BatteryOk/>").click();
    await keys("End");
    onDisk(/<Sequence>(.*)<Drive/s, '<Sequence name="trip">$1<Drive name="go"');
    await page.node("trip").waitFor();
    await page.keyboard.type("<!---->");
    expect(await saved()).toMatch(/<Sequence name="trip">.*<BatteryOk\/><!---->/s);

    // Saving shows the conflict that stands in its way.
    await keys("Backspace");
    onDisk("<!---->", "<!--theirs-->");
    await page.button("Compare").waitFor();
    await keys("Control+s");
    await dialog("mission.xml changed on disk");
  });

  test("leaves a tree that loads after a change of type and a move, and redoes them in sight", async () => {
    const other = '<root BTCPP_format="4"><BehaviorTree ID="Other"><Sleep msec="1"/></BehaviorTree></root>';
    const { page, keys, enter, drag, saved } = await edit({ "mission.xml": MISSION, "other.xml": other });
    await page.node("Drive").click();
    await keys("F4");
    await enter("Plan");
    await page.shows("does not have: speed");
    await page.node("BatteryOk").click();
    await keys("Control+g");
    await enter("Inverter");
    await drag(page.node("Plan").first(), page.node("BatteryOk"), 0.9);
    const moved = await saved();
    expect(bodyOf(moved).replace(/<!--.*?-->/, "")).toMatch(
      /^<Sequence><Inverter><Sequence><BatteryOk\/><Plan path="{route}"\/><\/Sequence><\/Inverter><Plan +path='{route}'\/>/,
    );
    for (const key of ["Control+z", "Control+y"]) {
      await page.button("Other").click();
      await keys(key);
      await page.getByRole("heading", { level: 1, name: "Main" }).waitFor();
    }
    expect(await saved()).toBe(moved);
  });

  test("runs the unsaved tree under mocks at one key, and plays a counterexample at another", async () => {
    const verify = [{ file: "mission.xml", never: ["running(Drive) && !holds(BatteryOk)"] }];
    const { page, keys } = await edit({
      "mission.xml": MISSION,
      "tickwood.json": JSON.stringify({ version: 1, verify }),
    });
    await page.node("Drive").click();
    await page.field("Name").fill("unsaved");
    await keys("F5");
    const viewer = page.frameLocator("iframe");
    await viewer.getByRole("treeitem", { name: /unsaved, / }).waitFor();
    await keys("F7");
    await page.shows("violated:");
    await viewer.getByText("Recording").waitFor();
    await viewer.getByRole("treeitem", { name: /unsaved, .*running/ }).waitFor();
    await keys("Escape");
    await page.locator("#tree:focus").waitFor();
  });
});
