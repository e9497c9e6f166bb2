import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";

const executablePath = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);

/** CI must have it. */
export const hasChromium = executablePath !== undefined || Boolean(process.env.CI);

/** Starts Chromium for a suite. Gives the function that opens a page in it, which must end without an error. */
export function useChromium() {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath });
  });
  afterAll(() => browser?.close());

  async function open(url) {
    const page = await browser.newPage({ viewport: { width: 1300, height: 850 }, reducedMotion: "reduce" });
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
  }

  return open;
}
