// The command and the Python peers, as the benchmarks call them.
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../../", import.meta.url));
export const COMMAND = join(ROOT, "target/release/netloom");
const folder = mkdtempSync(join(tmpdir(), "netloom-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

export const scratch = (/** @type {string} */ name) => join(folder, name);

/** @param {string[]} words */
export function command(words) {
  return JSON.parse(execFileSync(COMMAND, [...words, "--json"], { encoding: "utf8", maxBuffer: 1 << 30 }));
}

/**
 * @param {string} script
 * @param {string[]} words
 */
export function peer(script, ...words) {
  return JSON.parse(execFileSync(process.env.NETLOOM_PYTHON ?? "python3", [join(ROOT, "tests/peers", script), ...words], { encoding: "utf8", stdio: "pipe" }));
}

/**
 * @template T
 * @param {() => T} work
 * @returns {[number, T]}
 */
export function seconds(work) {
  const start = performance.now();
  const result = work();
  return [(performance.now() - start) / 1000, result];
}

/**
 * The command's most resident memory, as Linux last reported it.
 * @param {string[]} words
 * @returns {Promise<number>}
 */
export function peakMegabytes(words) {
  const child = spawn(COMMAND, words, { stdio: "ignore" });
  let peak = NaN;
  const watch = setInterval(() => (peak = Number(readFileSync(`/proc/${child.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)?.[1] ?? peak)), 5);
  return new Promise((done) =>
    child.on("exit", () => {
      clearInterval(watch);
      done(Math.round(peak / 1000));
    }),
  );
}
