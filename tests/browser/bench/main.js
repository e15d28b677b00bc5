// Prints the figures that docs/performance.md quotes. Name parts to run only those.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { launchOptions } from "../chromium.js";
import { lanes, pnml, winding } from "../nets.js";
import { serve } from "../serve.js";
import { agents } from "./agents.js";
import { bpmnJs, netloom } from "./editors.js";
import { marking, reading } from "./files.js";
import { frames } from "./frames.js";
import { growth } from "./growth.js";
import { countInWorker, dragging, mainThreadWork, percentile, timeVerdict } from "./measure.js";
import { COMMAND } from "./programs.js";
import { firstScreenBytes } from "./size.js";
import { plan, schedule, simulate } from "./timing.js";


const site = await serve({ "/bpmn-js/": fileURLToPath(new URL("../../../node_modules/bpmn-js/dist", import.meta.url)) });
const browser = await chromium.launch(launchOptions);
const newPage = () => browser.newPage({ serviceWorkers: "block", viewport: { width: 1440, height: 860 } });
const ms = (/** @type {number} */ value) => `${value.toFixed(1)} ms`;
/** A task near the middle of a winding net. */
const middleTask = (/** @type {number} */ size) => `n${Math.round(size / 2 + Math.sqrt(size / 2)) | 1}`;

async function beside() {
  for (const size of [50, 2000]) {
    const net = winding(size);
    const editors = [await netloom(await newPage(), site.address), await bpmnJs(await newPage(), new URL("/bpmn-js/", site.address).href)];
    const [empty, floors] = [await newPage(), /** @type {number[]} */ ([])];
    const samples = editors.map(() => /** @type {number[][]} */ ([[], []]));
    // The sides take turns, so that a slow spell of the machine falls on both.
    for (let round = 0; round < (size > 100 ? 3 : 7); round++) {
      floors.push(...(await dragging(empty, { x: 500, y: 400 }, 120)));
      for (const [side, editor] of editors.entries()) {
        // A tiny net comes between, so that nothing drawn is used again and nothing large has to be torn down.
        await editor.open(winding(2));
        await editor.page.waitForTimeout(500);
        samples[side][0].push(await editor.open(net));
        await editor.page.waitForTimeout(500);
        samples[side][1].push(...(await dragging(editor.page, await editor.approach(middleTask(size)), 120)));
        await editor.page.waitForTimeout(500);
      }
    }
    await Promise.all([empty, ...editors.map(({ page }) => page)].map((page) => page.close()));
    const floor = percentile(floors, 0.5);
    console.log(`The driver's share of an input on an empty page, taken off both sides' drags and off nothing else: ${ms(floor)}`);
    const results = samples.map(([opens, drags]) => [percentile(opens, 0.5), percentile(drags, 0.5) - floor]);
    for (const [index, what] of ["Opening", "A step of a drag"].entries()) {
      const [ours, theirs] = results.map((result) => result[index]);
      console.log(`${what}, ${size} nodes: ${ms(ours)} against bpmn-js's ${ms(theirs)}, ${(theirs / ours).toFixed(1)} times as fast`);
    }
  }
}

async function inputs() {
  for (const size of [2000, 20_000]) {
    const { page, open, approach } = await netloom(await newPage(), site.address);
    const report = (/** @type {string} */ what, /** @type {number[]} */ times) =>
      console.log(`${size} nodes, ${what}: median ${ms(percentile(times, 0.5))}, 95th percentile ${ms(percentile(times, 0.95))}`);
    const keys = (/** @type {string[]} */ keys) => mainThreadWork(page, 80, (index) => page.keyboard.press(keys[index % keys.length]));
    console.log(`${size} nodes, opening: ${ms(await open(winding(size)))}`);
    await page.waitForTimeout(1500);
    report("pan with all in view", await dragging(page, { x: 250, y: 300 }, 250));
    const task = await approach(middleTask(size));
    report("drag", await dragging(page, task, 120));
    await page.keyboard.press("Control+z");
    report("key that walks", await keys(["ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp"]));
    report("key that moves", await keys(["Alt+ArrowRight", "Alt+ArrowLeft"]));
    report("key that deletes, and undo", await keys(["Delete", "Control+z"]));
    await page.keyboard.press("ArrowRight");
    report("key that adds or takes a token", await keys([".", ","]));
    report("pan", await dragging(page, task, 400, "middle"));
    await page.close();
  }
}

/** The same count of markings in the page's worker and in the command. */
async function worker() {
  const text = pnml(lanes(11, 3), "Lanes");
  const page = await newPage();
  await page.goto(site.address);
  const [inWorker, inCommand] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
  for (let round = 0; round < 5; round++) {
    const start = performance.now();
    const { states } = JSON.parse(execFileSync(COMMAND, ["states", "--json", "-"], { input: text, encoding: "utf8" }));
    inCommand.push(performance.now() - start);
    const counted = await page.evaluate(countInWorker, text);
    if (counted.states !== states) throw new Error(`the worker counts ${counted.states} markings, and the command ${states}`);
    inWorker.push(counted.time);
  }
  const [ours, native] = [inWorker, inCommand].map((times) => percentile(times, 0.5));
  console.log(`Counting 4 million markings: ${ms(ours)} in the worker, ${ms(native)} in the command, a factor of ${(ours / native).toFixed(2)}`);
  await page.close();
}

/** From the key that changes a net of 500 nodes to its new verdict on the page. */
async function verdict() {
  const { page, open, approach } = await netloom(await newPage(), site.address);
  await open(lanes(10, 24));
  await approach("t5_12");
  await page.keyboard.press("e");
  const times = [];
  for (let round = 0; round < 40; round++) {
    await page.waitForTimeout(300);
    const changed = await page.evaluateHandle(timeVerdict, round % 2 ? "Sound" : "Not sound");
    await page.keyboard.press(round % 2 ? "," : ".");
    times.push(await changed.evaluate(({ time }) => time));
  }
  console.log(`Verdict after an edit, 500 nodes: median ${ms(percentile(times, 0.5))}, 95th percentile ${ms(percentile(times, 0.95))}`);
  await page.close();
}

/** A part that works in a page of its own. */
const inPage = (/** @type {(page: import("@playwright/test").Page) => Promise<void>} */ part) => async () => {
  const page = await newPage();
  await page.goto(site.address);
  await part(page);
  await page.close();
};

async function size() {
  console.log(`First screen: ${Math.round(firstScreenBytes() / 1000)} kB gzipped`);
}

const wanted = process.argv.slice(2);
const parts = { size, beside, inputs, worker, verdict, agents: inPage(agents), schedule: inPage(schedule), plan, simulate: inPage(simulate), reading, marking: inPage(marking), growth, frames: () => frames(newPage, site.address) };
for (const [name, part] of Object.entries(parts)) if (!wanted.length || wanted.includes(name)) await part();
await browser.close();
site.close();
