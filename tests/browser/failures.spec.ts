// Each thing that can go wrong says so, offers a way on, and leaves the text alone.

import { readFileSync } from "node:fs";

import { expect, test } from "./support/editor.js";
import { BREAD, damaged, SHIPPED, SOUP, transfer } from "./support/packs.js";

const PACK = "sentiment.restyle";

test("a download that is cut, and then one that is damaged", async ({ editor, page, site }) => {
  site.stalled.add(PACK);
  await page.goto(editor.address);
  await editor.text.fill(SOUP);
  const progress = page.getByRole("progressbar", { name: "Downloading the pack" });
  await expect(progress).toHaveAttribute("value", /^0\.(49|5)/);
  site.cut();
  await expect(editor.alert("The download did not finish")).toBeVisible();

  site.changes.set(PACK, damaged);
  await editor.button("Try again").click();
  await expect(editor.alert("The pack arrived damaged")).toBeVisible();

  site.changes.clear();
  await editor.button("Try again").click();
  expect(await editor.result()).toBe(transfer(SOUP));
  await expect(editor.text).toHaveValue(SOUP);
});

test("a damaged pack, dropped on the page or found in the cache", async ({ editor, page, site }) => {
  await editor.open();
  await editor.write(SOUP);
  await editor.drop("bad.restyle", damaged(readFileSync(SHIPPED)));
  await expect(editor.alert("bad.restyle")).toContainText("damaged");
  await expect(editor.text).toHaveValue(SOUP);
  await editor.write(BREAD);
  expect(await editor.result()).toBe(transfer(BREAD));

  await page.evaluate(async () => {
    const cache = await caches.open(`restyle packs ${location.pathname}`);
    for (const request of await cache.keys()) await cache.put(request, new Response("rot"));
  });
  await page.reload();
  expect(await editor.result()).toBe(transfer(BREAD));
  expect(site.requests.filter((request) => request.endsWith(PACK))).toHaveLength(2);
});

test("storage that is refused", async ({ editor, page }) => {
  await page.addInitScript(() => {
    const refusal = new DOMException("Access is denied", "SecurityError");
    caches.open = () => Promise.reject(refusal);
    const get = () => {
      throw refusal;
    };
    Object.defineProperties(window, { localStorage: { get }, sessionStorage: { get } });
  });
  await editor.open();
  await editor.write(SOUP);
  await expect(editor.alert("would not store the pack")).toBeVisible();
  await expect(editor.alert("would not store your draft")).toBeVisible();
  expect(await editor.result()).toBe(transfer(SOUP));
});

test("a worker that dies, loudly or silently", async ({ editor, page }) => {
  await editor.open();
  await editor.write(SOUP);
  await page.workers()[0]?.evaluate(() => {
    setTimeout(() => void Promise.reject(new WebAssembly.RuntimeError("unreachable")));
  });
  await expect(editor.alert("The rewriter stopped")).toBeVisible();
  await expect(editor.text).toHaveValue(SOUP);
  await editor.button("Try again").click();
  await expect(editor.alert("The rewriter stopped")).toBeHidden();
  await expect(page.getByRole("progressbar")).toBeHidden();
  expect(await editor.result()).toBe(transfer(SOUP));

  await page.workers().at(-1)?.evaluate(() => {
    self.onmessage = null;
  });
  // The page's timers run fast for a while, so that its patience ends soon.
  const restoreTimers = await page.evaluateHandle(() => {
    const real = window.setTimeout.bind(window);
    Object.assign(window, { setTimeout: (callback: () => void, ms: number) => real(callback, ms / 100) });
    return () => void Object.assign(window, { setTimeout: real });
  });
  await editor.text.fill(BREAD);
  await expect(editor.alert("The rewriter stopped")).toBeVisible();
  await restoreTimers.evaluate((restore) => {
    restore();
  });
  await editor.button("Try again").click();
  await expect(editor.rewritten).toHaveText(transfer(BREAD));
  await expect(editor.text).toHaveValue(BREAD);
});

test("a browser without SIMD", async ({ editor, page }) => {
  await editor.open();
  await editor.write(SOUP);
  await page.addInitScript(() => {
    WebAssembly.validate = () => false;
  });
  await page.reload();
  await expect(editor.alert("SIMD")).toBeVisible();
  await expect(page.getByRole("textbox", { name: "Your draft is safe" })).toHaveValue(SOUP);
});
