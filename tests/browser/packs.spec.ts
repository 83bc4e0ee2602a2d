// The user's own packs, comparing two, and the cache.

import type { Locator } from "@playwright/test";

import { expect, test } from "./support/editor.js";
import { BREAD, packWithCard, SOUP, transfer } from "./support/packs.js";

const sentiment = (dialog: Locator) => dialog.getByRole("listitem").filter({ hasText: /^\s*Sentiment/ });

test("uses, keeps, compares and removes a dropped pack", async ({ editor, page }) => {
  const pack = packWithCard({
    name: "Moods",
    styles: ["gloomy", "sunny"],
    data: "Two diaries",
    licence: "CC0",
    dev_scores: { gm: 61.5 },
    samples: [{ to: "sunny", before: BREAD, after: "The bread was good." }],
  });
  await editor.open();
  await editor.drop("mine.restyle", pack);
  await expect(page.getByRole("radio", { name: "sunny" })).toBeChecked();
  await expect(editor.text).toHaveValue(BREAD);
  expect(await editor.result()).toBe(transfer(BREAD));

  let dialog = await editor.packs();
  await expect(dialog.locator(".card")).toContainText(/gloomy, sunny.*Two diaries.*CC0.*gm 61\.5/);
  const mine = dialog.getByRole("listitem").filter({ hasText: "Moods" });
  await expect(mine).toContainText("stored on this device");
  await editor.open();
  await expect(page.getByRole("radio", { name: "sunny" })).toBeChecked();

  dialog = await editor.packs();
  await editor.button("Compare", sentiment(dialog)).click();
  await expect(editor.alert("Nothing was rewritten")).toContainText("negative, positive");
  await editor.button("Stop comparing").click();

  dialog = await editor.packs();
  await editor.button("Remove", mine).click();
  await expect(mine).toContainText("not stored");
  await editor.open();
  await expect(page.getByRole("radio", { name: "positive" })).toBeChecked();
  await expect((await editor.packs()).getByRole("listitem")).toHaveCount(2);
  await expect(dialog).not.toContainText("Moods");
});

test("shows two packs side by side, each with its own result", async ({ editor, page }) => {
  await editor.open();
  await editor.write(SOUP);
  // With its styles named the other way round, this pack takes "positive" to mean what the text already is.
  await editor.drop("mirror.restyle", packWithCard({ name: "Mirror", styles: ["positive", "negative"] }));
  await expect(page.getByRole("button", { name: "Pack Mirror" })).toBeVisible();
  await editor.button("Compare", sentiment(await editor.packs())).click();
  await expect(page.locator("#compared")).toHaveText(transfer(SOUP));
  await editor.write(BREAD);
  await expect(page.locator("#compared")).toHaveText(transfer(BREAD));
  expect(await editor.result()).toBe(transfer(BREAD, "negative"));
});

test("offers the styles of all the site's packs, and fetches a pack when one is asked for", async ({ editor, page, site }) => {
  const fetched = () => site.requests.filter((request) => request.endsWith("writing.restyle"));
  await editor.open();
  await expect(page.getByRole("radiogroup")).toHaveText("Make itnegativepositivearchaiccivilformalmodern");
  expect(fetched()).toEqual([]);

  await editor.write("i dunno if u saw it");
  await page.getByRole("radio", { name: "formal" }).click();
  await expect(editor.rewritten).toHaveText("I do not know if you saw it.");
  await expect(page.getByRole("radio", { name: "formal" })).toBeChecked();
  await expect(editor.rows.locator("dt")).toHaveText(["formal", "informal", "markers"]);
  expect(fetched()).toHaveLength(1);
});
