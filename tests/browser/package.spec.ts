// The npm package, installed from its tarball into a new project outside the workspace.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { expect, test } from "@playwright/test";
import { build, createServer, preview } from "vite";

import type * as Package from "../../web/npm/node.js";
import { BREAD, damaged, ROOT, SHIPPED, SOUP, transfer } from "./support/packs.js";

const APP = `import { loadPack, type Transfer } from "restyle-text";
const pack = await loadPack("/sentiment.restyle");
const result: Transfer = await pack.transfer(${JSON.stringify(SOUP)}, { to: "positive" });
document.body.textContent = result.text;`;

let project: string;

function run(program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd: project, encoding: "utf8" });
}

test.beforeAll(() => {
  project = mkdtempSync(join(tmpdir(), "restyle-"));
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  run("npm", "install", "--offline", "--no-audit", process.env.NPM_TARBALL ?? "");
});

test.afterAll(() => {
  rmSync(project, { recursive: true });
});

test("a Node script rewrites a sentence, and ends without closing the pack", () => {
  const script = `import { loadPack } from "restyle-text";
    const pack = await loadPack(process.argv[1]);
    process.stdout.write((await pack.transfer(process.argv[2], { to: "positive" })).text);`;
  expect(run("node", "--input-type=module", "--eval", script, SHIPPED, SOUP)).toBe(transfer(SOUP));
});

test("offsets count UTF-16 units, and calls can be cancelled or refused", async () => {
  const entry = pathToFileURL(join(project, "node_modules/restyle-text/node.js"));
  const { loadPack } = (await import(entry.href)) as typeof Package;
  const bytes = readFileSync(SHIPPED);
  await expect(loadPack(damaged(bytes))).rejects.toThrow("damaged");
  const pack = await loadPack(bytes);
  expect(pack.card.styles).toEqual(["negative", "positive"]);

  const head = "Café 寿司 🍲 \ud83c\n\n";
  const [plain, moved] = await Promise.all([BREAD, head + BREAD].map((text) => pack.transfer(text, { to: "positive" })));
  expect(moved?.text).toBe(head + transfer(BREAD));
  expect(moved?.edits.map(({ start }) => start - head.length)).toEqual(plain?.edits.map(({ start }) => start));
  expect(moved?.sentences.at(-1)).toMatchObject({ start: head.length, end: head.length + BREAD.length });

  const controller = new AbortController();
  const cancelled = pack.transfer(SOUP, { to: "positive", signal: controller.signal });
  controller.abort();
  await expect(cancelled).rejects.toThrow("aborted");
  await expect(pack.transfer(SOUP, { to: "pirate" })).rejects.toThrow("negative, positive");
  await expect(pack.transfer(SOUP, { to: "positive", strength: NaN })).rejects.toThrow("from 0 to 1");
  expect((await pack.transfer("", { to: "positive" })).text).toBe("");

  const unfinished = pack.transfer(SOUP, { to: "positive" });
  pack.close();
  await expect(unfinished).rejects.toThrow("closed");
  await expect(pack.transfer(SOUP, { to: "positive" })).rejects.toThrow("closed");
});

test("a Vite app type-checks, and rewrites a sentence in development and when built", async ({ page }) => {
  mkdirSync(join(project, "public"));
  copyFileSync(SHIPPED, join(project, "public/sentiment.restyle"));
  writeFileSync(join(project, "index.html"), '<!doctype html><script type="module" src="app.ts"></script>');
  writeFileSync(join(project, "app.ts"), APP);
  run(join(ROOT, "node_modules/.bin/tsc"), "--noEmit", "--strict", "--module", "preserve", "app.ts");

  const listen = { host: "127.0.0.1", port: 0 };
  const config = { root: project, logLevel: "error", server: listen, preview: listen } as const;
  await build(config);
  for (const start of [async () => (await createServer(config)).listen(), () => preview(config)]) {
    const server = await start();
    await page.goto(server.resolvedUrls?.local[0] ?? "");
    await expect(page.locator("body")).toHaveText(transfer(SOUP));
    await server.close();
  }
});
