import { pnml } from "../nets.js";
import { expect, test } from "./studio.js";

const board = (studio) => studio.page.getByRole("region", { name: "Table or graph" });
const lit = (studio) => studio.canvas.locator("g.halo");

async function topic(studio, name) {
  await studio.mode("Analyse");
  await studio.panel.getByLabel("Topic").selectOption(name);
}

test("a repair is previewed on hover, applied by one click, and undone by one", async ({ studio }) => {
  await studio.example("A complaint that gets stuck");
  const [before, card] = [await studio.document(), studio.panel.locator(".repair", { hasText: "Make Record an AND-split" })];
  const record = () => studio.canvas.locator('g.task[data-id="t1"] path').getAttribute("d");
  const asDrawn = await record();
  await card.hover();
  await expect.poll(record).not.toBe(asDrawn);
  await studio.page.mouse.move(300, 700);
  await expect.poll(record).toBe(asDrawn);
  await card.getByRole("button", { name: "Apply" }).click();
  await expect(studio.verdict).toHaveText("Sound");
  await studio.keys("Control+z");
  expect(await studio.document()).toEqual(before);
});

test("a thousand parallel branches are sound, and the report says how it knows", async ({ studio }) => {
  const branches = Array.from({ length: 1000 }, (_, n) => n);
  const all = (letter) => branches.map((n) => letter + n).join(" ");
  await studio.openRows("Wide", [`Fork: i > ${all("a")}`, ...branches.map((n) => `T${n}: a${n} > b${n}`), `Join: ${all("b")} > o`]);
  await expect(studio.verdict).toHaveText("Sound");
  await expect(studio.panel).toContainText("Decided by reduction rules");
});

test("the reachability graph and the player follow each other", async ({ studio }) => {
  await topic(studio, "Reachability graph");
  const current = board(studio).locator("[aria-current=true]");
  await expect(board(studio).getByRole("button")).toHaveCount(10);
  await studio.click("Record");
  await expect(current).toHaveText("p2 + p3");
  await board(studio).getByRole("button", { name: "p8", exact: true }).click();
  await expect(current).toHaveText("p8");
  await studio.mode("Play");
  await expect(studio.panel.locator(".enabled button")).toHaveText(["Send letter"]);
});

test("an invariant lights its places, and the matrix saves as CSV", async ({ studio }) => {
  await topic(studio, "Place invariants");
  await studio.panel.getByRole("button", { name: "p1 + p2 + p4 + p6 + p7 + p8 + p9 + p10 = 1" }).click();
  await expect(lit(studio)).toHaveCount(8);
  await topic(studio, "Incidence matrix");
  await expect(board(studio).getByRole("row")).toHaveCount(11);
  const [download] = await Promise.all([studio.page.waitForEvent("download"), studio.button("Save as CSV").click()]);
  expect(download.suggestedFilename()).toBe("Incidence matrix.csv");
});

test("a marking that can be reached comes with its run", async ({ studio }) => {
  await topic(studio, "Can a marking be reached?");
  await studio.panel.getByLabel("Marking").fill("p4 + p3");
  await studio.keys("Enter");
  await studio.panel.getByRole("button", { name: /Can be reached yes A run of 2 steps/ }).click();
  await studio.mode("Play");
  await expect(studio.panel.locator(".enabled button")).toHaveText(["Contact department"]);
});

test("reduction goes step by step to one transition", async ({ studio }) => {
  await topic(studio, "Reduction, step by step");
  for (let steps = 0; !(await studio.panel.textContent()).includes("No rule applies"); steps++) {
    await expect(studio.panel).toContainText(`After ${steps} step`);
    await studio.button("Next").click({ force: true });
  }
  await expect(studio.panel).toContainText("2 places and 1 transition.");
});

test("a long search shows progress, and can be cancelled", async ({ studio }) => {
  const pairs = Array.from({ length: 40 }, (_, n) => n);
  const nodes = pairs.flatMap((n) => [{ id: `p${n}`, isTask: false, tokens: 1 }, { id: `t${n}`, isTask: true }]);
  await studio.pick("wide.pnml", pnml({ nodes, arcs: pairs.map((n) => [`p${n}`, `t${n}`]) }, "Wide"));
  await expect(studio.name).toHaveValue("Wide");
  await topic(studio, "Behaviour");
  await expect(studio.panel).toContainText("markings so far");
  await studio.button("Cancel").click();
  await expect(studio.panel).toContainText("Cancelled");
  await topic(studio, "Size of the state space");
  await expect(studio.panel).toContainText("Markings: 1,099,511,627,776.");
});
