// Serves the quick build on loopback, and rebuilds it when a source file changes.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { watch } from "node:fs";
import { createServer } from "node:http";
import { resolve } from "node:path";
import sirv from "sirv";

const SITE_DIRECTORY = resolve("target/quick-site");
const WATCHED_PATHS = ["app", "core", "index.html", "public"];
/** An editor's save is several file events. */
const DEBOUNCE_MILLISECONDS = 200;

/** Resolves to whether the build succeeded. */
async function buildSite() {
  const [exitCode] = await once(spawn("app/build-quick", [SITE_DIRECTORY], { stdio: "inherit" }), "exit");
  return exitCode === 0;
}

/**
 * Listens on the first free port from `port` on, and resolves to that port.
 * @param {number} port
 * @returns {Promise<number>}
 */
async function startServer(port) {
  try {
    await once(createServer(sirv(SITE_DIRECTORY, { dev: true })).listen(port, "127.0.0.1"), "listening");
    return port;
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EADDRINUSE") throw error;
    return startServer(port + 1);
  }
}

let buildQueue = Promise.resolve();
/** @type {NodeJS.Timeout | undefined} */
let debounceTimer;

function scheduleRebuild() {
  clearTimeout(debounceTimer);
  debounceTimer = setTimeout(() => {
    buildQueue = buildQueue.then(async () => {
      console.log((await buildSite()) ? "Rebuilt. Reload the page." : "The build failed. The previous one is still served.");
    });
  }, DEBOUNCE_MILLISECONDS);
}

if (!(await buildSite())) process.exit(1);
const port = await startServer(Number(process.env.PORT ?? 8080));
for (const path of WATCHED_PATHS) watch(path, { recursive: true }, scheduleRebuild);
console.log(`Netloom is at http://127.0.0.1:${port}/  (Ctrl+C stops it)`);
