// How each command's time grows with the net.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { blocks } from "./files.js";
import { COMMAND, ROOT, scratch, seconds } from "./programs.js";

const NETGEN = join(ROOT, "../shared/tools/netgen");
const SEED = process.env.SEED ?? String(Date.now() % 1e6);
export const sizes = (/** @type {string} */ usual) => (process.env.TASKS ?? usual).split(",").map(Number);
const SIZES = sizes("100,1000,10000");
const PATIENCE_SECONDS = 30;

const netgen = (/** @type {unknown[]} */ ...words) => execFileSync(NETGEN, words.map(String), { maxBuffer: 1 << 30 });
const rows = (/** @type {number} */ count, /** @type {(n: number) => string} */ row) => Array.from({ length: count }, (_, n) => row(n)).join("\n");

/** Nets of about so many tasks, by the name of their file. The generated ones are new in each run. */
export function shapes(/** @type {number} */ tasks) {
  const lanes = (/** @type {string} */ letter) => rows(tasks, (n) => `${letter}${n}`).replaceAll("\n", " ");
  const generated = existsSync(NETGEN) && {
    "nested.pnml": () => netgen("nested", tasks, SEED),
    "unsound.pnml": () => netgen("nested", tasks, SEED, "free-choice", "unsound"),
  };
  return Object.entries({
    "long.txt": () => blocks(Math.round(tasks / 7)),
    "parallel.txt": () => `Fork: i -> ${lanes("a")}\n${rows(tasks, (n) => `T${n} @Clerk: a${n} -> b${n}`)}\nJoin: ${lanes("b")} -> o`,
    "choice.txt": () => rows(tasks, (n) => `T${n} @Clerk: i -> o`),
    ...generated,
  }).filter(([name]) => name.includes(process.env.NET ?? "")).map(([name, content]) => {
    writeFileSync(scratch(name), content());
    return { name, path: scratch(name) };
  });
}

const TOPICS = "behaviour short-circuited size reachability coverability matrix place-invariants transition-invariants siphons traps components classes reductions".split(" ");

const JOBS = [
  ...["info", "check", "check --repairs", "link", "compile --roles 5", "run --dry --count 10 --roles 5"],
  ...["schedule --repeats 1", "schedule --repeats 1 --policy plan --seconds 0.1", "simulate --repeats 1 --count 100 --replications 1 --gap 100000"],
  ...TOPICS.map((topic) => `analyse --memory 64 --topic ${topic}`),
  ...["netloom", "pnml", "bpmn", "xpdl", "txt", "dot", "svg", "tex", "sets.tex"].map((extension) => `convert --force ${scratch(`out.${extension}`)}`),
].filter((job) => job.includes(process.env.ONLY ?? ""));

export async function growth() {
  console.log(`Seconds for ${SIZES.join(", ")} tasks, with the seed ${SEED}. A “!” marks a refusal.`);
  /** @type {Map<string, string[]>} */
  const table = new Map();
  for (const tasks of SIZES) {
    for (const { name, path } of shapes(tasks)) {
      for (const job of JOBS) {
        const [verb, ...rest] = job.split(" ");
        const [time, { status }] = seconds(() => spawnSync(COMMAND, [verb, "--json", path, ...rest], { stdio: "ignore", timeout: 1000 * PATIENCE_SECONDS }));
        const row = `${name}: ${job.replace(scratch(""), "")}`;
        table.set(row, [...(table.get(row) ?? []), `${time.toFixed(2)}${status === 2 ? "!" : " "}`.padStart(7)]);
      }
    }
  }
  for (const [row, times] of table) console.log(times.join(" "), row);
}
