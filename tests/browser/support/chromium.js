// How the browser tests and benchmarks start Chromium.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** A software WebGPU adapter that can present to a canvas. */
const WEBGPU_FLAGS = [
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
];

const COMMON_FLAGS = [
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
];

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** Where the browser lives on systems that keep it off PATH. */
const INSTALLED = [
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

/** @returns {string | undefined} */
export function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.HEXCAVATE_CHROMIUM || [...onPath, ...INSTALLED].find(existsSync);
}

/**
 * Playwright's launch options. With `webgpu: false` the page gets no adapter.
 * @returns {import("@playwright/test").LaunchOptions}
 */
export function launchOptions({ webgpu = true } = {}) {
  return {
    executablePath: findChromium(),
    args: [...(webgpu ? WEBGPU_FLAGS : []), ...COMMON_FLAGS],
  };
}
