// Files that a test makes for itself.

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "@playwright/test";

/** Writes `files`, by path, into a new folder of this test's, and returns the folder. */
export function scratchFolder(name, files) {
  for (const [path, bytes] of Object.entries(files)) {
    const target = test.info().outputPath(name, path);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, bytes);
  }
  return test.info().outputPath(name);
}

/** Runs the samples crate's program, which writes generated inputs. */
export function generate(...args) {
  execFileSync("cargo", ["run", "--quiet", "--package", "hexcavate-samples", "--", ...args]);
}
