// The longest that any one task keeps the page from drawing, in every mode.
import { shapes, sizes } from "./growth.js";

/** @typedef {import("@playwright/test").Page} Page */

/** Runs in the page before its own scripts. The browser reports each task of over 50 ms. */
function watch() {
  const log = { longest: 0, changed: 0 };
  new PerformanceObserver((list) => list.getEntries().forEach(({ duration }) => (log.longest = Math.max(log.longest, duration)))).observe({ type: "longtask" });
  new MutationObserver(() => (log.changed = performance.now())).observe(document, { subtree: true, childList: true, characterData: true });
  Object.assign(globalThis, { log });
}

/**
 * Runs in the page. Its longest task, once it has stopped changing, or after some seconds if it goes on.
 * @param {number} start
 */
async function settle(start) {
  const log = Reflect.get(globalThis, "log");
  const isBusy = () => performance.now() - Math.max(start, log.changed) < 700 || /Opening…/.test(document.querySelector(".notices")?.textContent ?? "");
  while (isBusy() && performance.now() - start < 5000) await new Promise((done) => setTimeout(done, 50));
  const { longest } = log;
  log.longest = 0;
  return longest;
}

/**
 * What a user does with a file, in order. Controls are found by CSS, since finding them by role is itself a long task.
 * @param {Page} page
 * @param {string} path
 * @returns {[string, () => Promise<unknown>][]}
 */
function tour(page, path) {
  const press = (/** @type {string} */ name, within = "body") => page.locator(`${within} button`).filter({ hasText: new RegExp(`^\\s*${name}`) }).or(page.locator(`${within} button[aria-label^="${name}"]`)).first().click();
  const keys = async (/** @type {string[]} */ ...names) => {
    for (const name of names) await page.keyboard.press(name);
  };
  const menu = (/** @type {string} */ item) => press("File", "header").then(() => press(item, "dialog"));
  const mode = (/** @type {string} */ name) => page.locator("[role=tab]").filter({ hasText: name }).click();
  const pane = (/** @type {string} */ name) => /** @type {[string, () => Promise<void>]} */ ([name, () => press(name, ".panel")]);
  const topics = ["Size of the state space", "Reachability graph", "Incidence matrix", "Place invariants", "Siphons", "S-components", "Classes of nets", "Reduction, step by step"];
  return [
    ["Open", () => Promise.all([page.waitForEvent("filechooser"), menu("Open a file")]).then(([chooser]) => chooser.setFiles(path))],
    ["Reload", () => page.reload()],
    ["Zoom", () => page.locator(".canvas").focus().then(() => keys(...Array(14).fill("+")))],
    ["Find", () => keys("Control+f", "1")],
    ["Go to it", () => keys("Enter")],
    ["Delete", () => keys("Delete")],
    ["Undo", () => keys("Control+z")],
    ["Select all", () => keys("Control+a")],
    ["Move all", () => keys("Alt+ArrowRight")],
    ["Copy and paste all", () => keys("Control+c", "Control+v")],
    ["Undo that", () => keys("Control+z", "Escape")],
    ["Tidy", () => keys("Shift+T")],
    ["Save", () => menu("Save as .netloom")],
    ["Share", () => press("Share", "header")],
    ["Play", () => keys("Escape").then(() => mode("Play"))],
    ["Auto", () => press("Auto")],
    ["Analyse", () => mode("Analyse")],
    ...topics.map((topic) => /** @type {[string, () => Promise<unknown>]} */ ([topic, () => page.locator("select[aria-label=Topic]").selectOption(topic)])),
    ["Agents", () => mode("Agents")],
    ...["Components", "Code", "Run"].map(pane),
    ["Schedule", () => mode("Schedule")],
    ...["Inputs", "Views", "Live"].map(pane),
    ["Simulate", () => mode("Simulate")],
  ];
}

/**
 * @param {() => Promise<Page>} newPage
 * @param {string} address
 */
export async function frames(newPage, address) {
  for (const tasks of sizes("1000")) {
    for (const { name, path } of shapes(tasks)) {
      const [page, blocked] = [await newPage(), /** @type {string[]} */ ([])];
      page.setDefaultTimeout(5000);
      await page.addInitScript(watch);
      await page.goto(address);
      await page.evaluate(settle, 0);
      for (const [what, act] of tour(page, path)) {
        const start = what === "Reload" ? 0 : await page.evaluate(() => performance.now());
        const reached = await act().then(() => true, () => false);
        const longest = await page.evaluate(settle, start);
        if (!reached || longest) blocked.push(reached ? `${what} ${longest.toFixed(0)} ms` : `${what} (not offered)`);
      }
      console.log(`${name}, ${tasks} tasks: ${blocked.join(", ") || "no task over 50 ms"}`);
      await page.close();
    }
  }
}
