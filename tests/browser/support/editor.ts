// The `editor` and `site` fixtures: the real page, as a user finds its parts.

import { writeFileSync } from "node:fs";

import { test as base, expect, type Locator, type Page } from "@playwright/test";

import { Site } from "./site.js";

export { expect };

export class Editor {
  readonly text: Locator;
  readonly rewritten: Locator;
  readonly rows: Locator;

  constructor(
    readonly page: Page,
    readonly address: string,
  ) {
    this.text = page.getByRole("textbox", { name: "Your text" });
    this.rewritten = page.locator("#rewritten");
    this.rows = page.locator(".review li");
  }

  /** Opens the page, and waits until it has rewritten what it shows. */
  async open(): Promise<void> {
    await this.page.goto(this.address);
    await this.settled();
  }

  async settled(): Promise<void> {
    await expect(this.rewritten).toHaveAttribute("aria-busy", "false");
  }

  async write(text: string): Promise<void> {
    await this.text.fill(text);
    await this.settled();
  }

  /** The rewritten text, with its white space as it is. */
  async result(): Promise<string> {
    await this.settled();
    return (await this.rewritten.textContent()) ?? "";
  }

  button(name: string, within: Locator | Page = this.page): Locator {
    return within.getByRole("button", { name, exact: true });
  }

  alert(words: string): Locator {
    return this.page.getByRole("alert").filter({ hasText: words });
  }

  /** Opens the dialog of packs. */
  async packs(): Promise<Locator> {
    await this.page.getByRole("button", { name: /^Pack / }).click();
    return this.page.getByRole("dialog");
  }

  /** Drops a real file on the page, as from the desktop. */
  async drop(name: string, contents: Buffer | string): Promise<void> {
    const path = base.info().outputPath(name);
    writeFileSync(path, contents);
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await session.send("Input.dispatchDragEvent", { type, x: 100, y: 40, data });
    }
  }
}

export const test = base.extend<{ site: Site; editor: Editor }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  site: async ({}, use) => {
    const site = new Site();
    await use(site);
    site.stop();
  },
  editor: async ({ page, site }, use) => {
    const faults: string[] = [];
    page.on("console", (message) => {
      if (/panicked|Content Security Policy/.test(message.text())) faults.push(message.text());
    });
    await use(new Editor(page, await site.start()));
    expect(faults).toEqual([]);
  },
});
