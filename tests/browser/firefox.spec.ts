// A smoke test in the system's Firefox, which Playwright cannot drive and Puppeteer can.

import { launch } from "puppeteer-core";

import { expect, test } from "./support/editor.js";
import { SOUP, transfer } from "./support/packs.js";

test("Firefox rewrites what is typed, and accepts it", async ({ site }) => {
  const browser = await launch({ browser: "firefox", executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr" });
  try {
    const page = await browser.newPage();
    await page.goto(await site.start());
    await page.waitForSelector("#rewritten ins", { timeout: 0 });
    await page.$eval("textarea#text", (area) => {
      area.select();
    });
    await page.type("#text", SOUP);
    await expect.poll(() => page.$eval("#rewritten", (pane) => pane.textContent)).toBe(transfer(SOUP));
    await page.click(".accept");
    await expect.poll(() => page.$eval("textarea#text", (area) => area.value)).toBe(transfer(SOUP));
  } finally {
    await browser.close();
  }
});
