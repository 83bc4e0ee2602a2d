// Installing, working without the network, and taking a new release.

import { expect, test } from "./support/editor.js";
import { BREAD, packWithCard, sha256, SOUP, transfer } from "./support/packs.js";

test("reloads with its draft and rewrites when the host is gone", async ({ editor, page, site }) => {
  await editor.open();
  await editor.write(SOUP);
  await expect(await editor.packs()).toContainText("stored on this device");
  await page.waitForFunction(() => navigator.serviceWorker.controller !== null);
  const session = await page.context().newCDPSession(page);
  const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);

  site.stop();
  await page.reload();
  await expect(editor.text).toHaveValue(SOUP);
  expect(await editor.result()).toBe(transfer(SOUP));
  await editor.write(BREAD);
  expect(await editor.result()).toBe(transfer(BREAD));
});

test("a new release replaces the old code and the old pack", async ({ editor, page, site }) => {
  await editor.open();
  await editor.write(SOUP);
  await page.waitForFunction(() => navigator.serviceWorker.controller !== null);

  const pack = packWithCard({ name: "Second" });
  const entry = { file: "sentiment.restyle", sha256: sha256(pack).toString("hex"), bytes: pack.length, name: "Second" };
  site.changes.set("sentiment.restyle", () => pack);
  site.changes.set("packs.json", () => JSON.stringify([entry]));
  site.changes.set("index.html", (html) => html.toString().replace("<title>restyle", "<title>next"));
  site.changes.set("service-worker.js", (script) => script.toString().replace(/"id":"\w+"/, '"id":"next"'));
  await page.reload();
  await editor.button("Reload").click();
  await expect(page).toHaveTitle("next");
  await expect(editor.text).toHaveValue(SOUP);
  await expect((await editor.packs()).getByRole("listitem")).toHaveText([/Second.*stored on this device/]);
  const codeCaches = async () => (await page.evaluate(() => caches.keys())).filter((name) => name.includes("code"));
  await expect.poll(codeCaches).toEqual([expect.stringMatching(/ next$/)]);
});
