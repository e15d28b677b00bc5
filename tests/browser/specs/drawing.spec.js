import { readFileSync } from "node:fs";
import { expect, test } from "./studio.js";

const EXAMPLE = JSON.parse(readFileSync(new URL("../../../public/examples/handle-complaint.netloom", import.meta.url)));
const NAMES = EXAMPLE.workflows[0].tasks.map((task) => task.name);

/** Each task's operators, and each place as the tasks before and after it. */
function shape({ workflows: [{ places, tasks, arcs }] }) {
  const names = (place, end, other) => arcs.filter((arc) => arc[end] === place.id).map((arc) => tasks.find((task) => task.id === arc[other]).name).sort();
  const conditions = places.map((place) => `${names(place, "to", "from")} > ${place.tokens ?? 0} > ${names(place, "from", "to")}`);
  return [...tasks.map((task) => `${task.name}: ${task.join} ${task.split}`), ...conditions].sort();
}

const pad = (studio, name) => studio.page.getByRole("group", { name: "Next steps" }).getByRole("button", { name });
const tool = (studio, name) => studio.page.getByRole("group", { name: "Tools" }).getByRole("button", { name, exact: true });
const GESTURES = ["Add a parallel branch", "Join the branches", "Next task", "Add a choice", "Join the branches"];

async function name(studio, text) {
  await expect(studio.page.getByLabel("New name")).toBeFocused();
  await studio.page.keyboard.type(text);
  await studio.keys("Enter");
}

async function expectHandleComplaint(studio) {
  expect(shape(await studio.document())).toEqual(shape(EXAMPLE));
  await expect(studio.verdict).toHaveText("Sound");
}

test("draws Handle Complaint by mouse in six gestures", async ({ studio }) => {
  await studio.blank();
  await studio.button("Add the first task").click();
  for (const gesture of GESTURES) await pad(studio, gesture).click();
  await studio.button("Fit to the window").click();
  for (const [index, text] of NAMES.entries()) {
    await studio.page.mouse.click(40, 120);
    await studio.page.mouse.dblclick(...(await studio.at(`t${index + 1}`)));
    await name(studio, text);
  }
  await expectHandleComplaint(studio);
});

test("draws Handle Complaint by keyboard alone", async ({ studio }) => {
  await studio.keys("Control+k");
  await studio.page.keyboard.type("new work");
  await studio.keys("Enter");
  await expect(studio.name).toHaveValue("Untitled");
  const strokes = [["n"], ["f", "ArrowUp", "Enter"], ["ArrowDown", "Enter"], ["Shift+ArrowUp", "n"], ["n"], ["c", "ArrowUp", "Enter"], ["ArrowDown", "Enter"], ["Shift+ArrowUp", "n"]];
  for (const [index, text] of NAMES.entries()) {
    await studio.keys(...strokes[index]);
    await name(studio, text);
  }
  await expectHandleComplaint(studio);
});

test.describe("by touch", () => {
  test.use({ viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true });

  test("draws Handle Complaint", async ({ studio }) => {
    await studio.blank();
    await studio.button("Add the first task").tap();
    for (const gesture of GESTURES) await pad(studio, gesture).tap();
    await studio.button("Fit to the window").tap();
    for (const [index, text] of NAMES.entries()) {
      await studio.page.touchscreen.tap(30, 180);
      await studio.page.touchscreen.tap(...(await studio.at(`t${index + 1}`)));
      await pad(studio, "Rename").tap();
      await name(studio, text);
    }
    await expectHandleComplaint(studio);
  });

  test("moves, connects and selects several", async ({ studio }) => {
    const [x, y] = await studio.at("t6");
    await studio.swipe([[x, y]], [[x, y - 50]]);
    await pad(studio, "Draw an arc").tap();
    await studio.page.touchscreen.tap(...(await studio.at("t1")));
    await tool(studio, "Select several").tap();
    await studio.swipe([[5, 170]], [[385, 480]]);
    await expect(studio.panel).toContainText("19 elements");
    const { tasks, arcs } = (await studio.document()).workflows[0];
    expect([tasks[5].at[1] < 0, arcs.length]).toEqual([true, 21]);
  });
});

