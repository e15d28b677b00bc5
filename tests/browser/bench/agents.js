// How fast agents compile, and how many cases a second each host runs.
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { lanes, pnml } from "../nets.js";
import { COMMAND, command, peakMegabytes, peer, scratch, seconds } from "./programs.js";

const INPUTS = JSON.stringify(Array.from({ length: 10 }, (_, n) => ({ n })));

/** Six tasks in three roles, with a parallel split and a guarded choice. tests/peers/spiff.py has the same. */
function process() {
  const rows = [
    ["A", "X", "n", "a", "input.n + 1", "i", "p q"],
    ["B", "Y", "a", "b", "2 * input.a", "p", "r"],
    ["C", "Z", "a", "c", "input.a * input.a", "q", "s"],
    ["D", "X", "b c", "d", "input.b + input.c", "r s", "t u"],
    ["E", "Y", "d", "e", "input.d - 1", "t", "o"],
    ["F", "Z", "d", "e", "input.d + 1", "u", "o"],
  ];
  const arcs = rows.flatMap(([id, , , , , from, to]) => [
    ...from.split(" ").map((from) => ({ from, to: id })),
    ...to.split(" ").map((to) => ({ from: id, to, guard: to === "t" ? "d % 2 == 0" : "" })),
  ]);
  const tasks = rows.map(([id]) => ({ id, activity: id, split: id === "D" ? "xor" : "plain" }));
  const activities = rows.map(([name, role, inputs, output, code]) => ({ name, roles: [role], inputs: inputs.split(" "), outputs: [output], code: `#{ ${output}: ${code} }` }));
  return JSON.stringify({ netloom: 2, name: "Six tasks", input: '{"n": 1}', activities, workflows: [{ id: "main", places: [..."ipqrstuo"].map((id) => ({ id })), tasks, arcs }] });
}

/**
 * @param {string} file
 * @param {number} count
 * @param {string[]} [more]
 */
function run(file, count, more = []) {
  const [time, report] = seconds(() => command(["run", file, "--count", String(count), "--input", INPUTS, ...more]));
  if (report.completed !== count) throw new Error(`only ${report.completed} of ${count} cases completed`);
  return { rate: count / time, mean: report.cases.reduce((/** @type {number} */ sum, /** @type {any} */ { output }) => sum + output.e, 0) / count };
}

/** @param {string} file */
async function overNats(file) {
  const url = "nats://127.0.0.1:14222";
  const daemons = [spawn("nats-server", ["-js", "-a", "127.0.0.1", "-p", "14222", "-sd", scratch("store")]), ...["a", "b", "c"].map((site) => spawn(COMMAND, ["site", site, "--approve-all", "--nats", url]))];
  try {
    await sleep(1500);
    return run(file, 20_000, ["--nats", url, "--sites", "a,b,c"]).rate;
  } finally {
    for (const daemon of daemons) daemon.kill();
  }
}

/**
 * @param {import("@playwright/test").Page} page
 * @param {string} file
 */
async function inPage(page, file) {
  await page.goto(page.url().split("#")[0] + new URL(command(["link", file]).link).hash);
  await page.getByRole("tab", { name: "Agents" }).click();
  await page.getByRole("button", { name: "Run" }).click();
  await page.getByLabel("Cases", { exact: true }).fill("10000");
  await page.keyboard.press("Enter");
  const text = await page.getByText("10,000 of 10,000 cases completed in").textContent({ timeout: 120_000 });
  return 10_000 / Number(text?.match(/in ([\d.]+) s/)?.[1]);
}

/** @param {import("@playwright/test").Page} page */
export async function agents(page) {
  const [file, large] = [scratch("six.netloom"), scratch("large.pnml")];
  writeFileSync(file, process());
  const [ours, theirs] = [run(file, 100_000), peer("spiff.py", "2000")];
  if (ours.mean !== theirs.total / 2000) throw new Error(`the mean result is ${ours.mean} here and ${theirs.total / 2000} in SpiffWorkflow`);
  const spiff = 2000 / theirs.seconds;
  console.log(`Cases a second in process: ${ours.rate.toFixed(0)} against SpiffWorkflow's ${spiff.toFixed(0)}, ${(ours.rate / spiff).toFixed(0)} times as fast`);
  console.log(`Cases a second over NATS, with three sites: ${(await overNats(file)).toFixed(0)}`);
  console.log(`Cases a second in the page: ${(await inPage(page, file)).toFixed(0)}`);
  for (const count of [10_000, 1_000_000]) console.log(`Memory for ${count} cases: ${await peakMegabytes(["run", file, "--count", String(count), "--json"])} MB`);
  writeFileSync(large, pnml(lanes(10, 500), "Large"));
  console.log(`5,000 tasks, compiled, loaded and run once: ${seconds(() => command(["run", large, "--dry", "--roles", "5"]))[0].toFixed(2)} s`);
  console.log(`5,000 tasks, compiled and checked: ${seconds(() => command(["compile", large, "--roles", "5"]))[0].toFixed(2)} s`);
}
