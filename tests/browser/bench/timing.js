// How fast cases are scheduled and simulated, and how good the planner's answers are.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { percentile } from "./measure.js";
import { COMMAND, ROOT, command, peakMegabytes, peer, scratch, seconds } from "./programs.js";

const EXAMPLE = join(ROOT, "public/examples/handle-complaint.netloom");
const PROJECTS = join(ROOT, "../shared/corpus/scheduling");

/** Cases about 27 minutes apart, so that a good many conflict. */
function caseList(/** @type {number} */ count) {
  const rows = Array.from({ length: count }, (_, n) => `${n * 27 + ((n * n * 7919) % 97)},${n % 3 ? "Pay" : "Send letter"}`);
  writeFileSync(scratch("cases.csv"), ["arrival,route", ...rows].join("\n"));
  return scratch("cases.csv");
}

/**
 * From a move of a slider to the chart that answers it, drawn.
 * @param {HTMLInputElement} slider
 */
async function slide(slider) {
  const times = [];
  for (let step = 1; step <= 100; step++) {
    const start = performance.now();
    const changed = new Promise((done) => new MutationObserver(done).observe(/** @type {Element} */ (slider.closest(".pane")), { subtree: true, attributes: true }));
    slider.valueAsNumber = Math.floor(Number(slider.max) / 2) + 3 * step;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await changed;
    slider.getBoundingClientRect();
    times.push(performance.now() - start);
    await new Promise(requestAnimationFrame);
  }
  return times;
}

/** @param {import("@playwright/test").Page} page */
export async function schedule(page) {
  console.log(execFileSync("cargo", ["run", "-q", "--release", "-p", "netloom-schedule", "--example", "decisions"], { cwd: ROOT, encoding: "utf8" }).trim());
  for (const count of [100_000, 10_000]) {
    const list = caseList(count);
    console.log(`${count} cases scheduled by the player: ${seconds(() => execFileSync(COMMAND, ["schedule", EXAMPLE, "--cases", list, "--json"], { stdio: "ignore" }))[0].toFixed(2)} s`);
  }
  await page.getByRole("tab", { name: "Schedule" }).click();
  await page.getByRole("button", { name: "Inputs" }).click();
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.getByRole("button", { name: "Open a list" }).click()]);
  const start = performance.now();
  await chooser.setFiles(scratch("cases.csv"));
  await page.getByLabel("Scroll through time").waitFor();
  console.log(`10,000 cases in the page, from the file to the chart, under three policies: ${((performance.now() - start) / 1000).toFixed(2)} s`);
  await page.getByRole("button", { name: "Chart" }).click();
  await page.waitForTimeout(2000);
  const times = await page.getByLabel("Scroll through time").evaluate(slide);
  console.log(`A step of scrolling their chart: median ${percentile(times, 0.5).toFixed(1)} ms, 95th percentile ${percentile(times, 0.95).toFixed(1)} ms`);
}

/** @param {import("@playwright/test").Page} page */
export async function simulate(page) {
  const words = (/** @type {number} */ count) => ["simulate", EXAMPLE, "--gap", "60", "--count", String(count)];
  console.log(`Cases simulated a second: ${(1e6 / seconds(() => command(words(1e6)))[0]).toFixed(0)}`);
  for (const count of [100_000, 10_000_000]) console.log(`Memory for ${count} simulated cases: ${await peakMegabytes(words(count))} MB`);
  await page.getByRole("tab", { name: "Simulate" }).click();
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByLabel("Cases", { exact: true }).fill("1000000");
  const start = performance.now();
  await page.keyboard.press("Enter");
  await page.getByText("1,000,000 cases simulated").waitFor();
  console.log(`Cases simulated a second in the page: ${(1e9 / (performance.now() - start)).toFixed(0)}`);
}

/** The planner for one second on one core, and CP-SAT for two on all. */
export async function plan() {
  if (!existsSync(PROJECTS)) return console.log(`The PSPLIB projects are not in ${PROJECTS}.`);
  const rows = readFileSync(join(PROJECTS, "expected.tsv"), "utf8").split("\n").map((line) => line.split("\t"));
  for (const set of ["j60", "j120"]) {
    const gaps = rows.filter(([file]) => file.startsWith(`${set}/`)).map(([file, best]) => {
      const theirs = peer("cpsat.py", join(PROJECTS, file), scratch("project.csv"), "2");
      return [command(["schedule", scratch("project.csv"), "--policy", "plan", "--seconds", "1"]).makespan, theirs].map((makespan) => 100 * (makespan / Number(best) - 1));
    });
    const mean = (/** @type {number} */ side) => (gaps.reduce((sum, pair) => sum + pair[side], 0) / gaps.length).toFixed(2);
    console.log(`${set}, ${gaps.length} projects, mean gap from the best known: ${mean(0)}% in 1 s, against CP-SAT's ${mean(1)}% in 2 s`);
  }
}
