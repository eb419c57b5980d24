import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/browser/support/chromium.js";
import { siteUrl } from "./tests/browser/support/server.js";

export default defineConfig({
  testDir: "tests/browser",
  testMatch: "*.spec.js",
  // WebGPU runs on the CPU here, and one page takes every core.
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    baseURL: siteUrl(),
    viewport: { width: 1400, height: 900 },
    // Each test would download the whole site again. Those about working offline allow it.
    serviceWorkers: "block",
    screenshot: "only-on-failure",
    launchOptions: launchOptions(),
  },
  webServer: { command: "node tests/browser/support/server.js", url: siteUrl() },
});
