/** @typedef {import("@playwright/test").Page} Page */

/**
 * @param {number[]} values
 * @param {number} share
 */
export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}

/**
 * The main thread's CPU time, in milliseconds, for each of `count` inputs: scripts, style, layout and paint, up to
 * the second frame after it.
 * @param {Page} page
 * @param {number} count
 * @param {(index: number) => Promise<void>} input
 */
export async function mainThreadWork(page, count, input) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const spent = async () => 1000 * ((await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN);
  const times = [];
  for (let index = 0; index < count; index++) {
    const before = await spent();
    await input(index);
    await session.send("Runtime.evaluate", { expression: "new Promise((done) => requestAnimationFrame(() => setTimeout(done, 5)))", awaitPromise: true });
    times.push((await spent()) - before);
  }
  await session.detach();
  return times;
}

/**
 * Holds the mouse down at a point and draws loops with it.
 * @param {Page} page
 * @param {{ x: number, y: number }} from
 * @param {number} radius
 * @param {"left" | "middle"} [button]
 */
export async function dragging(page, { x, y }, radius, button = "left") {
  await page.mouse.move(x, y);
  await page.mouse.down({ button });
  const times = await mainThreadWork(page, 150, (step) => page.mouse.move(x + radius * Math.sin((step + 1) / 12), y + radius * (1 - Math.cos((step + 1) / 12)) * 0.5));
  await page.mouse.up({ button });
  return times;
}

/**
 * Runs in the page. Counts a net's markings in a worker of its own.
 * @param {string} text
 * @returns {Promise<{ time: number, states: number }>}
 */
export function countInWorker(text) {
  return new Promise((done) => {
    const worker = new Worker(Reflect.get(globalThis, "netloomWorker"));
    const order = { ticket: 1, request: [{ question: "States", workflow: 0, megabytes: 1024 }, ""] };
    let start = 0;
    worker.onmessage = ({ data }) => {
      const reply = start ? JSON.parse(data) : undefined;
      if (!reply) {
        start = performance.now();
        worker.postMessage([JSON.stringify(order), new TextEncoder().encode(text)]);
      } else if (reply.Done) {
        done({ time: performance.now() - start, states: reply.Done.result.Ok.States.states });
        worker.terminate();
      }
    };
  });
}

/**
 * Runs in the page. The time from the next key to this verdict.
 * @param {string} verdict
 * @returns {{ time: Promise<number> }}
 */
export function timeVerdict(verdict) {
  const time = new Promise((done) => {
    addEventListener("keydown", ({ timeStamp }) => {
      const status = /** @type {Element} */ (document.querySelector("[role=status]"));
      const observer = new MutationObserver(() => {
        if (status.textContent !== verdict) return;
        observer.disconnect();
        done(performance.now() - timeStamp);
      });
      observer.observe(status, { subtree: true, characterData: true, childList: true });
    }, { once: true, capture: true });
  });
  return { time };
}
