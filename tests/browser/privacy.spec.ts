// Text stays text, and stays in the tab.

import { readdirSync } from "node:fs";

import { expect, test } from "./support/editor.js";
import { BREAD, packWithCard, transfer } from "./support/packs.js";
import { BUILT, SUB_PATH } from "./support/site.js";

const MARKUP = '<img src="x" onerror="document.title=1"><script>document.title=1</script>';

test("markup in the text or on a card is shown as text", async ({ editor, page }) => {
  const text = `${MARKUP}\n\n${BREAD.replace("bread", "<i>bread</i>")} &amp;`;
  await editor.open();
  await editor.write(text);
  await page.getByRole("checkbox", { name: "Show every sentence" }).check();
  expect(await editor.result()).toBe(transfer(text));
  expect(await page.locator(".backdrop").textContent()).toBe(text);

  const card = { name: MARKUP, styles: ["a", "<i>b</i>"], data: MARKUP, licence: MARKUP, dev_scores: { [MARKUP]: 1 } };
  await editor.drop("markup.restyle", packWithCard(card));
  await expect(page.getByRole("radio", { name: "<i>b</i>" })).toBeChecked();
  await editor.settled();
  await expect((await editor.packs()).getByRole("heading", { level: 3 })).toHaveText(MARKUP);
  await expect(page.locator("body :is(img, script, i)")).toHaveCount(0);
  await expect(page).toHaveTitle("restyle");
});

test("asks only for its own files, whatever is typed", async ({ editor, page, context, site }) => {
  const sent: string[] = [];
  context.on("request", (request) => sent.push(`${request.method()} ${request.url()}${request.postData() ?? ""}`));
  await editor.open();
  await editor.write(`${BREAD} My secret is marzipan.`);
  await editor.button("Accept all").click();
  await page.reload();
  await editor.settled();

  const files = ["", ...readdirSync(BUILT)];
  const others = (requests: string[], base: string) =>
    requests.filter((request) => !files.some((file) => request === `GET ${base}${file}`));
  expect(sent.length).toBeGreaterThan(5);
  expect(others(sent, editor.address)).toEqual([]);
  expect(others(site.requests, SUB_PATH)).toEqual([]);
  expect(site.requests.filter((request) => request.endsWith(".restyle"))).toHaveLength(1);
  expect(await context.cookies()).toEqual([]);
});

test("its policy stops inline scripts and other origins", async ({ editor, page }) => {
  const other = await page.context().newPage();
  await other.goto(editor.address);
  const blocked = await other.evaluate(async () => {
    const violation = () =>
      new Promise<string>((resolve) => {
        document.addEventListener("securitypolicyviolation", (event) => {
          resolve(event.effectiveDirective);
        });
      });
    const script = violation();
    document.body.append(Object.assign(document.createElement("script"), { textContent: "document.title = 1" }));
    await script;
    const connection = violation();
    // This test's own server, by another name.
    fetch(location.href.replace("127.0.0.1", "localhost")).catch(() => undefined);
    return Promise.all([script, connection]);
  });
  expect(blocked).toEqual(["script-src-elem", "connect-src"]);
});
