// Reading files of each format, and marking a class.
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { percentile } from "./measure.js";
import { command, peer, ROOT, scratch, seconds } from "./programs.js";

/** A chain of so many blocks, each a choice and then two tasks in parallel. */
export function blocks(/** @type {number} */ count) {
  const block = (/** @type {number} */ n) =>
    `Decide ${n} xor-split @Clerk: p${n} -> a${n} b${n}; Pay ${n}: a${n} -> c${n}; Refuse ${n}: b${n} -> c${n}
     Open ${n}: c${n} -> d${n} e${n}; Pack ${n}: d${n} -> f${n}; Bill ${n}: e${n} -> g${n}; Close ${n}: f${n} g${n} -> p${n + 1}`;
  return Array.from({ length: count }, (_, n) => block(n)).join("\n");
}

/** The blocks in a format, without the copy that Netloom adds for itself. */
function written(/** @type {number} */ count, /** @type {string} */ extension) {
  const [source, path] = [scratch("source.txt"), scratch(`net.${extension}`)];
  writeFileSync(source, blocks(count));
  command(["convert", "--force", source, path]);
  writeFileSync(path, readFileSync(path, "utf8").replace(/<netloom xmlns.*<\/netloom>|<toolspecific tool="Netloom".*<\/toolspecific>/s, ""));
  return path;
}

export async function reading() {
  for (const extension of ["netloom", "pnml", "bpmn", "xpdl", "txt"]) {
    const perMegabyte = 100_000_000 / statSync(written(100, extension)).size;
    for (const megabytes of [1, extension === "txt" ? 5 : 10]) {
      const path = written(Math.round(megabytes * perMegabyte), extension);
      const time = percentile(Array.from({ length: 5 }, () => seconds(() => command(["info", path]))[0]), 0.5);
      const theirs = extension === "pnml" ? peer("pm4py_read.py", path).seconds : 0;
      const beside = theirs ? `, against pm4py's ${theirs.toFixed(2)} s: ${(theirs / time).toFixed(1)} times as fast` : "";
      console.log(`Reading ${(statSync(path).size / 1e6).toFixed(1)} MB of .${extension}: ${(time * 1000).toFixed(0)} ms${beside}`);
    }
  }
  const [example, log] = [join(ROOT, "public/examples/handle-complaint.netloom"), scratch("log.xes")];
  command(["run", example, "--dry", "--count", "50", "--xes", log]);
  const tasks = JSON.stringify(command(["info", example]).tasks.sort());
  for (const extension of ["pnml", "bpmn", "xes"]) {
    const path = extension === "xes" ? log : command(["convert", example, scratch(`example.${extension}`)]).output;
    if (JSON.stringify(peer("pm4py_read.py", path).names) !== tasks) throw new Error(`pm4py finds other tasks in our .${extension}`);
  }
  console.log("pm4py finds the same tasks in our PNML, BPMN and XES.");
}

/** @param {import("@playwright/test").Page} page */
export async function marking(page) {
  const document = JSON.parse(readFileSync(join(ROOT, "public/examples/handle-complaint.netloom"), "utf8"));
  const reference = readFileSync(command(["convert", "--force", join(ROOT, "public/examples/handle-complaint.netloom"), scratch("key.txt")]).output, "utf8");
  writeFileSync(scratch("key.netloom"), JSON.stringify({ ...document, exercise: { goals: [["sound", ""], ["like", reference]] } }));
  await page.goto(command(["link", "--base", page.url(), scratch("key.netloom")]).link);
  await page.getByRole("button", { name: "Mark", exact: true }).click();
  const files = Array.from({ length: 200 }, (_, student) => {
    const own = structuredClone(document);
    Object.assign(own.workflows[0].tasks[student % 8], { [student % 3 ? "split" : "join"]: student % 5 ? "xor" : "and" });
    return { name: `${student}.netloom`, mimeType: "application/json", buffer: Buffer.from(JSON.stringify(own)) };
  });
  await page.locator("input[multiple]").waitFor();
  const start = performance.now();
  await page.locator("input[multiple]").setInputFiles(files);
  const summary = await page.getByText("of 200 submissions passed").textContent();
  console.log(`Marking in the page: ${((performance.now() - start) / 1000).toFixed(2)} s. ${summary}`);
}
