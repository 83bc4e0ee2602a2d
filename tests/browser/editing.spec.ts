// Typing, deciding, undoing, and getting text in and out. The pack's wording comes from the command, never from here.

import { readFileSync } from "node:fs";

import { expect, test } from "./support/editor.js";
import { BREAD, SOUP, transfer } from "./support/packs.js";

test("opens with a rewritten example, and rewrites typing as the command does", async ({ editor, page, context }) => {
  await editor.open();
  const example = await editor.text.inputValue();
  expect(await editor.result()).toBe(transfer(example));
  expect(await editor.result()).not.toBe(example);

  await editor.button("Clear").click();
  await page.keyboard.type(SOUP);
  const expected = transfer(SOUP);
  expect(expected).not.toBe(SOUP);
  expect(await editor.result()).toBe(expected);
  await expect(page.locator(".backdrop del").first()).toBeVisible();
  await expect(editor.rows.locator(".markers")).toContainText(/terrible|rude/);
  await expect(editor.rows.locator(".wanted")).toContainText(/positive.*\d+%.*\d+%/);

  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await editor.button("Copy").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(expected);

  const mixed = `${SOUP} The staff were lovely, but it was a bit slow. It is not my favorite.`;
  await editor.write(mixed);
  for (const strength of ["0", "1"]) {
    await page.getByRole("slider", { name: "Strength" }).fill(strength);
    expect(await editor.result()).toBe(transfer(mixed, "positive", "--strength", strength));
  }
  await page.getByRole("radio", { name: "negative" }).check();
  expect(await editor.result()).toBe(transfer(mixed, "negative", "--strength", "1"));
});

test("accepts, rejects and undoes, one suggestion or all", async ({ editor, page }) => {
  const [text, soup, bread] = [`Café 🍲\n\n${SOUP} ${BREAD}`, transfer(SOUP), transfer(BREAD)];
  await editor.open();
  await editor.write(text);

  await editor.button("Accept", editor.rows.first()).press("Enter");
  await expect(editor.text).toHaveValue(text.replace(SOUP, soup));
  await expect(editor.button("Accept", editor.rows.last())).toBeFocused();
  await editor.button("Reject", editor.rows.last()).click();
  expect(await editor.result()).toBe(text.replace(SOUP, soup));

  await editor.button("Undo").click();
  expect(await editor.result()).toBe(text.replace(SOUP, soup).replace(BREAD, bread));
  await editor.text.press("ControlOrMeta+z");
  await expect(editor.text).toHaveValue(text);

  await editor.button("Reject all").click();
  expect(await editor.result()).toBe(text);
  await editor.button("Undo").click();
  await editor.button("Accept all").click();
  await expect(editor.text).toHaveValue(transfer(text));
  await expect(page.locator("#summary")).toHaveText("Nothing to change");
  await editor.button("Undo").click();
  await editor.button("Redo").click();
  await expect(editor.text).toHaveValue(transfer(text));
});

test("offers other wordings where the pack is unsure, and accepts the chosen one", async ({ editor, page }) => {
  await editor.open();
  // Several complaints with no plain opposite, so that any pack is unsure of one.
  await editor.write(
    "Avoid this awful dump like the plague. Never again will I suffer through that mess. Their so-called suite is a damp cupboard.",
  );
  const best = await editor.result();
  await page.getByRole("group", { name: "Wordings" }).getByRole("button", { pressed: false }).first().click();
  const chosen = await editor.result();
  expect(chosen).not.toBe(best);
  await editor.button("Accept all").click();
  await expect(editor.text).toHaveValue(chosen);
});

test("opens and saves a file as it was written, and refuses what is not text", async ({ editor, page }) => {
  const written = `\ufeff# Lunch\r\n\r\n- ${BREAD}\r\n- \`rude\`\r\n`;
  await editor.open();
  await page.getByLabel("Open", { exact: true }).setInputFiles({
    name: "lunch.md",
    mimeType: "text/markdown",
    buffer: Buffer.from(written),
  });
  await expect(editor.text).toHaveValue(/^# Lunch\n/);
  await editor.settled();
  const [download] = await Promise.all([page.waitForEvent("download"), editor.button("Save").click()]);
  expect(download.suggestedFilename()).toBe("lunch.md");
  expect(readFileSync(await download.path(), "utf8")).toBe(transfer(written));

  await editor.drop("photo.txt", Buffer.from([0xff, 0xd8, 0]));
  await expect(editor.alert("photo.txt was not opened")).toContainText("UTF-8");
  await expect(editor.text).toHaveValue(/^# Lunch\n/);
});

test("does not disturb an input method that is composing", async ({ editor, page }) => {
  await editor.open();
  await editor.write(`${BREAD} `);
  const session = await page.context().newCDPSession(page);
  for (const text of ["す", "すし"]) {
    await session.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
    await editor.settled();
  }
  await expect(editor.text).toHaveValue(`${BREAD} すし`);
  await session.send("Input.insertText", { text: "寿司" });
  await expect(editor.text).toHaveValue(`${BREAD} 寿司`);
  expect(await editor.result()).toBe(transfer(`${BREAD} 寿司`));
});

test("rewrites 10,000 words, redraws only what is typed in, and drops stale work", async ({ editor, page }) => {
  const long = `${SOUP} We came for lunch on a Sunday with two friends of ours.\n\n`.repeat(500);
  await editor.open();
  await editor.write(long);
  expect(await editor.result()).toBe(transfer(long));
  await expect(page.getByText("Page 1 of 25")).toBeVisible();

  const farMark = await editor.rewritten.locator("ins").last().elementHandle();
  await editor.text.press("ControlOrMeta+Home");
  await page.keyboard.type("Hello. ");
  expect(await editor.result()).toBe(transfer(`Hello. ${long}`));
  expect(await farMark.evaluate((mark) => mark.isConnected)).toBe(true);

  // Thousands of different sentences: were this job not cancelled, its replies would go on arriving.
  const words = "soup bread tea salad pizza steak rice fish cake wine beer coffee pasta chicken room bar".split(" ");
  const varied = words.flatMap((a) => words.flatMap((b) => words.map((c) => `The ${a}, ${b} and ${c} were awful.`)));
  await editor.text.fill(varied.join(" "));
  await expect(editor.rows.first()).toContainText("The soup, soup and soup");
  await editor.write(BREAD);
  expect(await editor.result()).toBe(transfer(BREAD));
  const replies = await page.workers()[0]?.evaluate(async () => {
    let count = 0;
    self.postMessage = () => ++count;
    for (let turn = 0; turn < 5; turn++) await new Promise((resolve) => setTimeout(resolve, 10));
    return count;
  });
  expect(replies).toBe(0);
});

test("refuses a text past the limit, and keeps it", async ({ editor, page }) => {
  const long = `${BREAD} `.repeat(15_000);
  await editor.open();
  await editor.drop("book.txt", long);
  await expect(editor.alert("book.txt was not opened")).toContainText("300,000 characters");
  await editor.text.fill(long);
  await expect(editor.alert("It is all still here")).toContainText("300,000 characters");
  await page.reload();
  await expect(editor.alert("It is all still here")).toBeVisible();
  expect(await editor.text.inputValue()).toBe(long);
});
