// Keeps the studio for use without a network. Each build lies in a folder of its own, and the page names that
// folder, so no two builds can mix. The two constants are filled in when the site is built.
const BUILD = "@BUILD@";
const FILES = "@FILES@".split(" ");
/** A tab that is still open may need an older build's worker. */
const BUILDS_KEPT = 3;
const PATIENCE_MILLISECONDS = 3000;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const home = worker.registration.scope;
const prefix = `netloom ${home} `;

/**
 * The page as the network has it now. It is read whole, so that a time limit cannot cut it off later, and is made
 * anew, since a browser refuses to navigate to a response that came by a redirect.
 * @param {AbortSignal} [signal]
 */
async function newestPage(signal) {
  // Not every host answers for a folder, and some redirect this name to it.
  const response = await fetch(`${home}index.html`, { cache: "no-cache", signal });
  const text = await response.text();
  if (!response.ok || !text.includes("/netloom-studio.js")) throw new Error("This is an error page, or one for signing in.");
  return new Response(text, { headers: response.headers });
}

async function install() {
  const page = await newestPage();
  if (!(await page.clone().text()).includes(BUILD)) throw new Error("The site is being replaced.");
  const cache = await caches.open(prefix + BUILD);
  await cache.addAll(FILES);
  await cache.put(home, page);
  await worker.skipWaiting();
}

async function activate() {
  const older = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== prefix + BUILD);
  await Promise.all(older.slice(0, 1 - BUILDS_KEPT).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** The newest page if the network gives it in time, so that a link from a newer release opens. */
async function page(/** @type {Request} */ request) {
  const fresh = await newestPage(AbortSignal.timeout(PATIENCE_MILLISECONDS)).catch(() => undefined);
  return fresh ?? (await caches.match(home, { cacheName: prefix + BUILD })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url.split(/[?#]/)[0];
  if (request.mode === "navigate" && [home, `${home}index.html`].includes(path)) event.respondWith(page(request));
  else if (request.method === "GET" && path.startsWith(`${home}build-`)) event.respondWith(caches.match(path).then((kept) => kept ?? fetch(request)));
});
