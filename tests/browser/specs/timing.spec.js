import { expect, test } from "./studio.js";

const standing = (studio) => studio.panel.locator(".standing");
const pane = (studio, name) => studio.page.getByRole("region", { name, exact: true });
const press = (studio, name) => studio.panel.getByRole("button", { name, exact: true }).click();

async function set(studio, label, value) {
  await studio.panel.getByLabel(label, { exact: true }).fill(value);
  await studio.keys("Enter");
}



test("the paper's wait is shown, explained and saved", async ({ studio }) => {
  await studio.mode("Schedule");
  await expect(standing(studio)).toHaveText("Both cases finish on timeBy the policy player, with the shortest durations.");
  await pane(studio, "Gantt chart").getByText("waits on purpose").click();
  await expect(studio.panel).toContainText("could start at 45, but then case 2 could not start Contact department by 60");
  await expect(studio.canvas.getByText("[45, 60]")).toHaveCount(2);
  await expect(studio.panel).toContainText("70% of 100%");
  await studio.button("Forward").click();
  await expect(studio.panel).toContainText("90% of 100%");
  await studio.page.getByLabel("Time cursor").fill("1000");
  await expect(studio.panel).toContainText("In use at 145");
  expect(String(await studio.saveBy("CSV"))).toContain("1,Send letter,65,85,20,75,Employee (50%),105,no");
  expect(String(await studio.saveBy("SVG"))).toContain("waits on purpose");
  expect((await studio.saveBy("PNG")).readUInt32BE(16)).toBe(2200);
  await press(studio, "Show what would happen");
  await expect(pane(studio, "Class graph")).toContainText("dies");
});

test("cases are typed or opened, the planner proves its answer, and undo takes a list back", async ({ studio }) => {
  await studio.mode("Schedule");
  await press(studio, "Inputs");
  await set(studio, "Deadline of case 2", "1 h");
  await press(studio, "Chart");
  await expect(standing(studio)).toContainText("cannot be met");
  await studio.pick("cases.csv", "Case;Arrival;Route\nAda;13.01.2027 09:00;Pay\nBo;13.01.2027 09:01;Pay\nCy;13.01.2027 09:02;Pay");
  await expect(studio.panel).toContainText("Case Ada ends at 2027-01-13 09:50");
  await studio.panel.getByRole("button", { name: /^plan/ }).click();
  await expect(studio.panel).toContainText("It is proven that no schedule is better.");
  await studio.keys("Control+z");
  await expect(studio.panel).not.toContainText("It is proven");
  await studio.keys("Control+z");
  await expect(standing(studio)).toContainText("1 of 2 cases is late");
});

test("a list's columns decide the branches, and a link gives the same schedule", async ({ studio, newTab, browser }) => {
  const arcs = [["i", "Check"], ["Check", "a", "amount > 1000"], ["Check", "b"], ["a", "Approve"], ["b", "Book"], ["Approve", "q"], ["Book", "q"], ["q", "Redo"], ["Redo", "q"], ["q", "File"], ["File", "o"]];
  const workflow = {
    id: "main",
    places: ["i", "a", "b", "q", "o"].map((id) => ({ id })),
    tasks: [{ id: "Check", split: "xor" }, { id: "Approve", duration: [20, 40] }, { id: "Book", duration: [1, 2] }, { id: "Redo" }, { id: "File" }],
    arcs: arcs.map(([from, to, guard]) => ({ from, to, guard })),
  };
  await studio.pick("bills.netloom", JSON.stringify({ netloom: 3, name: "Bills", workflows: [workflow] }));
  await expect(studio.name).toHaveValue("Bills");
  await studio.mode("Schedule");
  await set(studio, "Repeats", "1");
  await expect(standing(studio)).toContainText("All is done at 20");
  await studio.pick("cases.csv", "Bill No,Received,Due by,Amount,Client\nB-1,9:00,9:30,5000,Ada\nB-2,9:00,9:30,20,Bo");
  await expect(studio.page.getByText(/now has 2 cases.*Left out.*Client/)).toBeVisible();
  await studio.panel.getByLabel("Durations").selectOption("longest");
  await expect(studio.panel).toContainText("Case B-2 ends at 09:02");
  const colleague = await (await newTab(await browser.newContext())).visit(await studio.link());
  await colleague.mode("Schedule");
  await expect(standing(colleague)).toContainText("1 of 2 cases is late");
});