test("the verdict follows the inspector, and undo", async ({ studio }) => {
  await studio.click("Record");
  await studio.panel.getByLabel("Split").selectOption("XOR: chooses one");
  await expect(studio.verdict).toHaveText("Not sound");
  await studio.panel.getByLabel("Duration").fill("soon");
  await studio.keys("Enter");
  await expect(studio.page.getByText("is not a time")).toBeVisible();
  await expect(studio.panel.getByLabel("Duration")).toHaveValue("5–15");
  await studio.button("Undo").click();
  await expect(studio.verdict).toHaveText("Sound");
});

test("a name that is typed and not confirmed goes to the element that it was typed for", async ({ studio }) => {
  await studio.click("Pay");
  await studio.panel.getByLabel("Name").fill("Refund");
  await studio.click("File");
  const { tasks } = (await studio.document()).workflows[0];
  expect([tasks[5].name, tasks[7].name]).toEqual(["Refund", "File"]);
});

test("a half-drawn net gets hints, and a senseless arc a reason", async ({ studio }) => {
  await studio.drag(await studio.middle(tool(studio, "Place")), [500, 720]);
  await expect(studio.verdict).toHaveText("Not a workflow net");
  await expect(studio.panel).toContainText("A loose place has no arcs");
  await studio.drag(await studio.middle(pad(studio, "Draw an arc")), await studio.at("p6"));
  await expect(studio.page.getByText("An arc cannot join two places")).toBeVisible();
  await expect(studio.canvas.locator("g.arc")).toHaveCount(19);
});

test("a task dropped on an arc is spliced in, and deleting it heals the chain", async ({ studio }) => {
  await studio.drag(await studio.middle(tool(studio, "Task")), await studio.middle(studio.canvas.locator("g.arc").first()));
  await name(studio, "Greet");
  await expect(studio.canvas.locator("g.arc")).toHaveCount(21);
  await expect(studio.verdict).toHaveText("Sound");
  await studio.keys("Delete");
  await expectHandleComplaint(studio);
});

test("extracts a subprocess, opens it, and inlines it again", async ({ studio }) => {
  const [from, to] = [await studio.at("Record"), await studio.at("Collect")];
  await studio.page.keyboard.down("Shift");
  await studio.drag([from[0] - 30, from[1] - 140], [to[0] + 30, to[1] + 160]);
  await studio.page.keyboard.up("Shift");
  await pad(studio, "Extract a subprocess").click();
  await expect(studio.canvas.locator("g.task")).toHaveCount(5);
  await studio.page.mouse.dblclick(...(await studio.at("Subprocess")));
  await expect(studio.label("Contact client")).toBeVisible();
  await studio.page.getByRole("navigation").getByRole("button", { name: "Handle Complaint" }).click();
  await studio.button("Inline").click();
  await expectHandleComplaint(studio);
});

test("copies and pastes between tabs", async ({ studio, newTab }) => {
  await studio.canvas.focus();
  await studio.keys("Control+a", "Control+c");
  const other = await (await newTab()).visit();
  await other.blank();
  await other.keys("Control+v");
  await expectHandleComplaint(other);
});

test("tidying is one step of undo", async ({ studio }) => {
  const [x, y] = await studio.at("Pay");
  await studio.drag([x, y], [x - 400, y + 330]);
  const untidy = await studio.document();
  await studio.button("Tidy the layout").click();
  await expect.poll(async () => (await studio.at("Pay"))[0] - (await studio.at("Assess"))[0]).toBeGreaterThan(100);
  await studio.button("Undo").click();
  expect(await studio.document()).toEqual(untidy);
});
