import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import { onPath } from "./cli.ts";

const executablePath = onPath("chromium");

/** A suite whose `body` gets a way to open pages. An error on a page fails its test. Without Chromium, only CI runs it. */
export function inChromium(title, body) {
  describe.skipIf(executablePath === undefined && !process.env.CI)(`${title}, in Chromium,`, () => {
    let browser;
    beforeAll(async () => {
      browser = await chromium.launch({ executablePath });
    });
    afterAll(() => browser?.close());

    body(async (url, options = {}) => {
      const page = await browser.newPage({
        viewport: { width: 1300, height: 850 },
        reducedMotion: "reduce",
        ...options,
      });
      const errors = [];
      page.setDefaultTimeout(20_000);
      page.on("pageerror", (error) => errors.push(error));
      page.on("console", (line) => line.text().includes("Content Security") && errors.push(line.text()));
      onTestFinished(async () => {
        await page.close();
        expect(errors).toEqual([]);
      });
      await page.goto(url);
      return Object.assign(page, {
        node: (name) => page.getByRole("treeitem", { name }).first(),
        button: (name) => page.getByRole("button", { name, exact: true }).first(),
        shows: (text) => page.getByText(text).first().waitFor(),
      });
    });
  });
}
