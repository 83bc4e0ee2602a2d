// The page by keyboard, by axe-core's rules, on a narrow screen, and within its size.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";

import { expect, test } from "./support/editor.js";
import { SOUP, transfer } from "./support/packs.js";
import { BUILT } from "./support/site.js";

async function expectAccessible(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
}

test("axe-core finds nothing, in light on a desktop and in dark at 360 px", async ({ editor, page }) => {
  await editor.open();
  await editor.button("Accept").first().click();
  await editor.drop("photo.txt", Buffer.from([0xff]));
  await expect(editor.alert("photo.txt")).toBeVisible();
  for (const [colorScheme, width] of [["light", 1280], ["dark", 360]] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await expectAccessible(page);
    await editor.packs();
    await expectAccessible(page);
    await page.keyboard.press("Escape");
  }
});

test("a suggestion can be reached and accepted by keyboard alone", async ({ editor, page }) => {
  const tabTo = async (name: string, role: "button" | "textbox") => {
    const target = page.getByRole(role, { name, exact: true });
    const isFocused = () => target.evaluate((element) => element === document.activeElement);
    for (let presses = 0; presses < 30 && !(await isFocused()); presses++) await page.keyboard.press("Tab");
    await expect(target).toBeFocused();
  };
  await editor.open();
  await tabTo("Your text", "textbox");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(SOUP);
  await expect(page.getByRole("status").filter({ hasText: /^1 suggestion$/ })).toBeVisible();
  await tabTo("Accept", "button");
  await page.keyboard.press("Space");
  await expect(editor.text).toHaveValue(transfer(SOUP));
  await expect(editor.button("Undo")).toBeFocused();
});

test("all code for the page is at most 2.5 MB after gzip", () => {
  const code = readdirSync(BUILT).filter((name) => !name.endsWith(".restyle"));
  const bytes = code.reduce((sum, name) => sum + gzipSync(readFileSync(join(BUILT, name))).length, 0);
  console.log(`${code.length} files, ${bytes} bytes after gzip`);
  expect(code).toContain("worker_bg.wasm");
  expect(bytes).toBeLessThanOrEqual(2_500_000);
});