test("a task table opens, and is edited as an activity diagram", async ({ studio }) => {
  await studio.pick("tea.csv", "task,duration,after,Cook (1)\nBoil,5,,1\nPour,1,Boil,1");
  await expect(studio.name).toHaveValue("tea");
  await studio.mode("Schedule");
  await expect(standing(studio)).toHaveText(/^All is done at 6By/);
  await press(studio, "Views");
  await pane(studio, "Activity diagram").getByRole("button", { name: "Boil" }).click();
  await press(studio, "An action after it");
  await expect(studio.canvas.locator("g.task")).toHaveCount(3);
  await set(studio, "Name", "Steep");
  await set(studio, "Duration", "3-4");
  await expect(pane(studio, "Activity diagram").getByRole("button", { name: "Steep" })).toContainText("3–4");
  await press(studio, "P-time net");
  await expect(pane(studio, "P-time net")).toContainText("[3, 4]");
  await press(studio, "Objects");
  await expect(pane(studio, "Sequence")).toContainText("8: dAllocation(1)");
  await expect(studio.panel.locator(".tag")).toHaveText(["yes", "yes"]);
});

test("a live board advises, and a reload resumes it", async ({ studio }) => {
  await studio.mode("Schedule");
  await press(studio, "Live");
  await press(studio, "Start the clock");
  await press(studio, "A case arrives");
  await pane(studio, "Secretary").getByRole("button", { name: "Start" }).click();
  await pane(studio, "Secretary").getByRole("button", { name: "Done" }).click();
  await expect(pane(studio, "Employee").getByRole("button", { name: "Start", exact: true })).toHaveCount(2);
  await studio.page.reload();
  await studio.mode("Schedule");
  await expect(pane(studio, "Employee").getByRole("button", { name: "Start", exact: true })).toHaveCount(2);
  await studio.panel.getByLabel("Clock").selectOption("A day a second");
  await expect(standing(studio)).toContainText("1 case in progress, 1 at risk");
  expect(String(await studio.saveBy("Save the events")).trim().split("\n")).toHaveLength(3);
  await press(studio, "End");
  await press(studio, "End it, and forget its cases");
  await expect(studio.button("Start the clock")).toBeVisible();
});

test("scenarios are compared, staff is found, and a link gives the same figures", async ({ studio, newTab, browser }) => {
  test.slow();
  await studio.mode("Simulate");
  await expect(standing(studio)).toContainText("Cases wait most for Employee");
  await expect(studio.canvas.getByText("% of waiting")).toHaveCount(3);
  await set(studio, "Mean gap", "22");
  await expect(standing(studio)).toContainText("Overloaded");
  await expect(studio.panel).not.toContainText("Flow time");
  await press(studio, "What if");
  await press(studio, "Find the least staff");
  await press(studio, "Add it as a scenario");
  await expect(standing(studio)).toContainText("10,000 cases simulated");
  expect(String(await studio.saveBy("Log as XES")).match(/<trace>/g)).toHaveLength(10_000);
  const results = String(await studio.saveBy("Results as CSV"));
  expect(results.trim().split("\n")).toHaveLength(3);
  const colleague = await (await newTab(await browser.newContext())).visit(await studio.link());
  await colleague.mode("Simulate");
  await expect(pane(colleague, "Charts")).toContainText("2. gap 22");
  expect(String(await colleague.saveBy("Results as CSV"))).toBe(results);
  await press(colleague, "Scenario 2");
  await press(colleague, "What if");
  await press(colleague, "Sweep");
  await expect(pane(colleague, "Charts")).toContainText("gap 44");
});

test("a simulation says when it is too short, and what the opened file lost", async ({ studio }) => {
  await studio.pick("desk.csv", "task,duration,after,role,note\nServe,4-12,,Clerk,slow");
  await expect(studio.name).toHaveValue("desk");
  await studio.mode("Simulate");
  await expect(studio.panel).toContainText("±");
  await expect(studio.panel).toContainText("read as remarks, and left out: note");
  await studio.button("Settings").click();
  await studio.panel.getByLabel("Cases", { exact: true }).fill("500");
  await studio.keys("Enter");
  await studio.button("Results").click();
  await expect(studio.panel).toContainText("Confidence intervals need at least");
  await expect(studio.panel.locator(".values")).not.toContainText("±");
});
