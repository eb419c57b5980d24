// The command line, for tests that set it beside a browser.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

let program = process.env.HEXCAVATE_CLI;

/** The debug build, brought up to date, unless `HEXCAVATE_CLI` names another. */
export function findCli() {
  program ||= execFileSync("cargo", ["build", "--workspace", "--bins", "--message-format=json"], {
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
    stdio: ["ignore", "pipe", "pipe"],
  })
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .find((message) => message.executable && message.target.name === "hexcavate").executable;
  return program;
}

/** Gives what it printed, and throws unless it exits with `status`. */
export function cli(args, status = 0) {
  const result = spawnSync(findCli(), args, { encoding: "utf8", maxBuffer: 1 << 28 });
  if (result.status !== status) throw new Error(`hexcavate ${args.join(" ")}: ${result.stderr}`);
  return result.stdout;
}

/** Starts `hexcavate serve` on a free port. */
export async function startServing(args, options = {}) {
  const stdio = ["ignore", "pipe", "inherit"];
  const server = spawn(findCli(), ["serve", "--port", "0", ...args], { stdio, ...options });
  const lines = createInterface(server.stdout);
  const [url] = await Promise.race([once(lines, "line"), once(lines, "close")]);
  if (!url) throw new Error("hexcavate serve printed no address");
  return { url, stop: () => server.kill() };
}
