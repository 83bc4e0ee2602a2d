// `cargo xtask test browser` builds what these tests need and names the browsers.

import { defineConfig } from "@playwright/test";

const QUIET_CHROMIUM = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-gpu",
  "--disable-quic",
  "--disable-sync",
  "--no-first-run",
];

export default defineConfig({
  outputDir: "../../target/browser-tests",
  reporter: "list",
  forbidOnly: true,
  workers: 2,
  // Far above what a test takes: these only end a test that hangs.
  timeout: 300_000,
  expect: { timeout: 90_000 },
  use: { actionTimeout: 90_000, launchOptions: { executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", args: QUIET_CHROMIUM } },
});
