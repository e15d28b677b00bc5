import { expect, test } from "./studio.js";

const standing = (studio) => studio.panel.locator(".standing h2");
const steps = (studio) => studio.panel.getByRole("list", { name: "History" });
const enabled = (studio) => studio.panel.locator(".enabled button");

test("plays a case by hand, with a choice of branches", async ({ studio }) => {
  await studio.mode("Play");
  await studio.click("Collect");
  await expect(studio.page.getByRole("alert")).toContainText("Collect needs a token in the place between Contact client and Collect");
  await studio.click("Record");
  await expect(studio.canvas.locator(".token")).toHaveCount(3);
  await expect(studio.canvas.locator("g.halo")).toHaveCount(2);
  await studio.click("Contact client", "Contact department", "Collect", "Assess");
  await studio.page.getByRole("group", { name: "This task" }).getByRole("button", { name: "Pay" }).click();
  await studio.click("Pay", "File");
  await expect(standing(studio)).toHaveText("Finished");
});

test("an AND/OR split lets any set of branches be ticked", async ({ studio }) => {
  await studio.click("Record");
  await studio.button("Add a parallel branch").click();
  await studio.click("Record");
  await studio.panel.getByLabel("Split").selectOption("AND/OR: one or more");
  await studio.mode("Play");
  await studio.click("Record");
  await studio.page.getByLabel("Contact department").check();
  await studio.page.getByLabel("Task 9").check();
  await studio.button("Fire").click();
  await expect(enabled(studio)).toHaveText(["Contact department", "Task 9"]);
});

test("going back and choosing anew keeps the first branch", async ({ studio }) => {
  await studio.mode("Play");
  await studio.click("Record", "Contact client");
  await studio.button("Back").click();
  await studio.click("Contact department");
  await steps(studio).getByRole("button", { name: "or Contact client" }).click();
  await expect(enabled(studio)).toHaveText(["Contact department"]);
  await studio.button("Reset").click();
  await expect(enabled(studio)).toHaveText(["Record"]);
  await studio.button("Forward").click();
  await expect(enabled(studio)).toHaveCount(2);
});

test("plays by itself to the end", async ({ studio }) => {
  await studio.mode("Play");
  await studio.page.getByLabel("Speed").fill("4");
  await studio.button("Auto").click();
  await expect(standing(studio)).toHaveText("Finished");
  await expect(steps(studio).getByRole("listitem")).toHaveCount(8);
});

test("one click on the verdict replays the witness", async ({ studio }) => {
  await studio.example("A complaint that gets stuck");
  await expect(studio.verdict).toHaveText("Not sound");
  await studio.verdict.click();
  await expect(standing(studio)).toHaveText("Stuck");
  await expect(studio.canvas.getByText("stuck here")).toBeVisible();
  await expect(studio.page.getByRole("group", { name: "Player" })).toContainText("Run that gets stuck · 2 of 2");
});

test("tokens left over and endless circling each look different", async ({ studio }) => {
  await studio.openRows("Left over", ["Fork: i > a b", "One: a > o", "Two: b > o"]);
  await studio.mode("Play");
  await studio.click("Fork", "One");
  await expect(standing(studio)).toHaveText("Finished with tokens left");
  await studio.openRows("Circling", ["Wrong: i > a", "Right: i > a b", "Round: a > c", "Back: c > a", "End: a b > o"]);
  await studio.click("Wrong");
  await expect(standing(studio)).toHaveText("This run cannot finish");
});

test("waits for triggers, and steps into and over a subprocess", async ({ studio }) => {
  await studio.example("Process an order");
  await studio.mode("Play");
  await expect(standing(studio)).toHaveText("Waiting for a trigger");
  await studio.click("Accept order", "Prepare parcel");
  await studio.button("Step into").click();
  await expect(studio.page.getByRole("navigation")).toContainText("Prepare parcel");
  await studio.click("Check stock");
  await studio.button("Buy in").click();
  await studio.button("Process an order").click();
  await studio.click("Prepare parcel");
  await studio.button("Step over").click();
  await expect(steps(studio).getByRole("listitem").last()).toContainText("Pack");
  await expect(enabled(studio)).toHaveText(["Send bill"]);
});

test("editing and playing never corrupt each other", async ({ studio }) => {
  const before = await studio.document();
  await studio.mode("Play");
  await studio.click("Record");
  await studio.keys("Delete", "Control+z", "n");
  expect(await studio.document()).toEqual(before);
  await studio.mode("Model");
  const [x, y] = await studio.at("Pay");
  await studio.drag([x, y], [x, y - 60]);
  await studio.rename("Renamed");
  await studio.mode("Play");
  await expect(enabled(studio)).toHaveCount(2);
  await studio.mode("Model");
  await studio.click("Record");
  await studio.keys("Delete");
  await studio.mode("Play");
  await expect(steps(studio).getByRole("listitem")).toHaveCount(1);
});
