// Starts the page, and then lets the service worker keep it for use without a network.
import start from "./netloom-studio.js";

Object.assign(globalThis, { netloomWorker: new URL("netloom-worker_loader.js", import.meta.url).href });
await start();
navigator.serviceWorker?.register("offline.js").catch(() => {});
